//! Decides where each block of a function goes in Rust's nested syntax.
//!
//! A block with one way in is written at that place. A *merge*, with several, is written after a
//! labelled block that holds them all, inside its nearest dominator. The largest arm of a branch is
//! written after the others rather than inside, so a chain of early returns does not nest.

use crate::flow::{End, Function, Label};

/// rustc overflows its stack at some hundreds of levels.
const MAX_DEPTH: usize = 96;

pub(super) struct Layout {
    pub order: Vec<Label>,
    pub is_merge: Vec<bool>,
    /// For each block, the merges whose nearest dominator it is, in order.
    pub merges: Vec<Vec<Label>>,
    /// The number of blocks that each one dominates.
    weight: Vec<usize>,
    /// Whether labelled blocks would nest too deep, so that merges are states of a loop instead.
    pub dispatched: bool,
}

impl Layout {
    pub fn new(function: &Function) -> Layout {
        let (order, count) = (function.order(), function.blocks.len());
        let mut rank = vec![0; count];
        order.iter().enumerate().for_each(|(position, &block)| rank[block] = position);
        let (mut dominator, mut is_merge) = (vec![None::<Label>; count], vec![false; count]);
        for &block in &order {
            for next in function.blocks[block].end.successors() {
                is_merge[next] = dominator[next].is_some();
                let (mut one, mut other) = (block, dominator[next].unwrap_or(block));
                while one != other {
                    let later = if rank[one] > rank[other] { &mut one } else { &mut other };
                    *later = dominator[*later].unwrap_or(0);
                }
                dominator[next] = Some(one);
            }
        }
        let (mut merges, mut weight) = (vec![Vec::new(); count], vec![1; count]);
        for &block in order.iter().rev() {
            if let Some(parent) = dominator[block] {
                weight[parent] += weight[block];
                if is_merge[block] {
                    merges[parent].push(block);
                }
            }
        }
        merges.iter_mut().for_each(|merges| merges.reverse());
        let mut layout = Layout { order, is_merge, merges, weight, dispatched: false };
        layout.dispatched = layout.depth(function) > MAX_DEPTH;
        layout
    }

    /// The successor of `end` that is written last, and not nested.
    pub fn largest(&self, end: &End) -> Option<Label> {
        end.successors().into_iter().max_by_key(|&block| self.weight[block])
    }

    fn depth(&self, function: &Function) -> usize {
        let mut depth = vec![0; function.blocks.len()];
        for &block in self.order.iter().rev() {
            let (end, merges) = (&function.blocks[block].end, &self.merges[block]);
            let largest = self.largest(end);
            let inline = end.successors().into_iter().filter(|&next| !self.is_merge[next]);
            let own = inline.map(|next| depth[next] + usize::from(Some(next) != largest)).max();
            depth[block] =
                merges.iter().fold(own.unwrap_or(0), |inner, &merge| depth[merge].max(inner + 1));
        }
        depth[0]
    }
}
