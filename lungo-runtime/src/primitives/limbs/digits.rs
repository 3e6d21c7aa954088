//! Arithmetic on numbers of a fixed count of 64-bit digits, the lowest first.
//!
//! A function gives what the operation on `Nat` does, or `None` if that may not fit the result. The counts are
//! constants, so an optimised build unrolls each loop, and drops what a constant operand makes needless.

/// The most digits that a number has.
pub(super) const MAX: usize = 16;

/// Keeps a function in its caller, so that the digits stay in registers.
macro_rules! inlined {
    ($($function:item)*) => {$(
        #[cfg_attr(unoptimised, inline)]
        #[cfg_attr(not(unoptimised), inline(always))]
        $function
    )*};
}

pub(super) use inlined;

inlined! {
    pub fn digit(number: &[u64], place: usize) -> u64 {
        if place < number.len() { number[place] } else { 0 }
    }

    /// The number whose first `count` digits `next` gives, in order.
    fn collect<const R: usize>(count: usize, mut next: impl FnMut(usize) -> u64) -> Option<[u64; R]> {
        let (mut result, mut lost) = ([0; R], 0);
        for place in 0..count {
            match result.get_mut(place) {
                Some(digit) => *digit = next(place),
                None => lost |= next(place),
            }
        }
        if lost == 0 { Some(result) } else { None }
    }

    pub fn resize<const A: usize, const R: usize>(a: [u64; A]) -> Option<[u64; R]> {
        collect(A, |place| a[place])
    }

    fn is_zero<const A: usize>(a: [u64; A]) -> bool {
        resize::<A, 0>(a).is_some()
    }

    /// `a - b` modulo the size of `a`, and whether `b` is the greater.
    fn borrowing_sub<const A: usize, const B: usize>(a: [u64; A], b: [u64; B]) -> ([u64; A], bool) {
        let (mut result, mut borrow) = ([0; A], false);
        for place in 0..A.max(B) {
            let difference;
            (difference, borrow) = digit(&a, place).borrowing_sub(digit(&b, place), borrow);
            if let Some(digit) = result.get_mut(place) {
                *digit = difference;
            }
        }
        (result, borrow)
    }

    pub fn lt<const A: usize, const B: usize>(a: [u64; A], b: [u64; B]) -> bool {
        borrowing_sub(a, b).1
    }

    pub fn le<const A: usize, const B: usize>(a: [u64; A], b: [u64; B]) -> bool {
        !lt(b, a)
    }

    pub fn eq<const A: usize, const B: usize>(a: [u64; A], b: [u64; B]) -> bool {
        xor::<A, B, 0>(a, b).is_some()
    }

    pub fn add<const A: usize, const B: usize, const R: usize>(a: [u64; A], b: [u64; B]) -> Option<[u64; R]> {
        let mut carry = false;
        collect(A.max(B) + 1, |place| {
            let sum;
            (sum, carry) = digit(&a, place).carrying_add(digit(&b, place), carry);
            sum
        })
    }

    pub fn sub<const A: usize, const B: usize, const R: usize>(a: [u64; A], b: [u64; B]) -> Option<[u64; R]> {
        let (difference, is_negative) = borrowing_sub(a, b);
        collect(A, |place| if is_negative { 0 } else { difference[place] })
    }

    pub fn mul<const A: usize, const B: usize, const R: usize>(a: [u64; A], b: [u64; B]) -> Option<[u64; R]> {
        // `high` has the digits from the row's own place on. The lowest is final once the row is added.
        let mut high = [0; B];
        collect(A + B, |row| {
            if row >= A {
                return high[row - A];
            }
            let (lowest, mut carry) = a[row].carrying_mul_add(b[0], high[0], 0);
            for place in 1..B {
                (high[place - 1], carry) = a[row].carrying_mul_add(b[place], high[place], carry);
            }
            high[B - 1] = carry;
            lowest
        })
    }

    pub fn and<const A: usize, const B: usize, const R: usize>(a: [u64; A], b: [u64; B]) -> Option<[u64; R]> {
        collect(A.min(B), |place| a[place] & b[place])
    }

    pub fn or<const A: usize, const B: usize, const R: usize>(a: [u64; A], b: [u64; B]) -> Option<[u64; R]> {
        collect(A.max(B), |place| digit(&a, place) | digit(&b, place))
    }

    pub fn xor<const A: usize, const B: usize, const R: usize>(a: [u64; A], b: [u64; B]) -> Option<[u64; R]> {
        collect(A.max(B), |place| digit(&a, place) ^ digit(&b, place))
    }

    /// A shift by `by` as whole digits and bits, if it is by fewer than `limit` digits.
    fn distance<const B: usize>(by: [u64; B], limit: usize) -> Option<(usize, u32)> {
        let [by] = resize(by)?;
        if by < 64 * limit as u64 { Some((by as usize / 64, by as u32 % 64)) } else { None }
    }

    fn double(high: u64, low: u64) -> u128 {
        u128::from(high) << 64 | u128::from(low)
    }

    pub fn shl<const A: usize, const B: usize, const R: usize>(a: [u64; A], by: [u64; B]) -> Option<[u64; R]> {
        let (whole, bits) = distance(by, R)?;
        collect(A + R, |place| {
            let from = place.wrapping_sub(whole);
            (double(digit(&a, from), digit(&a, from.wrapping_sub(1))) << bits >> 64) as u64
        })
    }

    pub fn shr<const A: usize, const B: usize, const R: usize>(a: [u64; A], by: [u64; B]) -> Option<[u64; R]> {
        let Some((whole, bits)) = distance(by, A) else { return Some([0; R]) };
        collect(A, |place| (double(digit(&a, place + whole + 1), digit(&a, place + whole)) >> bits) as u64)
    }

    pub fn pow<const A: usize, const B: usize, const R: usize>(a: [u64; A], by: [u64; B]) -> Option<[u64; R]> {
        if eq(a, [2]) {
            return shl([1], by);
        }
        let ([low, high], [by]) = (resize(a)?, resize(by)?);
        let power = double(high, low).checked_pow(by.try_into().ok()?)?;
        resize([power as u64, (power >> 64) as u64])
    }

    /// The quotient and the remainder. `b` is not zero.
    fn divide<const A: usize, const B: usize>(a: [u64; A], b: [u64; B]) -> ([u64; A], [u64; B]) {
        let (mut quotient, mut rest) = ([0; A], [0; B]);
        if let Some([b]) = resize(b) {
            for place in (0..A).rev() {
                (quotient[place], rest[0]) = match rest[0] {
                    0 if A > 1 && a[place] < b => (0, a[place]),
                    0 => (a[place] / b, a[place] % b),
                    high => {
                        let (both, b) = (double(high, a[place]), u128::from(b));
                        ((both / b) as u64, (both % b) as u64)
                    }
                };
            }
            return (quotient, rest);
        }
        long_division(a, b)
    }

    pub fn div<const A: usize, const B: usize, const R: usize>(a: [u64; A], b: [u64; B]) -> Option<[u64; R]> {
        if is_zero(b) { Some([0; R]) } else { resize(divide(a, b).0) }
    }

    pub fn rem<const A: usize, const B: usize, const R: usize>(a: [u64; A], b: [u64; B]) -> Option<[u64; R]> {
        let (mask, b_is_zero) = borrowing_sub(b, [1]);
        if b_is_zero {
            return resize(a);
        } else if and::<B, B, 0>(b, mask).is_some() {
            return and(a, mask);
        }
        resize(match reduced_once(a, b) {
            Some(rest) => rest,
            None => divide(a, b).1,
        })
    }

    /// The remainder, if one subtraction is enough, as it is after a sum.
    pub fn reduced_once<const A: usize, const B: usize>(a: [u64; A], b: [u64; B]) -> Option<[u64; B]> {
        let (less, was_below) = borrowing_sub(a, b);
        let once: [u64; A] = collect(A, |place| core::hint::select_unpredictable(was_below, a[place], less[place]))?;
        if lt(once, b) { resize(once) } else { None }
    }
}

