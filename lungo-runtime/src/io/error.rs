//! Lean's `IO.Error` as a Rust value.

use super::Boxed;
use crate::object::{Own, Ref, Str};
use alloc::borrow::ToOwned;
use alloc::boxed::Box;
use alloc::string::{String, ToString};
use core::fmt;

/// The constructors of `IO.Error`, in Lean's order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Kind {
    AlreadyExists,
    Other,
    ResourceBusy,
    ResourceVanished,
    UnsupportedOperation,
    HardwareFault,
    UnsatisfiedConstraints,
    IllegalOperation,
    Protocol,
    TimeExpired,
    Interrupted,
    NoFileOrDirectory,
    InvalidArgument,
    PermissionDenied,
    ResourceExhausted,
    InappropriateType,
    NoSuchThing,
    UnexpectedEof,
    User,
}

/// Whether a constructor has a file name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum FileField {
    No,
    Optional,
    Required,
}

/// How Lean words each constructor.
const KINDS: [(Kind, &str); 19] = [
    (Kind::AlreadyExists, "already exists"),
    (Kind::Other, ""),
    (Kind::ResourceBusy, "resource busy"),
    (Kind::ResourceVanished, "resource vanished"),
    (Kind::UnsupportedOperation, "unsupported operation"),
    (Kind::HardwareFault, "hardware fault"),
    (Kind::UnsatisfiedConstraints, "directory not empty"),
    (Kind::IllegalOperation, "illegal operation"),
    (Kind::Protocol, "protocol error"),
    (Kind::TimeExpired, "time expired"),
    (Kind::Interrupted, "interrupted system call"),
    (Kind::NoFileOrDirectory, "no such file or directory"),
    (Kind::InvalidArgument, "invalid argument"),
    (Kind::PermissionDenied, ""),
    (Kind::ResourceExhausted, "resource exhausted"),
    (Kind::InappropriateType, "inappropriate type"),
    (Kind::NoSuchThing, "no such thing"),
    (Kind::UnexpectedEof, "end of file"),
    (Kind::User, ""),
];

impl Kind {
    pub(super) fn file_field(self) -> FileField {
        match self {
            Kind::Interrupted | Kind::NoFileOrDirectory => FileField::Required,
            Kind::AlreadyExists
            | Kind::InvalidArgument
            | Kind::PermissionDenied
            | Kind::ResourceExhausted
            | Kind::InappropriateType
            | Kind::NoSuchThing => FileField::Optional,
            _ => FileField::No,
        }
    }
}

/// Lean's `IO.Error`. It prints as Lean prints it, and converts to and from [`std::io::Error`].
///
/// ```
/// use lungo_rt::IoError;
///
/// let error = IoError::new("out of stock");
/// assert_eq!(error.to_string(), "out of stock");
/// assert_eq!(IoError::from(std::io::Error::from(error.clone())), error);
/// ```
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct IoError(pub(super) Box<Fields>);

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Fields {
    pub(super) kind: Kind,
    pub(super) file: Option<String>,
    pub(super) code: u32,
    pub(super) details: String,
}

impl IoError {
    /// Lean's `IO.userError message`.
    pub fn new(message: impl Into<String>) -> IoError {
        IoError::of(Kind::User, 0, message)
    }

    /// The name of the file that the error is about.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref().filter(|file| !file.is_empty())
    }

    pub(crate) fn of(kind: Kind, code: u32, details: impl Into<String>) -> IoError {
        let file = (kind.file_field() == FileField::Required).then(String::new);
        IoError(Box::new(Fields { kind, file, code, details: details.into() }))
    }

    /// Copies a Lean `IO.Error`.
    ///
    /// # Safety
    /// `error` is an `IO.Error`.
    pub(crate) unsafe fn from_lean(error: Ref<'_>) -> IoError {
        let kind = KINDS[error.tag()].0;
        // SAFETY: the fields are the file name if there is one, the details, then the code.
        unsafe {
            let text = |value: Ref<'_>, index| value.field::<Str>(index).as_str().to_owned();
            let (file, details) = match (kind, kind.file_field()) {
                (Kind::UnexpectedEof, _) => return IoError::of(kind, 0, ""),
                (Kind::User, _) => return IoError::new(text(error, 0)),
                (_, FileField::No) => (None, 0),
                (_, FileField::Required) => (Some(text(error, 0)), 1),
                (_, FileField::Optional) => {
                    let option: Ref<'_> = error.field(0);
                    ((option.tag() == 1).then(|| text(option, 0)), 1)
                }
            };
            let code = error.raw().scalar(details + 1, 0);
            IoError(Box::new(Fields { kind, file, code, details: text(error, details) }))
        }
    }

    /// The Lean `IO.Error`, laid out as [`IoError::from_lean`] reads it.
    pub(crate) fn lay_out(&self) -> Own {
        let Fields { kind, file, code, details } = &*self.0;
        let (tag, code, details) = (*kind as u8, code.to_ne_bytes(), details.as_str().boxed());
        let file = match (kind, kind.file_field()) {
            (Kind::UnexpectedEof, _) => return Own::ctor(tag, []),
            (Kind::User, _) => return Own::ctor(tag, [details]),
            (_, FileField::No) => return Own::ctor_with(tag, [details], &code),
            (_, FileField::Required) => file.as_deref().unwrap_or_default().boxed(),
            (_, FileField::Optional) => Own::option(file.as_deref().map(|file| file.boxed())),
        };
        Own::ctor_with(tag, [file, details], &code)
    }
}

/// `EBADF`: reading what is open for writing, or the reverse.
pub(super) fn wrong_direction() -> IoError {
    IoError::of(Kind::InvalidArgument, 9, "Bad file descriptor")
}

/// This is `IO.Error.toString`. An error made in Rust has no program at hand whose own it could call.
impl fmt::Display for IoError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Fields { kind, file, code, details } = &*self.0;
        let gist = KINDS[*kind as usize].1;
        let mut lowered = details.clone();
        if let Some(first) = lowered.get_mut(..1) {
            first.make_ascii_lowercase();
        }
        match kind {
            Kind::User => f.write_str(details),
            Kind::UnexpectedEof => f.write_str(gist),
            Kind::Other | Kind::PermissionDenied => write!(f, "{lowered} (error code: {code})"),
            Kind::NoFileOrDirectory | Kind::HardwareFault | Kind::UnsatisfiedConstraints => {
                write!(f, "{gist} (error code: {code})")
            }
            _ => write!(f, "{gist} (error code: {code}, {lowered})"),
        }?;
        file.iter().try_for_each(|file| write!(f, "\n  file: {file}"))
    }
}

impl fmt::Debug for IoError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("IoError").field(&self.to_string()).finish()
    }
}

impl core::error::Error for IoError {}
