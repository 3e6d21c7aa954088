//! Division by a constant, as a multiplication by its inverse. The method is Barrett's, and for two digits by
//! one that of Möller and Granlund.

use super::digits::{MAX, digit, inlined, reduced_once};

/// A number of `B` digits that is no power of two, for dividends of up to `B + M - 1` digits.
#[derive(Clone, Copy)]
pub struct Divisor<const B: usize, const M: usize> {
    /// The lowest first. The last is not zero.
    pub digits: [u64; B],
    /// `2 ^ (64 * (B + M - 1))` over the number, rounded down.
    pub inverse: [u64; M],
    /// `2 ^ (64 * B)` modulo the number. It is used only to take the remainder of a longer dividend, which has at
    /// most `2 * B` digits.
    pub wrap: u64,
}

impl<const B: usize, const M: usize> Divisor<B, M> {
    inlined! {
        /// The quotient and the remainder.
        pub(super) fn divide(self, a: &[u64]) -> ([u64; M], [u64; B]) {
            // The upper half of the leading digits times the inverse is the quotient, or one or two less.
            let mut quotient = [0; M];
            for row in 0..M {
                let leading = digit(a, B - 1 + row);
                let (_, mut carry) = leading.carrying_mul_add(self.inverse[0], quotient[0], 0);
                for place in 1..M {
                    (quotient[place - 1], carry) = leading.carrying_mul_add(self.inverse[place], quotient[place], carry);
                }
                quotient[M - 1] = carry;
            }
            // So what is left has at most one digit more than the divisor.
            let mut rest = [0; MAX + 1];
            for (place, left) in rest.iter_mut().enumerate().take(B + 1) {
                *left = digit(a, place);
            }
            for row in 0..M.min(B + 1) {
                let (mut carry, mut borrow) = (0, false);
                for place in 0..B + 1 - row {
                    let product;
                    (product, carry) = quotient[row].carrying_mul(digit(&self.digits, place), carry);
                    (rest[row + place], borrow) = rest[row + place].borrowing_sub(product, borrow);
                }
            }
            self.step(&mut quotient, &mut rest);
            if !self.less(&rest).1 {
                core::hint::cold_path();
                self.step(&mut quotient, &mut rest);
            }
            (quotient, core::array::from_fn(|place| rest[place]))
        }

        /// `rest` less the divisor, and whether that is negative.
        fn less(self, rest: &[u64; MAX + 1]) -> ([u64; MAX + 1], bool) {
            let (mut less, mut borrow) = ([0; MAX + 1], false);
            for place in 0..B + 1 {
                (less[place], borrow) = rest[place].borrowing_sub(digit(&self.digits, place), borrow);
            }
            (less, borrow)
        }

        /// Takes the divisor from `rest` once more, if it goes.
        fn step(self, quotient: &mut [u64; M], rest: &mut [u64; MAX + 1]) {
            let (less, is_negative) = self.less(rest);
            for place in 0..B + 1 {
                rest[place] = core::hint::select_unpredictable(is_negative, rest[place], less[place]);
            }
            let mut carry = !is_negative;
            for digit in quotient {
                (*digit, carry) = digit.carrying_add(0, carry);
            }
        }

        /// The remainder of two digits by one, if the quotient has one digit too.
        fn short_rest(self, a: &[u64]) -> u64 {
            let wide = |it: &[u64]| u128::from(digit(it, 1)) << 64 | u128::from(digit(it, 0));
            // With the divisor's top bit set, its inverse has 65 bits. The top one is the `+ a` below.
            let shift = self.digits[0].leading_zeros();
            let (by, a, inverse) = (self.digits[0] << shift, wide(a) << shift, (wide(&self.inverse) >> shift) as u64);
            let estimate = (u128::from(inverse) * (a >> 64)).wrapping_add(a);
            let quotient = ((estimate >> 64) as u64).wrapping_add(1);
            let rest = (a as u64).wrapping_sub(quotient.wrapping_mul(by));
            let mut rest = core::hint::select_unpredictable(rest > estimate as u64, rest.wrapping_add(by), rest);
            if rest >= by {
                core::hint::cold_path();
                rest -= by;
            }
            rest >> shift
        }

        /// The remainder.
        pub(super) fn rest<const A: usize>(self, a: [u64; A]) -> [u64; B] {
            // Such is a product of two remainders. A sum has no more than a carry in its second digit.
            if const { A == 2 && B == 1 && M == 2 } && (2..self.digits[0]).contains(&digit(&a, 1)) {
                return [self.short_rest(&a); B];
            } else if A <= B + 1 && let Some(rest) = reduced_once(a, self.digits) {
                return rest;
            } else if A < B + M {
                return self.divide(&a).1;
            }
            let (mut folded, mut carry) = ([0; MAX + 1], 0);
            for (place, low) in folded.iter_mut().enumerate().take(B) {
                (*low, carry) = digit(&a, B + place).carrying_mul_add(self.wrap, digit(&a, place), carry);
            }
            folded[B] = carry;
            self.divide(&folded).1
        }
    }
}
