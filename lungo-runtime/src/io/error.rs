//! Lean's `IO.Error` as a Rust value.

use super::code;
use super::host::{Boxed, Host, Plain, WithFile};
use crate::object::{Obj, Own, Ref, Str};
use std::fmt;
use std::io::{self, ErrorKind};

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
enum FileField {
    No,
    Optional,
    Required,
}

/// For each constructor: how Lean words it, and the nearest kind of Rust error.
const KINDS: [(Kind, &str, ErrorKind); 19] = [
    (Kind::AlreadyExists, "already exists", ErrorKind::AlreadyExists),
    (Kind::Other, "", ErrorKind::Other),
    (Kind::ResourceBusy, "resource busy", ErrorKind::ResourceBusy),
    (Kind::ResourceVanished, "resource vanished", ErrorKind::BrokenPipe),
    (Kind::UnsupportedOperation, "unsupported operation", ErrorKind::Unsupported),
    (Kind::HardwareFault, "hardware fault", ErrorKind::Other),
    (Kind::UnsatisfiedConstraints, "directory not empty", ErrorKind::DirectoryNotEmpty),
    (Kind::IllegalOperation, "illegal operation", ErrorKind::Other),
    (Kind::Protocol, "protocol error", ErrorKind::Other),
    (Kind::TimeExpired, "time expired", ErrorKind::TimedOut),
    (Kind::Interrupted, "interrupted system call", ErrorKind::Interrupted),
    (Kind::NoFileOrDirectory, "no such file or directory", ErrorKind::NotFound),
    (Kind::InvalidArgument, "invalid argument", ErrorKind::InvalidInput),
    (Kind::PermissionDenied, "", ErrorKind::PermissionDenied),
    (Kind::ResourceExhausted, "resource exhausted", ErrorKind::QuotaExceeded),
    (Kind::InappropriateType, "inappropriate type", ErrorKind::InvalidData),
    (Kind::NoSuchThing, "no such thing", ErrorKind::NotFound),
    (Kind::UnexpectedEof, "end of file", ErrorKind::UnexpectedEof),
    (Kind::User, "", ErrorKind::Other),
];

