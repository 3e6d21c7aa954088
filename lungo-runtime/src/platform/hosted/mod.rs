//! A target with `std`.

pub mod console;
mod fatal;
pub(crate) mod fork;
pub(crate) mod lasting;
pub(crate) mod process;
#[cfg(all(feature = "net", unix))]
pub(crate) mod unix;

pub(crate) use std::collections::HashMap as Table;
pub(crate) use fatal::{TELL_MAIN, fatal_at, shown, wants_backtrace};

use std::env::consts::{ARCH, OS};
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Whether [`thread_token`] and `per_thread!` tell callers apart.
pub(crate) const SEES_THREADS: bool = true;

/// Declares items that need `std`.
macro_rules! hosted {
    ($($item:item)*) => { $($item)* };
}

/// Declares a word that starts at zero on each thread. It can be used while the thread exits.
macro_rules! per_thread {
    ($(#[$attribute:meta])* static $name:ident;) => {
        thread_local! {
            $(#[$attribute])* static $name: std::cell::Cell<usize> = const { std::cell::Cell::new(0) };
        }
    };
}

/// Stands in generated code that reaches a primitive which needs `std`.
#[doc(hidden)]
#[macro_export]
macro_rules! __needs_std {
    ($message:literal) => {};
}

pub use __needs_std as needs_std;
pub(crate) use {hosted, per_thread};

/// A number above one that no other live thread has.
#[inline]
pub(crate) fn thread_token() -> usize {
    per_thread! { static PLACE; }
    PLACE.with(|place| place.as_ptr().addr())
}

pub(crate) fn cores() -> usize {
    std::thread::available_parallelism().map_or(1, usize::from)
}

pub(crate) fn target() -> String {
    format!("{ARCH}-unknown-{}", if OS.is_empty() { "unknown" } else { OS })
}

/// Locks a mutex whose contents are valid at every step, so that poison means nothing.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
