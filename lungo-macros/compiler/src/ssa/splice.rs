//! Copying the body of one function into another.

use super::function::{Block, End, Function};
use super::ids::{FnId, Label, Table, Var};
use super::op::{Atom, Op};
use super::witness::Unfolded;
use std::borrow::Cow;

impl Function {
    /// Replaces each call for whose callee and arguments `body` gives a function, which is no loop. Calls
    /// within those stay, and so do all once the size is past `limit`.
    pub fn replace_calls<'a>(
        &mut self,
        limit: usize,
        body: impl Fn(FnId, &[Atom]) -> Option<Cow<'a, Function>>,
    ) {
        let mut size = self.size();
        for mut label in self.blocks.ids() {
            let Block { insts, end, .. } = &mut self.blocks[label];
            let (insts, end) = (std::mem::take(insts), std::mem::take(end));
            for inst in insts {
                if let Op::Call(callee) = inst.op
                    && size <= limit
                    && let Some(body) = body(callee, &inst.args)
                {
                    size += body.size();
                    let after = self.new_block();
                    self.blocks[after].params = inst.outs;
                    self.blocks[label].end = End::Jump(self.append(&body, Some(after)), inst.args);
                    label = after;
                } else {
                    self.blocks[label].insts.push(inst);
                }
            }
            self.blocks[label].end = end;
        }
    }

    /// Records that from `label` on this does the work of `callee`, given this function's own parameters.
    pub fn unfolds(&mut self, label: Label, callee: FnId) {
        let args = self.params().iter().copied().map(Atom::Var).collect();
        self.unfolded.push(Unfolded { label, callee, args });
    }

    /// Adds a copy of `other`, which jumps to `after`, if given, in place of returning. Gives its entry.
    pub fn append(&mut self, other: &Function, after: Option<Label>) -> Label {
        let entry = self.blocks.next();
        let vars: Table<Var, Var> = other.vars.values().map(|&ty| self.vars.push(ty)).collect();
        let renumber = |args: &mut [Atom]| {
            for arg in args {
                if let Atom::Var(var) = arg {
                    *var = vars[*var];
                }
            }
        };
        for mut unfolded in other.unfolded.iter().cloned() {
            unfolded.label.0 += entry.0;
            renumber(&mut unfolded.args);
            self.unfolded.push(unfolded);
        }
        for mut block in other.blocks.values().cloned() {
            block.params.iter_mut().for_each(|param| *param = vars[*param]);
            for inst in &mut block.insts {
                renumber(&mut inst.args);
                inst.outs.iter_mut().for_each(|out| *out = vars[*out]);
            }
            renumber(block.end.args_mut());
            match (&mut block.end, after) {
                (End::Jump(target, _), _) => target.0 += entry.0,
                (End::Return(results), Some(after)) => {
                    block.end = End::Jump(after, std::mem::take(results))
                }
                (End::Switch(switch), _) => {
                    let arms = switch.arms.iter_mut().map(|arm| &mut arm.1);
                    arms.chain(&mut switch.default).for_each(|arm| arm.0 += entry.0);
                }
                (End::Return(_) | End::Become(..) | End::Unreachable, _) => {}
            }
            self.blocks.push(block);
        }
        entry
    }
}
