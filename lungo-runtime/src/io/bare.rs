//! The standard streams without an operating system: output goes to the user, and input is empty.

use super::{IoError, error};
use crate::message::Standard;
use crate::object::{Bytes, Own, Str};
use crate::platform::{Stream, console};

pub(super) struct Handle(Standard);

impl Handle {
    pub(super) fn standard(which: Standard) -> Handle {
        Handle(which)
    }

    fn read<T>(&self, nothing: T) -> Result<T, IoError> {
        matches!(self.0, Standard::Input).then_some(nothing).ok_or_else(error::wrong_direction)
    }

    pub(super) fn read_bytes(&self, _count: usize) -> Result<Own<Bytes>, IoError> {
        self.read(Own::with_capacity(0))
    }

    pub(super) fn read_line(&self) -> Result<Own<Str>, IoError> {
        self.read(Own::with_capacity(0))
    }

    pub(super) fn write(&self, bytes: &[u8]) -> Result<(), IoError> {
        match self.0 {
            _ if bytes.is_empty() => {}
            Standard::Input => return Err(error::wrong_direction()),
            Standard::Output => console::write(Stream::Stdout, bytes),
            Standard::Error => console::write(Stream::Stderr, bytes),
        }
        Ok(())
    }

    pub(super) fn flush(&self) -> Result<(), IoError> {
        Ok(())
    }

    pub(super) fn is_terminal(&self) -> bool {
        false
    }
}
