//! How large a stack the user has asked for.

use crate::platform::{In, Site};
use crate::stop::{self, Stopped};
use std::cell::Cell;
use std::sync::atomic::{AtomicUsize, Ordering};

const DEFAULT: usize = if usize::BITS >= 64 { 1 << 30 } else { 1 << 27 };

/// Zero until it is first set or needed.
static SIZE: AtomicUsize = AtomicUsize::new(0);

thread_local! {
    static RUNS_TASKS: Cell<bool> = const { Cell::new(false) };
}

pub(super) fn set_size(bytes: usize) {
    SIZE.store(bytes, Ordering::Relaxed);
}

/// The size for this thread.
#[inline]
pub(super) fn wanted() -> usize {
    #[cold]
    fn initial() -> usize {
        let kib = std::env::var("LEAN_STACK_SIZE_KB").ok().and_then(|text| text.parse().ok());
        let size =
            kib.filter(|&kib: &usize| kib != 0).map_or(DEFAULT, |kib| kib.saturating_mul(1024));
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

/// Unwinds for a stack that is used up. `cure` applies if it had less than was asked for.
pub(super) fn overflow(site: Site, granted: usize, cure: &str) -> ! {
    stop::refuse_at(site, Stopped::Stack);
    let cure = if granted < wanted() { cure } else { "call `lungo_rt::set_stack_size` with more" };
    panic!(
        "Lean code overflowed its stack of {granted} bytes{}; if the recursion is meant to be this \
         deep, {cure}",
        In(site)
    )
}
