//! The actions whose answers some proof claims to know.

use serde::{Deserialize, Serialize};

use super::{Listing, Section};
use crate::Dump;

/// Each `@[extern]` action that safe Rust cannot supply, with the reason.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Promises(pub Vec<Promise>);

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

impl Section for Promises {
    fn verify(&self, dump: &Dump) -> Result<(), String> {
        let mut items = self.0.iter().flat_map(|promise| &promise.items);
        match items.find(|item| !dump.facts.items.contains_key(*item)) {
            Some(item) => {
                Err(format!("a promise names `{item}`, which the dump does not describe"))
            }
            None => Ok(()),
        }
    }

    fn describe(&self, _: &Dump) -> Vec<Listing> {
        let entry = |Promise { external, witness, items }: &Promise| {
            format!("{external}: `{witness}` assumes its answer, for {}", items.join(", "))
        };
        let entries = self.0.iter().map(entry).collect();
        vec![Listing { title: "Actions that need `unsafe`", entries }]
    }
}
