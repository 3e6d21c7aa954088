//! The passes, in the order in which they run. Each takes valid code to valid code.

mod cancel;
mod closed;
mod combine;
mod consume;
mod expose;
mod forward;
mod fuse;
mod hints;
mod inline;
mod loops;
mod parameters;
mod peel;
mod returns;
mod sink;
mod specialize;
mod stores;
#[cfg(test)]
mod tests;
mod tokens;
mod unpack;
mod unroll;
mod words;

use crate::ssa::{Function, Program};
pub use unpack::OutOfBudget;

pub struct Pass {
    pub name: &'static str,
    /// Whether unoptimised code needs it too. These make loops of tail calls, as a C compiler does.
    pub required: bool,
    run: Run,
}

enum Run {
    EachFunction(fn(&mut Function)),
    Whole(fn(&mut Program)),
    /// It leaves the program as it was if it has not finished within a fixed amount of work.
    Bounded(fn(&mut Program) -> Result<(), OutOfBudget>),
}

const fn optional(name: &'static str, run: Run) -> Pass {
    Pass { name, required: false, run }
}

const fn required(name: &'static str, run: Run) -> Pass {
    Pass { name, required: true, run }
}

pub const PASSES: &[Pass] = &[
    optional("specialize", Run::Whole(specialize::run)),
    optional("closed", Run::Whole(closed::run)),
    optional("inline", Run::Whole(inline::run)),
    required("returns", Run::EachFunction(returns::run)),
    required("expose", Run::Whole(expose::run)),
    required("loops", Run::Whole(loops::run)),
    optional("parameters", Run::Whole(parameters::run)),
    optional("unroll", Run::Whole(unroll::run)),
    optional("unpack", Run::Bounded(unpack::run)),
    optional("tokens", Run::EachFunction(tokens::run)),
    optional("sink", Run::EachFunction(sink::run)),
    optional("cancel", Run::EachFunction(cancel::run)),
    optional("combine", Run::EachFunction(combine::run)),
    optional("loops", Run::Whole(loops::run)),
    optional("forward", Run::Whole(forward::run)),
    optional("peel", Run::Whole(peel::run)),
    optional("words", Run::Whole(words::run)),
    optional("fuse", Run::EachFunction(fuse::run)),
    optional("consume", Run::EachFunction(consume::run)),
    optional("stores", Run::EachFunction(stores::run)),
    optional("hints", Run::EachFunction(hints::run)),
];

impl Pass {
    pub fn run(&self, program: &mut Program) -> Result<(), OutOfBudget> {
        match self.run {
            Run::EachFunction(run) => {
                program.reachable().into_iter().for_each(|id| run(&mut program.functions[id]))
            }
            Run::Whole(run) => run(program),
            Run::Bounded(run) => run(program)?,
        }
        Ok(())
    }
}
