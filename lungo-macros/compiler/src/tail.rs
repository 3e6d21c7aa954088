//! Finds the tail calls that can repeat without end.

use super::flow::{Block, End, FnId, Function, Inst, Label, Op, Value};
use crate::graph::Components;
use lungo_ir::code::Type;

/// A call whose result is returned, with only releases in between.
struct LastCall {
    caller: FnId,
    block: Label,
    position: usize,
    callee: FnId,
}

fn last_call(caller: FnId, label: Label, block: &Block) -> Option<LastCall> {
    let position = block.insts.iter().rposition(|inst| inst.op != Op::Dec)?;
    let (Inst { op: Op::Call(callee), outs, .. }, End::Return(returned)) =
        (&block.insts[position], &block.end)
    else {
        return None;
    };
    let same = outs.iter().map(|&out| Value::Var(out)).eq(returned.iter().copied());
    same.then_some(LastCall { caller, block: label, position, callee: *callee })
}

/// The last calls whose releases are all `allowed`, and that are part of a cycle of such calls.
fn cyclic(functions: &[Function], allowed: impl Fn(&Function, Value) -> bool) -> Vec<LastCall> {
    let (mut calls, mut edges) = (Vec::new(), vec![Vec::new(); functions.len()]);
    for (id, function) in functions.iter().enumerate() {
        for (label, block) in function.blocks.iter().enumerate() {
            if let Some(call) = last_call(id, label, block)
                && block.insts[call.position + 1..]
                    .iter()
                    .all(|release| allowed(function, release.args[0]))
            {
                edges[id].push(call.callee);
                calls.push(call);
            }
        }
    }
    let groups = Components::new(&edges);
    calls.retain(|call| groups.of[call.caller] == groups.of[call.callee]);
    calls
}

/// Lean releases a number that it lent after the call, which then is no tail call. But a small number
/// needs no releasing, so this adds a path for those on which it is one.
pub fn expose(functions: &mut [Function]) {
    let is_number = |function: &Function, value: Value| {
        let makes = |inst: &&Inst| inst.outs.iter().any(|&out| Value::Var(out) == value);
        function.type_of(value) == Type::TObject
            && matches!(function.insts().find(makes), Some(Inst { op: Op::Primitive(_), .. }))
    };
    for call in cyclic(functions, is_number) {
        let function = &mut functions[call.caller];
        let Block { insts, end, .. } = &mut function.blocks[call.block];
        if call.position + 1 == insts.len() {
            continue;
        }
        let (insts, end) = (insts.split_off(call.position), std::mem::take(end));
        let numbers = insts[1..].iter().map(|release| release.args[0]).collect();
        let small = function.compute(call.block, Op::AllOdd, numbers, Type::U8);
        let (no, yes) = function.branch(call.block, small);
        let types: Vec<_> = insts[0].outs.iter().map(|&out| function.vars[out]).collect();
        let results =
            function.compute_all(yes, Op::Call(call.callee), insts[0].args.clone(), &types);
        function.blocks[yes].end = End::Return(results);
        function.blocks[no] = Block { params: Vec::new(), insts, end };
    }
}

/// Turns each tail call that is part of a cycle of them into a `Become`.
pub fn mark(functions: &mut [Function]) {
    for call in cyclic(functions, |_, _| false) {
        let block = &mut functions[call.caller].blocks[call.block];
        block.end = End::Become(call.callee, block.insts.remove(call.position).args);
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