impl Kind {
    fn file_field(self) -> FileField {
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
            _ => KINDS.iter().find(|row| row.2 == kind).map_or(Kind::Other, |row| row.0),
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
pub struct IoError(Box<Fields>);

#[derive(Clone, PartialEq, Eq, Hash)]
struct Fields {
    kind: Kind,
    file: Option<String>,
    code: u32,
    details: String,
}

impl IoError {
    /// Lean's `IO.userError message`.
    pub fn new(message: impl Into<String>) -> IoError {
        IoError::of(Kind::User, 0, message)
    }

    /// The nearest kind of [`std::io::Error`].
    pub fn kind(&self) -> ErrorKind {
        match self.raw_os_error() {
            Some(errno) => io::Error::from_raw_os_error(errno).kind(),
            None => KINDS[self.0.kind as usize].2,
        }
    }

    /// The operating system's code for the error, if it reported it.
    pub fn raw_os_error(&self) -> Option<i32> {
        // Errors that native Lean gets from libuv have the negated code.
        let errno = (self.0.code as i32).checked_abs().filter(|&errno| errno != 0)?;
        (classify(&io::Error::from_raw_os_error(errno)) == self.0.kind).then_some(errno)
    }

    /// The name of the file that the error is about.
    pub fn file(&self) -> Option<&str> {
        self.0.file.as_deref().filter(|file| !file.is_empty())
    }

    pub(crate) fn of(kind: Kind, code: u32, details: impl Into<String>) -> IoError {
        let file = (kind.file_field() == FileField::Required).then(String::new);
        IoError(Box::new(Fields { kind, file, code, details: details.into() }))
    }

    /// `error` as native Lean reports it from libuv, which has its own codes and words.
    pub(crate) fn uv(error: io::Error) -> IoError {
        match error.raw_os_error().filter(|_| cfg!(unix)) {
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

    /// Copies a Lean `IO.Error`.
    ///
    /// # Safety
    /// `error` is one.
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

    /// The Lean `IO.Error`, laid out as [`IoError::from_lean`] reads it, for where there is no `Host`.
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

    /// The Lean `IO.Error`, made by Lean's own constructors.
    ///
    /// # Safety
    /// `host` holds the definitions that its fields name.
    pub(super) unsafe fn to_lean(&self, host: &Host) -> Own {
        let Fields { kind, file, code, details } = &*self.0;
        let text = |text: &str| text.boxed().into_raw();
        // SAFETY: as required; each function gets the arguments that its type says.
        unsafe {
            let plain = |make: Plain| make(*code, text(details));
            let named = |make: WithFile| {
                make(text(file.as_deref().unwrap_or_default()), *code, text(details))
            };
            let either = |without, with| if file.is_some() { named(with) } else { plain(without) };
            Own::from_raw(match kind {
                Kind::AlreadyExists => either(
                    host.lean_mk_io_error_already_exists,
                    host.lean_mk_io_error_already_exists_file,
                ),
                Kind::Other => plain(host.lean_mk_io_error_other_error),
                Kind::ResourceBusy => plain(host.lean_mk_io_error_resource_busy),
                Kind::ResourceVanished => plain(host.lean_mk_io_error_resource_vanished),
                Kind::UnsupportedOperation => plain(host.lean_mk_io_error_unsupported_operation),
                Kind::HardwareFault => plain(host.lean_mk_io_error_hardware_fault),
                Kind::UnsatisfiedConstraints => {
                    plain(host.lean_mk_io_error_unsatisfied_constraints)
                }
                Kind::IllegalOperation => plain(host.lean_mk_io_error_illegal_operation),
                Kind::Protocol => plain(host.lean_mk_io_error_protocol_error),
                Kind::TimeExpired => plain(host.lean_mk_io_error_time_expired),
                Kind::Interrupted => named(host.lean_mk_io_error_interrupted),
                Kind::NoFileOrDirectory => named(host.lean_mk_io_error_no_file_or_directory),
                Kind::InvalidArgument => either(
                    host.lean_mk_io_error_invalid_argument,
                    host.lean_mk_io_error_invalid_argument_file,
                ),
                Kind::PermissionDenied => either(
                    host.lean_mk_io_error_permission_denied,
                    host.lean_mk_io_error_permission_denied_file,
                ),
                Kind::ResourceExhausted => either(
                    host.lean_mk_io_error_resource_exhausted,
                    host.lean_mk_io_error_resource_exhausted_file,
                ),
                Kind::InappropriateType => either(
                    host.lean_mk_io_error_inappropriate_type,
                    host.lean_mk_io_error_inappropriate_type_file,
                ),
                Kind::NoSuchThing => either(
                    host.lean_mk_io_error_no_such_thing,
                    host.lean_mk_io_error_no_such_thing_file,
                ),
                Kind::UnexpectedEof => (host.lean_mk_io_error_eof)(Obj::UNIT),
                Kind::User => (host.lean_mk_io_user_error)(text(details)),
            })
        }
    }
}

fn classify(error: &io::Error) -> Kind {
    error.raw_os_error().and_then(code::kind).unwrap_or_else(|| Kind::nearest(error.kind()))
}

/// An error made in Rust has no program at hand whose `IO.Error.toString` it could call.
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

impl std::error::Error for IoError {}

/// An operating system's error becomes the value that native Lean has for it. One of kind
/// [`ErrorKind::Other`] becomes an `IO.userError`.
impl From<io::Error> for IoError {
    fn from(error: io::Error) -> IoError {
        error.downcast().unwrap_or_else(|error: io::Error| {
            let text = error.to_string();
            match (error.raw_os_error(), classify(&error)) {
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
