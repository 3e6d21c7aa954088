//! The code that reports a Lean panic, and so is seldom run.

use crate::limits::PANIC_DEPTH;
use crate::ssa::{End, FnId, Function, Inst, Label, Op, Program, Table};

/// Whether each function is sure to panic.
pub struct Failing(Table<FnId, bool>);

impl Failing {
    pub fn new(program: &Program) -> Failing {
        let mut failing = Failing(program.functions.beside(false));
        for _ in 0..PANIC_DEPTH {
            let starts = |function: &Function| {
                let next = |label: &Label| match function.blocks[*label].end {
                    End::Jump(target, _) => Some(target),
                    _ => None,
                };
                let start = std::iter::successors(Some(Label::ENTRY), next);
                start.flat_map(|label| &function.blocks[label].insts).any(|inst| failing.inst(inst))
            };
            failing = Failing(program.functions.values().map(starts).collect());
        }
        failing
    }

    fn inst(&self, inst: &Inst) -> bool {
        match inst.op {
            Op::Primitive(primitive) => primitive.fails(),
            Op::Call(callee) => self.0[callee],
            _ => false,
        }
    }

    /// Whether each block is sure to lead to a panic, or to have come after one. `order` is [`Function::order`].
    pub fn blocks(&self, function: &Function, order: &[Label]) -> Table<Label, bool> {
        let (mut leads, mut failing) =
            (function.blocks.beside(false), function.blocks.beside(true));
        for &label in order.iter().rev() {
            let block = &function.blocks[label];
            leads[label] = block.insts.iter().any(|inst| self.inst(inst))
                || matches!(block.end, End::Jump(target, _) if leads[target]);
        }
        failing[Label::ENTRY] = false;
        for &label in order {
            failing[label] |= leads[label];
            if !failing[label] {
                function.blocks[label]
                    .end
                    .successors()
                    .into_iter()
                    .for_each(|next| failing[next] = false);
            }
        }
        failing
    }
}
