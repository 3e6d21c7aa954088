//! Bridge IR: Lean's final intermediate representation, as lungo stores it.

#![forbid(unsafe_code)]

pub mod code;
pub mod facts;
pub mod file;
pub mod interface;
pub mod source;
mod text;
pub mod verify;

use serde::{Deserialize, Serialize};

/// All that one `.bir` file says about a Lean module.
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
