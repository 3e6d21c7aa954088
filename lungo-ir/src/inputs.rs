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
    /// Every byte, of a file that Lean reads as data. Its `Contents` are recorded too, so that a change of
    /// line ends can be told from any other.
    Bytes,
}

/// Advice for each file in which only the line ends have changed, given every input that has `changed`.
pub fn line_end_advice(changed: &[&Input], shown: impl Fn(&str) -> String) -> Vec<String> {
    let is_edited = |path: &str| changed.iter().any(|it| it.path == path && it.part != Part::Bytes);
    let advice = |input: &&Input| {
        format!(
            "only the line ends of `{}` differ, and they count, since Lean reads it as data; if Git \
             converted them, mark the file `-text` in `.gitattributes` and check it out again",
            shown(&input.path)
        )
    };
    changed.iter().filter(|it| !is_edited(&it.path)).map(advice).collect()
}

impl Part {
    /// A hash of this part of `contents`.
    pub fn hash_of(&self, contents: &[u8]) -> u64 {
        let text = String::from_utf8_lossy(contents);
        let part = match self {
            Part::Words => Vec::from_iter(text.split_whitespace()).join(" "),
            Part::Bytes => return hash(contents),
            Part::Contents => {
                let ends_line = |at: usize| contents[at..].starts_with(b"\r\n");
                let counted = (0..contents.len()).filter(|&at| !ends_line(at));
                return hash(&Vec::from_iter(counted.map(|at| contents[at])));
            }
            Part::Mentions(wanted) => text.matches(wanted.as_str()).count().to_string(),
            Part::TomlLakefile(names) => lakefile::toml(&text, names),
            Part::LeanLakefile(names) => lakefile::lean(&text, names),
        };
        hash(part.as_bytes())
    }
}
