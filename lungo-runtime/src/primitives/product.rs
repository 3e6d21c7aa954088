//! `(a * b + c) % m` in one step, which needs no object for operands of up to 64 bits. No Lean code names these.

use super::limbs::{self, Limbs};
use super::primitives;
use super::words::Small;
use crate::object::{Int, Nat, Number, Own, Ref, Stoppable};

#[inline]
fn on_naturals(a: u64, b: u64, c: u64, m: u64) -> u64 {
    // A wide division takes several times as long.
    match a.checked_mul(b).and_then(|product| product.checked_add(c)) {
        Some(sum) => sum % m,
        None => ((u128::from(a) * u128::from(b) + u128::from(c)) % u128::from(m)) as u64,
    }
}

/// The result is at least zero, and less than the magnitude of `m`.
#[inline]
fn on_integers(a: isize, b: isize, c: isize, m: isize) -> isize {
    match a.checked_mul(b).and_then(|product| product.checked_add(c)?.checked_rem_euclid(m)) {
        Some(rest) => rest,
        None => (a as i128 * b as i128 + c as i128).rem_euclid(m as i128) as isize,
    }
}

/// A primitive of two operands, as the three steps below take it.
type Step<N> = fn(Ref<'_, N>, Ref<'_, N>) -> Stoppable<N>;

#[cold]
#[inline(never)]
fn in_steps<N: Number>(
    [a, b, c, m]: [Ref<'_, N>; 4],
    [mul, add, rem]: [Step<N>; 3],
) -> Stoppable<N> {
    Stoppable::shield(|| {
        let sum = add(mul(a, b).unwind().lend(), c).unwind();
        rem(sum.lend(), m).unwind()
    })
}

primitives! {
    all [Computes, Internal];

    "nat.mul_add_mod" [Reduces("lean_nat_mul", "lean_nat_add", "lean_nat_mod")] =>
    #[inline] fn nat(a: Ref<'_, Nat>, b: Ref<'_, Nat>, c: Ref<'_, Nat>, m: Ref<'_, Nat>) -> Stoppable<Nat> {
        use super::nat::binary::{add, mul, rem};
        match [a, b, c, m].map(|it| it.raw().natural()) {
            [Some(a), Some(b), Some(c), Some(m @ 1..)] => {
                // SAFETY: one limb that is in its digits holds no object, and the result is a new reference to a `Nat`.
                unsafe { Own::from_raw(limbs::store(Limbs::of([on_naturals(a, b, c, m)]))) }.into()
            }
            _ => in_steps([a, b, c, m], [mul, add, rem]),
        }
    }

    "int.mul_add_emod" [Reduces("lean_int_mul", "lean_int_add", "lean_int_emod")] =>
    #[inline] fn int(a: Ref<'_, Int>, b: Ref<'_, Int>, c: Ref<'_, Int>, m: Ref<'_, Int>) -> Stoppable<Int> {
        use super::int::binary::{add, emod, mul};
        match [a, b, c, m].map(Ref::small) {
            [Some(a), Some(b), Some(c), Some(m)] if m != 0 => Own::from(on_integers(a, b, c, m)).into(),
            _ => in_steps([a, b, c, m], [mul, add, emod]),
        }
    }

    "product.can_reduce" [Brief] => #[inline] fn can_reduce(_a: Small, _b: Small, _c: Small, m: Small) -> bool {
        m.0 != 0
    }

    "nat.mul_add_mod.words" [Brief, OnWords("nat.mul_add_mod"), If("product.can_reduce")] =>
    #[inline] fn small_nat(a: Small, b: Small, c: Small, m: Small) -> Small {
        Small(on_naturals(a.0 as u64, b.0 as u64, c.0 as u64, m.0 as u64) as usize)
    }

    "int.mul_add_emod.words" [Brief, OnWords("int.mul_add_emod"), If("product.can_reduce")] =>
    #[inline] fn small_int(a: Small, b: Small, c: Small, m: Small) -> Small {
        Small(on_integers(a.int(), b.int(), c.int(), m.int()) as usize)
    }
}
