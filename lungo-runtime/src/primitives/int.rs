//! `Int`. The word of a small `i` is `2i + 1`, in two's complement.

use super::arithmetic::{compare, equal, operations, quotient, short_quotient, words};
use super::{long, primitives};
use crate::object::{Int, Nat, Number, Obj, Own, Ref, Stoppable};
use core::mem::take;
use dashu_int::ops::{DivEuclid, RemEuclid};
use dashu_int::{IBig, Sign};

/// Applies `operation` to the values of two words, for a result that may not fit one.
#[inline]
fn on_values(a: usize, b: usize, operation: impl FnOnce(isize, isize) -> isize) -> Option<usize> {
    Int::pack(operation(a as isize >> 1, b as isize >> 1)).map(Obj::bits)
}

/// The Euclidean quotient, unless that is left to the library.
fn floor(a: &IBig, b: &IBig) -> Option<IBig> {
    short_quotient(a, b).or_else(|| Some(long::euclidean(a, b)?.0))
}

operations! { Int:
    "lean_int_add" [Adds] => add, add_own |a, b| {
        (a as isize).checked_add((b - 1) as isize).map(isize::cast_unsigned),
        a + b,
        *a += b,
    }
    "lean_int_sub" => sub, sub_own |a, b| {
        (a as isize).checked_sub((b - 1) as isize).map(isize::cast_unsigned),
        a - b,
        *a -= b,
    }
    "lean_int_mul" => mul, mul_own |a, b| {
        (a as isize >> 1).checked_mul((b - 1) as isize).map(isize::cast_unsigned),
        long::product(a, b).unwrap_or_else(|| a * b),
        match long::product(a, b) { Some(product) => *a = product, None => *a *= b },
    }
    "lean_int_div" | "lean_int_div_exact" => tdiv, tdiv_own |a, b| {
        on_values(a, b, |a, b| a.checked_div(b).unwrap_or(0)),
        if b.is_zero() { IBig::ZERO } else { quotient(a, b).unwrap_or_else(|| a / b) },
        *a = if b.is_zero() { IBig::ZERO } else { quotient(a, b).unwrap_or_else(|| take(a) / b) },
    }
    "lean_int_mod" => tmod, tmod_own |a, b| {
        on_values(a, b, |a, b| a.checked_rem(b).unwrap_or(a)),
        if b.is_zero() { a.clone() } else { long::truncated(a, b).map_or_else(|| a % b, |both| both.1) },
        if !b.is_zero() { *a = long::truncated(a, b).map_or_else(|| take(a) % b, |both| both.1) },
    }
    "lean_int_ediv" => ediv, ediv_own |a, b| {
        on_values(a, b, |a, b| a.checked_div_euclid(b).unwrap_or(0)),
        if b.is_zero() { IBig::ZERO } else { floor(a, b).unwrap_or_else(|| a.div_euclid(b)) },
        *a = if b.is_zero() { IBig::ZERO } else { floor(a, b).unwrap_or_else(|| take(a).div_euclid(b)) },
    }
    "lean_int_emod" => emod, emod_own |a, b| {
        on_values(a, b, |a, b| a.checked_rem_euclid(b).unwrap_or(a)),
        if b.is_zero() { a.clone() } else { long::euclidean(a, b).map_or_else(|| a.rem_euclid(b).into(), |both| both.1) },
        if !b.is_zero() { *a = long::euclidean(a, b).map_or_else(|| take(a).rem_euclid(b).into(), |both| both.1) },
    }
}

#[cold]
#[inline(never)]
fn big_of_nat(n: Own<Nat>) -> Own<Int> {
    n.into_int()
}

#[cold]
#[inline(never)]
fn big_neg_succ(n: Own<Nat>) -> Stoppable<Int> {
    Stoppable::shield(|| Own::normalized(!&*n.lend().wide()))
}

#[cold]
#[inline(never)]
fn big_neg(i: Ref<'_, Int>) -> Stoppable<Int> {
    Stoppable::shield(|| Own::normalized(-&*i.wide()))
}

#[cold]
#[inline(never)]
fn big_abs(i: Ref<'_, Int>) -> Stoppable<Nat> {
    Stoppable::shield(|| i.magnitude())
}

#[cold]
#[inline(never)]
fn big_nonneg(i: Ref<'_, Int>) -> bool {
    i.wide().sign() == Sign::Positive
}

/// Whether this `Nat`'s word, read as an `Int`'s, has the same value.
#[inline]
fn is_small_int(n: &Own<Nat>) -> bool {
    n.raw().is_odd() && n.raw().bits() as isize >= 0
}

primitives! {
    all [Computes];

    "lean_nat_to_int" [Folds(NatToInt)] => #[inline] fn of_nat(n: Own<Nat>) -> Own<Int> {
        if is_small_int(&n) { Own::from_word(n.into_raw().bits()) } else { big_of_nat(n) }
    }

    "lean_int_neg_succ_of_nat" => #[inline] fn neg_succ(n: Own<Nat>) -> Stoppable<Int> {
        if is_small_int(&n) { Own::from_word(!n.into_raw().bits()).into() } else { big_neg_succ(n) }
    }

    "lean_nat_abs" => #[inline] fn nat_abs(i: Ref<'_, Int>) -> Stoppable<Nat> {
        match i.small() {
            Some(i) => super::nat::small(i.unsigned_abs()).into(),
            None => big_abs(i),
        }
    }

    "lean_int_neg" [Folds(IntNeg)] => #[inline] fn neg(i: Ref<'_, Int>) -> Stoppable<Int> {
        match i.small() {
            Some(i) => Own::from(-i).into(),
            None => big_neg(i),
        }
    }

    "lean_int_dec_eq" => #[inline] fn eq(a: Ref<'_, Int>, b: Ref<'_, Int>) -> bool {
        equal(a, b)
    }

    "lean_int_dec_lt" => #[inline] fn lt(a: Ref<'_, Int>, b: Ref<'_, Int>) -> bool {
        match words(a, b) {
            Some((a, b)) => (a as isize) < b as isize,
            None => compare(a, b).is_lt(),
        }
    }

    "lean_int_dec_le" => #[inline] fn le(a: Ref<'_, Int>, b: Ref<'_, Int>) -> bool {
        match words(a, b) {
            Some((a, b)) => a as isize <= b as isize,
            None => compare(a, b).is_le(),
        }
    }

    "lean_int_dec_nonneg" => #[inline] fn nonneg(i: Ref<'_, Int>) -> bool {
        match i.small() {
            Some(i) => i >= 0,
            None => big_nonneg(i),
        }
    }
}
