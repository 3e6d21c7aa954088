//! What is known in a block from the outcomes of the branches that lead to it.

use super::dominance::{Dominance, Visit};
use crate::ssa::{End, Function, Label, Table, Var};
use lungo_ir::code::Ctor;

/// A walk over the tree of dominators, which knows the arm that each variable has taken on the way.
pub struct Arms {
    visits: std::vec::IntoIter<Visit>,
    /// The variable that is tested, for each block that is an arm.
    shown: Table<Label, Option<(Var, Ctor)>>,
    taken: Table<Var, Option<Ctor>>,
    /// What each block above the present one has replaced in `taken`.
    replaced: Vec<Option<(Var, Option<Ctor>)>>,
}

impl Arms {
    pub fn new(function: &Function) -> Arms {
        let mut shown = function.blocks.beside(None);
        for block in function.blocks.values() {
            if let End::Switch(switch) = &block.end {
                for &(ctor, arm) in &switch.arms {
                    shown[arm] = switch.on.var().map(|on| (on, ctor));
                }
            }
        }
        let visits = Vec::from_iter(Dominance::new(function).walk()).into_iter();
        Arms { visits, shown, taken: function.vars.beside(None), replaced: Vec::new() }
    }

    /// Goes on to the next block, which comes after all that dominate it.
    pub fn next_block(&mut self) -> Option<Label> {
        loop {
            if let Visit::Enter(label) = self.visits.next()? {
                let shown = self.shown[label];
                self.replaced.push(shown.map(|(var, ctor)| (var, self.taken[var].replace(ctor))));
                return Some(label);
            }
            if let Some((var, before)) = self.replaced.pop().flatten() {
                self.taken[var] = before;
            }
        }
    }

    /// How many blocks dominate the present one, itself included.
    pub fn depth(&self) -> usize {
        self.replaced.len()
    }

    /// The constructor that `var` has in the present block. A number counts as one without fields.
    pub fn ctor(&self, var: Var) -> Option<Ctor> {
        self.taken[var]
    }

    /// The layout of `var` in the present block, if it is known to be an object.
    pub fn layout(&self, var: Var) -> Option<Ctor> {
        self.taken[var].filter(|ctor| !ctor.is_fieldless())
    }
}
