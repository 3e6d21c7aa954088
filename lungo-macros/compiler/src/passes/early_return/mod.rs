//! Drops the `mut` variables of a `for` loop at an early `return`, where keeping them makes an update copy.
//!
//! Such a loop gives a pair: `some result` or `none`, and its variables. After a `return` no one reads the variables. But
//! Lean keeps them alive until then, so `return a.set! i x` copies `a`, and so does a call that comes before a `return`.
//! The pass goes by this shape, so it takes any loop whose result has it and is used in this way.
//!
//! | File | Job |
//! |---|---|
//! | `exits` | Releases the variables at each early `return` |
//! | `handover` | Removes the references that were held only for that |
//! | `readers` | Which loops have a caller that reads the variables after all |

mod exits;
mod handover;
mod readers;

use super::Context;
use crate::analysis::{Effects, Failing};
use crate::limits::early_return::NESTING;
use crate::ssa::{FnId, Function, Program, Returns, Role};
use std::collections::BTreeMap;

pub fn run(program: &mut Program, context: &mut Context) {
    // The new value may come to have the address of the old.
    if program.sees_addresses {
        return;
    }
    let reachable = program.reachable();
    let (mut chosen, mut others) = (BTreeMap::<FnId, Function>::new(), Vec::new());
    for &id in &reachable {
        let source = &program.functions[id];
        if source.role == Role::Inner
            && source.is_loop()
            && context.begin(id, source)
            && let Some((mut function, dropped)) = exits::without_variables(program, source)
        {
            match handover::run(program, &mut function, &dropped) {
                true => _ = chosen.insert(id, function),
                false => others.push((id, function)),
            }
        }
    }
    if chosen.is_empty() {
        return;
    }
    // An outer loop passes the variables of an inner one on, unless it drops them too.
    for _ in 1..NESTING {
        let outer = others.extract_if(.., |it| it.1.callees().any(|it| chosen.contains_key(&it)));
        chosen.extend(Vec::from_iter(outer));
    }
    // The variables are released in the loop and no longer in its caller. That must not close a file before some effect.
    let effects = Effects::of_all(program, &Failing::new(program));
    for &id in reachable.iter().filter(|&&id| effects[id].acts) {
        program.functions[id].callees().for_each(|callee| _ = chosen.remove(&callee));
    }
    // A loop that must keep its variables reads those of the loops inside it. If that goes on for too long, nothing changes.
    for _ in 0..=NESTING {
        let (mut is_read, count) = (program.functions.beside(false), chosen.len());
        for &id in &reachable {
            readers::note(id, chosen.get(&id).unwrap_or(&program.functions[id]), &mut is_read);
        }
        chosen.retain(|&id, _| !is_read[id]);
        if chosen.len() == count {
            for (id, function) in chosen {
                program.functions[id] = function;
                context.witness.results.insert(id, Returns::Early);
            }
            return;
        }
    }
}
