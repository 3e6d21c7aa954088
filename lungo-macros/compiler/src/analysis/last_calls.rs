//! The calls that come last in a function, and are part of a cycle of such calls.

use super::graph::Components;
use crate::ssa::{Atom, Block, End, FnId, Id, Inst, Label, Op, Program};

/// A call whose result is returned, with only releases in between.
pub struct LastCall {
    pub caller: FnId,
    pub block: Label,
    pub position: usize,
    pub callee: FnId,
}

fn last_call(caller: FnId, label: Label, block: &Block) -> Option<LastCall> {
    let End::Return(returned) = &block.end else { return None };
    let position = block.insts.iter().rposition(|inst| !matches!(inst.op, Op::Dec(_)))?;
    let Inst { op: Op::Call(callee), outs, .. } = &block.insts[position] else { return None };
    let same = outs.iter().map(|&out| Atom::Var(out)).eq(returned.iter().copied());
    same.then_some(LastCall { caller, block: label, position, callee: *callee })
}

/// The last calls that are part of a cycle of such calls. Only those count that are `allowed`, given the
/// caller and the releases that follow.
pub fn cyclic_last_calls(
    program: &Program,
    mut allowed: impl FnMut(FnId, &[Inst]) -> bool,
) -> Vec<LastCall> {
    let (mut calls, mut edges) = (Vec::new(), vec![Vec::new(); program.functions.len()]);
    for id in program.reachable() {
        let function = &program.functions[id];
        edges[id.index()].extend(function.tail_callees().map(Id::index));
        for (label, block) in function.blocks.iter() {
            if let Some(call) = last_call(id, label, block)
                && allowed(id, &block.insts[call.position + 1..])
            {
                edges[id.index()].push(call.callee.index());
                calls.push(call);
            }
        }
    }
    let groups = Components::new(&edges);
    calls.retain(|call| groups.of[call.caller.index()] == groups.of[call.callee.index()]);
    calls
}
