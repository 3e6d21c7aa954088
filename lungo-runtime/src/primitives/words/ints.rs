//! Twins for `Int`. The [`Small`] of an `Int` is its word without the tag, so its sign is in the second highest bit.

use super::super::primitives;
use super::Small;
use crate::object::MAX_SMALL_NAT;

impl Small {
    /// Twice the `Int`. Sums of these overflow just where an `Int` stops being small.
    #[inline]
    fn doubled(self) -> isize {
        (self.0 << 1).cast_signed()
    }

    #[inline]
    pub(in crate::primitives) fn int(self) -> isize {
        self.doubled() >> 1
    }

    #[inline]
    fn of_doubled(doubled: isize) -> Small {
        Small(doubled.cast_unsigned() >> 1)
    }
}

/// Declares twins from a formula that gives twice the result, if that fits.
macro_rules! checked {
    ($($name:ident for $($symbol:literal),+ = |$($arg:ident),+| $doubled:expr;)*) => {$(
        #[doc = concat!("`Int.", stringify!($name), "`.")]
        pub mod $name {
            use super::*;

            primitives! {
                all [Computes, Internal, Brief];

                (concat!("int.can_", stringify!($name))) => #[inline] fn can($($arg: Small),+) -> bool {
                    $doubled.is_some()
                }
                (concat!("int.", stringify!($name))) [$(OnWords($symbol),)+ If(concat!("int.can_", stringify!($name)))] =>
                #[inline] fn run($($arg: Small),+) -> Small {
                    Small::of_doubled($doubled.unwrap_or(0))
                }
            }
        }
    )*};
}

checked! {
    add for "lean_int_add" = |a, b| a.doubled().checked_add(b.doubled());
    sub for "lean_int_sub" = |a, b| a.doubled().checked_sub(b.doubled());
    mul for "lean_int_mul" = |a, b| a.int().checked_mul(b.doubled());
    neg for "lean_int_neg" = |a| a.doubled().checked_neg();
    tdiv for "lean_int_div", "lean_int_div_exact" = |a, b| a.int().checked_div(b.int()).unwrap_or(0).checked_mul(2);
    ediv for "lean_int_ediv" = |a, b| a.int().checked_div_euclid(b.int()).unwrap_or(0).checked_mul(2);
    of_nat for "lean_nat_to_int" = |n| (n.0 <= MAX_SMALL_NAT / 2).then(|| n.doubled());
}

primitives! {
    all [Computes, Internal, Brief];

    "int.tmod" [OnWords("lean_int_mod")] => #[inline] fn tmod(a: Small, b: Small) -> Small {
        Small::of_doubled(2 * a.int().checked_rem(b.int()).unwrap_or(a.int()))
    }
    "int.emod" [OnWords("lean_int_emod")] => #[inline] fn emod(a: Small, b: Small) -> Small {
        Small::of_doubled(2 * a.int().checked_rem_euclid(b.int()).unwrap_or(a.int()))
    }
    "int.abs" [OnWords("lean_nat_abs")] => #[inline] fn abs(a: Small) -> Small { Small(a.int().unsigned_abs()) }
    "int.eq" [OnWords("lean_int_dec_eq")] => #[inline] fn eq(a: Small, b: Small) -> bool { a.0 == b.0 }
    "int.lt" [OnWords("lean_int_dec_lt")] => #[inline] fn lt(a: Small, b: Small) -> bool { a.doubled() < b.doubled() }
    "int.le" [OnWords("lean_int_dec_le")] => #[inline] fn le(a: Small, b: Small) -> bool { a.doubled() <= b.doubled() }
    "int.nonneg" [OnWords("lean_int_dec_nonneg")] => #[inline] fn nonneg(a: Small) -> bool { a.doubled() >= 0 }
}
