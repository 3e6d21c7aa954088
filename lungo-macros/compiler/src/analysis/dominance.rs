//! Which blocks every path to a block goes through.

use crate::ssa::{Function, Label, Table};

pub struct Dominance {
    /// The blocks that the entry reaches, each before all that it leads to.
    pub order: Vec<Label>,
    /// The nearest dominator of each, other than itself.
    pub parent: Table<Label, Option<Label>>,
    /// Whether each has several ways in.
    pub is_merge: Table<Label, bool>,
}

/// A step of a walk over the tree of dominators.
#[derive(Clone, Copy)]
pub enum Visit {
    Enter(Label),
    Leave,
}

impl Dominance {
    pub fn new(function: &Function) -> Dominance {
        let (order, mut rank) = (function.order(), function.blocks.beside(0));
        for (position, &block) in order.iter().enumerate() {
            rank[block] = position;
        }
        let (mut parent, mut is_merge) =
            (function.blocks.beside(None), function.blocks.beside(false));
        for &block in &order {
            for next in function.blocks[block].end.successors() {
                is_merge[next] = parent[next].is_some();
                let (mut one, mut other) = (block, parent[next].unwrap_or(block));
                while one != other {
                    let later = if rank[one] > rank[other] { &mut one } else { &mut other };
                    *later = parent[*later].unwrap_or(Label::ENTRY);
                }
                parent[next] = Some(one);
            }
        }
        Dominance { order, parent, is_merge }
    }

    /// Enters each block, then all that it dominates, and leaves it.
    pub fn walk(&self) -> impl Iterator<Item = Visit> + use<> {
        let mut children = self.parent.beside(Vec::new());
        for &block in self.order.iter().rev() {
            if let Some(parent) = self.parent[block] {
                children[parent].push(Visit::Enter(block));
            }
        }
        let mut pending = vec![Visit::Enter(Label::ENTRY)];
        std::iter::from_fn(move || {
            let visit = pending.pop()?;
            if let Visit::Enter(block) = visit {
                pending.push(Visit::Leave);
                pending.append(&mut children[block]);
            }
            Some(visit)
        })
    }
}
