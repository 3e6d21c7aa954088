//! Gives a function that does arithmetic a *quick* copy of its body, in which each `Nat` and `Int` is a
//! machine word, and limbs are bare digits with no fallback to an object.
//!
//! The quick copy tests each number where it is bound and each result that may overflow. Where a test
//! fails, or Lean would panic, it *exits* to the *general* copy, which is the body as it was, and does not
//! come back before the next iteration of the loop. So nothing is guessed about ranges. And since the rare case never
//! rejoins the quick copy, LLVM sees plain arithmetic, and removes the tests that cannot fail.
//!
//! | File | Job |
//! |---|---|
//! | `survey` | Which variables are numbers, which blocks are rare, and whether a copy is worth it |
//! | `general` | The general copy, with a way in for each exit |
//! | `quick` | The quick copy |

mod general;
mod quick;
mod survey;

use super::Context;
use crate::analysis::{Failing, called_often};
use crate::ssa::Program;
use survey::Survey;

pub fn run(program: &mut Program, context: &mut Context) {
    let failing = Failing::new(program);
    let reachable = program.reachable();
    let often = called_often(&program.functions, &reachable);
    for id in reachable {
        let (source, stress) = (&program.functions[id], context.stress);
        if context.begin(id, source)
            && let Some(survey) = Survey::new(source, id, often[id], &failing, stress.is_some())
        {
            let (mut out, exits) = quick::write(program, id, &survey, stress);
            general::write(source, &survey, &mut out, exits);
            program.functions[id] = out;
        }
    }
}
