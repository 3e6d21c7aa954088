//! Keeps objects in variables for as long as nothing needs their address, across calls too.
//!
//! Lean allocates every pair, `Option` and `IO` result, even one that the caller takes apart at once.
//! Here such an object is *virtual*. The pass tracks the reference count that the real object would have, so what Lean
//! updates in place is still updated in place. Each file uses only those before it:
//!
//! | File | Job |
//! |---|---|
//! | `shape` | How a virtual object crosses a call or a merge |
//! | `demand` | Which values are worth passing in parts |
//! | `plan` | The shape of each parameter and result, settled by iteration |
//! | `immortal` | What constants are made of |
//! | `heap` | The virtual objects on one path |
//! | `writer` | The function being written: releasing, branching on and allocating virtual objects |
//! | `absorb` | The instructions that are carried out at compile time |
//! | `passing` | Putting a value into a shape |
//! | `merge`, `calls` | Where paths meet; calls and returns |
//! | `walk` | Rewrites one function |

mod absorb;
mod calls;
mod demand;
mod heap;
mod immortal;
mod merge;
mod passing;
mod plan;
mod shape;
mod walk;
mod writer;

use super::tail_calls::loops;
use super::{Context, OutOfBudget};
use crate::ssa::Program;
use plan::Plan;

pub fn run(program: &mut Program, context: &mut Context) -> Result<(), OutOfBudget> {
    let mut plan = Plan::new(program, context);
    while let Some(round) = plan.next_round() {
        round.into_iter().for_each(|id| walk::rewrite(&mut plan, id));
    }
    let (functions, witness) = plan.finish()?;
    context.witness = witness;
    for (id, function) in functions {
        match id == program.functions.next() {
            true => drop(program.functions.push(function)),
            false => program.functions[id] = function,
        }
    }
    // A turn of a loop may now lead to another version, so it has been written as a plain call.
    loops::run(program, context);
    Ok(())
}