/// [`divide`] by the method of the schoolroom, where `b` has two digits or more.
fn long_division<const A: usize, const B: usize>(a: [u64; A], b: [u64; B]) -> ([u64; A], [u64; B]) {
    let length = b.iter().rposition(|&digit| digit != 0).map_or(1, |top| top + 1);
    // With its top bit set, the first digit of the divisor gives a guess that is at most two too great.
    let bits = b[length - 1].leading_zeros();
    let scaled = |number: &[u64], place: usize| {
        (double(digit(number, place), digit(number, place.wrapping_sub(1))) << bits >> 64) as u64
    };
    let divisor: [u64; B] = core::array::from_fn(|place| scaled(&b, place));
    let (divisor, mut rest, mut quotient) = (&divisor[..length], [0; MAX + 1], [0; A]);
    let rest = &mut rest[..=A];
    rest.iter_mut().enumerate().for_each(|(place, digit)| *digit = scaled(&a, place));
    for place in (0..(A + 1).saturating_sub(length)).rev() {
        let (window, top) = (&mut rest[place..=place + length], divisor[length - 1]);
        let leading = double(window[length], window[length - 1]);
        let mut guess =
            if window[length] < top { (leading / u128::from(top)) as u64 } else { u64::MAX };
        let (mut carry, mut is_negative) = (0, false);
        for (at, have) in window.iter_mut().enumerate() {
            let product;
            (product, carry) = guess.carrying_mul(digit(divisor, at), carry);
            (*have, is_negative) = have.borrowing_sub(product, is_negative);
        }
        while is_negative {
            let mut carry = false;
            for (at, have) in window.iter_mut().enumerate() {
                (*have, carry) = have.carrying_add(digit(divisor, at), carry);
            }
            (guess, is_negative) = (guess - 1, !carry);
        }
        quotient[place] = guess;
    }
    let unscaled = |place| (double(digit(rest, place + 1), digit(rest, place)) >> bits) as u64;
    (quotient, core::array::from_fn(unscaled))
}
