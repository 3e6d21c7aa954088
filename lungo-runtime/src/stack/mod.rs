//! The stack on which Lean code runs.
//!
//! Lean programs recurse deeply, and count on the 1 GiB that native Lean gives them. So a call that
//! may recurse moves to a stack of that size, which each thread reserves once and keeps. Recursive
//! functions compare the stack pointer with a limit, and panic rather than fault.

use crate::task::held::Mark;
#[cfg(not(target_family = "wasm"))]
mod switch;

#[cfg(not(target_family = "wasm"))]
pub(crate) use switch::is_entered;
#[cfg(not(target_family = "wasm"))]
use switch::run;

use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering};

const DEFAULT_SIZE: usize = if usize::BITS >= 64 { 1 << 30 } else { 1 << 27 };

/// Zero until it is first set or needed.
static SIZE: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    /// The lowest address that recursion may reach; zero while the thread is on its own stack.
    static LIMIT: Cell<usize> = const { Cell::new(0) };
    static RUNS_TASKS: Cell<bool> = const { Cell::new(false) };
}

/// Sets the size, in bytes, of the stack on which each thread runs Lean code, from its next call on.
///
/// As in native Lean, the default is the variable `LEAN_STACK_SIZE_KB`, or else 1 GiB (128 MiB on
/// 32-bit targets). This is address space: memory is used only as deep as the code recurses.
/// Recursing further is a Rust panic. On 32-bit targets a task gets a sixteenth of the size.
/// On WebAssembly, where the linker fixes the stack, this has no effect.
pub fn set_stack_size(bytes: usize) {
    SIZE.store(bytes.max(1), Ordering::Relaxed);
}

#[inline]
fn size() -> usize {
    #[cold]
    fn initial() -> usize {
        let kib = std::env::var("LEAN_STACK_SIZE_KB").ok().and_then(|text| text.parse().ok());
        let size = kib
            .filter(|&kib: &usize| kib != 0)
            .map_or(DEFAULT_SIZE, |kib| kib.saturating_mul(1024));
        SIZE.compare_exchange(0, size, Ordering::Relaxed, Ordering::Relaxed).err().unwrap_or(size)
    }

    let size = match SIZE.load(Ordering::Relaxed) {
        0 => initial(),
        size => size,
    };
    if usize::BITS < 64 && RUNS_TASKS.get() { size / 16 } else { size }
}

/// Says that this thread runs tasks. A 32-bit address space holds few stacks of the full size, and
/// each waiting task keeps a thread, so there such a thread gets a sixteenth of it.
pub(crate) fn note_task_thread() {
    RUNS_TASKS.set(true);
}

#[inline(always)]
fn pointer() -> usize {
    let pointer: usize;
    std::cfg_select! {
        target_arch = "x86_64" => {
            // SAFETY: it only reads a register.
            unsafe { std::arch::asm!("mov {}, rsp", out(reg) pointer, options(nomem, nostack, preserves_flags)) };
        }
        target_arch = "aarch64" => {
            // SAFETY: it only reads a register.
            unsafe { std::arch::asm!("mov {}, sp", out(reg) pointer, options(nomem, nostack, preserves_flags)) };
        }
        _ => {
            let local = 0u8;
            pointer = (&raw const local).addr();
        }
    }
    pointer
}

/// Panics if the stack is nearly used up. Every cycle of calls must pass through this.
#[inline]
pub fn check() {
    if pointer() < LIMIT.get() {
        overflow();
    }
}

#[cold]
#[inline(never)]
fn overflow() -> ! {
    let size = size();
    panic!(
        "Lean code overflowed its stack of {size} bytes; if the recursion is meant to be this deep, \
         call `lungo_rt::set_stack_size` with more"
    )
}

/// Runs `call` on this thread's Lean stack.
#[inline]
pub fn enter<R>(call: impl FnOnce() -> R) -> R {
    std::cfg_select! {
        // One copy of the switch for all callers compiles faster, and one for each runs faster.
        debug_assertions => {
            let (mut call, mut result) = (Some(call), None);
            let shared: &mut dyn FnMut() = &mut || result = call.take().map(|call| call());
            run_shared(shared);
            result.expect("`run` calls its argument")
        }
        _ => { guarded(|| run(call)) }
    }
}

#[cfg(debug_assertions)]
fn run_shared(call: &mut dyn FnMut()) {
    guarded(|| run(call));
}

/// Runs Lean code for Rust code, which might catch a panic and carry on. If `call` unwinds, this
/// lets go of what other threads may be waiting for. [`enter`] includes it.
#[inline]
pub fn guarded<R>(call: impl FnOnce() -> R) -> R {
    struct Unwinding(Mark);
    impl Drop for Unwinding {
        fn drop(&mut self) {
            crate::primitives::cell::abandon_taken();
            self.0.release();
        }
    }

    let unwinding = Unwinding(Mark::new());
    let result = call();
    unwinding.0.keep();
    std::mem::forget(unwinding);
    result
}

/// Whether this code runs on the Lean stack already.
#[cfg(target_family = "wasm")]
pub(crate) fn is_entered() -> bool {
    true
}

#[cfg(target_family = "wasm")]
fn run<R>(call: impl FnOnce() -> R) -> R {
    let result = call();
    crate::heap::settle();
    result
}
