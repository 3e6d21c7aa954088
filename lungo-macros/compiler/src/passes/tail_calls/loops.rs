//! Turns each tail call that is part of a cycle of them into a `Become`.

use crate::analysis::cyclic_last_calls;
use crate::passes::Context;
use crate::ssa::{End, Program};

pub fn run(program: &mut Program, _: &mut Context) {
    for call in cyclic_last_calls(program, |_, _| false) {
        let block = &mut program.functions[call.caller].blocks[call.block];
        block.end = End::Become(call.callee, block.insts.remove(call.position).args);
    }
}
