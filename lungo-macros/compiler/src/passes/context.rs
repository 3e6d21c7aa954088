//! What a pass is given besides the program, and what it reports back.

use crate::limits::Size;
use crate::ssa::{FnId, Function, Witness};
use std::collections::BTreeSet;

pub struct Context<'a> {
    /// The Lean names of the functions that the pass must leave as they are.
    spared: &'a BTreeSet<String>,
    /// The seed of the stress mode.
    pub stress: Option<u32>,
    /// The function that is being rewritten, and that is blamed if the pass panics.
    pub current: Option<FnId>,
    pub witness: Witness,
}

impl<'a> Context<'a> {
    pub fn new(spared: &'a BTreeSet<String>, stress: Option<u32>) -> Self {
        Context { spared, stress, current: None, witness: Witness::default() }
    }

    /// Whether the pass must neither change nor copy `function`.
    pub fn spares(&self, function: &Function) -> bool {
        self.spared.contains(&function.name)
    }

    /// Starts the work on a function. False if it is spared.
    pub fn begin(&mut self, id: FnId, function: &Function) -> bool {
        self.current = Some(id);
        !self.spares(function)
    }

    pub fn limit(&self, size: Size) -> usize {
        size.get(self.stress.is_some())
    }
}
