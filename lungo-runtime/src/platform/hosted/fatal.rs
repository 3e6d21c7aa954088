//! The fatal errors: those on which native Lean ends the process.

use super::{console, process};
use crate::platform::{FATAL, In, Site};
use std::cell::Cell;
use std::panic;

thread_local! {
    /// If the running code descends from a `run_main`, what tells that of a fatal message. It will print it.
    pub(crate) static TELL_MAIN: Cell<Option<fn(&str)>> = const { Cell::new(None) };
}

/// Whether the user has asked for a backtrace with each Lean panic.
pub(crate) fn wants_backtrace() -> bool {
    std::env::var_os("LEAN_BACKTRACE").is_some_and(|wanted| wanted == "1")
}

/// The place for a message that native Lean has too. Under `run_main` there is none, unless the user has asked.
pub(crate) fn shown(site: Site) -> Site {
    site.filter(|_| TELL_MAIN.get().is_none() || wants_backtrace())
}

/// What ends a native process with `INTERNAL PANIC: {reason}`: a Rust panic with that message.
///
/// Under `run_main`, which prints the message as native Lean does, the panic hook is not called.
#[cold]
pub(crate) fn fatal_at(site: Site, reason: &str) -> ! {
    let message = format!("{FATAL}{reason}{}", In(shown(site)));
    let Some(tell_main) = TELL_MAIN.get() else { panic!("{message}") };
    if cfg!(panic = "unwind") {
        tell_main(&message);
        panic::resume_unwind(Box::new(message));
    }
    // Nothing can catch it, and the process ends either way.
    process::flush_all();
    console::complain(&(message + "\n"));
    process::exit(1)
}
