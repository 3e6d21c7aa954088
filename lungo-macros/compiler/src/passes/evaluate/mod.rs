//! Does at compile time what depends only on literals, and unfolds a call if the indices into a small array then become
//! constants. `unpack` can then hold such an array in variables.

mod walk;

use super::Context;
use crate::analysis::{length_test, recursions};
use crate::limits::evaluate as limits;
use crate::primitive::Fold;
use crate::ssa::{Atom, End, FnId, Function, Id, Op, Program, Role, Table};
use walk::{Budget, Walk};

fn uses_array(op: &Op) -> bool {
    op.indexing().is_some() || op.fold() == Some(Fold::ArrayPush)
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
        || function.blocks.values().any(|block| length_test(block).is_some())
        || function.insts().any(|inst| match inst.op {
            Op::Call(callee) => candidates[callee] && has_one(&inst.args),
            Op::Array => true,
            Op::Primitive(_) | Op::Field(_) | Op::Scalar(_) | Op::Unbox(_) => {
                inst.args.iter().rev().take(2).all(|arg| arg.var().is_none())
            }
            _ => false,
        })
}

/// Evaluates functions one by one, within one budget.
pub struct Evaluator {
    candidates: Table<FnId, bool>,
    budget: Budget,
}

impl Evaluator {
    pub fn new(program: &Program, reachable: &[FnId], context: &Context) -> Evaluator {
        let size: usize = reachable.iter().map(|&id| program.functions[id].size()).sum();
        let budget = Budget {
            work: context.limit(limits::WORK) + size,
            room: context.limit(limits::ROOM),
            caller: context.limit(limits::CALLER),
        };
        Evaluator { candidates: candidates(&program.functions, context), budget }
    }

    /// The new body of the function `id`, or `None` if it is unchanged.
    pub fn function(&mut self, program: &mut Program, id: FnId) -> Option<Function> {
        has_literals(&program.functions[id], &self.candidates).then_some(())?;
        Walk::function(
            &program.functions,
            &mut program.data,
            &self.candidates,
            &mut self.budget,
            id,
        )
    }
}

pub fn run(program: &mut Program, context: &mut Context) {
    (context.witness.evaluates, context.witness.follows_lengths) = (true, true);
    let reachable = program.reachable();
    let mut evaluator = Evaluator::new(program, &reachable, context);
    // Calls are unfolded as their callees were, so nothing changes before the end.
    let mut changed = Vec::new();
    for id in reachable {
        if context.begin(id, &program.functions[id]) {
            changed.extend(evaluator.function(program, id).map(|function| (id, function)));
        }
    }
    changed.into_iter().for_each(|(id, function)| program.functions[id] = function);
}
