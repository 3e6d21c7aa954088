//! Numbers with a bound in their type: Lean's `BitVec w` and `Fin n`.

use super::{Nat, OutOfRange};
use core::fmt;
use core::hash::Hash;

/// What holds the value of a [`BitVec`] or a [`Fin`]: `u64`, `u128` or [`Nat`].
pub trait Digits:
    sealed::Sealed + Clone + Default + Ord + Hash + fmt::Display + Into<Nat> + TryFrom<Nat> + 'static
{
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! digits {
    ($($ty:ty)*) => {$(
        impl sealed::Sealed for $ty {}
        impl Digits for $ty {}
    )*};
}

digits!(u64 u128 Nat);

/// A number of `W` bits: Lean's `BitVec W`. Every way to make one checks that it fits.
///
/// `S` is `u128` for more than 64 bits, and [`Nat`] for more than 128. Serde writes it as `S`.
///
/// ```
/// use lungo_rt::BitVec;
///
/// let mask = BitVec::<12>::try_from(0xfff)?;
/// assert_eq!(mask.get(), 4095);
/// assert_eq!(BitVec::<12>::new(0x1000), None);
/// # Ok::<(), lungo_rt::OutOfRange>(())
/// ```
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct BitVec<const W: u32, S = u64>(S);

/// A number below `N`: Lean's `Fin N`. Every way to make one checks that.
///
/// `S` is `u128` where `u64` is too small. Serde writes it as `S`.
///
/// ```
/// use lungo_rt::Fin;
///
/// let digit = Fin::<10>::try_from(7)?;
/// assert_eq!(digit.get(), 7);
/// assert!(Fin::<10>::try_from(10).is_err());
/// # Ok::<(), lungo_rt::OutOfRange>(())
/// ```
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Fin<const N: u128, S = u64>(S);

macro_rules! bounded {
    ($name:ident<$P:ident: $kind:ty>, |$value:ident| $fits:expr) => {
        impl<const $P: $kind, S: Digits> $name<$P, S> {
            /// `value`, if it is in range.
            #[inline]
            pub fn new(value: S) -> Option<Self> {
                let $value: Nat = value.clone().into();
                $fits.then_some(Self(value))
            }

            /// The number.
            #[inline]
            pub fn get(&self) -> S {
                self.0.clone()
            }
        }

        impl<const $P: $kind, S: Digits> TryFrom<Nat> for $name<$P, S> {
            type Error = OutOfRange;

            #[inline]
            fn try_from(value: Nat) -> Result<Self, OutOfRange> {
                S::try_from(value).ok().and_then(Self::new).ok_or(OutOfRange::of(stringify!($name)))
            }
        }

        bounded!(@from $name<$P: $kind>, u8 u16 u32 u64 u128 usize i8 i16 i32 i64 i128 isize);
        bounded!(@formats $name<$P: $kind>, Debug Display Binary Octal LowerHex UpperHex);

        impl<const $P: $kind, S: Digits> From<$name<$P, S>> for Nat {
            #[inline]
            fn from(value: $name<$P, S>) -> Nat {
                value.0.into()
            }
        }

        impl<const $P: $kind> From<$name<$P>> for u64 {
            #[inline]
            fn from(value: $name<$P>) -> u64 {
                value.0
            }
        }

        impl<const $P: $kind> From<$name<$P, u128>> for u128 {
            #[inline]
            fn from(value: $name<$P, u128>) -> u128 {
                value.0
            }
        }

        impl<const $P: $kind, S: Digits> PartialEq<S> for $name<$P, S> {
            #[inline]
            fn eq(&self, other: &S) -> bool {
                self.0 == *other
            }
        }
    };
    (@from $name:ident<$P:ident: $kind:ty>, $($integer:ty)*) => {$(
        impl<const $P: $kind, S: Digits> TryFrom<$integer> for $name<$P, S> {
            type Error = OutOfRange;

            #[inline]
            fn try_from(value: $integer) -> Result<Self, OutOfRange> {
                let value = Nat::try_from(super::Int::from(value));
                value.map_err(|_| OutOfRange::of(stringify!($name)))?.try_into()
            }
        }
    )*};
    (@formats $name:ident<$P:ident: $kind:ty>, $($format:ident)*) => {$(
        impl<const $P: $kind, S: fmt::$format> fmt::$format for $name<$P, S> {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                self.0.fmt(f)
            }
        }
    )*};
}

bounded!(BitVec<W: u32>, |value| value.bits() <= W as usize);
bounded!(Fin<N: u128>, |value| value < Nat::from(N));

impl<const N: u128, S: Digits> Default for Fin<N, S> {
    fn default() -> Self {
        const { assert!(N > 0, "`Fin<0>` has no value") };
        Fin(S::default())
    }
}
