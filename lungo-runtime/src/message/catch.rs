//! Turning Lean's panics, which are not fatal, into errors.

use super::{print, trace};
use crate::platform::{In, Place, Site, lock, wants_backtrace};
use std::backtrace::Backtrace;
use std::cell::Cell;
use std::fmt;
use std::mem::ManuallyDrop;
use std::sync::{Arc, Mutex, MutexGuard};

/// Lean code panicked during [`catch_panics`]. It displays as the message and the place of the first panic.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Panic {
    message: String,
    site: Site,
    count: usize,
}

impl Panic {
    /// What Lean would have printed for the first panic.
    pub fn message(&self) -> &str {
        &self.message
    }

    /// The definition in which the first panic was, if that is known.
    pub fn place(&self) -> Option<Place> {
        self.site.copied()
    }

    /// How many panics there were. Later ones are often caused by the first.
    pub fn count(&self) -> usize {
        self.count
    }
}

impl fmt::Display for Panic {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.message, In(self.site))
    }
}

impl std::error::Error for Panic {}

/// Runs `call`, and returns an error instead of its result if Lean code panicked meanwhile.
///
/// Lean's `panic!`, a failed `assert!` and an out-of-range `a[i]!` print a message and go on with
/// a default value. Within this call they go on all the same, but print nothing. That includes
/// the tasks that the call starts, until it returns. Calls may nest; the innermost gets the error.
///
/// Nothing unwinds, so this also works with `panic = "abort"`. A Rust panic passes through.
/// A Lean constant or thunk is computed once, so only the first call to use it sees it panic.
///
/// ```
/// # mod table { pub fn lookup_or_default(_: u32) -> u32 { 7 } }
/// match lungo_rt::catch_panics(|| table::lookup_or_default(3)) {
///     Ok(value) => println!("{value}"),
///     Err(panic) => eprintln!("Lean panicked: {panic}"),
/// }
/// ```
pub fn catch_panics<T>(call: impl FnOnce() -> T) -> Result<T, Panic> {
    struct Open(Scope);
    impl Drop for Open {
        fn drop(&mut self) {
            if let Some(mut log) = self.0.log() {
                log.closed = true;
            }
        }
    }

    let open = Open(Scope(Some(Arc::default())));
    let result = open.0.clone().run(call);
    let caught = open.0.log().and_then(|mut log| {
        log.closed = true;
        log.caught.take()
    });
    caught.map_or(Ok(result), Err)
}

#[derive(Default)]
struct Log {
    caught: Option<Panic>,
    closed: bool,
}

/// Where a thread's Lean panics go: to a call of [`catch_panics`], or by default to standard error.
#[derive(Clone, Default)]
pub(crate) struct Scope(Option<Arc<Mutex<Log>>>);

thread_local! {
    /// It is the default again whenever [`Scope::run`] returns, so it needs no destructor, and can
    /// be used while the thread exits.
    static CURRENT: Cell<ManuallyDrop<Scope>> = const { Cell::new(ManuallyDrop::new(Scope(None))) };
}

impl Scope {
    fn install(self) -> Scope {
        ManuallyDrop::into_inner(CURRENT.replace(ManuallyDrop::new(self)))
    }

    fn log(&self) -> Option<MutexGuard<'_, Log>> {
        self.0.as_ref().map(|log| lock(log))
    }

    /// This thread's scope, for a task to inherit.
    pub(crate) fn current() -> Scope {
        let current = Scope(None).install();
        current.clone().install();
        current
    }

    /// Runs `call` with this as the thread's scope.
    pub(crate) fn run<T>(self, call: impl FnOnce() -> T) -> T {
        struct Outer(Scope);
        impl Drop for Outer {
            fn drop(&mut self) {
                std::mem::take(&mut self.0).install();
            }
        }

        let _outer = Outer(self.install());
        call()
    }
}

/// Gives a Lean panic to the call that catches it, or else prints it.
pub(super) fn deliver(site: Site, message: &str) {
    if !record(site, message) {
        print(site, message);
        if wants_backtrace() {
            trace(&format!("backtrace:\n{}", Backtrace::force_capture()));
        }
    }
}

/// False if no call catches it.
fn record(site: Site, message: &str) -> bool {
    let scope = Scope::current();
    let Some(mut log) = scope.log().filter(|log| !log.closed) else { return false };
    let caught = log.caught.get_or_insert_with(|| Panic { message: message.into(), site, count: 0 });
    caught.count = caught.count.saturating_add(1);
    true
}
