//! Keeps the items of an array unboxed, where they are all machine numbers of one type and the array lives in variables.
//!
//! Such an array has the type `Unboxed`, which only the primitives for that type of item accept. So no other code, and
//! nothing in the runtime, ever has to ask what kind of array it has. One that leaves the variables is boxed first,
//! which is allowed only where that happens once.
//!
//! | File | Job |
//! |---|---|
//! | `families` | Which variables may hold the same array, and whether that can be unboxed |
//! | `rewrite` | The new body of a function |
//! | `narrow` | The pass after this one, for the entry points that take slices |

mod families;
pub mod narrow;
mod rewrite;

use super::Context;
use crate::ssa::Program;
pub use families::Families;

pub fn run(program: &mut Program, context: &mut Context) {
    (context.witness.evaluates, context.witness.unboxes) = (true, true);
    let reachable = program.reachable();
    // An item that is boxed again is a new object.
    if program.sees_addresses {
        return;
    }
    let families = Families::new(program, &reachable, context);
    let mut changed = Vec::new();
    for id in reachable.into_iter().filter(|&id| families.touches(id)) {
        context.begin(id, &program.functions[id]);
        changed.push((id, rewrite::function(program, id, &families)));
    }
    changed.into_iter().for_each(|(id, function)| program.functions[id] = function);
}
