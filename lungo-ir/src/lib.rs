//! Bridge IR: Lean's final intermediate representation, as lungo stores it.

#![forbid(unsafe_code)]

pub mod code;
pub mod interface;

use serde::{Deserialize, Serialize};

/// All that one `.bir` file says about a Lean module.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Dump {
    /// The module's name, such as `Shop.Cart`.
    pub module: String,
    /// What runs.
    pub code: code::Code,
    /// What Rust may call.
    pub interface: interface::Interface,
}
