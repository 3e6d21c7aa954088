//! The `IO.Error` that native Lean gives for each `errno`.

use super::{IoError, Kind};
use std::io;

/// The code, the constructor of `IO.Error`, and libuv's words for it if it has any.
type Row = (i32, Kind, &'static str);

const CODES: &[&[Row]] = &[
    #[cfg(unix)]
    &[
        (libc::EINTR, Kind::Interrupted, "interrupted system call"),
        (libc::ENOENT, Kind::NoFileOrDirectory, "no such file or directory"),
        (libc::EBADF, Kind::InvalidArgument, "bad file descriptor"),
        (libc::EDESTADDRREQ, Kind::InvalidArgument, "destination address required"),
        (libc::EDOM, Kind::InvalidArgument, ""),
        (libc::EILSEQ, Kind::InvalidArgument, "illegal byte sequence"),
        (libc::EINVAL, Kind::InvalidArgument, "invalid argument"),
        (libc::ELOOP, Kind::InvalidArgument, "too many symbolic links encountered"),
        (libc::ENAMETOOLONG, Kind::InvalidArgument, "name too long"),
        (libc::ENOEXEC, Kind::InvalidArgument, "exec format error"),
        (libc::ENOTCONN, Kind::InvalidArgument, "socket is not connected"),
        (libc::ENOTSOCK, Kind::InvalidArgument, "socket operation on non-socket"),
        (libc::EACCES, Kind::PermissionDenied, "permission denied"),
        (libc::ECONNABORTED, Kind::PermissionDenied, "software caused connection abort"),
        (libc::EFBIG, Kind::PermissionDenied, "file too large"),
        (libc::EPERM, Kind::PermissionDenied, "operation not permitted"),
        (libc::EROFS, Kind::PermissionDenied, "read-only file system"),
        (libc::E2BIG, Kind::ResourceExhausted, "argument list too long"),
        (libc::EAGAIN, Kind::ResourceExhausted, "resource temporarily unavailable"),
        (libc::EMFILE, Kind::ResourceExhausted, "too many open files"),
        (libc::EMLINK, Kind::ResourceExhausted, "too many links"),
        (libc::EMSGSIZE, Kind::ResourceExhausted, "message too long"),
        (libc::ENFILE, Kind::ResourceExhausted, "file table overflow"),
        (libc::ENOBUFS, Kind::ResourceExhausted, "no buffer space available"),
        (libc::ENOLCK, Kind::ResourceExhausted, ""),
        (libc::ENOMEM, Kind::ResourceExhausted, "not enough memory"),
        (libc::ENOSPC, Kind::ResourceExhausted, "no space left on device"),
        (libc::EBADMSG, Kind::InappropriateType, ""),
        (libc::EISDIR, Kind::InappropriateType, "illegal operation on a directory"),
        (libc::ENOTDIR, Kind::InappropriateType, "not a directory"),
        (libc::ECHILD, Kind::NoSuchThing, ""),
        (libc::ECONNREFUSED, Kind::NoSuchThing, "connection refused"),
        (libc::EHOSTUNREACH, Kind::NoSuchThing, "host is unreachable"),
        (libc::ENETUNREACH, Kind::NoSuchThing, "network is unreachable"),
        (libc::ENOMSG, Kind::NoSuchThing, ""),
        (libc::ENXIO, Kind::NoSuchThing, "no such device or address"),
        (libc::ESRCH, Kind::NoSuchThing, "no such process"),
        (libc::EEXIST, Kind::AlreadyExists, "file already exists"),
        (libc::EINPROGRESS, Kind::AlreadyExists, ""),
        (libc::EISCONN, Kind::AlreadyExists, "socket is already connected"),
        (libc::EIO, Kind::HardwareFault, "i/o error"),
        (libc::ENOTEMPTY, Kind::UnsatisfiedConstraints, "directory not empty"),
        (libc::ENOTTY, Kind::IllegalOperation, "inappropriate ioctl for device"),
        (libc::ECONNRESET, Kind::ResourceVanished, "connection reset by peer"),
        (libc::EIDRM, Kind::ResourceVanished, ""),
        (libc::ENETDOWN, Kind::ResourceVanished, "network is down"),
        (libc::ENETRESET, Kind::ResourceVanished, ""),
        (libc::EPIPE, Kind::ResourceVanished, "broken pipe"),
        (libc::EPROTO, Kind::Protocol, "protocol error"),
        (libc::EPROTONOSUPPORT, Kind::Protocol, "protocol not supported"),
        (libc::EPROTOTYPE, Kind::Protocol, "protocol wrong type for socket"),
        (libc::ETIMEDOUT, Kind::TimeExpired, "connection timed out"),
        (libc::EADDRINUSE, Kind::ResourceBusy, "address already in use"),
        (libc::EBUSY, Kind::ResourceBusy, "resource busy or locked"),
        (libc::EDEADLK, Kind::ResourceBusy, ""),
        (libc::ETXTBSY, Kind::ResourceBusy, "text file is busy"),
        (libc::EADDRNOTAVAIL, Kind::UnsupportedOperation, "address not available"),
        (libc::EAFNOSUPPORT, Kind::UnsupportedOperation, "address family not supported"),
        (libc::ENODEV, Kind::UnsupportedOperation, "no such device"),
        (libc::ENOPROTOOPT, Kind::UnsupportedOperation, "protocol not available"),
        (libc::ENOSYS, Kind::UnsupportedOperation, "function not implemented"),
        (libc::ENOTSUP, Kind::UnsupportedOperation, "operation not supported on socket"),
        (libc::ERANGE, Kind::UnsupportedOperation, "result too large"),
        (libc::ESPIPE, Kind::UnsupportedOperation, "invalid seek"),
        (libc::EXDEV, Kind::UnsupportedOperation, "cross-device link not permitted"),
        (libc::EALREADY, Kind::Other, "connection already in progress"),
        (libc::ECANCELED, Kind::Other, "operation canceled"),
        (libc::EFAULT, Kind::Other, "bad address in system call argument"),
        (libc::EHOSTDOWN, Kind::Other, "host is down"),
        (libc::EOVERFLOW, Kind::Other, "value too large for defined data type"),
    ],
    #[cfg(all(unix, not(target_os = "espidf")))]
    &[
        (libc::ESHUTDOWN, Kind::Other, "cannot send after transport endpoint shutdown"),
        (libc::ESOCKTNOSUPPORT, Kind::Other, "socket type not supported"),
    ],
    #[cfg(target_os = "linux")]
    &[
        (libc::ENOSTR, Kind::InvalidArgument, ""),
        (libc::ENOSR, Kind::ResourceExhausted, ""),
        (libc::ENODATA, Kind::NoSuchThing, "no data available"),
        (libc::ENOLINK, Kind::ResourceVanished, ""),
        (libc::ETIME, Kind::TimeExpired, ""),
        (libc::ENONET, Kind::Other, "machine is not on the network"),
        (libc::EREMOTEIO, Kind::Other, "remote I/O error"),
        (libc::EUNATCH, Kind::Other, "protocol driver not attached"),
    ],
];

/// The system's code for `error`. On UEFI that is a whole word, which Lean has no room for.
#[allow(clippy::useless_conversion, clippy::unnecessary_fallible_conversions)]
pub(crate) fn of(error: &io::Error) -> Option<i32> {
    error.raw_os_error()?.try_into().ok()
}

/// The system's error with this code.
pub(crate) fn error(code: i32) -> io::Error {
    io::Error::from_raw_os_error(code as _)
}

fn row(errno: i32) -> Option<&'static Row> {
    CODES.iter().copied().flatten().find(|row| row.0 == errno)
}

