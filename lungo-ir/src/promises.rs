//! The extern actions whose results some proof makes assumptions about.

use serde::{Deserialize, Serialize};

/// One reason why whoever implements an action must promise that it does what Lean takes it to do.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Promise {
    /// The name of the `@[extern]` declaration.
    pub external: String,
    /// A declaration that holds only if the action answers as its definition does.
    pub witness: String,
    /// The keys of [`Facts::items`](crate::facts::Facts::items) that rest on `witness`.
    pub items: Vec<String>,
}
