//! Which blocks every path to a block goes through.

use crate::ssa::{Function, Label, Table};
use std::cmp::Ordering;

pub struct Dominance {
    /// The blocks that the entry reaches, each before all that it leads to.
    pub order: Vec<Label>,
    /// The nearest dominator of each block, other than itself.
    pub parent: Table<Label, Option<Label>>,
    /// Whether each block has several predecessors.
    pub is_merge: Table<Label, bool>,
}

/// A step of a walk over the tree of dominators.
#[derive(Clone, Copy)]
pub enum Visit {
    Enter(Label),
    Leave,
}

/// A block's place in the tree of dominators.
#[derive(Clone, Copy)]
struct Link {
    depth: usize,
    parent: Label,
    /// A dominator further up. The distances are those of skew binary numbers, so that any depth is reached in
    /// a logarithmic number of steps.
    far: Label,
}

impl Link {
    const ROOT: Link = Link { depth: 0, parent: Label::ENTRY, far: Label::ENTRY };

    fn below(parent: Label, links: &Table<Label, Link>) -> Link {
        let (near, middle) = (links[parent], links[links[parent].far]);
        let are_even = near.depth - middle.depth == middle.depth - links[middle.far].depth;
        Link { depth: near.depth + 1, parent, far: if are_even { middle.far } else { parent } }
    }
}

/// The nearest block that dominates both.
fn meet(mut one: Label, mut other: Label, links: &Table<Label, Link>) -> Label {
    while one != other {
        let (a, b) = (links[one], links[other]);
        (one, other) = match a.depth.cmp(&b.depth) {
            Ordering::Less => (other, one),
            Ordering::Greater if links[a.far].depth >= b.depth => (a.far, other),
            Ordering::Greater => (a.parent, other),
            Ordering::Equal if a.far != b.far => (a.far, b.far),
            Ordering::Equal => (a.parent, b.parent),
        };
    }
    one
}

impl Dominance {
    pub fn new(function: &Function) -> Dominance {
        let (order, mut links) = (function.order(), function.blocks.beside(Link::ROOT));
        let (mut parent, mut is_merge) =
            (function.blocks.beside(None), function.blocks.beside(false));
        for &block in &order {
            if let Some(parent) = parent[block] {
                links[block] = Link::below(parent, &links);
            }
            for next in function.blocks[block].end.successors() {
                is_merge[next] = parent[next].is_some();
                parent[next] = Some(parent[next].map_or(block, |other| meet(block, other, &links)));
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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ssa::{Atom, End, Id, Role, Switch, fieldless};

    #[test]
    fn a_parent_is_the_last_block_that_all_paths_share() {
        const BLOCKS: usize = 100;
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..200 {
            let mut function = Function::new("test", Role::Inner, Vec::new());
            // A bit for each block on all the paths found so far.
            let mut shared = [u128::MAX; BLOCKS];
            shared[0] = 0;
            for from in 0..BLOCKS - 1 {
                let far =
                    (random.u8(..8) == 0).then(|| random.usize(from + 1..BLOCKS.min(from + 30)));
                let next = [from + 1].into_iter().chain(far);
                next.clone().for_each(|to| shared[to] &= shared[from] | 1 << from);
                let arms = next.map(|to| (fieldless(0), Label::new(to))).collect();
                function.blocks[Label::new(from)].end =
                    End::Switch(Switch { on: Atom::UNIT, arms, default: None });
                function.new_block();
            }
            let expected = shared.map(|all| all.checked_ilog2().map(Label));
            assert!(Dominance::new(&function).parent.values().eq(&expected));
        }
    }
}
