//! Text from the system, which need not be UTF-8.

use crate::object::{Own, Str};
use std::ffi::OsStr;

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
