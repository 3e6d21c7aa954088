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

// Rust's library lacks these, or computes them by a formula that gives other last bits.
unsafe extern "C" {
    pub(crate) safe fn asinh(x: f64) -> f64;
    pub(crate) safe fn acosh(x: f64) -> f64;
    pub(crate) safe fn atanh(x: f64) -> f64;
    pub(crate) safe fn asinhf(x: f32) -> f32;
    pub(crate) safe fn acoshf(x: f32) -> f32;
    pub(crate) safe fn atanhf(x: f32) -> f32;
    // Rust links in its own `cbrt`, which hides the C library's. glibc has a second name for it.
    #[cfg_attr(all(target_os = "linux", target_env = "gnu"), link_name = "cbrtf64")]
    pub(crate) safe fn cbrt(x: f64) -> f64;
    #[cfg_attr(all(target_os = "linux", target_env = "gnu"), link_name = "cbrtf32")]
    pub(crate) safe fn cbrtf(x: f32) -> f32;
    pub(crate) safe fn scalbn(x: f64, exponent: i32) -> f64;
    #[link_name = "frexp"]
    safe fn split(x: f64, exponent: &mut i32) -> f64;
}

pub(crate) fn frexp(x: f64) -> (f64, i32) {
    let mut exponent = 0;
    (split(x, &mut exponent), exponent)
}
