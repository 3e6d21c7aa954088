//! The system's maths library, which is what native Lean calls.

macro_rules! through_std {
    ($($double:ident $single:ident $method:ident($($argument:ident)*);)*) => {$(
        #[inline]
        pub(crate) fn $double($($argument: f64),*) -> f64 {
            f64::$method($($argument),*)
        }

        #[inline]
        pub(crate) fn $single($($argument: f32),*) -> f32 {
            f32::$method($($argument),*)
        }
    )*};
}

through_std! {
    sin sinf sin(x); cos cosf cos(x); tan tanf tan(x);
    asin asinf asin(x); acos acosf acos(x); atan atanf atan(x); atan2 atan2f atan2(y x);
    sinh sinhf sinh(x); cosh coshf cosh(x); tanh tanhf tanh(x);
    exp expf exp(x); exp2 exp2f exp2(x); pow powf powf(x y); sqrt sqrtf sqrt(x);
    log logf ln(x); log2 log2f log2(x); log10 log10f log10(x);
    ceil ceilf ceil(x); floor floorf floor(x); round roundf round(x); fabs fabsf abs(x);
}

core::cfg_select! {
    // MinGW's rounds twice.
    all(windows, target_env = "gnu") => { pub(crate) use libm::{fma, fmaf}; }
    _ => { through_std! { fma fmaf mul_add(x y z); } }
}

core::cfg_select! {
    all(target_os = "linux", target_env = "gnu") => { pub(crate) use super::glibc::{cbrt, cbrtf}; }
    _ => { through_std! { cbrt cbrtf cbrt(x); } }
}

// Rust's library lacks these, or computes them by a formula that gives other last bits.
unsafe extern "C" {
    pub(crate) safe fn asinh(x: f64) -> f64;
    pub(crate) safe fn acosh(x: f64) -> f64;
    pub(crate) safe fn atanh(x: f64) -> f64;
    pub(crate) safe fn asinhf(x: f32) -> f32;
    pub(crate) safe fn acoshf(x: f32) -> f32;
    pub(crate) safe fn atanhf(x: f32) -> f32;
    pub(crate) safe fn scalbn(x: f64, exponent: i32) -> f64;
    #[link_name = "frexp"]
    safe fn split(x: f64, exponent: &mut i32) -> f64;
}

pub(crate) fn frexp(x: f64) -> (f64, i32) {
    let mut exponent = 0;
    (split(x, &mut exponent), exponent)
}
