//! Exposes tail calls that the release of a number hides.
//!
//! When a function lends a number to its last call, Lean releases the number after that call, so the call is not a tail
//! call. But a tagged number needs no release. So this step tests whether all such numbers are tagged, and adds a path
//! for that case, on which the call is a tail call.

use crate::analysis::cyclic_last_calls;
use crate::ssa::{Block, End, Function, Inst, Op, Program, Table, Type, Var};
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
