//! Lets a primitive update its first operand in place, if that operand is released straight after the call.

use crate::ssa::{Function, Inst, Op};

pub fn run(function: &mut Function) {
    for insts in function.blocks.values_mut().map(|block| &mut block.insts) {
        // The instructions that follow the present one, the nearest last.
        let mut later: Vec<Inst> = Vec::with_capacity(insts.len());
        while let Some(mut inst) = insts.pop() {
            let mut releases = later.iter().rev().take_while(|it| matches!(it.op, Op::Dec(_)));
            if let Op::Primitive(primitive) = inst.op
                && let Some((first, others)) = inst.args.split_first()
                && !others.contains(first)
                && let Some(distance) = releases.position(|release| release.args[0] == *first)
                && let Some(owning) = primitive.in_place()
            {
                inst.op = Op::Primitive(owning);
                later.remove(later.len() - 1 - distance);
            }
            later.push(inst);
        }
        insts.extend(later.into_iter().rev());
    }
}
