//! Arithmetic on long numbers, whose time and memory can be foreseen.
//!
//! What cannot fit the limits of the call is refused beforehand. Under a deadline or a `Cancel`, what would take
//! more than a moment is done in pieces, with a poll between them.

use crate::heap::budget;
use crate::object::digit_bytes;
use crate::stop::{self, Stopped};
use dashu_int::ops::{BitTest, DivRem, Gcd, UnsignedAbs};
use dashu_int::{IBig, Sign, UBig, Word};

const BITS: usize = Word::BITS as usize;
/// A piece multiplies at most so many pairs of words, which takes about half a millisecond.
const PIECE: usize = if cfg!(test) { 16 } else { 1 << 21 };
/// A result may take one in so many bytes of a memory limit. Computing it takes several times its size.
const SHARE: usize = 8;
/// No machine fills fresh memory faster, in bytes per microsecond.
const FILL_RATE: u128 = 8000;

fn words(value: &UBig) -> usize {
    value.as_words().len()
}

/// Unwinds if a result of so many bits cannot fit the limits.
#[inline]
pub(super) fn admit(bits: usize) {
    #[cold]
    fn weigh(bytes: usize) {
        if stop::memory_limit().is_some_and(|limit| bytes > limit / SHARE) {
            stop::refuse(Stopped::Memory);
        }
        if stop::time_left().is_some_and(|left| bytes as u128 > left.as_micros() * FILL_RATE) {
            stop::refuse(Stopped::Time);
        }
        budget::admit(bytes);
    }

    if bits > 1 << 17 {
        weigh(bits / 8);
    }
}

/// Whether to multiply or divide these in pieces.
#[inline]
pub(super) fn is_slow(a: &IBig, b: &IBig) -> bool {
    let words = |value| digit_bytes(value) / size_of::<Word>();
    words(a).saturating_mul(words(b)) > PIECE && stop::can_be_interrupted()
}

/// The product, if it is done in pieces.
#[inline]
pub(super) fn product(a: &IBig, b: &IBig) -> Option<IBig> {
    admit(8 * (digit_bytes(a) + digit_bytes(b)));
    let sign = a.sign() * b.sign();
    is_slow(a, b).then(|| IBig::from_parts(sign, multiply(&a.unsigned_abs(), &b.unsigned_abs())))
}

/// The quotient and the remainder as Rust has them, if they are done in pieces.
#[inline]
pub(super) fn truncated(a: &IBig, b: &IBig) -> Option<(IBig, IBig)> {
    let (quotient, rest) = is_slow(a, b).then(|| divide(a.unsigned_abs(), &b.unsigned_abs()))?;
    Some((IBig::from_parts(a.sign() * b.sign(), quotient), IBig::from_parts(a.sign(), rest)))
}

/// The same with a remainder that is not negative.
#[inline]
pub(super) fn euclidean(a: &IBig, b: &IBig) -> Option<(IBig, IBig)> {
    Some(match truncated(a, b)? {
        (quotient, rest) if rest.sign() == Sign::Negative => {
            (quotient - b.signum(), rest + b.unsigned_abs())
        }
        exact => exact,
    })
}

/// `base` is at least two.
pub(super) fn power(base: &IBig, exponent: usize) -> IBig {
    admit((base.bit_len() - 1).saturating_mul(exponent));
    let most = base.bit_len().saturating_mul(exponent) / BITS;
    if most.saturating_mul(most) <= PIECE || !stop::can_be_interrupted() {
        return base.pow(exponent);
    }
    let twos = base.trailing_zeros().unwrap_or(0);
    let odd = (base >> twos).unsigned_abs();
    (repeat(&odd, &exponent.into(), |value| value) << twos.saturating_mul(exponent)).into()
}

/// The power modulo a number above one, if it is done in pieces.
pub(super) fn modular_power(base: &UBig, exponent: &UBig, modulus: &UBig) -> Option<UBig> {
    let steps = exponent.bit_len().saturating_mul(words(modulus)).saturating_add(words(base));
    let reduce = |value| divide(value, modulus).1;
    (steps.saturating_mul(words(modulus)) > PIECE && stop::can_be_interrupted())
        .then(|| repeat(&reduce(base.clone()), exponent, reduce))
}

/// Neither is zero.
pub(super) fn gcd(a: &IBig, b: &IBig) -> UBig {
    let is_quick =
        |a: &UBig, b: &UBig| words(b) <= 2 || words(a).saturating_mul(words(b)) <= PIECE / 8;
    if digit_bytes(a).min(digit_bytes(b)) == 0 || !stop::can_be_interrupted() {
        return a.gcd(b);
    }
    let (mut a, mut b) = (a.unsigned_abs(), b.unsigned_abs());
    if a < b {
        (a, b) = (b, a);
    }
    while !is_quick(&a, &b) {
        stop::check();
        (a, b) = match leading_steps(&a, &b) {
            Some([first, second]) => {
                let combine =
                    |[x, y]: [i128; 2]| (IBig::from(x) * &a + IBig::from(y) * &b).unsigned_abs();
                (combine(first), combine(second))
            }
            None => (b.clone(), divide(a, &b).1),
        };
    }
    a.gcd(b)
}