/// The constructor for `errno`, where the system's codes are `errno` values.
pub(super) fn kind(errno: i32) -> Option<Kind> {
    cfg!(unix).then(|| row(errno).map_or(Kind::Other, |row| row.1))
}

pub(super) fn uv_words(errno: i32) -> Option<&'static str> {
    row(errno).map(|row| row.2).filter(|text| !text.is_empty())
}

pub(super) fn uv_text(errno: i32) -> String {
    uv_words(errno).map_or_else(|| format!("Unknown system error -{errno}"), str::to_owned)
}

// The errors below are ones that we find ourselves. Their numbers are the same on every system
// that native Lean runs on.

/// `ENOENT`.
pub(crate) const NOT_FOUND: i32 = 2;

/// `ENOENT`, without the usual details.
pub(crate) fn not_found() -> IoError {
    IoError::of(Kind::NoFileOrDirectory, NOT_FOUND as u32, "")
}

/// `ENOMEM`, if no buffer can be `size` bytes long.
pub(crate) fn check_size(size: usize) -> Result<(), IoError> {
    let too_large = || IoError::of(Kind::ResourceExhausted, 12, "Cannot allocate memory");
    isize::try_from(size).map(drop).map_err(|_| too_large())
}

/// `EINVAL`.
pub(crate) fn invalid(details: &str) -> IoError {
    IoError::of(Kind::InvalidArgument, 22, details)
}

/// `text`, if the system can take it: it has no NUL.
pub(crate) fn without_nul(text: &str) -> Result<&str, IoError> {
    if text.contains('\0') { Err(invalid("string contains NUL bytes").at(text)) } else { Ok(text) }
}
