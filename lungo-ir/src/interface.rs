//! What a module offers to Rust: its exports and their types.

use serde::{Deserialize, Serialize};

/// The exports of a module.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Interface {}
