//! The passes, in the order in which they run. Each takes valid code to valid code.
//!
//! The work of each is linear in the size of the program. `unpack` iterates, and has a budget for each function. The
//! others go over the program a fixed number of times, and copy or search no more than `limits` allows.
//! `tests/bounds.rs` takes each to its bound.

mod accumulate;
mod arrays;
mod build_forward;
mod combine;
mod constant_calls;
mod constant_parameters;
mod context;
mod counts;
mod delay;
mod early_return;
mod evaluate;
mod fuse;
mod lengths;
mod limbs;
mod operands;
mod owning;
mod products;
mod records;
mod separate;
mod sets;
mod specialize;
mod tail_calls;
#[cfg(test)]
mod tests;
mod unbox;
mod unfold;
mod unpack;
mod unreuse;
mod unreverse;
mod vectors;
mod words;

use crate::ssa::{Function, Program};
pub use context::Context;

/// The current function of the [`Context`] has used up its budget. The pass has left the program as it was.
#[derive(Debug)]
pub struct OutOfBudget;

pub struct Pass {
    pub name: &'static str,
    /// Whether unoptimised code needs it too.
    pub required: bool,
    pub run: Run,
}

pub enum Run {
    EachFunction(fn(&mut Function)),
    Whole(fn(&mut Program, &mut Context)),
    Bounded(fn(&mut Program, &mut Context) -> Result<(), OutOfBudget>),
}

const fn optional(name: &'static str, run: Run) -> Pass {
    Pass { name, required: false, run }
}

/// It runs several times, since each run joins only pairs.
const FUSE: Pass = optional("fuse", Run::Whole(fuse::run));

pub const PASSES: &[Pass] = &[
    optional("specialize", Run::Bounded(specialize::run)),
    optional("constant_calls", Run::Whole(constant_calls::run)),
    optional("inline", Run::Whole(unfold::inline::run)),
    optional("ranges", Run::Bounded(specialize::ranges)),
    Pass { name: "tail_calls", required: true, run: Run::Whole(tail_calls::run) },
    optional("constant_parameters", Run::Whole(constant_parameters::run)),
    FUSE,
    FUSE,
    FUSE,
    FUSE,
    FUSE,
    optional("early_return", Run::Whole(early_return::run)),
    optional("accumulate", Run::Whole(accumulate::run)),
    optional("evaluate", Run::Whole(evaluate::run)),
    optional("arrays", Run::Whole(arrays::run)),
    optional("lengths", Run::Whole(lengths::run)),
    optional("evaluate", Run::Whole(evaluate::run)),
    optional("arrays", Run::Whole(arrays::run)),
    optional("short_loops", Run::Whole(evaluate::short_loops)),
    optional("detach", Run::Whole(lengths::detach::run)),
    optional("vectors", Run::Whole(vectors::run)),
    optional("unroll", Run::Whole(unfold::unroll::run)),
    optional("unreuse", Run::Whole(unreuse::run)),
    optional("unpack", Run::Bounded(unpack::run)),
    optional("constant_parts", Run::Whole(constant_parameters::run)),
    optional("delay", Run::Whole(delay::run)),
    optional("cancel_counts", Run::EachFunction(counts::cancel)),
    optional("combine", Run::EachFunction(combine::run)),
    optional("loops", Run::Whole(tail_calls::loops::run)),
    optional("separate", Run::Whole(separate::run)),
    optional("unbox", Run::Whole(unbox::run)),
    optional("narrow", Run::Whole(unbox::narrow::run)),
    optional("unreverse", Run::Whole(unreverse::run)),
    optional("build_forward", Run::Whole(build_forward::run)),
    optional("base_cases", Run::Whole(unfold::base_cases::run)),
    optional("limbs", Run::Whole(limbs::run)),
    optional("products", Run::Whole(products::run)),
    optional("words", Run::Whole(words::run)),
    optional("cheapen_counts", Run::EachFunction(counts::cheapen)),
    optional("records", Run::Whole(records::run)),
];

impl Pass {
    pub fn run(&self, program: &mut Program, context: &mut Context) -> Result<(), OutOfBudget> {
        match self.run {
            Run::EachFunction(run) => {
                for id in program.reachable() {
                    if context.begin(id, &program.functions[id]) {
                        run(&mut program.functions[id]);
                    }
                }
            }
            Run::Whole(run) => run(program, context),
            Run::Bounded(run) => run(program, context)?,
        }
        Ok(())
    }
}
