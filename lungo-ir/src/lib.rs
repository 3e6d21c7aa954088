//! Bridge IR: Lean's final intermediate representation, as lungo stores it.

#![forbid(unsafe_code)]

mod bundle;
pub mod code;
pub mod facts;
pub mod file;
pub mod interface;
#[doc(hidden)]
pub mod naming;
#[doc(hidden)]
pub mod samples;
pub mod section;
pub mod source;
mod text;
pub mod verify;

use serde::{Deserialize, Serialize};

pub use bundle::Bundle;

/// What a `.bir` file of any format says about a Lean module. [`Bundle`] has the rest.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dump {
    /// The module's name, such as `Shop.Cart`.
    pub module: String,
    /// The version of Lean that compiled it. The file's header holds this.
    #[serde(skip)]
    pub lean: String,
    /// The version of the worker's adapter to that Lean.
    pub adapter: u32,
    /// The path of the Lake project from the crate's folder, with `/` between the parts.
    pub project: String,
    /// The project's files that the module imports, directly or not, and its own.
    pub sources: Vec<source::Source>,
    /// What runs.
    pub code: code::Code,
    /// What Rust may call.
    pub interface: interface::Interface,
    /// What the documentation says of it.
    pub facts: facts::Facts,
}

impl Dump {
    /// The path from the crate's folder of a file whose path from the project is `path`.
    pub fn path_from_crate(&self, path: &str) -> String {
        if self.project.is_empty() { path.to_owned() } else { format!("{}/{path}", self.project) }
    }
}

/// The `33` of the version `4.33.1`. Past Lean 4, it is the largest number.
#[doc(hidden)]
pub fn minor_release(version: &str) -> u32 {
    let minor = version.strip_prefix("4.").and_then(|rest| rest.split('.').next()?.parse().ok());
    minor.unwrap_or(u32::MAX)
}

/// The parts of a module's name spelt `Shop.Cart` or `Shop/Cart`; none if it is not such a name.
/// Joined with `/`, they are the path of its dump under `lean-ir`, less the extension.
pub fn module_parts(name: &str) -> Vec<String> {
    let mut quoted = false;
    let is_separator = |c| {
        quoted = c == '«' || (quoted && c != '»');
        c == '/' || c == '\\' || (c == '.' && !quoted)
    };
    let parts: Vec<_> = name.split(is_separator).map(|part| part.replace(['«', '»'], "")).collect();
    let is_file_name = |part: &String| !part.trim_matches('.').is_empty() && !part.contains(':');
    if parts.iter().all(is_file_name) { parts } else { Vec::new() }
}
