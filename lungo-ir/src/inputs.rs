//! The files other than Lean sources that decide a module's code.

mod lakefile;

use serde::{Deserialize, Serialize};

use crate::hash::hash;

/// One file, and the part of it that counts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    /// Its path from [`Dump::project`](crate::Dump::project), with `/` between the parts.
    pub path: String,
    /// The part that counts.
    pub part: Part,
    /// What [`Part::hash_of`] gave for its contents.
    pub hash: u64,
}

/// The part of a file that can change the code.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Part {
    /// Its words, whatever space is between them.
    Words,
    /// All of it, with CRLF taken as LF.
    Contents,
    /// How often it has this text, such as the revision that a manifest pins.
    Mentions(String),
    /// All of a `lakefile.toml` that bears on the modules and packages of these names.
    TomlLakefile(Vec<String>),
    /// The same of a `lakefile.lean`.
    LeanLakefile(Vec<String>),
}

impl Part {
    /// A hash of this part of `contents`.
    pub fn hash_of(&self, contents: &[u8]) -> u64 {
        let text = String::from_utf8_lossy(contents);
        let part = match self {
            Part::Words => Vec::from_iter(text.split_whitespace()).join(" "),
            Part::Contents => {
                let ends_line = |at: usize| contents[at..].starts_with(b"\r\n");
                let kept = (0..contents.len()).filter(|&at| !ends_line(at));
                return hash(&Vec::from_iter(kept.map(|at| contents[at])));
            }
            Part::Mentions(wanted) => text.matches(wanted.as_str()).count().to_string(),
            Part::TomlLakefile(names) => lakefile::toml(&text, names),
            Part::LeanLakefile(names) => lakefile::lean(&text, names),
        };
        hash(part.as_bytes())
    }
}
