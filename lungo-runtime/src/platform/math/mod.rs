//! The functions of floating-point numbers, under their names in C.

core::cfg_select! {
    any(target_os = "none", all(target_family = "wasm", target_os = "unknown")) => {
        pub(crate) use libm::*;
    }
    _ => {
        mod system;
        pub(crate) use system::*;
    }
}
