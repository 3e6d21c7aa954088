//! Which variables are still to be used.

use crate::ssa::{Atom, Function, Label, Table, Var};

/// For each block, the variables from elsewhere that it or a later one uses.
pub struct Liveness(Table<Label, Vec<Var>>);

impl Liveness {
    /// `order` is the function's.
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

    pub fn at(&self, block: Label) -> &[Var] {
        &self.0[block]
    }
}
