//! The functions of floating-point numbers, under their names in C.

core::cfg_select! {
    any(unix, windows, target_os = "wasi") => {
        #[cfg(all(target_os = "linux", target_env = "gnu"))]
        mod glibc;
        mod system;
        pub(crate) use system::*;
    }
    _ => {
        pub(crate) use libm::*;
    }
}
