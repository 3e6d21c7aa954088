//! `main` in a process.

use super::{ExitCode, Main, Program};
use crate::io::{Boxed, os_text};
use crate::object::Own;
use crate::platform::{console, process};
use crate::stop::Limited;
use crate::{message, stack, task};

impl Program {
    /// Acts as the native executable does, with this process's arguments.
    ///
    /// # Safety
    /// `main` takes a `List String`, and returns the result of an `IO UInt32` if `exit_code` is
    /// true, else of any `IO` action.
    pub unsafe fn run_main(&self, main: Main, exit_code: bool) -> ExitCode {
        let run = || {
            let args = Own::list(std::env::args_os().skip(1).map(|arg| os_text(arg).boxed()));
            // SAFETY: the caller vouches for `main`, and that is a list of strings.
            unsafe { self.call_main(main, exit_code, args) }
        };
        let (panics, limits) = (message::Scope::current(), Limited::inherited());
        let outcome = stack::on_roomy_thread(|| limits.run(|| panics.run(|| task::run_as_main(run))));
        process::flush_all();
        console::complain(&match outcome {
            Ok(Ok(code)) => return ExitCode::from(code),
            Ok(Err(complaint)) => complaint,
            Err(panic) if panic.is_fatal() => format!("{}\n", panic.message()),
            Err(panic) => panic.resume(),
        });
        ExitCode::FAILURE
    }
}
