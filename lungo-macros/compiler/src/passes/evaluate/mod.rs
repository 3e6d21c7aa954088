//! Does at compile time what depends only on literals, and unfolds a call if the indices into a small array then become
//! constants. `unpack` can then hold such an array in variables. Code that runs often also unrolls a loop over a short
//! literal list, and one of a few turns.

mod candidates;
mod walk;

use super::Context;
use crate::analysis::{called_often, length_test};
use crate::limits::evaluate as limits;
use crate::ssa::{Atom, End, FnId, Function, Op, Program, Table};
use candidates::Candidates;
use walk::{Budget, Walk};

/// Whether anything in `function` may be known from the start.
fn has_literals(function: &Function, candidates: &Candidates) -> bool {
    let has_one = |args: &[Atom]| args.iter().any(|arg| arg.var().is_none());
    function
        .blocks
        .values()
        .any(|it| matches!(it.end, End::Switch(_) | End::Jump(..)) && has_one(it.end.args()))
        || function.blocks.values().any(|block| length_test(block).is_some())
        || function.insts().any(|inst| match inst.op {
            Op::Call(callee) => candidates.may_gain(callee) && has_one(&inst.args),
            Op::Array => true,
            Op::Primitive(_) | Op::Field(_) | Op::Scalar(_) | Op::Unbox(_) => {
                inst.args.iter().rev().take(2).all(|arg| arg.var().is_none())
            }
            _ => false,
        })
}

/// Evaluates functions one by one, within one budget.
pub struct Evaluator {
    candidates: Candidates,
    often: Table<FnId, bool>,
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
        let often = called_often(&program.functions, reachable);
        Evaluator { candidates: Candidates::new(&program.functions, context), often, budget }
    }

    /// The new body of the function `id`, or `None` if it is unchanged.
    pub fn function(&mut self, program: &mut Program, id: FnId) -> Option<Function> {
        has_literals(&program.functions[id], &self.candidates).then_some(())?;
        let repeats = self.often[id] || program.functions[id].tail_callees().next().is_some();
        Walk::function(
            &program.functions,
            &mut program.data,
            &self.candidates,
            &mut self.budget,
            (id, repeats),
        )
    }
}

pub fn run(program: &mut Program, context: &mut Context) {
    let witness = &mut context.witness;
    (witness.evaluates, witness.follows_lengths, witness.joins_turns) = (true, true, true);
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
