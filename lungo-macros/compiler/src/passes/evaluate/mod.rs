//! Does at compile time what depends only on literals, and unfolds a call if the indices into a small array then become
//! constants. `unpack` can then hold such an array in variables.
//!
//! The pass `short_loops` is the same walk with another aim. It comes last, so that its copies do not make a function too
//! large to be unfolded for an array.

mod candidates;
mod walk;

use super::Context;
use crate::analysis::{called_often, length_test};
use crate::limits::evaluate as limits;
use crate::ssa::{Atom, Data, End, FnId, Function, Inst, Op, Program};
pub use candidates::Aim;
use candidates::Candidates;
use walk::{Budget, Walk};

fn has_literal(args: &[Atom]) -> bool {
    args.iter().any(|arg| arg.var().is_none())
}

/// Whether `function` has a call that is worth trying from the start.
fn has_try(function: &Function, candidates: &Candidates, data: &Data) -> bool {
    let is_try = |inst: &Inst| matches!(inst.op, Op::Call(it) if candidates.turns(it, &inst.args, data).is_some());
    function.insts().any(|inst| has_literal(&inst.args) && is_try(inst))
}

/// Whether anything else in `function` may be known from the start.
fn has_literals(function: &Function) -> bool {
    let mut ends = function.blocks.values().map(|block| &block.end);
    ends.any(|end| matches!(end, End::Switch(_) | End::Jump(..)) && has_literal(end.args()))
        || function.blocks.values().any(|block| length_test(block).is_some())
        || function.insts().any(|inst| match inst.op {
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
    budget: Budget,
}

impl Evaluator {
    pub fn new(program: &Program, reachable: &[FnId], aim: Aim, context: &Context) -> Evaluator {
        let size: usize = reachable.iter().map(|&id| program.functions[id].size()).sum();
        let (caller, depth) = match aim {
            Aim::Indices => (limits::CALLER, limits::DEPTH),
            Aim::ShortLoops => (limits::LOOP_CALLER, limits::LOOP_DEPTH),
        };
        let budget = Budget {
            work: context.limit(limits::WORK) + size,
            room: context.limit(limits::ROOM),
            caller: context.limit(caller),
            depth,
        };
        Evaluator { candidates: Candidates::new(&program.functions, aim, context), budget }
    }

    /// The new body of the function `id`, or `None` if it is unchanged.
    pub fn function(&mut self, program: &mut Program, id: FnId) -> Option<Function> {
        let (function, candidates) = (&program.functions[id], &self.candidates);
        (has_try(function, candidates, &program.data)
            || candidates.aim == Aim::Indices && has_literals(function))
        .then_some(())?;
        Walk::function(&program.functions, &mut program.data, candidates, &mut self.budget, id)
    }
}

/// Evaluates the functions `chosen`, which are among the `reachable`.
fn evaluate(
    program: &mut Program,
    reachable: &[FnId],
    chosen: &[FnId],
    aim: Aim,
    context: &mut Context,
) {
    let witness = &mut context.witness;
    (witness.evaluates, witness.follows_lengths, witness.joins_turns) = (true, true, true);
    let mut evaluator = Evaluator::new(program, reachable, aim, context);
    // Calls are unfolded as their callees were, so nothing changes before the end.
    let mut changed = Vec::new();
    for &id in chosen {
        if context.begin(id, &program.functions[id]) {
            changed.extend(evaluator.function(program, id).map(|function| (id, function)));
        }
    }
    changed.into_iter().for_each(|(id, function)| program.functions[id] = function);
}

pub fn run(program: &mut Program, context: &mut Context) {
    let reachable = program.reachable();
    evaluate(program, &reachable, &reachable, Aim::Indices, context);
}

/// Unrolls the short loops of the code that may run many times in one call from Rust.
pub fn short_loops(program: &mut Program, context: &mut Context) {
    let reachable = program.reachable();
    let often = called_often(&program.functions, &reachable);
    let repeats = |id: &FnId| often[*id] || program.functions[*id].is_loop();
    let chosen = Vec::from_iter(reachable.iter().copied().filter(repeats));
    evaluate(program, &reachable, &chosen, Aim::ShortLoops, context);
}
