//! What a program can ask about the machine and about Lean, and the strict Boolean operators.

use super::{nat, primitives};
use crate::object::{Nat, Own, Ref, Str};
use std::env::consts::{ARCH, OS};

/// The release of Lean whose runtime this one stands in for.
const RELEASE: [usize; 3] = [4, 33, 0];

primitives! {
    "lean_strict_and" => #[inline] fn strict_and(a: bool, b: bool) -> bool { a & b }
    "lean_strict_or" => #[inline] fn strict_or(a: bool, b: bool) -> bool { a | b }

    "lean_system_platform_nbits" => #[inline] fn bits(_unit: Ref<'_>) -> Own<Nat> { usize::BITS.into() }
    "lean_system_platform_windows" => #[inline] fn is_windows(_unit: Ref<'_>) -> bool { cfg!(windows) }
    "lean_system_platform_osx" => #[inline] fn is_apple(_unit: Ref<'_>) -> bool { cfg!(target_vendor = "apple") }
    "lean_system_platform_emscripten" => #[inline] fn is_emscripten(_unit: Ref<'_>) -> bool { cfg!(target_os = "emscripten") }

    "lean_system_platform_target" => fn target(_unit: Ref<'_>) -> Own<Str> {
        Own::from_text(&format!("{ARCH}-unknown-{}", if OS.is_empty() { "unknown" } else { OS }))
    }

    "lean_internal_get_hardware_concurrency" => fn concurrency(_unit: Ref<'_>) -> u32 {
        std::thread::available_parallelism().map_or(1, |threads| threads.get() as u32)
    }

    "lean_version_get_major" => fn major(_unit: Ref<'_>) -> Own<Nat> { nat::small(RELEASE[0]) }
    "lean_version_get_minor" => fn minor(_unit: Ref<'_>) -> Own<Nat> { nat::small(RELEASE[1]) }
    "lean_version_get_patch" => fn patch(_unit: Ref<'_>) -> Own<Nat> { nat::small(RELEASE[2]) }
    "lean_version_get_is_release" => fn is_release(_unit: Ref<'_>) -> bool { true }
    "lean_version_get_special_desc" | "lean_get_githash" => fn no_text(_unit: Ref<'_>) -> Own<Str> { Own::from_text("") }
    "lean_internal_is_stage0" | "lean_internal_has_llvm_backend" => fn no(_unit: Ref<'_>) -> bool { false }
}
