//! Finds the release that each path from one place comes to first.

use crate::ssa::{Atom, End, Function, Inst, Label, Position, Table};
use std::collections::BTreeMap;

/// What a search makes of the instructions of one block.
pub enum Scan {
    /// The one at this index is the release.
    Found(usize),
    /// The release may come in a later block.
    Passed,
    Blocked,
}

/// The shape of a function, for such searches.
pub struct Releases {
    /// The place of each block in [`Function::order`].
    ranks: Table<Label, usize>,
    ways_in: Table<Label, usize>,
}

impl Releases {
    pub fn new(function: &Function) -> Releases {
        let (mut ranks, mut ways_in) = (function.blocks.beside(0), function.blocks.beside(0));
        for (rank, label) in function.order().into_iter().enumerate() {
            ranks[label] = rank;
            function.blocks[label].end.successors().into_iter().for_each(|it| ways_in[it] += 1);
        }
        Releases { ranks, ways_in }
    }

    /// The release on each path from `start`, if only those paths lead there. It looks at no more than `fuel` instructions
    /// and arms. `passes` says whether a terminator on the way may have an operand.
    pub fn after(
        &self,
        function: &Function,
        start: Position,
        mut fuel: usize,
        scan: impl Fn(&[Inst]) -> Scan,
        passes: impl Fn(Atom) -> bool,
    ) -> Option<Vec<Position>> {
        // Each place that is still to be searched, with the number of ways into it that have not come from `start`.
        let mut pending = BTreeMap::from([(self.ranks[start.0], (start, 0))]);
        let mut found = Vec::new();
        while let Some((_, ((label, skipped), other_ways))) = pending.pop_first() {
            if other_ways > 0 {
                return None;
            }
            let block = &function.blocks[label];
            let insts = &block.insts[skipped..];
            match scan(&insts[..insts.len().min(fuel)]) {
                Scan::Blocked => return None,
                Scan::Found(at) => {
                    fuel -= at;
                    found.push((label, skipped + at));
                }
                Scan::Passed => {
                    let next = block.end.successors();
                    fuel = fuel.checked_sub(insts.len() + next.len())?;
                    let goes_on = matches!(block.end, End::Jump(..) | End::Switch(_));
                    (goes_on && block.end.args().iter().all(|&it| passes(it))).then_some(())?;
                    for next in next {
                        let fresh = ((next, 0), self.ways_in[next]);
                        pending.entry(self.ranks[next]).or_insert(fresh).1 -= 1;
                    }
                }
            }
        }
        Some(found)
    }
}
