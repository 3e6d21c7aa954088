//! Lean releases a number that it lent after the call, which then is no tail call. But a small number
//! needs no releasing, so this adds a path for those on which it is one.

use crate::analysis::cyclic_last_calls;
use crate::ssa::{Block, End, Function, Inst, Op, Program, Table, Var};
use lungo_ir::code::Type;
use std::collections::HashMap;

/// The results of primitives that may be tagged.
fn numbers(function: &Function) -> Table<Var, bool> {
    let mut numbers = function.vars.beside(false);
    for inst in function.insts().filter(|inst| matches!(inst.op, Op::Primitive(_))) {
        numbers[inst.outs[0]] = function.vars[inst.outs[0]] == Type::TObject;
    }
    numbers
}

pub fn run(program: &mut Program) {
    let mut known = HashMap::new();
    let are_numbers = |id, releases: &[Inst]| {
        releases.iter().all(|release| {
            let numbers = known.entry(id).or_insert_with(|| numbers(&program.functions[id]));
            release.args[0].var().is_some_and(|var| numbers[var])
        })
    };
    for call in cyclic_last_calls(program, are_numbers) {
        let function = &mut program.functions[call.caller];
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
