//! Lean's `Nat` and `Int` as plain Rust values.

mod bounded;
mod convert;
#[cfg(any(feature = "arbitrary", feature = "proptest"))]
mod generate;
mod operators;
#[cfg(feature = "serde")]
mod serde;

pub use bounded::{BitVec, Digits, Fin};
pub use convert::{OutOfRange, ParseNumberError};

use crate::object::{self, Own, Ref};
use alloc::vec::Vec;
use dashu_int::ops::{Abs, BitTest, DivEuclid, RemEuclid, UnsignedAbs};
use dashu_int::{IBig, Sign, UBig};

/// A natural number of any size: Lean's `Nat`.
///
/// It acts as Rust's unsigned integers do, except that it cannot overflow: subtracting a larger
/// number or dividing by zero panics, where Lean would give zero. Operators take values or
/// references, or a `u64` on the right. A number of up to two machine words does not allocate.
///
/// ```
/// use lungo_rt::Nat;
///
/// let n = Nat::from(2u32).pow(100) + 1;
/// assert_eq!(n.to_string(), "1267650600228229401496703205377");
/// assert_eq!(&n % 10, 7);
/// assert!(u64::try_from(n).is_err());
/// ```
///
/// With the `serde` feature, a human-readable format holds it as a number if it fits 64 bits, and
/// else as a decimal string. Other formats always hold the string.
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Nat(UBig);

/// An integer of any size: Lean's `Int`.
///
/// It acts as Rust's signed integers do, except that it cannot overflow: `/` and `%` round toward
/// zero, and dividing by zero panics. Lean's `/` and `%` are [`Int::div_euclid`] and
/// [`Int::rem_euclid`]. Operators take values or references, or an `i64` on the right.
///
/// ```
/// use lungo_rt::Int;
///
/// let i: Int = "-7".parse()?;
/// assert_eq!(&i / 2, -3);
/// assert_eq!(i.div_euclid(&Int::from(2)), -4);
/// # Ok::<(), lungo_rt::ParseNumberError>(())
/// ```
///
/// The `serde` feature treats it as it does [`Nat`].
#[derive(Clone, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Int(IBig);

impl Nat {
    /// 0.
    pub const ZERO: Nat = Nat(UBig::ZERO);
    /// 1.
    pub const ONE: Nat = Nat(UBig::ONE);

    /// Whether this is 0.
    pub fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    /// This to the power `exponent`.
    pub fn pow(&self, exponent: u32) -> Nat {
        Nat(self.0.pow(exponent as usize))
    }

    /// The difference, unless `other` is larger.
    pub fn checked_sub(&self, other: &Nat) -> Option<Nat> {
        (self >= other).then(|| self - other)
    }

    /// The difference, or 0 if `other` is larger: Lean's `-`.
    pub fn saturating_sub(&self, other: &Nat) -> Nat {
        self.checked_sub(other).unwrap_or_default()
    }

    /// How many binary digits this has; none for 0.
    pub fn bits(&self) -> usize {
        self.0.bit_len()
    }

    /// The number with these digits in base 256, least significant first.
    pub fn from_le_bytes(bytes: &[u8]) -> Nat {
        Nat(UBig::from_le_bytes(bytes))
    }

    /// The digits in base 256, least significant first; none for 0.
    pub fn to_le_bytes(&self) -> Vec<u8> {
        self.0.to_le_bytes().into()
    }

    #[inline]
    pub(crate) fn to_lean(&self) -> Own {
        match usize::try_from(&self.0) {
            Ok(small) => Own::<object::Nat>::from(small).any(),
            Err(_) => Own::<object::Nat>::normalized(self.0.clone().into()).any(),
        }
    }

    /// # Safety
    /// `value` is a `Nat`.
    #[inline]
    pub(crate) unsafe fn from_lean(value: Ref<'_>) -> Nat {
        // SAFETY: the caller says that it is a `Nat`, which is what this kind means.
        let value = unsafe { value.cast::<object::Nat>() };
        Nat(value.small().map_or_else(|| value.wide().as_ref().unsigned_abs(), UBig::from))
    }
}

impl Int {
    /// 0.
    pub const ZERO: Int = Int(IBig::ZERO);
    /// 1.
    pub const ONE: Int = Int(IBig::ONE);

    /// Whether this is 0.
    pub fn is_zero(&self) -> bool {
        self.0.is_zero()
    }

    /// Whether this is below 0.
    pub fn is_negative(&self) -> bool {
        self.0.sign() == Sign::Negative
    }

    /// This to the power `exponent`.
    pub fn pow(&self, exponent: u32) -> Int {
        Int(self.0.pow(exponent as usize))
    }

    /// The absolute value.
    pub fn abs(&self) -> Int {
        Int((&self.0).abs())
    }

    /// The absolute value, as a [`Nat`].
    pub fn unsigned_abs(&self) -> Nat {
        Nat((&self.0).unsigned_abs())
    }

    /// The quotient that leaves a remainder of 0 or more.
    ///
    /// # Panics
    /// If `divisor` is 0.
    pub fn div_euclid(&self, divisor: &Int) -> Int {
        Int((&self.0).div_euclid(&divisor.0))
    }

    /// The remainder that is 0 or more.
    ///
    /// # Panics
    /// If `divisor` is 0.
    pub fn rem_euclid(&self, divisor: &Int) -> Int {
        Int((&self.0).rem_euclid(&divisor.0).into())
    }

    #[inline]
    pub(crate) fn to_lean(&self) -> Own {
        match isize::try_from(&self.0) {
            Ok(small) => Own::<object::Int>::from(small).any(),
            Err(_) => Own::<object::Int>::normalized(self.0.clone()).any(),
        }
    }

    /// # Safety
    /// `value` is an `Int`.
    #[inline]
    pub(crate) unsafe fn from_lean(value: Ref<'_>) -> Int {
        // SAFETY: the caller says that it is an `Int`, which is what this kind means.
        Int(unsafe { value.cast::<object::Int>() }.wide().into_owned())
    }
}

#[cfg(test)]
mod tests;
