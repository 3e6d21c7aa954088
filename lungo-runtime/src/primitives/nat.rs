//! `Nat`. The word of a small `n` is `2n + 1`.

use super::arithmetic::{compare, equal, operations, quotient, words};
use super::{long, primitives};
use crate::object::{MAX_SMALL_NAT, Nat, Own, Ref, Stoppable};
use crate::platform::{Site, fatal_at};
use crate::stop::{self, Stopped};
use alloc::format;
use core::mem::take;
use dashu_int::IBig;
use dashu_int::ops::{BitTest, Gcd};

operations! { Nat:
    "lean_nat_add" [Is(Add), Adds] => add, add_own |a, b| { a.checked_add(b - 1), a + b, *a += b }
    "lean_nat_sub" [Is(Sub)] => sub, sub_own |a, b| {
        Some(a.saturating_sub(b)),
        if a > b { a - b } else { IBig::ZERO },
        if *a > *b { *a -= b } else { *a = IBig::ZERO },
    }
    "lean_nat_mul" [Is(Mul)] => mul, mul_own |a, b| {
        (a >> 1).checked_mul(b - 1),
        long::product(a, b).unwrap_or_else(|| a * b),
        match long::product(a, b) { Some(product) => *a = product, None => *a *= b },
    }
    "lean_nat_div" | "lean_nat_div_exact" [Is(Div)] => div, div_own |a, b| {
        Some((a >> 1).checked_div(b >> 1).unwrap_or(0) << 1),
        if b.is_zero() { IBig::ZERO } else { quotient(a, b).unwrap_or_else(|| a / b) },
        *a = if b.is_zero() { IBig::ZERO } else { quotient(a, b).unwrap_or_else(|| take(a) / b) },
    }
    "lean_nat_mod" [Is(Rem)] => rem, rem_own |a, b| {
        Some((a >> 1).checked_rem(b >> 1).unwrap_or(a >> 1) << 1),
        if b.is_zero() { a.clone() } else { long::truncated(a, b).map_or_else(|| a % b, |both| both.1) },
        if !b.is_zero() { *a = long::truncated(a, b).map_or_else(|| take(a) % b, |both| both.1) },
    }
    "lean_nat_land" [Is(And)] => and, and_own |a, b| { Some(a & b), a & b, *a &= b }
    "lean_nat_lor" [Is(Or)] => or, or_own |a, b| { Some(a | b), a | b, *a |= b }
    "lean_nat_lxor" [Is(Xor)] => xor, xor_own |a, b| { Some(a ^ b), a ^ b, *a ^= b }
    "lean_nat_shiftl" [Is(Shl)] => shl, shl_own |a, b| at site {
        if b >> 1 < (a | 1).leading_zeros() as usize { Some((a - 1) << (b >> 1)) } else { None },
        if a.is_zero() { IBig::ZERO } else { a << shift(site, a, b) },
        *a <<= shift(site, a, b),
    }
    "lean_nat_shiftr" [Is(Shr)] => shr, shr_own |a, b| {
        Some(if b >> 1 < usize::BITS as usize { a >> (b >> 1) } else { 0 }),
        a >> usize::try_from(b).unwrap_or(usize::MAX),
        *a >>= usize::try_from(b).unwrap_or(usize::MAX),
    }
}

/// Like native Lean, this refuses an exponent of more than 32 bits.
fn exponent(site: Site, value: &IBig, operation: &str) -> usize {
    match u32::try_from(value) {
        Ok(exponent) => exponent as usize,
        Err(_) => {
            stop::refuse_at(site, Stopped::Memory);
            fatal_at(site, &format!("{operation} exponent is too big"))
        }
    }
}

/// How far to shift `value`, if the result is allowed.
fn shift(site: Site, value: &IBig, by: &IBig) -> usize {
    let by = exponent(site, by, "Nat.shiftl");
    long::admit(value.bit_len().saturating_add(by));
    by
}

/// A power, if it fits a word.
#[inline]
pub(super) fn small_power(base: usize, power: usize) -> Option<usize> {
    let power = u32::try_from(power).ok()?;
    if base == 2 { 1usize.checked_shl(power) } else { base.checked_pow(power) }
}

#[cold]
#[inline(never)]
fn big_pow(site: Site, base: Ref<'_, Nat>, power: Ref<'_, Nat>) -> Stoppable<Nat> {
    match base.small() {
        // The power is not zero, or the result would have been small.
        Some(base @ (0 | 1)) => small(base).into(),
        _ => Stoppable::shield(|| {
            Own::normalized(long::power(&base.wide(), exponent(site, &power.wide(), "Nat.pow")))
        }),
    }
}

#[cold]
#[inline(never)]
fn big_log2(n: Ref<'_, Nat>) -> usize {
    n.wide().bit_len() - 1
}

#[cold]
#[inline(never)]
fn big_gcd(a: Ref<'_, Nat>, b: Ref<'_, Nat>) -> Own<Nat> {
    Own::normalized(long::gcd(&a.wide(), &b.wide()).into())
}

/// `n`, which is known to be small: a size, or a position within one.
#[inline]
pub(crate) fn small(n: usize) -> Own<Nat> {
    debug_assert!(n <= MAX_SMALL_NAT);
    Own::from_word(n << 1)
}

primitives! {
    all [Computes];

    "lean_nat_dec_eq" [Is(Eq)] => #[inline] fn eq(a: Ref<'_, Nat>, b: Ref<'_, Nat>) -> bool {
        equal(a, b)
    }

    /// Testing `b` again tells the optimiser that what is below a small number is small.
    "lean_nat_dec_lt" [Is(Lt)] => #[inline] fn lt(a: Ref<'_, Nat>, b: Ref<'_, Nat>) -> bool {
        match words(a, b) {
            Some((a, b)) => a < b,
            None => !b.raw().is_odd() && compare(a, b).is_lt(),
        }
    }

    "lean_nat_dec_le" [Is(Le)] => #[inline] fn le(a: Ref<'_, Nat>, b: Ref<'_, Nat>) -> bool {
        match words(a, b) {
            Some((a, b)) => a <= b,
            None => !b.raw().is_odd() && compare(a, b).is_le(),
        }
    }

    "lean_nat_pred" => #[inline] fn pred(n: Ref<'_, Nat>) -> Stoppable<Nat> {
        binary::sub(n, Ref::ONE)
    }

    "lean_nat_log2" => #[inline] fn log2(n: Ref<'_, Nat>) -> Own<Nat> {
        match n.small() {
            Some(n) => small((n | 1).ilog2() as usize),
            None => big_log2(n).into(),
        }
    }

    "lean_nat_pow" [Is(Pow)] => #[inline] fn pow(site: Site, base: Ref<'_, Nat>, power: Ref<'_, Nat>) -> Stoppable<Nat> {
        if let (Some(base), Some(power)) = (base.small(), power.small())
            && let Some(result) = small_power(base, power)
        {
            return Own::from(result).into();
        }
        big_pow(site, base, power)
    }

    "lean_nat_gcd" [Stops] => fn gcd(a: Ref<'_, Nat>, b: Ref<'_, Nat>) -> Own<Nat> {
        match (a.small(), b.small()) {
            (Some(0), _) => b.to_own(),
            (_, Some(0)) => a.to_own(),
            (Some(a), Some(b)) => small(a.gcd(b)),
            _ => big_gcd(a, b),
        }
    }
}
