//! Why a call was stopped.

use core::fmt;

/// Why [`Limits::run`](crate::Limits::run) ended a call early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stopped {
    /// Its time ran out.
    Time,
    /// It needed more memory than its limit allows, or than the system has.
    Memory,
    /// It recursed deeper than its stack or its memory limit allows.
    Stack,
    /// Its [`Cancel`](crate::Cancel) was used.
    Cancelled,
}

impl Stopped {
    pub(super) fn message(self) -> &'static str {
        match self {
            Stopped::Time => "Lean code was stopped: it ran out of time",
            Stopped::Memory => "Lean code was stopped: it ran out of memory",
            Stopped::Stack => "Lean code was stopped: it ran out of stack",
            Stopped::Cancelled => "Lean code was stopped: it was cancelled",
        }
    }
}

impl fmt::Display for Stopped {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())
    }
}

impl core::error::Error for Stopped {}
