//! Gives the exports that take a small array their own copies of the functions that they pass it to.
//!
//! An array from Rust is allocated. A loop that may return it as it came cannot return its result in parts, and `unpack`
//! gives a result one shape for all callers. So without the copy, exporting a helper would slow its callers in Lean.

use super::guesses::Guesses;
use crate::analysis::recursions;
use crate::limits::lengths as limits;
use crate::passes::Context;
use crate::ssa::{Atom, FnId, Function, Id, Inst, Op, Origin, Program, Role};

fn makes_small_array(function: &Function) -> bool {
    function.insts().any(|inst| inst.op == Op::Array && inst.args.len() >= limits::SHORTEST)
}

pub fn run(program: &mut Program, context: &mut Context) {
    let reachable = program.reachable();
    if !reachable.iter().any(|&id| makes_small_array(&program.functions[id])) {
        return;
    }
    let (guesses, cycles) = (Guesses::new(program, &reachable), recursions(&program.functions));
    let mut is_shared = program.functions.beside(false);
    for &id in &reachable {
        let function = &program.functions[id];
        is_shared[id] = function.role == Role::Inner
            && cycles.members[cycles.of[id.index()]].len() == 1
            && !context.spares(function)
            && guesses.returns_array(id)
            && function.params().iter().any(|&it| guesses.length(id, Atom::Var(it)).is_some());
    }
    let (mut copies, mut pending) = (program.functions.beside(None::<FnId>), reachable);
    pending.retain(|&id| {
        let entry = &program.functions[id];
        // The entry point for slices boxes them first.
        let boxes = entry.insts().filter(|it| matches!(it.op, Op::Primitive(it) if it.boxes()));
        let given =
            Vec::from_iter(entry.params().iter().copied().chain(boxes.map(|it| it.outs[0])));
        let is_given = |arg: &Atom| arg.var().is_some_and(|it| given.contains(&it));
        let passes_one = |inst: &Inst| {
            let Op::Call(callee) = inst.op else { return false };
            let mut pairs = inst.args.iter().zip(program.functions[callee].params());
            pairs.any(|(arg, &it)| is_given(arg) && guesses.length(callee, Atom::Var(it)).is_some())
        };
        entry.role == Role::Entry && !context.spares(entry) && entry.insts().any(passes_one)
    });
    while let Some(id) = pending.pop() {
        let mut function = program.functions[id].clone();
        function.redirect(|callee| match copies[callee] {
            None if is_shared[callee] => {
                let source = program.functions[callee].clone();
                let origin = Origin::with_fixed(callee, source.params().iter().map(|_| None));
                let copy = program.functions.push(source);
                context.witness.origins.insert(copy, origin);
                pending.push(copy);
                *copies[callee].insert(copy)
            }
            copy => copy.unwrap_or(callee),
        });
        program.functions[id] = function;
    }
}
