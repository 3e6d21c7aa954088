//! Moves an `Inc` from before a branch into its arms, if in one of them it can then be cancelled or fused.
//! Lean retains all the fields that any arm needs, and releases them again in the others.

use crate::analysis::Definitions;
use crate::limits::counts::{AHEAD, ARMS};
use crate::ssa::{Atom, End, Function, Inst, Label, Op};

pub fn run(function: &mut Function) {
    let definitions = Definitions::new(function);
    for label in function.order() {
        let block = &function.blocks[label];
        let arms = block.end.successors();
        if !matches!(block.end, End::Switch(_)) || arms.len() > ARMS {
            continue;
        }
        for at in (block.insts.len().saturating_sub(AHEAD)..block.insts.len()).rev() {
            let insts = &function.blocks[label].insts;
            let Inst { op: Op::Inc(..), args, .. } = &insts[at] else { continue };
            let search = Search { function, definitions: &definitions, value: args[0] };
            if insts[at + 1..].iter().all(|inst| definitions.can_wait(args[0], inst))
                && search.gains_after(label, &mut { AHEAD })
            {
                let inc = function.blocks[label].insts.remove(at);
                arms.iter().for_each(|&arm| function.blocks[arm].insts.insert(0, inc.clone()));
            }
        }
    }
}

struct Search<'a> {
    function: &'a Function,
    definitions: &'a Definitions,
    value: Atom,
}

impl Search<'_> {
    /// Whether, in an arm of the branch that ends `label`, the value or its parent is soon released.
    fn gains_after(&self, label: Label, fuel: &mut usize) -> bool {
        let end = &self.function.blocks[label].end;
        matches!(end, End::Switch(_))
            && end.successors().into_iter().any(|arm| self.gains_in(arm, fuel))
    }

    fn gains_in(&self, label: Label, fuel: &mut usize) -> bool {
        let insts = &self.function.blocks[label].insts;
        let waits = insts
            .iter()
            .take(*fuel)
            .take_while(|inst| self.definitions.can_wait(self.value, inst))
            .count();
        *fuel = fuel.saturating_sub(waits + 1);
        let mut releases = insts[waits..]
            .iter()
            .take(AHEAD)
            .take_while(|inst| matches!(inst.op, Op::Dec(_) | Op::Del));
        let frees_parent = |inst: &Inst| {
            matches!(inst.op, Op::Dec(_) | Op::Open { .. })
                && self.definitions.field(self.value, inst.args[0]).is_some()
        };
        match insts.get(waits) {
            Some(first) => frees_parent(first) || releases.any(|inst| inst.args[0] == self.value),
            None => *fuel > 0 && self.gains_after(label, fuel),
        }
    }
}