/// Lehmer's method: the matrix of those steps of Euclid's that the leading bits decide, if there are any.
fn leading_steps(a: &UBig, b: &UBig) -> Option<[[i128; 2]; 2]> {
    let shift = a.bit_len().saturating_sub(120);
    let (mut x, mut y) = (i128::try_from(a >> shift).ok()?, i128::try_from(b >> shift).ok()?);
    let (mut first, mut second) = ([1, 0], [0, 1]);
    let bound = |x: i128, y: i128| x.checked_div(y);
    while let Some(quotient) = bound(x + first[0], y + second[0])
        && Some(quotient) == bound(x + first[1], y + second[1])
    {
        (first, second) = (second, [0, 1].map(|at| first[at] - quotient * second[at]));
        (x, y) = (y, x - quotient * y);
    }
    (first[1] != 0).then_some([first, second])
}

/// Squares and multiplies, with `reduce` after each.
fn repeat(base: &UBig, exponent: &UBig, reduce: impl Fn(UBig) -> UBig) -> UBig {
    (0..exponent.bit_len()).rfold(UBig::ONE, |result, bit| {
        let square = reduce(multiply(&result, &result));
        if exponent.bit(bit) { reduce(multiply(&square, base)) } else { square }
    })
}

/// The words below `at`, and the rest.
fn split(value: &UBig, at: usize) -> (UBig, UBig) {
    let (low, high) = value.as_words().split_at(at.min(words(value)));
    (UBig::from_words(low), UBig::from_words(high))
}

/// Karatsuba's method, down to pieces.
fn multiply(a: &UBig, b: &UBig) -> UBig {
    stop::check();
    let (a, b) = if words(a) < words(b) { (b, a) } else { (a, b) };
    if words(b) <= 2 || words(a).saturating_mul(words(b)) <= PIECE {
        return a * b;
    }
    let half = words(a) / 2;
    let (a_low, a_high) = split(a, half);
    if words(b) <= half {
        return multiply(&a_low, b) + (multiply(&a_high, b) << (half * BITS));
    }
    let (b_low, b_high) = split(b, half);
    let (low, high) = (multiply(&a_low, &b_low), multiply(&a_high, &b_high));
    let middle = multiply(&(a_low + a_high), &(b_low + b_high)) - &low - &high;
    (((high << (half * BITS)) + middle) << (half * BITS)) + low
}

/// Finds each half of the quotient in turn. A short quotient is estimated from leading words, and then corrected.
fn divide(a: UBig, b: &UBig) -> (UBig, UBig) {
    stop::check();
    let length = words(&a).saturating_sub(words(b));
    if length <= 2 || words(b) <= 2 || length.saturating_mul(words(b)) <= PIECE {
        return a.div_rem(b);
    }
    if words(b) > length + 2 {
        let dropped = (words(b) - length - 2) * BITS;
        // The estimate is never too small.
        let mut quotient = divide(&a >> dropped, &(b >> dropped)).0;
        let mut covered = multiply(&quotient, b);
        while covered > a {
            (quotient, covered) = (quotient - UBig::ONE, covered - b);
        }
        return (quotient, a - covered);
    }
    let (half, (low, high)) = (length / 2 * BITS, split(&a, length / 2));
    drop(a);
    let (upper, rest) = divide(high, b);
    let (lower, rest) = divide((rest << half) + low, b);
    ((upper << half) + lower, rest)
}

#[test]
fn pieces_give_what_whole_operations_do() {
    use dashu_int::ops::DivRemEuclid;

    let mut random = fastrand::Rng::with_seed(23);
    let mut number = |most: usize| {
        let word = |random: &mut fastrand::Rng| {
            [0, Word::MAX, random.u64(..) as Word][random.usize(..6).min(2)]
        };
        let words = Vec::from_iter((0..random.usize(3..most)).map(|_| word(&mut random)));
        let magnitude = UBig::from_words(&words) + UBig::from(2u8);
        IBig::from_parts(if random.bool() { Sign::Negative } else { Sign::Positive }, magnitude)
    };
    let (limits, mut in_pieces) = (crate::Limits::new().cancel(&crate::Cancel::new()), 0);
    for round in 0..400 {
        let (common, a, b) = (number(6), number(70), number(40));
        let (a, b) = if round % 2 == 0 { (a, b) } else { (a * &common, b * &common) };
        let (small, exponent) = ((&common).unsigned_abs(), round % 13);
        let compare = || {
            assert_eq!(gcd(&a, &b), (&a).gcd(&b));
            assert_eq!(power(&small.clone().into(), exponent), small.pow(exponent).into());
            let (base, modulus) = ((&a).unsigned_abs(), (&b).unsigned_abs());
            let modular = modular_power(&base, &exponent.into(), &modulus);
            assert!(modular.is_none_or(|it| it == base.pow(exponent) % modulus));
            assert_eq!(product(&a, &b)?, &a * &b);
            assert_eq!(truncated(&a, &b)?, (&a).div_rem(&b));
            let (quotient, rest) = (&a).div_rem_euclid(&b);
            assert_eq!(euclidean(&a, &b)?, (quotient, rest.into()));
            Some(())
        };
        in_pieces += usize::from(limits.run(compare).unwrap().is_some());
    }
    assert!(in_pieces > 350);
}
