//! The Lean files that a dump was made from.

use serde::{Deserialize, Serialize};

/// One source file of the project.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Source {
    /// Its path from [`Dump::project`](crate::Dump::project), with `/` between the parts.
    pub path: String,
    /// What [`Source::hash_of`] gave for its contents.
    pub hash: u64,
}

impl Source {
    /// A hash of `contents` that takes CRLF as LF, as Lean does.
    pub fn hash_of(contents: &[u8]) -> u64 {
        crate::hash::hash(String::from_utf8_lossy(contents).replace("\r\n", "\n").as_bytes())
    }
}
