//! Makes a loop of each cycle of tail calls, as the C compiler does for native Lean.

mod expose;
pub mod loops;
mod returns;

use super::Context;
use crate::ssa::Program;

/// It is never told to spare a function, since a loop that is left out needs stack for each turn.
pub fn run(program: &mut Program, context: &mut Context) {
    for id in program.reachable() {
        returns::run(&mut program.functions[id]);
    }
    expose::run(program);
    loops::run(program, context);
}
