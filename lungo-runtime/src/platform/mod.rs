//! What the runtime needs of the machine. There are two kinds: `hosted` has `std`, and `bare` has
//! only an allocator. Both give the names that the portable layers use; the rest of `hosted` serves
//! the modules that [`hosted!`] declares.

pub(crate) mod math;
mod output;
mod place;

pub use output::{Stream, set_output};
pub(crate) use place::In;
pub use place::{Place, Site, place};

core::cfg_select! {
    target_os = "none" => {
        mod bare;
        pub use bare::*;
    }
    _ => {
        mod hosted;
        pub use hosted::*;
    }
}

core::cfg_select! {
    target_has_atomic = "ptr" => { pub(crate) use core::sync::atomic; }
    _ => { pub(crate) use portable_atomic as atomic; }
}

/// How the message of [`fatal_at`] starts.
pub(crate) const FATAL: &str = "INTERNAL PANIC: ";

per_thread! {
    /// How many programs' initialisers this thread is inside.
    static INITIALIZING;
}

/// Whether this thread is running initialisers.
pub(crate) fn initializing() -> bool {
    INITIALIZING.get() != 0
}

/// Runs `initializers`, which do not unwind, as such.
pub(crate) fn initialize<T>(initializers: impl FnOnce() -> T) -> T {
    INITIALIZING.set(INITIALIZING.get() + 1);
    let result = initializers();
    INITIALIZING.set(INITIALIZING.get().saturating_sub(1));
    result
}

/// The instruction `unreachable`, which only unsafe Lean code or a false axiom can reach.
#[cold]
#[inline(never)]
pub fn unreachable() -> ! {
    fatal("unreachable code has been reached")
}

/// What ends a native process, where the place is not known: a Rust panic with native Lean's message.
#[cold]
pub fn fatal(reason: &str) -> ! {
    fatal_at(None, reason)
}
