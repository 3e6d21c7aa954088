//! Arithmetic on limbs for the quick copy of a function, which has tested that its numbers fit their limbs.
//!
//! Nothing here calls a primitive. Where a result does not fit, it says so, and the general copy takes over.

use super::digits::{self, inlined};
use super::{Divisor, digits_of};
use crate::object::Obj;

/// A `Nat` in its digits if it [`fits`](Digits::fits), and else no answer.
#[derive(Clone, Copy)]
pub struct Digits<const N: usize> {
    pub(super) digits: [u64; N],
    /// Whether it is an answer. Only then is it used.
    pub fits: bool,
}

impl<const N: usize> Digits<N> {
    /// What fills a place that is never read.
    pub const ZERO: Self = Digits { digits: [0; N], fits: false };

    inlined! {
        /// The number with these digits, the lowest first.
        pub fn of(digits: [u64; N]) -> Self {
            Digits { digits, fits: true }
        }

        fn maybe(digits: Option<[u64; N]>) -> Self {
            match digits {
                Some(digits) => Self::of(digits),
                None => Self::ZERO,
            }
        }
    }
}

inlined! {
    /// The digits of `value`.
    ///
    /// # Safety
    /// It is live.
    pub unsafe fn load<const R: usize>(value: Obj) -> Digits<R> {
        // SAFETY: it is live.
        Digits::maybe(unsafe { digits_of(value) })
    }

    /// `a`, in another number of digits.
    pub fn resize<const A: usize, const R: usize>(a: Digits<A>) -> Digits<R> {
        Digits::maybe(digits::resize(a.digits))
    }

    /// `a` in a word, or a word that is not small.
    pub fn word<const A: usize>(a: Digits<A>) -> usize {
        match digits::resize(a.digits) {
            Some([low]) => low.try_into().unwrap_or(usize::MAX),
            None => usize::MAX,
        }
    }

    /// A machine number as a `Nat`.
    pub fn extend<const R: usize>(number: u64) -> Digits<R> {
        resize(Digits::of([number]))
    }

    /// `a` modulo 2^64.
    pub fn truncate<const A: usize>(a: Digits<A>) -> u64 {
        a.digits[0]
    }

    /// [`div`] by a constant.
    pub fn div_by<const A: usize, const B: usize, const M: usize, const R: usize>(a: Digits<A>, by: Divisor<B, M>) -> Digits<R> {
        Digits::maybe(digits::resize(by.divide(&a.digits).0))
    }

    /// [`rem`] by a constant.
    pub fn rem_by<const A: usize, const B: usize, const M: usize, const R: usize>(a: Digits<A>, by: Divisor<B, M>) -> Digits<R> {
        Digits::maybe(digits::resize(by.rest(a.digits)))
    }
}

macro_rules! operations {
    ($($name:ident)*; $($comparison:ident)*) => {inlined! {
        $(
            /// What the primitive of this name gives, if that fits.
            pub fn $name<const A: usize, const B: usize, const R: usize>(a: Digits<A>, b: Digits<B>) -> Digits<R> {
                Digits::maybe(digits::$name(a.digits, b.digits))
            }
        )*
        $(
            /// What the primitive of this name gives.
            pub fn $comparison<const A: usize, const B: usize>(a: Digits<A>, b: Digits<B>) -> u8 {
                digits::$comparison(a.digits, b.digits).into()
            }
        )*
    }};
}

operations!(add sub mul div rem and or xor shl shr pow; eq lt le);
