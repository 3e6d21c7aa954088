//! Lets a primitive update its first operand, where that is released straight after.

use crate::ssa::{Function, Inst, Op};

pub fn run(function: &mut Function) {
    for insts in function.blocks.values_mut().map(|block| &mut block.insts) {
        for at in (0..insts.len()).rev() {
            let Inst { op: Op::Primitive(primitive), args, .. } = &insts[at] else { continue };
            let mut releases =
                insts[at + 1..].iter().take_while(|inst| matches!(inst.op, Op::Dec(_)));
            if let Some((first, others)) = args.split_first()
                && !others.contains(first)
                && let Some(later) = releases.position(|release| release.args[0] == *first)
                && let Some(owning) = primitive.in_place()
            {
                insts[at].op = Op::Primitive(owning);
                insts.remove(at + 1 + later);
            }
        }
    }
}
