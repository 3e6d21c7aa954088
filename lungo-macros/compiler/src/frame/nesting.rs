//! Decides where each block of a function goes in Rust's nested syntax.
//!
//! A block with one predecessor is written where the jump to it would be. A *merge*, which has several, is written
//! after a labelled block that holds them all, inside its nearest dominator. The largest arm of a branch is written
//! after the others rather than inside, so a chain of early returns does not nest.

use crate::analysis::Dominance;
use crate::ssa::{End, Function, Label, Table};

/// rustc overflows its stack at some hundreds of levels.
const MAX_DEPTH: usize = 96;

pub struct Nesting {
    pub order: Vec<Label>,
    /// The nearest dominator of each block.
    pub parent: Table<Label, Option<Label>>,
    pub is_merge: Table<Label, bool>,
    /// For each block, the merges whose nearest dominator it is, in order.
    pub merges: Table<Label, Vec<Label>>,
    /// The number of blocks that each one dominates.
    weight: Table<Label, usize>,
    /// Whether labelled blocks would nest too deep, so that merges are states of a loop instead.
    pub dispatched: bool,
}

impl Nesting {
    pub fn new(function: &Function) -> Nesting {
        let Dominance { order, parent, is_merge } = Dominance::new(function);
        let (mut merges, mut weight) = (parent.beside(Vec::new()), parent.beside(1));
        for &block in order.iter().rev() {
            if let Some(parent) = parent[block] {
                weight[parent] += weight[block];
                if is_merge[block] {
                    merges[parent].push(block);
                }
            }
        }
        merges.values_mut().for_each(|merges| merges.reverse());
        let mut nesting = Nesting { order, parent, is_merge, merges, weight, dispatched: false };
        nesting.dispatched =
            function.blocks.len() > MAX_DEPTH && nesting.depth(function) > MAX_DEPTH;
        nesting
    }

    /// The successor of `end` that is written last, and not nested.
    pub fn largest(&self, end: &End) -> Option<Label> {
        end.successors().into_iter().max_by_key(|&block| self.weight[block])
    }

    fn depth(&self, function: &Function) -> usize {
        let mut depth = function.blocks.beside(0);
        for &block in self.order.iter().rev() {
            let (end, merges) = (&function.blocks[block].end, &self.merges[block]);
            let largest = self.largest(end);
            let inline = end.successors().into_iter().filter(|&next| !self.is_merge[next]);
            let own = inline.map(|next| depth[next] + usize::from(Some(next) != largest)).max();
            depth[block] =
                merges.iter().fold(own.unwrap_or(0), |inner, &merge| depth[merge].max(inner + 1));
        }
        depth[Label::ENTRY]
    }
}
