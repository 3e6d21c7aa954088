//! The functions of floating-point numbers, under their names in C.

core::cfg_select! {
    any(unix, windows, target_os = "wasi") => {
        mod system;
        pub(crate) use system::*;
    }
    _ => {
        pub(crate) use libm::*;
    }
}
