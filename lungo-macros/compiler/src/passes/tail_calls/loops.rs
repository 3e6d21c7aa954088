//! Turns each tail call that is part of a cycle of them into a `Become`.

use crate::analysis::cyclic_last_calls;
use crate::passes::Context;
use crate::ssa::{End, Inst, Program};

pub fn run(program: &mut Program, context: &mut Context) {
    let is_tail_call =
        |id, releases: &[Inst]| releases.is_empty() && !context.spares(&program.functions[id]);
    for call in cyclic_last_calls(program, is_tail_call) {
        let block = &mut program.functions[call.caller].blocks[call.block];
        block.end = End::Become(call.callee, block.insts.remove(call.position).args);
    }
}
