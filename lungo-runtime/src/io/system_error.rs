//! [`IoError`] and the errors of the operating system.

use super::error::FileField;
use super::{IoError, Kind, code};
use std::io::{self, ErrorKind};

/// The nearest kind of Rust error for each constructor, in order.
const NEAREST: [(Kind, ErrorKind); 19] = [
    (Kind::AlreadyExists, ErrorKind::AlreadyExists),
    (Kind::Other, ErrorKind::Other),
    (Kind::ResourceBusy, ErrorKind::ResourceBusy),
    (Kind::ResourceVanished, ErrorKind::BrokenPipe),
    (Kind::UnsupportedOperation, ErrorKind::Unsupported),
    (Kind::HardwareFault, ErrorKind::Other),
    (Kind::UnsatisfiedConstraints, ErrorKind::DirectoryNotEmpty),
    (Kind::IllegalOperation, ErrorKind::Other),
    (Kind::Protocol, ErrorKind::Other),
    (Kind::TimeExpired, ErrorKind::TimedOut),
    (Kind::Interrupted, ErrorKind::Interrupted),
    (Kind::NoFileOrDirectory, ErrorKind::NotFound),
    (Kind::InvalidArgument, ErrorKind::InvalidInput),
    (Kind::PermissionDenied, ErrorKind::PermissionDenied),
    (Kind::ResourceExhausted, ErrorKind::QuotaExceeded),
    (Kind::InappropriateType, ErrorKind::InvalidData),
    (Kind::NoSuchThing, ErrorKind::NotFound),
    (Kind::UnexpectedEof, ErrorKind::UnexpectedEof),
    (Kind::User, ErrorKind::Other),
];

impl Kind {
    /// The constructor for a Rust error that has no `errno`.
    fn nearest(kind: ErrorKind) -> Kind {
        use ErrorKind::*;
        match kind {
            Other => Kind::Other,
            ConnectionReset | NetworkDown => Kind::ResourceVanished,
            ConnectionRefused | HostUnreachable | NetworkUnreachable => Kind::NoSuchThing,
            ConnectionAborted | ReadOnlyFilesystem | FileTooLarge => Kind::PermissionDenied,
            WouldBlock | OutOfMemory | StorageFull | TooManyLinks => Kind::ResourceExhausted,
            IsADirectory | NotADirectory => Kind::InappropriateType,
            AddrInUse | Deadlock | ExecutableFileBusy => Kind::ResourceBusy,
            NotConnected | InvalidFilename => Kind::InvalidArgument,
            AddrNotAvailable | NotSeekable | CrossesDevices => Kind::UnsupportedOperation,
            _ => NEAREST.iter().find(|row| row.1 == kind).map_or(Kind::Other, |row| row.0),
        }
    }
}

impl IoError {
    /// The nearest kind of [`std::io::Error`].
    pub fn kind(&self) -> ErrorKind {
        match self.raw_os_error() {
            Some(errno) => code::error(errno).kind(),
            None => NEAREST[self.0.kind as usize].1,
        }
    }

    /// The operating system's code for the error, if it reported it.
    pub fn raw_os_error(&self) -> Option<i32> {
        // Errors that native Lean gets from libuv have the negated code.
        let errno = (self.0.code as i32).checked_abs().filter(|&errno| errno != 0)?;
        (classify(&code::error(errno)) == self.0.kind).then_some(errno)
    }

    /// `error` as native Lean reports it from libuv, which has its own codes and words.
    pub(crate) fn uv(error: io::Error) -> IoError {
        match code::of(&error).filter(|_| cfg!(unix)) {
            Some(errno) => IoError::of(classify(&error), -errno as u32, code::uv_text(errno)),
            None => error.into(),
        }
    }

    /// Names the file, if this kind of error has room for one.
    pub(crate) fn at(mut self, file: &str) -> IoError {
        if self.0.kind.file_field() != FileField::No {
            self.0.file = Some(file.to_owned());
        }
        self
    }

    /// The error with a positive code, and with libuv's words if it had the C library's.
    pub(super) fn unified(mut self) -> IoError {
        let errno = (self.0.code as i32).wrapping_abs();
        self.0.code = errno as u32;
        if let Some(words) = code::uv_words(errno)
            && self.0.details == IoError::from(code::error(errno)).0.details
        {
            self.0.details = words.to_owned();
        }
        self
    }
}

fn classify(error: &io::Error) -> Kind {
    code::of(error).and_then(code::kind).unwrap_or_else(|| Kind::nearest(error.kind()))
}

/// An operating system's error becomes the value that native Lean has for it. One of kind
/// [`ErrorKind::Other`] becomes an `IO.userError`.
impl From<io::Error> for IoError {
    fn from(error: io::Error) -> IoError {
        error.downcast().unwrap_or_else(|error: io::Error| {
            let text = error.to_string();
            match (code::of(&error), classify(&error)) {
                (Some(code), kind) => {
                    let suffix = format!(" (os error {code})");
                    IoError::of(kind, code as u32, text.trim_end_matches(&suffix))
                }
                (None, Kind::Other) => IoError::new(text),
                (None, Kind::UnexpectedEof) => IoError::of(Kind::UnexpectedEof, 0, ""),
                (None, kind) => IoError::of(kind, 0, text),
            }
        })
    }
}

impl From<IoError> for io::Error {
    fn from(error: IoError) -> io::Error {
        io::Error::new(error.kind(), error)
    }
}
