//! `Float` and `Float32`. Conversions to and from integers are in `fixed`.

use super::primitives;
use crate::object::{Int, Own, Ref, Scalar, Str};

/// The functions that Rust's library lacks, or computes by a formula that gives other last bits.
#[cfg(not(all(target_family = "wasm", target_os = "unknown")))]
mod libm {
    unsafe extern "C" {
        pub(super) safe fn asinh(x: f64) -> f64;
        pub(super) safe fn acosh(x: f64) -> f64;
        pub(super) safe fn atanh(x: f64) -> f64;
        pub(super) safe fn asinhf(x: f32) -> f32;
        pub(super) safe fn acoshf(x: f32) -> f32;
        pub(super) safe fn atanhf(x: f32) -> f32;
        // Rust links in its own `cbrt`, which hides the C library's. glibc has a second name for it.
        #[cfg_attr(all(target_os = "linux", target_env = "gnu"), link_name = "cbrtf64")]
        pub(super) safe fn cbrt(x: f64) -> f64;
        #[cfg_attr(all(target_os = "linux", target_env = "gnu"), link_name = "cbrtf32")]
        pub(super) safe fn cbrtf(x: f32) -> f32;
        pub(super) safe fn scalbn(x: f64, exponent: i32) -> f64;
        #[link_name = "frexp"]
        safe fn split(x: f64, exponent: &mut i32) -> f64;
    }

    pub(super) fn frexp(x: f64) -> (f64, i32) {
        let mut exponent = 0;
        (split(x, &mut exponent), exponent)
    }
}

// These three are exact on a widened `Float32`, or round once when it is narrowed again.

fn text(x: f64) -> Own<Str> {
    Own::from_text(&format!("{x:.6}"))
}

/// As in native Lean, an exponent beyond 32 bits that gives zero gives it without a sign.
fn scale(x: f64, exponent: Ref<'_, Int>) -> f64 {
    match exponent.wide().as_ref().try_into() {
        Ok(exponent) => libm::scalbn(x, exponent),
        Err(_) if x == 0.0 || !super::int::nonneg(exponent) => 0.0,
        Err(_) => x * f64::INFINITY,
    }
}

fn split(x: f64) -> (f64, i32) {
    if x.is_finite() { libm::frexp(x) } else { (x, 0) }
}

macro_rules! float {
    ($($name:ident: $prefix:literal, $ty:ty, $bits:ty, $suffix:literal, $convert:ident: $other:ty, [$($c:ident)*];)*) => {$(
        float! { @one $name: $prefix, $ty, $bits, $suffix, $convert: $other, [$($c)*], [
            sin sin, cos cos, tan tan, asin asin, acos acos, atan atan, sinh sinh, cosh cosh, tanh tanh,
            exp exp, exp2 exp2, log ln, log2 log2, log10 log10, sqrt sqrt,
            ceil ceil, floor floor, round round, fabs abs
        ] }
    )*};
    (@one $name:ident: $prefix:literal, $ty:ty, $bits:ty, $suffix:literal, $convert:ident: $other:ty, [$($c:ident)*],
        [$($function:ident $method:ident),*]) => {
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

                (concat!("pow", $suffix)) => #[inline] fn pow(x: $ty, y: $ty) -> $ty { x.powf(y) }
                (concat!("atan2", $suffix)) => #[inline] fn atan2(y: $ty, x: $ty) -> $ty { y.atan2(x) }
                $((concat!(stringify!($function), $suffix)) => #[inline] fn $function(x: $ty) -> $ty { x.$method() })*
                $((stringify!($c)) => #[inline] fn $c(x: $ty) -> $ty { libm::$c(x) })*
            }
        }
    };
}

float! {
    float64: "float", f64, u64, "", to_float32: f32, [asinh acosh atanh cbrt];
    float32: "float32", f32, u32, "f", to_float: f64, [asinhf acoshf atanhf cbrtf];
}
