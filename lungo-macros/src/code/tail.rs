//! Finds the tail calls that can repeat without end.

use super::flow::{End, FnId, Function, Op, Value};
use crate::graph::Components;

/// The callee, if `block` ends by returning the result of a call.
fn tail_call(function: &Function, block: usize) -> Option<FnId> {
    let block = &function.blocks[block];
    let (inst, End::Return(returned)) = (block.insts.last()?, &block.end) else { return None };
    let same = inst.outs.iter().map(|&out| Value::Var(out)).eq(returned.iter().copied());
    if let Op::Call(callee) = inst.op { same.then_some(callee) } else { None }
}

/// Turns each tail call that is part of a cycle of them into a `Become`.
pub fn mark(functions: &mut [Function]) {
    let callees = |function: &Function| {
        (0..function.blocks.len()).filter_map(|block| tail_call(function, block)).collect()
    };
    let groups = Components::new(&functions.iter().map(callees).collect::<Vec<_>>());
    for (id, function) in functions.iter_mut().enumerate() {
        for label in 0..function.blocks.len() {
            let callee =
                tail_call(function, label).filter(|&callee| groups.of[callee] == groups.of[id]);
            let block = &mut function.blocks[label];
            if let Some((callee, call)) =
                callee.and_then(|callee| Some((callee, block.insts.pop()?)))
            {
                block.end = End::Become(callee, call.args);
            }
        }
    }
}

/// The groups of functions that `Become` one another.
pub fn groups(functions: &[Function]) -> Components {
    let callees = |function: &Function| {
        let ends = function.blocks.iter().map(|block| &block.end);
        ends.filter_map(|end| if let End::Become(callee, _) = end { Some(*callee) } else { None })
            .collect()
    };
    Components::new(&functions.iter().map(callees).collect::<Vec<_>>())
}
