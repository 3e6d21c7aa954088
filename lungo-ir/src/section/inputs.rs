//! The files other than Lean sources that decide a module's code.

use serde::{Deserialize, Serialize};

use super::{Listing, Section};
use crate::{Dump, source::Source};

/// What a dump was made from, beside its [sources](Dump::sources).
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Inputs(pub Vec<Input>);

/// One file, and the part of it that counts.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Input {
    /// Its path from [`Dump::project`], with `/` between the parts.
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
}

impl Part {
    /// A hash of this part of `contents`.
    pub fn hash_of(&self, contents: &[u8]) -> u64 {
        let text = String::from_utf8_lossy(contents);
        match self {
            Part::Words => {
                Source::hash_of(Vec::from_iter(text.split_whitespace()).join(" ").as_bytes())
            }
        }
    }
}

impl Section for Inputs {
    fn verify(&self, _: &Dump) -> Result<(), String> {
        match self.0.iter().any(|input| input.path.is_empty()) {
            true => Err("an input has no path".to_owned()),
            false => Ok(()),
        }
    }

    fn describe(&self, dump: &Dump) -> Vec<Listing> {
        let entries = self.0.iter().map(|input| dump.path_from_crate(&input.path)).collect();
        vec![Listing { title: "Other inputs", entries }]
    }
}
