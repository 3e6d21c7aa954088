//! Shows of each function that it is well formed, counts its references rightly, and has evidence for
//! what it assumes of memory. It shares no reasoning with the passes: it reads only their output.
//!
//! # What it does not check
//!
//! - **That a function computes what its source does.** A pass that swapped two fields would get by.
//!   The conformance suite and the random programs look for that.
//! - **What Lean's types say.** A `Field`, `Scalar`, `Unbox`, `Open`, `Apply` or primitive that Lean wrote
//!   is given a value of the right kind; a token is as large as what reuses it, and has its tag unless told
//!   to change it; a value that Lean types as tagged is so; a `Switch` without a default is exhaustive; an
//!   `Unreachable` is not reached. The same is taken on trust where a pass has moved or narrowed those.
//! - **That an update stays in place.** A needless reference is balanced like any other.
//! - **That the two ends of a chain belong together,** and that every scalar of a new object is written.
//! - **Leaks on a path that never returns,** or that a Rust panic unwinds.
//! - **The emitter, the runtime and the declared facts of primitives.** Each operation is taken to do what
//!   its documentation says.
//!
//! # How
//!
//! `form` checks types, arities and that each variable is bound once, before its uses. Then each path is
//! run on the abstract `state`, in which a variable has a number of references that the function holds
//! through it, the values that keep it alive when it holds none, and what is known of its word. `step`
//! says what each instruction needs and does. Where paths meet, `merge` keeps what is true on all of them,
//! and the counts must agree. There are no loops but tail calls, so one visit to each block is enough.

mod fault;
mod form;
mod merge;
mod state;
mod step;
#[cfg(test)]
mod tests;

use crate::analysis::Liveness;
use crate::ssa::{End, FnId, Function, Label, Program, Table};
pub use fault::Failure;
use fault::{Fault, Place};
use merge::Edge;
use state::{Mark, State};
use step::Step;

/// Checks every function that the roots reach.
pub fn program(program: &Program) -> Result<(), Failure> {
    program.reachable().into_iter().try_for_each(|id| function(program, id))
}

pub fn function(program: &Program, id: FnId) -> Result<(), Failure> {
    let function = &program.functions[id];
    let checked = form::function(program, function)
        .and_then(|(order, live)| paths(program, function, &order, &live));
    checked.map_err(|(place, fault)| Failure::new(function, place, fault))
}

/// Whether each block leads to a return or a tail call.
fn exits(function: &Function, order: &[Label]) -> Table<Label, bool> {
    let mut exits = function.blocks.beside(false);
    for &label in order.iter().rev() {
        exits[label] = match &function.blocks[label].end {
            End::Return(_) | End::Become(..) => true,
            end => end.successors().into_iter().any(|next| exits[next]),
        };
    }
    exits
}

fn paths(
    program: &Program,
    function: &Function,
    order: &[Label],
    live: &Liveness,
) -> Result<(), (Place, Fault)> {
    let (exits, mut state) = (exits(function, order), State::new(function));
    let mut step = Step::new(program, function);
    let mut incoming: Table<Label, Vec<Edge>> = function.blocks.ids().map(|_| Vec::new()).collect();
    for &root in order {
        let edges = std::mem::take(&mut incoming[root]);
        if root == Label::ENTRY {
            step.enter(&mut state);
        } else if edges.is_empty() {
            continue;
        } else {
            let names = [live.at(root), &function.blocks[root].params].concat();
            merge::enter(&mut state, &names, &edges, exits[root])
                .map_err(|fault| (Place::Start(root), fault))?;
        }
        // The tree of branches from `root`. An arm comes with its switch and the state before that.
        let mut pending = vec![(root, None::<(Label, usize, Mark)>)];
        while let Some((label, arm)) = pending.pop() {
            if let Some((from, index, mark)) = arm {
                state.undo(mark);
                step.arm(&mut state, from, index);
            }
            let block = &function.blocks[label];
            for (index, inst) in block.insts.iter().enumerate() {
                step.inst(&mut state, inst).map_err(|fault| (Place::Inst(label, index), fault))?;
            }
            let at_end = |fault| (Place::End(label), fault);
            step.end(&mut state, &block.end).map_err(at_end)?;
            if let End::Jump(target, args) = &block.end {
                let edge = merge::leave(&state, live.at(*target), args, exits[*target]);
                incoming[*target].push(edge.map_err(at_end)?);
            } else {
                for (index, next) in block.end.successors().into_iter().enumerate() {
                    pending.push((next, Some((label, index, state.mark()))));
                }
            }
        }
    }
    Ok(())
}
