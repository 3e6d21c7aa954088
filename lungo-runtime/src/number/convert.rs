//! To and from Rust's integers, and text.

use super::{Int, Nat};
use core::fmt;
use core::str::FromStr;
use dashu_int::{IBig, UBig};

/// A number does not fit the type that it was to be converted to.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct OutOfRange {
    target: &'static str,
}

impl OutOfRange {
    pub(super) fn of(target: &'static str) -> Self {
        OutOfRange { target }
    }
}

impl fmt::Display for OutOfRange {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "the number is out of range for `{}`", self.target)
    }
}

impl core::error::Error for OutOfRange {}

/// A text is not a [`Nat`] or an [`Int`] in decimal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParseNumberError {
    expected: &'static str,
}

impl fmt::Display for ParseNumberError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "expected {}", self.expected)
    }
}

impl core::error::Error for ParseNumberError {}

macro_rules! from {
    ($number:ident: $($integer:ty)*) => {$(
        impl From<$integer> for $number {
            #[inline]
            fn from(value: $integer) -> $number {
                $number(value.into())
            }
        }
    )*};
}

from!(Nat: bool u8 u16 u32 u64 u128 usize);
from!(Int: bool u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);

macro_rules! try_from {
    ($($source:ty => $target:ty, |$value:ident| $attempt:expr;)*) => {$(
        impl TryFrom<$source> for $target {
            type Error = OutOfRange;

            #[inline]
            fn try_from($value: $source) -> Result<$target, OutOfRange> {
                $attempt.map_err(|_| OutOfRange { target: stringify!($target) })
            }
        }
    )*};
    (to $($integer:ty)*) => {
        try_from! {$(
            Nat => $integer, |value| value.0.try_into();
            &Nat => $integer, |value| (&value.0).try_into();
            Int => $integer, |value| value.0.try_into();
            &Int => $integer, |value| (&value.0).try_into();
        )*}
    };
    (from $($integer:ty)*) => {
        try_from! { $($integer => Nat, |value| value.try_into().map(Nat);)* }
    };
}

try_from!(to u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
try_from!(from i8 i16 i32 i64 i128 isize);
try_from! {
    Int => Nat, |value| value.0.try_into().map(Nat);
    &Int => Nat, |value| value.0.clone().try_into().map(Nat);
}

impl From<Nat> for Int {
    fn from(value: Nat) -> Int {
        Int(value.0.into())
    }
}

impl From<&Nat> for Int {
    fn from(value: &Nat) -> Int {
        value.clone().into()
    }
}

impl From<&Nat> for Nat {
    fn from(value: &Nat) -> Nat {
        value.clone()
    }
}

impl From<&Int> for Int {
    fn from(value: &Int) -> Int {
        value.clone()
    }
}

/// Digits and nothing else: no sign, space or underscore.
fn digits(text: &str) -> Option<UBig> {
    text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok())?
}

impl FromStr for Nat {
    type Err = ParseNumberError;

    fn from_str(text: &str) -> Result<Nat, ParseNumberError> {
        let value = digits(text.strip_prefix('+').unwrap_or(text));
        value.map(Nat).ok_or(ParseNumberError { expected: "decimal digits" })
    }
}

impl FromStr for Int {
    type Err = ParseNumberError;

    fn from_str(text: &str) -> Result<Int, ParseNumberError> {
        let value = match text.strip_prefix('-') {
            Some(rest) => digits(rest).map(|magnitude| -IBig::from(magnitude)),
            None => text.parse::<Nat>().ok().map(|value| value.0.into()),
        };
        value
            .map(Int)
            .ok_or(ParseNumberError { expected: "decimal digits, with or without a sign" })
    }
}

macro_rules! formats {
    ($($format:ident as $like:ident),*) => {
        $(formats!(Nat, $format, $like); formats!(Int, $format, $like);)*
    };
    ($number:ident, $format:ident, $like:ident) => {
        impl fmt::$format for $number {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                fmt::$like::fmt(&self.0, f)
            }
        }
    };
}

formats!(
    Display as Display,
    Debug as Display,
    Binary as Binary,
    Octal as Octal,
    LowerHex as LowerHex,
    UpperHex as UpperHex
);
