//! What ends a native process.

use super::{console, process};
use crate::platform::FATAL;
use std::cell::Cell;
use std::panic;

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
