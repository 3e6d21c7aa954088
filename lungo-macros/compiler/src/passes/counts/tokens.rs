//! Releases an object in the ordinary way if its memory was kept for reuse but is never reused.

use crate::ssa::{Function, Op};

pub fn run(function: &mut Function) {
    let mut is_idle = function.vars.beside(false);
    for inst in function.insts() {
        if matches!(&inst.op, Op::Open { taken, .. } if taken.is_empty()) {
            is_idle[inst.outs[0]] = true;
        }
    }
    for block in function.blocks.values() {
        let uses = block.insts.iter().filter(|inst| inst.op != Op::Del).flat_map(|inst| &inst.args);
        uses.chain(block.end.args())
            .filter_map(|arg| arg.var())
            .for_each(|var| is_idle[var] = false);
    }
    for block in function.blocks.values_mut() {
        block.insts.retain_mut(|inst| match inst.op {
            Op::Open { .. } if is_idle[inst.outs[0]] => {
                (inst.op, inst.outs) = (Op::DEC, Vec::new());
                true
            }
            Op::Del => !inst.args[0].var().is_some_and(|token| is_idle[token]),
            _ => true,
        });
    }
}
