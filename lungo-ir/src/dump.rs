//! All that a `.bir` file holds.

use serde::{Deserialize, Serialize};

use crate::{
    code::Code, facts::Facts, inputs::Input, interface::Interface, promises::Promise,
    source::Source,
};

/// What a `.bir` file says about a Lean module.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dump {
    /// The module's name, such as `Shop.Cart`.
    pub module: String,
    /// The version of Lean that compiled it. The file's header holds this.
    #[serde(skip)]
    pub lean: String,
    /// The format of the file that it was read from. It is always written in the current one.
    #[serde(skip)]
    pub format: u32,
    /// The version of the worker's adapter to that Lean.
    pub adapter: u32,
    /// The path of the Lake project from the crate's folder, with `/` between the parts.
    pub project: String,
    /// The project's files that the module imports, directly or not, and its own.
    pub sources: Vec<Source>,
    /// The other files that decide its code.
    pub inputs: Vec<Input>,
    /// What runs.
    pub code: Code,
    /// What Rust may call.
    pub interface: Interface,
    /// What the documentation says of it.
    pub facts: Facts,
    /// Each `@[extern]` action that safe Rust cannot supply, with the reason.
    pub promises: Vec<Promise>,
}

impl Dump {
    /// The path from the crate's folder of a file whose path from the project is `path`.
    pub fn path_from_crate(&self, path: &str) -> String {
        if self.project.is_empty() { path.to_owned() } else { format!("{}/{path}", self.project) }
    }
}
