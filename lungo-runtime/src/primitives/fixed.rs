//! The ten integer types of fixed width, one module each.

use super::primitives;
use crate::object::{Int, Nat, Own, Ref};

/// One type: its module, which is also its name in symbols; the fact of what heeds a sign; what it converts to; what only it has.
macro_rules! integer {
    ($name:ident: $ty:ty, $fact:ident, [$($convert:ident: $target:ty),*], $($more:tt)*) => {
        #[doc = concat!("Lean's `", stringify!($ty), "`.")]
        #[allow(clippy::unnecessary_cast)]
        pub mod $name {
            use super::*;

            primitives! {
                all [Computes];

                (symbol!($name add)) [Wraps(Add)] => #[inline] fn add(a: $ty, b: $ty) -> $ty { a.wrapping_add(b) }
                (symbol!($name sub)) [Wraps(Sub)] => #[inline] fn sub(a: $ty, b: $ty) -> $ty { a.wrapping_sub(b) }
                (symbol!($name mul)) [Wraps(Mul)] => #[inline] fn mul(a: $ty, b: $ty) -> $ty { a.wrapping_mul(b) }
                (symbol!($name div)) [$fact(Div)] => #[inline] fn div(a: $ty, b: $ty) -> $ty { if b == 0 { 0 } else { a.wrapping_div(b) } }
                (symbol!($name mod)) [$fact(Rem)] => #[inline] fn rem(a: $ty, b: $ty) -> $ty { if b == 0 { a } else { a.wrapping_rem(b) } }
                (symbol!($name neg)) => #[inline] fn neg(a: $ty) -> $ty { a.wrapping_neg() }
                (symbol!($name land)) [Wraps(And)] => #[inline] fn and(a: $ty, b: $ty) -> $ty { a & b }
                (symbol!($name lor)) [Wraps(Or)] => #[inline] fn or(a: $ty, b: $ty) -> $ty { a | b }
                (symbol!($name xor)) [Wraps(Xor)] => #[inline] fn xor(a: $ty, b: $ty) -> $ty { a ^ b }
                (symbol!($name complement)) => #[inline] fn not(a: $ty) -> $ty { !a }
                (symbol!($name shift_left)) [Wraps(Shl)] => #[inline] fn shl(a: $ty, b: $ty) -> $ty { a.wrapping_shl(b as u32) }
                (symbol!($name shift_right)) [$fact(Shr)] => #[inline] fn shr(a: $ty, b: $ty) -> $ty { a.wrapping_shr(b as u32) }
                (symbol!($name dec_eq)) [Wraps(Eq)] => #[inline] fn eq(a: $ty, b: $ty) -> bool { a == b }
                (symbol!($name dec_lt)) [$fact(Lt)] => #[inline] fn lt(a: $ty, b: $ty) -> bool { a < b }
                (symbol!($name dec_le)) [$fact(Le)] => #[inline] fn le(a: $ty, b: $ty) -> bool { a <= b }
                (symbol!($name of_nat)) [Is(Truncate)] => #[inline] fn of_nat(n: Ref<'_, Nat>) -> $ty { n.wrapping_u64() as $ty }
                (concat!("lean_bool_to_", stringify!($name))) => #[inline] fn of_bool(b: bool) -> $ty { b.into() }
                (symbol!($name to_float)) => #[inline] fn to_float(a: $ty) -> f64 { a as f64 }
                (symbol!($name to_float32)) => #[inline] fn to_float32(a: $ty) -> f32 { a as f32 }
                (concat!("lean_float_to_", stringify!($name))) => #[inline] fn of_float(x: f64) -> $ty { x as $ty }
                (concat!("lean_float32_to_", stringify!($name))) => #[inline] fn of_float32(x: f32) -> $ty { x as $ty }
                $((symbol!($name $convert)) [$fact(Truncate)] => #[inline] fn $convert(a: $ty) -> $target { a as $target })*
                $($more)*
            }
        }
    };
}

/// Only the table of primitives evaluates a symbol.
#[cfg(test)]
macro_rules! symbol {
    ($name:ident $operation:ident) => {
        concat!("lean_", stringify!($name), "_", stringify!($operation))
    };
}

macro_rules! unsigned {
    ($($name:ident: $ty:ty, $conversions:tt;)*) => {$(
        integer! { $name: $ty, Wraps, $conversions,
            (symbol!($name log2)) => #[inline] fn log2(a: $ty) -> $ty { (a | 1).ilog2() as $ty }
            (symbol!($name of_nat_mk)) [Is(Truncate)] => #[inline] fn of_bit_vec(n: Ref<'_, Nat>) -> $ty { of_nat(n) }
            (symbol!($name to_nat)) [Is(Extend)] => #[inline] fn to_nat(a: $ty) -> Own<Nat> { a.into() }
        }
    )*};
}

macro_rules! signed {
    ($($name:ident: $ty:ty, $to_int:ident, $conversions:tt;)*) => {$(
        integer! { $name: $ty, Signed, $conversions,
            (symbol!($name abs)) => #[inline] fn abs(a: $ty) -> $ty { a.wrapping_abs() }
            (symbol!($name of_int)) => #[inline] fn of_int(i: Ref<'_, Int>) -> $ty { i.wrapping_i64() as $ty }
            (symbol!($name $to_int)) => #[inline] fn to_int(a: $ty) -> Own<Int> { a.into() }
        }
    )*};
}

unsigned! {
    uint8: u8, [to_uint16: u16, to_uint32: u32, to_uint64: u64, to_usize: usize];
    uint16: u16, [to_uint8: u8, to_uint32: u32, to_uint64: u64, to_usize: usize];
    uint32: u32, [to_uint8: u8, to_uint16: u16, to_uint64: u64, to_usize: usize];
    uint64: u64, [to_uint8: u8, to_uint16: u16, to_uint32: u32, to_usize: usize];
    usize: usize, [to_uint8: u8, to_uint16: u16, to_uint32: u32, to_uint64: u64];
}

signed! {
    int8: i8, to_int, [to_int16: i16, to_int32: i32, to_int64: i64, to_isize: isize];
    int16: i16, to_int, [to_int8: i8, to_int32: i32, to_int64: i64, to_isize: isize];
    int32: i32, to_int, [to_int8: i8, to_int16: i16, to_int64: i64, to_isize: isize];
    int64: i64, to_int_sint, [to_int8: i8, to_int16: i16, to_int32: i32, to_isize: isize];
    isize: isize, to_int, [to_int8: i8, to_int16: i16, to_int32: i32, to_int64: i64];
}
