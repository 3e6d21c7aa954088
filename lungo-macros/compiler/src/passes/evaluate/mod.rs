//! Does at compile time what depends only on literals, and unfolds a call if the indices into a small array then become
//! constants. `unpack` can then hold such an array in variables.

mod walk;

use super::Context;
use crate::analysis::recursions;
use crate::limits::evaluate as limits;
use crate::primitive::Fold;
use crate::ssa::{Atom, End, FnId, Function, Id, Op, Program, Role, Table};
use walk::{Budget, Walk};

fn uses_array(op: &Op) -> bool {
    matches!(op, Op::Primitive(it) if matches!(it.fold(), Some(Fold::ArrayGet | Fold::ArraySet | Fold::ArrayPush)))
}

/// Whether each function can be unfolded, and might gain from that.
fn candidates(functions: &Table<FnId, Function>, context: &Context) -> Table<FnId, bool> {
    let (cycles, mut candidates) = (recursions(functions), functions.beside(false));
    for members in &cycles.members {
        let &[index] = &members[..] else { continue };
        let (id, function) = (FnId::new(index), &functions[FnId::new(index)]);
        candidates[id] = function.role == Role::Inner
            && !context.spares(function)
            && function.size() <= context.limit(limits::SOURCE)
            && function.callees().all(|callee| callee != id)
            && (function.insts().any(|inst| uses_array(&inst.op))
                || function.callees().any(|it| candidates[it]));
    }
    candidates
}

/// Whether anything in `function` may be known from the start.
fn has_literals(function: &Function, candidates: &Table<FnId, bool>) -> bool {
    let has_one = |args: &[Atom]| args.iter().any(|arg| arg.var().is_none());
    function
        .blocks
        .values()
        .any(|it| matches!(it.end, End::Switch(_) | End::Jump(..)) && has_one(it.end.args()))
        || function.insts().any(|inst| match inst.op {
            Op::Call(callee) => candidates[callee] && has_one(&inst.args),
            Op::Primitive(_) | Op::Field(_) | Op::Scalar(_) | Op::Unbox(_) => {
                inst.args.iter().rev().take(2).all(|arg| arg.var().is_none())
            }
            _ => false,
        })
}

pub fn run(program: &mut Program, context: &mut Context) {
    context.witness.evaluates = true;
    let (reachable, candidates) = (program.reachable(), candidates(&program.functions, context));
    let size: usize = reachable.iter().map(|&id| program.functions[id].size()).sum();
    let mut budget = Budget {
        work: context.limit(limits::WORK) + size,
        room: context.limit(limits::ROOM),
        caller: context.limit(limits::CALLER),
    };
    // Calls are unfolded as their callees were, so nothing changes before the end.
    let mut changed = Vec::new();
    for id in reachable {
        let source = &program.functions[id];
        if context.begin(id, source) && has_literals(source, &candidates) {
            let walked =
                Walk::function(&program.functions, &mut program.data, &candidates, &mut budget, id);
            changed.extend(walked.map(|function| (id, function)));
        }
    }
    changed.into_iter().for_each(|(id, function)| program.functions[id] = function);
}
