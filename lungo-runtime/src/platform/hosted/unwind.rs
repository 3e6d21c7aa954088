//! Rust panics in Lean code: starting them, and keeping one for everyone whom it concerns.

use super::{console, holds, lock, process};
use crate::platform::FATAL;
use std::any::Any;
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex};

thread_local! {
    /// Whether the running code descends from a `run_main` that will report its panic.
    pub(crate) static UNDER_MAIN: Cell<bool> = const { Cell::new(false) };
}

/// What ends a native process with `INTERNAL PANIC: {reason}`: a Rust panic with that message.
///
/// Under `run_main`, which prints the message as native Lean does, the panic hook is not called.
#[cold]
pub fn fatal(reason: &str) -> ! {
    let message = format!("{FATAL}{reason}");
    if !UNDER_MAIN.get() {
        panic!("{message}");
    }
    if cfg!(panic = "unwind") {
        panic::resume_unwind(Box::new(message));
    }
    // Nothing can catch it, and the process ends either way.
    process::flush_all();
    console::complain(&(message + "\n"));
    process::exit(1)
}

/// A panic that has been caught.
#[derive(Clone)]
pub(crate) struct Caught(Arc<(String, Mutex<Option<Payload>>)>);

type Payload = Box<dyn Any + Send>;

/// Runs Lean code. A panic leaks what the code held, and breaks no invariant of the heap.
pub(crate) fn catch<T>(call: impl FnOnce() -> T) -> Result<T, Caught> {
    panic::catch_unwind(AssertUnwindSafe(|| holds::guarded(call))).map_err(Caught::new)
}

impl Caught {
    pub(crate) fn new(payload: Payload) -> Caught {
        let text = payload.downcast_ref::<String>().map(String::as_str);
        let text = text.or(payload.downcast_ref::<&str>().copied()).unwrap_or("Box<dyn Any>");
        Caught(Arc::new((text.to_owned(), Mutex::new(Some(payload)))))
    }

    pub(crate) fn message(&self) -> &str {
        &self.0.0
    }

    /// Whether it came from [`fatal`].
    pub(crate) fn is_fatal(&self) -> bool {
        self.message().starts_with(FATAL)
    }

    /// Panics again: the first time with the original payload, later with its message.
    pub(crate) fn resume(&self) -> ! {
        let payload = lock(&self.0.1).take();
        panic::resume_unwind(payload.unwrap_or_else(|| Box::new(self.message().to_owned())))
    }
}
