//! `Float` and `Float32`. Conversions to and from integers are in `fixed`.

use super::primitives;
use crate::object::{Int, Own, Ref, Scalar, Str};
use crate::platform::math;
use alloc::format;

// These three are exact on a widened `Float32`, or round once when it is narrowed again.

fn text(x: f64) -> Own<Str> {
    Own::from_text(&format!("{x:.6}"))
}

/// As in native Lean, an exponent beyond 32 bits that gives zero gives it without a sign.
fn scale(x: f64, exponent: Ref<'_, Int>) -> f64 {
    match exponent.wide().as_ref().try_into() {
        Ok(exponent) => math::scalbn(x, exponent),
        Err(_) if x == 0.0 || !super::int::nonneg(exponent) => 0.0,
        Err(_) => x * f64::INFINITY,
    }
}

fn split(x: f64) -> (f64, i32) {
    if x.is_finite() { math::frexp(x) } else { (x, 0) }
}

macro_rules! float {
    ($($name:ident: $prefix:literal, $ty:ty, $bits:ty, $convert:ident: $other:ty, $fma:ident, [$($binary:ident)*], [$($unary:ident)*];)*) => {$(
        #[doc = concat!("Lean's `", stringify!($ty), "`.")]
        #[allow(clippy::unnecessary_cast)]
        pub mod $name {
            use super::*;

            /// Only the table of primitives evaluates a symbol.
            #[cfg(test)]
            macro_rules! symbol {
                ($operation:ident) => { concat!("lean_", $prefix, "_", stringify!($operation)) };
            }

            primitives! {
                all [Computes];

                (symbol!(add)) => #[inline] fn add(x: $ty, y: $ty) -> $ty { x + y }
                (symbol!(sub)) => #[inline] fn sub(x: $ty, y: $ty) -> $ty { x - y }
                (symbol!(mul)) => #[inline] fn mul(x: $ty, y: $ty) -> $ty { x * y }
                (symbol!(div)) => #[inline] fn div(x: $ty, y: $ty) -> $ty { x / y }
                (symbol!(negate)) => #[inline] fn neg(x: $ty) -> $ty { -x }
                (symbol!(beq)) => #[inline] fn eq(x: $ty, y: $ty) -> bool { x == y }
                (symbol!(decLt)) => #[inline] fn lt(x: $ty, y: $ty) -> bool { x < y }
                (symbol!(decLe)) => #[inline] fn le(x: $ty, y: $ty) -> bool { x <= y }
                (symbol!(isnan)) => #[inline] fn is_nan(x: $ty) -> bool { x.is_nan() }
                (symbol!(isinf)) => #[inline] fn is_infinite(x: $ty) -> bool { x.is_infinite() }
                (symbol!(isfinite)) => #[inline] fn is_finite(x: $ty) -> bool { x.is_finite() }
                (symbol!($convert)) => #[inline] fn $convert(x: $ty) -> $other { x as $other }
                (symbol!(to_string)) => fn to_string(x: $ty) -> Own<Str> { text(x as f64) }
                (symbol!(scaleb)) => fn scale_b(x: $ty, by: Ref<'_, Int>) -> $ty { scale(x as f64, by) as $ty }

                /// Lean has one NaN: the quiet one without sign or payload.
                (symbol!(to_bits)) => #[inline] fn to_bits(x: $ty) -> $bits {
                    const NAN: $bits = <$ty>::INFINITY.to_bits() | 1 << (<$ty>::MANTISSA_DIGITS - 2);
                    if x.is_nan() { NAN } else { x.to_bits() }
                }

                (symbol!(of_bits)) => #[inline] fn of_bits(bits: $bits) -> $ty {
                    <$ty>::from_bits(to_bits(<$ty>::from_bits(bits)))
                }

                (symbol!(frexp)) => fn fr_exp(x: $ty) -> Own {
                    let (fraction, exponent) = split(x as f64);
                    Own::ctor(0, [(fraction as $ty).to_own(), Own::<Int>::from(exponent).any()])
                }

                /// IEEE 754's `minimum`: a NaN wins, and `-0` is below `0`.
                (symbol!(minimum)) => #[inline] fn minimum(x: $ty, y: $ty) -> $ty {
                    if x < y || x.is_nan() || (x == y && x.is_sign_negative()) { x } else { y }
                }

                (symbol!(maximum)) => #[inline] fn maximum(x: $ty, y: $ty) -> $ty {
                    if x > y || x.is_nan() || (x == y && x.is_sign_positive()) { x } else { y }
                }

                /// The same, but a number wins over a NaN.
                (symbol!(minimum_number)) => #[inline] fn minimum_number(x: $ty, y: $ty) -> $ty {
                    if x.is_nan() { y } else if y.is_nan() { x } else { minimum(x, y) }
                }

                (symbol!(maximum_number)) => #[inline] fn maximum_number(x: $ty, y: $ty) -> $ty {
                    if x.is_nan() { y } else if y.is_nan() { x } else { maximum(x, y) }
                }

                (stringify!($fma)) => #[inline] fn $fma(x: $ty, y: $ty, z: $ty) -> $ty { math::$fma(x, y, z) }
                $((stringify!($binary)) => #[inline] fn $binary(x: $ty, y: $ty) -> $ty { math::$binary(x, y) })*
                $((stringify!($unary)) => #[inline] fn $unary(x: $ty) -> $ty { math::$unary(x) })*
            }
        }
    )*};
}

float! {
    float64: "float", f64, u64, to_float32: f32, fma, [pow atan2], [
        sin cos tan asin acos atan sinh cosh tanh asinh acosh atanh
        exp exp2 log log2 log10 sqrt cbrt ceil floor round fabs
    ];
    float32: "float32", f32, u32, to_float: f64, fmaf, [powf atan2f], [
        sinf cosf tanf asinf acosf atanf sinhf coshf tanhf asinhf acoshf atanhf
        expf exp2f logf log2f log10f sqrtf cbrtf ceilf floorf roundf fabsf
    ];
}
