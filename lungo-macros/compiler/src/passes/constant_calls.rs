//! Turns a pure call into a constant if its arguments are constants and its result is a plain number, as for a literal
//! `Float`.
//!
//! Lean does so too, unless it has replaced an argument `true` by a variable that is known to be true, as it does in
//! the arm of a branch on that variable.

use super::Context;
use crate::analysis::{Arms, Components, Effects, Failing};
use crate::ssa::{Atom, End, FnId, Function, Id, Label, Op, Program, Role};
use std::collections::HashMap;

/// The functions that run when `function` does: its callees, and the constants that it reads.
fn needed(function: &Function) -> Vec<usize> {
    let run = function.insts().filter_map(|inst| match inst.op {
        Op::Call(id) | Op::Constant(id) => Some(id),
        _ => None,
    });
    run.chain(function.tail_callees()).map(Id::index).collect()
}

/// The calls of `function` whose arguments are all known, each with those.
fn closed_calls(
    function: &Function,
    wanted: impl Fn(FnId) -> bool,
) -> Vec<(Label, usize, FnId, Vec<Atom>)> {
    let mut calls = Vec::new();
    if !function.callees().any(&wanted) {
        return calls;
    }
    let mut arms = Arms::new(function);
    while let Some(label) = arms.next_block() {
        let known = |&arg: &Atom| match arg {
            Atom::Var(var) => (arms.ctor(var).filter(|_| function.vars[var].is_scalar()))
                .map(|ctor| Atom::Num(function.vars[var], ctor.tag.into())),
            _ => Some(arg),
        };
        for (index, inst) in function.blocks[label].insts.iter().enumerate() {
            if let Op::Call(callee) = inst.op
                && wanted(callee)
                && let Some(args) = inst.args.iter().map(known).collect()
            {
                calls.push((label, index, callee, args));
            }
        }
    }
    calls
}

pub fn run(program: &mut Program, context: &mut Context) {
    let (effects, mut made) = (Effects::of_all(program, &Failing::new(program)), HashMap::new());
    let cycles = Components::new(&Vec::from_iter(program.functions.values().map(needed)));
    for id in program.reachable() {
        let functions = &mut program.functions;
        if functions[id].role == Role::Constant || !context.begin(id, &functions[id]) {
            continue;
        }
        // A call on constants can free only what it has made, and nothing that is made purely has a finaliser.
        // A call that can lead back here would be a constant that reads itself, where Lean has a loop.
        // An object would become immortal, and an update of it a copy.
        let wanted = |callee: FnId| {
            effects[callee].is_pure()
                && cycles.of[callee.index()] != cycles.of[id.index()]
                && matches!(functions[callee].results[..], [ty] if ty.is_scalar())
        };
        for (label, index, callee, args) in closed_calls(&functions[id], wanted) {
            let constant = *made.entry((callee, args.clone())).or_insert_with(|| {
                let Function { name, results, .. } = &functions[callee];
                let mut constant = Function::new(name, Role::Constant, results.clone());
                let result = constant.compute_all(Label::ENTRY, Op::Call(callee), args, results);
                constant.blocks[Label::ENTRY].end = End::Return(result);
                functions.push(constant)
            });
            let inst = &mut functions[id].blocks[label].insts[index];
            (inst.op, inst.args) = (Op::Constant(constant), Vec::new());
        }
    }
}
