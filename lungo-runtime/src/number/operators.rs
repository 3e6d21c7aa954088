//! Arithmetic, for every mix of values and references.

use super::{Int, Nat};
use core::cmp::Ordering;
use core::iter::{Product, Sum};
use core::ops::*;

/// One operator and its assigning form, for one type on the right.
macro_rules! operator {
    ($number:ident, $trait:ident $method:ident $assign:ident $assign_method:ident,
        |$right:ident: $type:ty| $inner:expr) => {
        impl $trait<$type> for $number {
            type Output = $number;

            #[inline]
            fn $method(self, $right: $type) -> $number {
                $number(self.0.$method($inner))
            }
        }

        impl $trait<$type> for &$number {
            type Output = $number;

            #[inline]
            fn $method(self, $right: $type) -> $number {
                $number((&self.0).$method($inner))
            }
        }

        impl $assign<$type> for $number {
            #[inline]
            fn $assign_method(&mut self, $right: $type) {
                self.0.$assign_method($inner);
            }
        }
    };
}

macro_rules! arithmetic {
    ($number:ident, $machine:ty: $([$($names:ident)*])*) => {$(
        operator!($number, $($names)*, |right: $number| right.0);
        operator!($number, $($names)*, |right: &$number| &right.0);
        operator!($number, $($names)*, |right: $machine| $number::from(right).0);
    )*};
}

macro_rules! fold {
    ($number:ident, $trait:ident $method:ident, $start:ident, $step:path) => {
        impl $trait for $number {
            fn $method<I: Iterator<Item = $number>>(numbers: I) -> $number {
                numbers.fold($number::$start, $step)
            }
        }

        impl<'a> $trait<&'a $number> for $number {
            fn $method<I: Iterator<Item = &'a $number>>(numbers: I) -> $number {
                numbers.fold($number::$start, $step)
            }
        }
    };
}

/// Each number mixes with one machine integer only, so that an untyped literal needs no suffix.
macro_rules! number {
    ($($number:ident with $machine:ty),*) => {$(
        arithmetic!($number, $machine:
            [Add add AddAssign add_assign]
            [Sub sub SubAssign sub_assign]
            [Mul mul MulAssign mul_assign]
            [Div div DivAssign div_assign]
            [Rem rem RemAssign rem_assign]
            [BitAnd bitand BitAndAssign bitand_assign]
            [BitOr bitor BitOrAssign bitor_assign]
            [BitXor bitxor BitXorAssign bitxor_assign]
        );
        operator!($number, Shl shl ShlAssign shl_assign, |bits: usize| bits);
        operator!($number, Shr shr ShrAssign shr_assign, |bits: usize| bits);
        fold!($number, Sum sum, ZERO, Add::add);
        fold!($number, Product product, ONE, Mul::mul);

        impl PartialEq<$machine> for $number {
            #[inline]
            fn eq(&self, other: &$machine) -> bool {
                self.partial_cmp(other) == Some(Ordering::Equal)
            }
        }

        impl PartialOrd<$machine> for $number {
            #[inline]
            fn partial_cmp(&self, other: &$machine) -> Option<Ordering> {
                Some(self.cmp(&$number::from(*other)))
            }
        }
    )*};
}

number!(Nat with u64, Int with i64);

macro_rules! unary {
    ($($trait:ident $method:ident),*) => {$(
        impl $trait for Int {
            type Output = Int;

            fn $method(self) -> Int {
                Int(self.0.$method())
            }
        }

        impl $trait for &Int {
            type Output = Int;

            fn $method(self) -> Int {
                Int((&self.0).$method())
            }
        }
    )*};
}

unary!(Neg neg, Not not);
