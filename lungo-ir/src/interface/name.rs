//! The names of exported items.

use serde::{Deserialize, Serialize};

/// A Lean name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Name {
    /// As a user writes it. For a type with fixed arguments, the type as Lean prints it.
    pub text: String,
    /// The constant whose documentation applies.
    pub constant: String,
    /// The namespaces of the Rust item, outermost first, as Lean spells them.
    pub namespace: Vec<String>,
    /// What the Rust item is named after.
    pub stem: String,
}
