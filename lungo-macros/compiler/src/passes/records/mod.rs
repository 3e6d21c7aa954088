//! Keeps the items of an array by value, where they are small structures of numbers or `Option`s of a number, and the
//! array lives in variables.
//!
//! Such an array has the type `Records`, and the variables that hold its items have the type `Record`. A record can also
//! hold any other value as a word, and a conversion leaves alone what is no array. So no result depends on what this pass
//! guesses. It changes types and adds conversions, and nothing else. It runs last, so no other pass meets those types.
//!
//! | File | Job |
//! |---|---|
//! | `constants` | The likely length of a constant array, which may be converted if it is short |
//! | `survey` | Where values go, and what is done with each variable |
//! | `choice` | Which arrays hold records, and which variables do |
//! | `rewrite` | The conversions in one function |

mod choice;
mod constants;
mod rewrite;
mod survey;

use super::Context;
use crate::ssa::Program;
pub use choice::Choice;

pub fn run(program: &mut Program, context: &mut Context) {
    // A record that is boxed is a new object.
    if program.sees_addresses {
        return;
    }
    let reachable = program.reachable();
    let choice = Choice::new(program, &reachable, context);
    let mut is_changed = program.functions.beside(false);
    for &id in &reachable {
        let function = &mut program.functions[id];
        let own = function.vars.values_mut().chain(&mut function.results);
        for (ty, new) in own.zip(choice.types(id)) {
            is_changed[id] |= new.is_some();
            *ty = new.unwrap_or(*ty);
        }
    }
    for id in reachable {
        let function = &program.functions[id];
        if function.callees().chain(function.tail_callees()).chain([id]).any(|it| is_changed[it])
            && context.begin(id, function)
        {
            program.functions[id] = rewrite::function(program, function);
        }
    }
}
