//! Makes a loop of each cycle of tail calls, as the C compiler does for native Lean.

mod expose;
pub mod loops;
mod returns;

use super::Context;
use crate::ssa::Program;

/// This pass spares no function, since a loop that it skipped would use stack for each iteration.
pub fn run(program: &mut Program, context: &mut Context) {
    for id in program.reachable() {
        returns::run(&mut program.functions[id]);
    }
    expose::run(program);
    loops::run(program, context);
}
