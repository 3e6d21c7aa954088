//! Which variables are still to be used.

use crate::ssa::{Atom, Function, Label, Table, Var};

/// For each block, the variables that are live on entry: bound before it, and used in it or later.
pub struct Liveness(Table<Label, Vec<Var>>);

impl Liveness {
    /// `order` is [`Function::order`].
    pub fn new(function: &Function, order: &[Label]) -> Liveness {
        let mut live: Table<Label, Vec<Var>> = function.blocks.beside(Vec::new());
        // The last block in which each variable was seen to be bound or live.
        let mut seen = function.vars.beside(u32::MAX);
        for &label in order.iter().rev() {
            let (block, mut here) = (&function.blocks[label], Vec::new());
            for &param in &block.params {
                seen[param] = label.0;
            }
            for inst in &block.insts {
                for &out in &inst.outs {
                    seen[out] = label.0;
                }
            }
            let mut note = |var: Var| {
                if std::mem::replace(&mut seen[var], label.0) != label.0 {
                    here.push(var);
                }
            };
            for args in block.insts.iter().map(|inst| &inst.args[..]).chain([block.end.args()]) {
                for arg in args {
                    if let Atom::Var(var) = *arg {
                        note(var);
                    }
                }
            }
            for next in block.end.successors() {
                for &var in &live[next] {
                    note(var);
                }
            }
            live[label] = here;
        }
        Liveness(live)
    }

    /// Notes, for each variable that is still needed in the block `label`, that block and the position after its
    /// last use there. One that a later block uses is past every position.
    pub fn note_last_uses(
        &self,
        function: &Function,
        label: Label,
        last_use: &mut Table<Var, (Label, usize)>,
    ) {
        let block = &function.blocks[label];
        let uses = block.insts.iter().map(|inst| &inst.args[..]).chain([block.end.args()]);
        for (position, args) in (1..).zip(uses) {
            for arg in args {
                if let Atom::Var(var) = *arg {
                    last_use[var] = (label, position);
                }
            }
        }
        for next in block.end.successors() {
            self.at(next).iter().for_each(|&var| last_use[var] = (label, usize::MAX));
        }
    }

    pub fn at(&self, block: Label) -> &[Var] {
        &self.0[block]
    }
}
