//! Compares the arithmetic on limbs with the definitions, computed on big numbers.

use super::*;
use crate::object::{Int, MAX_SMALL_NAT};
use dashu_int::IBig;

/// Numbers of up to `limbs` digits, most of them at an edge of a carry, a borrow or a guess in a division.
fn numbers(limbs: u64, mut state: u64) -> impl Iterator<Item = IBig> {
    let mut next = move || {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1442695040888963407);
        state ^ state >> 32
    };
    core::iter::repeat_with(move || {
        (0..next() % (limbs + 1)).fold(IBig::ZERO, |high, _| {
            let edges =
                [0, 1, 2, 1 << 31, 1 << 63, (1 << 63) - 1, u64::MAX, next() % 700, next(), next()];
            (high << 64) + edges[next() as usize % edges.len()]
        })
    })
}

fn held<const N: usize>(value: &IBig) -> Limbs<N> {
    // SAFETY: the reference is given up.
    unsafe { take(Own::<Nat>::normalized(value.clone()).into_raw()) }
}

#[track_caller]
fn expect<const R: usize>(result: Limbs<R>, expected: IBig, operands: (&IBig, &IBig)) {
    assert_eq!(result.digits().is_some(), expected < IBig::ONE << (64 * R), "{operands:?}");
    // SAFETY: it is a `Nat`, and its reference is ours.
    let object = unsafe {
        let object = Own::<Nat>::from_raw(store(result));
        result.object.dec();
        object
    };
    assert_eq!(*object.lend().wide(), expected, "{operands:?}");
    assert_eq!(object.lend().small().is_some(), expected <= MAX_SMALL_NAT.into());
    assert_eq!(object.raw().is_tagged(), Own::<Nat>::normalized(expected).raw().is_tagged());
}

fn agree<const A: usize, const B: usize, const R: usize>() {
    for (x, y) in numbers(A as u64 + 1, 1).zip(numbers(B as u64 + 1, 2)).take(1500) {
        let (a, b, both) = (held::<A>(&x), held::<B>(&y), (&x, &y));
        let by = usize::try_from(&y).unwrap_or(usize::MAX);
        // SAFETY: both are `Nat`s, and are released last.
        unsafe {
            expect::<R>(add(a, b), &x + &y, both);
            expect::<R>(sub(a, b), (&x - &y).max(IBig::ZERO), both);
            expect::<R>(mul(a, b), &x * &y, both);
            expect::<R>(div(a, b), if y.is_zero() { IBig::ZERO } else { &x / &y }, both);
            expect::<R>(rem(a, b), if y.is_zero() { x.clone() } else { &x % &y }, both);
            expect::<R>(and(a, b), &x & &y, both);
            expect::<R>(or(a, b), &x | &y, both);
            expect::<R>(xor(a, b), &x ^ &y, both);
            expect::<R>(shr(a, b), &x >> by, both);
            if by < 700 {
                expect::<R>(shl(None, a, b), &x << by, both);
                expect::<R>(pow(None, a, b), x.pow(by), both);
            }
            expect::<R>(resize(a), x.clone(), both);
            assert_eq!(
                [eq(a, b), lt(a, b), le(a, b)],
                [x == y, x < y, x <= y].map(u8::from),
                "{both:?}"
            );
            assert_eq!(IBig::from(truncate(a)), &x % (IBig::ONE << 64));
            a.object.dec();
            b.object.dec();
        }
    }
}

#[test]
fn every_operation_is_that_of_nat_whether_or_not_it_fits() {
    agree::<1, 1, 1>();
    agree::<1, 1, 2>();
    agree::<2, 1, 1>();
    agree::<1, 2, 3>();
    agree::<2, 2, 2>();
    agree::<3, 2, 2>();
    agree::<4, 1, 6>();
    agree::<4, 4, 8>();
    agree::<8, 5, 4>();
    agree::<2, 5, 5>();
    agree::<16, 9, 16>();
}

#[test]
fn a_value_that_is_no_nat_comes_back_as_it_was() {
    let least_big = IBig::ONE << (usize::BITS as usize - 2);
    let ints = [IBig::NEG_ONE, -(IBig::ONE << 70), &least_big * 2 + 1, least_big]
        .map(|it| Own::<Int>::normalized(it).any());
    for value in ints.into_iter().chain([Own::option(Some(Own::UNIT))]) {
        // SAFETY: it is live, and both new references are released.
        unsafe {
            let limbs = load::<2>(value.raw());
            assert_eq!(Own::<Nat>::from_raw(store(limbs)).raw(), value.raw());
            limbs.object.dec();
        }
    }
}

fn divides<const A: usize, const B: usize, const M: usize>() {
    let power = |digits: usize| IBig::ONE << (64 * digits);
    fn digits<const N: usize>(value: &IBig) -> [u64; N] {
        held::<N>(value).digits().unwrap()
    }
    // The last of each pair leaves a small `wrap`.
    let divisors = numbers(B as u64, 3)
        .take(150)
        .flat_map(|it| [&it + power(B - 1), power(B) / 2 - it % 1000]);
    for by in divisors.filter(|it| *it < power(B) && !(it & (it - 1u8)).is_zero()) {
        let Ok(wrap) = u64::try_from(if A < B + M { IBig::ZERO } else { power(B) % &by }) else {
            continue;
        };
        let divisor = Divisor::<B, M> {
            digits: digits(&by),
            inverse: digits(&(power(B + M - 1) / &by)),
            wrap,
        };
        let multiples = numbers((A - B) as u64, 5).map(|it| it * &by).take(10);
        for a in numbers(A as u64, 4).take(30).chain(multiples).chain([power(A) - 1u8, &by - 1u8]) {
            let dividend = Digits::<A>::of(digits(&a));
            assert_eq!(
                quick::rem_by::<A, B, M, B>(dividend, divisor).digits,
                digits(&(&a % &by)),
                "{a} % {by}"
            );
            if A < B + M {
                assert_eq!(
                    quick::div_by::<A, B, M, A>(dividend, divisor).digits,
                    digits(&(&a / &by)),
                    "{a} / {by}"
                );
            }
        }
    }
}

#[test]
fn two_digits_leave_the_remainder_that_a_u128_does() {
    let mut random = fastrand::Rng::with_seed(6);
    for _ in 0..200_000 {
        // Just above a power of two, the estimate is at its worst.
        let near = (1 << random.u32(1..64)) + (random.u64(..) >> random.u32(2..64));
        let by: u64 = [near, random.u64(..), !near][random.usize(..3)];
        if by < 3 || by.is_power_of_two() {
            continue;
        }
        let inverse = u128::MAX / u128::from(by);
        let divisor =
            Divisor { digits: [by], inverse: [inverse as u64, (inverse >> 64) as u64], wrap: 0 };
        let high = [random.u64(..by), by - 1, by, 2][random.usize(..4)];
        let low = [random.u64(..), !random.u64(..9), random.u64(..9)][random.usize(..3)];
        let rest = (u128::from(high) << 64 | u128::from(low)) % u128::from(by);
        let found = quick::rem_by::<2, 1, 2, 1>(Digits::of([low, high]), divisor).digits;
        assert_eq!(found, [rest as u64], "{high} {low} % {by}");
    }
}

#[test]
fn a_constant_divides_by_its_inverse() {
    divides::<2, 1, 2>();
    divides::<5, 1, 5>();
    divides::<2, 2, 1>();
    divides::<4, 2, 2>();
    divides::<4, 2, 3>();
    divides::<5, 4, 2>();
    divides::<8, 4, 2>();
    divides::<8, 4, 5>();
    divides::<16, 8, 9>();
}
