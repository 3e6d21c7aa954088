//! What a program can ask about the machine, and the strict Boolean operators. What it can ask about
//! the Lean that compiled it is answered in its dump.

use super::primitives;
use crate::object::{Nat, Own, Ref, Str};
use crate::platform;

primitives! {
    all [Computes];

    "lean_strict_and" => #[inline] fn strict_and(a: bool, b: bool) -> bool { a & b }
    "lean_strict_or" => #[inline] fn strict_or(a: bool, b: bool) -> bool { a | b }

    "lean_system_platform_nbits" => #[inline] fn bits(_unit: Ref<'_>) -> Own<Nat> { usize::BITS.into() }
    "lean_system_platform_windows" => #[inline] fn is_windows(_unit: Ref<'_>) -> bool { cfg!(windows) }
    "lean_system_platform_linux" => #[inline] fn is_linux(_unit: Ref<'_>) -> bool { cfg!(any(target_os = "linux", target_os = "android")) }
    "lean_system_platform_osx" => #[inline] fn is_apple(_unit: Ref<'_>) -> bool { cfg!(target_vendor = "apple") }
    "lean_system_platform_emscripten" => #[inline] fn is_emscripten(_unit: Ref<'_>) -> bool { cfg!(target_os = "emscripten") }

    "lean_system_platform_target" => fn target(_unit: Ref<'_>) -> Own<Str> {
        Own::from_text(&platform::target())
    }

    "lean_internal_get_hardware_concurrency" => fn concurrency(_unit: Ref<'_>) -> u32 {
        platform::cores() as u32
    }

    "lean_io_initializing" [Acts] => fn initializing() -> bool {
        platform::initializing()
    }
}
