//! `main` without an operating system.

use super::{Main, Program};
use crate::object::Own;
use crate::platform::{begin_main, console};

/// What `main` would exit with.
pub type ExitCode = u8;

impl Program {
    /// Acts as the native executable does when it is given no arguments.
    ///
    /// # Safety
    /// `main` takes a `List String`, and returns the result of an `IO UInt32` if `exit_code` is
    /// true, else of any `IO` action.
    pub unsafe fn run_main(&self, main: Main, exit_code: bool) -> ExitCode {
        begin_main();
        // SAFETY: the caller vouches for `main`, and that is the empty list.
        unsafe { self.call_main(main, exit_code, Own::UNIT) }.unwrap_or_else(|complaint| {
            console::complain(&complaint);
            1
        })
    }
}
