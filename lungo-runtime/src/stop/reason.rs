//! Why a call was stopped, and where.

use crate::platform::{In, Place};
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

/// Why and where [`Limits::run_with_place`](crate::Limits::run_with_place) ended a call early.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct StoppedAt {
    /// The limit that was met first.
    pub reason: Stopped,
    /// The innermost of your definitions that was running. There is none if the stop came outside a Lean call, as
    /// while a result was copied to Rust.
    pub place: Option<Place>,
}

impl fmt::Display for StoppedAt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.reason, In(self.place.as_ref()))
    }
}

impl core::error::Error for StoppedAt {}
