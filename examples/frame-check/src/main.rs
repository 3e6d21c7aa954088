//! Firmware for QEMU's `mps2-an386`. `README.md` says how to run it.

#![cfg_attr(target_os = "none", no_std, no_main)]

#[cfg(target_os = "none")]
mod firmware;

#[cfg(not(target_os = "none"))]
fn main() -> Result<(), &'static str> {
    Err("this is firmware: build it with `--target thumbv7em-none-eabihf`")
}
