//! Takes fewer steps to make or change an array.
//!
//! | File | Job |
//! |---|---|
//! | `appending` | Appends a part of a `ByteArray` to itself without a copy between |
//! | `gather` | Makes a small array in one step |
//! | `parking` | Leaves a number in its place while the next one is computed, and takes a structure out in time to reuse it |

mod appending;
mod gather;
mod parking;

use super::Context;
use crate::analysis::reads_addresses;
use crate::ssa::Program;

pub fn run(program: &mut Program, context: &mut Context) {
    (context.witness.evaluates, context.witness.merges_writes) = (true, true);
    let reachable = program.reachable();
    // An array that is made in one step has another address than the one that was pushed to.
    let reads = reads_addresses(&program.functions, &reachable);
    for id in reachable {
        let function = &mut program.functions[id];
        if context.begin(id, function) {
            parking::hasten(function);
            parking::remove(function);
            appending::fuse(function, &program.data);
            if !reads[id]
                && let Some(new) = gather::gathered(function, &program.data)
            {
                *function = new;
            }
        }
    }
}
