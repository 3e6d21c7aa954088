//! A target without an operating system.
//!
//! Lean code may run in interrupt handlers and on several cores, and nothing tells these apart. So no
//! state here belongs to a caller, and nothing that safety rests on is kept in a `per_thread!` word.
//! Panics do not unwind.

use super::atomic::{AtomicUsize, Ordering};
use super::{FATAL, In, Site, Stream, output};
use alloc::string::String;

pub(crate) use alloc::collections::BTreeMap as Table;

/// Whether [`thread_token`] and `per_thread!` tell callers apart.
pub(crate) const SEES_THREADS: bool = false;

/// Declares items that need `std`.
macro_rules! hosted {
    ($($item:item)*) => {};
}

/// Declares a word that starts at zero. Here all callers share it.
macro_rules! per_thread {
    ($(#[$attribute:meta])* static $name:ident;) => {
        $(#[$attribute])* static $name: $crate::platform::Word = $crate::platform::Word::new();
    };
}

/// Stands in generated code that reaches a primitive which needs `std`.
#[doc(hidden)]
#[macro_export]
macro_rules! __needs_std {
    ($message:literal) => {
        ::core::compile_error!($message);
    };
}

pub use __needs_std as needs_std;
pub(crate) use {hosted, per_thread};

pub(crate) struct Word(AtomicUsize);

impl Word {
    pub(crate) const fn new() -> Word {
        Word(AtomicUsize::new(0))
    }

    #[inline]
    pub(crate) fn get(&self) -> usize {
        self.0.load(Ordering::Relaxed)
    }

    pub(crate) fn set(&self, value: usize) {
        self.0.store(value, Ordering::Relaxed);
    }
}

/// The same for all.
pub(crate) fn thread_token() -> usize {
    usize::MAX
}

pub(crate) fn cores() -> usize {
    1
}

pub(crate) fn target() -> String {
    "unknown-unknown-none".into()
}

per_thread! {
    /// Whether a `run_main` has begun.
    static RUNS_MAIN;
}

/// From now on messages are those of native Lean.
pub(crate) fn begin_main() {
    RUNS_MAIN.set(1);
}

/// The place for a message that native Lean has too. Under `run_main` there is none.
pub(crate) fn shown(site: Site) -> Site {
    site.filter(|_| RUNS_MAIN.get() == 0)
}

/// What ends a native process with `INTERNAL PANIC: {reason}`: a Rust panic with that message.
#[cold]
#[inline(always)]
pub(crate) fn fatal_at(site: Site, reason: &str) -> ! {
    match shown(site) {
        None => panic!("{FATAL}{reason}"),
        site => panic!("{FATAL}{reason}{}", In(site)),
    }
}

/// Output goes to the user's receiver at once, or nowhere.
pub mod console {
    use super::{Stream, output};

    pub(crate) fn write(stream: Stream, bytes: &[u8]) {
        if let Some(receiver) = output::receiver() {
            receiver(stream, bytes);
        }
    }

    pub(crate) fn complain(text: &str) {
        write(Stream::Stderr, text.as_bytes());
    }

    /// Nothing is held back.
    #[inline]
    pub fn catch_up() {}
}
