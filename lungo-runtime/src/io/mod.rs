//! What the `IO` primitives are made of: errors, results and buffered files.

pub(crate) mod child;
pub(crate) mod code;
mod error;
pub(crate) mod file;
mod host;
pub(crate) mod stdout;
pub(crate) mod variables;

pub use error::IoError;
pub(crate) use error::Kind;
pub use host::Host;
pub(crate) use host::{Boxed, ok};

use crate::object::{Own, Str};
use std::ffi::OsStr;
use std::sync::{Mutex, MutexGuard, PoisonError};

/// Locks a mutex whose contents are valid at every step, so that poison means nothing.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Decodes as Lean does: one U+FFFD stands for a bad byte and all the continuation bytes after it.
pub(crate) fn lossy(mut bytes: &[u8]) -> Own<Str> {
    let mut text = Own::<Str>::with_capacity(bytes.len());
    while let Some(chunk) = bytes.utf8_chunks().next() {
        text.push_str(chunk.valid());
        let Some(rest) = bytes.get(chunk.valid().len() + 1..) else { break };
        text.push_str("\u{fffd}");
        bytes = &rest[rest.iter().take_while(|&byte| byte & 0xc0 == 0x80).count()..];
    }
    text
}

/// A path, an argument or a variable as a Lean string.
pub(crate) fn os_text(text: impl AsRef<OsStr>) -> Own<Str> {
    lossy(text.as_ref().as_encoded_bytes())
}
