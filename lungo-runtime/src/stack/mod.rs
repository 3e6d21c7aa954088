//! The stack on which Lean code runs.
//!
//! Lean programs recurse deeply, and count on the 1 GiB that native Lean gives them. Recursive
//! functions compare the stack pointer with a limit, and fail rather than fault. Where that limit
//! comes from depends on the target:
//!
//! | Kind | A call that may recurse |
//! |---|---|
//! | `switched` | moves to a stack of that size, which each thread reserves once and keeps |
//! | `fixed` | stays on its thread's stack, whose end the system knows |
//! | `bare` | stays where it is, and the user says where that ends |

core::cfg_select! {
    target_os = "none" => {
        mod bare;
        use bare as kind;
        pub use bare::set_stack_floor;
    }
    // The targets of corosensei, as in `Cargo.toml`. It needs `mmap`, which small systems lack.
    all(
        any(
            all(any(unix, windows), any(target_arch = "x86_64", target_arch = "x86")),
            all(unix, any(target_arch = "aarch64", target_arch = "riscv64", target_arch = "riscv32", target_arch = "loongarch64")),
            all(unix, target_arch = "arm", not(target_vendor = "apple")),
            all(unix, target_arch = "powerpc64", target_abi = "elfv2"),
        ),
        not(any(target_env = "newlib", target_os = "nuttx")),
    ) => {
        mod mapping;
        mod size;
        mod switched;
        use switched as kind;
    }
    _ => {
        mod fixed;
        mod size;
        use fixed as kind;
    }
}

crate::platform::hosted! {
    pub(crate) use kind::{on_roomy_thread, thread_size};
    pub(crate) use size::note_task_thread;
}

mod runner;

use crate::platform::Site;
use crate::stop;
pub use crate::stop::guarded;
pub(crate) use kind::{is_entered, with_room};
pub use runner::Runner;

/// Sets the size, in bytes, of the stack on which each thread runs Lean code, from its next call on.
/// Recursing further is a Rust panic, or under [`Limits`](crate::Limits) a stop.
///
/// As in native Lean, the default is the variable `LEAN_STACK_SIZE_KB`, or else 1 GiB (128 MiB on
/// 32-bit targets). This is address space: memory is used only as deep as the code recurses. If the
/// system refuses so much, a thread halves the size until it is granted. On 32-bit targets a task gets
/// a sixteenth of the size.
///
/// On a target where stacks cannot be switched, a call also ends where its thread's own stack does.
/// Without `std` there is no bound until this is called, and it counts from the caller's frame.
pub fn set_stack_size(bytes: usize) {
    kind::set_size(bytes.max(1));
}

#[inline(always)]
fn pointer() -> usize {
    let pointer: usize;
    core::cfg_select! {
        target_arch = "x86_64" => {
            // SAFETY: it only reads a register.
            unsafe { core::arch::asm!("mov {}, rsp", out(reg) pointer, options(nomem, nostack, preserves_flags)) };
        }
        any(target_arch = "aarch64", target_arch = "arm") => {
            // SAFETY: it only reads a register.
            unsafe { core::arch::asm!("mov {}, sp", out(reg) pointer, options(nomem, nostack, preserves_flags)) };
        }
        _ => {
            let local = 0u8;
            pointer = (&raw const local).addr();
        }
    }
    pointer
}

/// The poll before a call that may recurse: whether the function must return early, because the stack is used up
/// or the call is stopped. Every cycle of generated calls must pass through this.
#[cfg_attr(not(unoptimised), inline)]
pub fn check(site: Site) -> bool {
    #[cold]
    #[inline(never)]
    fn is_due(site: Site) -> bool {
        stop::is_due(site) || stop::shield(|| kind::make_room(site)).is_none()
    }

    pointer() < kind::limit() | stop::word() && is_due(site) && stop::UNWINDS
}

/// [`check`] for Rust code, which unwinds.
#[inline]
pub(crate) fn check_unwinding() {
    #[cold]
    #[inline(never)]
    fn look() {
        stop::check();
        if pointer() < kind::limit() {
            kind::make_room(None);
        }
    }

    if pointer() < kind::limit() | stop::word() {
        look();
    }
}

/// Runs one level of a recursion over a value, on another stack if this one may be short of room.
#[inline]
pub fn roomy<R>(level: impl FnOnce() -> R) -> R {
    let (mut level, mut result) = (Some(level), None);
    with_room(|| result = level.take().map(|level| level()));
    level.map(|level| level()).or(result).expect("it has run here or there")
}

/// Runs `call` on this thread's Lean stack, and `guarded`.
#[inline]
pub fn enter<R>(call: impl FnOnce() -> R) -> R {
    core::cfg_select! {
        // One copy of the switch for all callers compiles faster, and one for each runs faster.
        debug_assertions => {
            let (mut call, mut result) = (Some(call), None);
            let shared: &mut dyn FnMut() = &mut || result = call.take().map(|call| call());
            run_shared(shared);
            result.expect("`run` calls its argument")
        }
        _ => { guarded(|| kind::run(call)) }
    }
}

#[cfg(debug_assertions)]
fn run_shared(call: &mut dyn FnMut()) {
    guarded(|| kind::run(call));
}
