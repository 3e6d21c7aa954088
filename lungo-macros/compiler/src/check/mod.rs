//! Shows of each function that it is well formed, counts its references rightly, and has evidence for
//! what it assumes of memory. It shares no reasoning with the passes: it reads only their output.
//!
//! # What it does not check
//!
//! - **That a function computes what its source does.** That is the job of `validate`.
//! - **What Lean's types say.** A `Field`, `Scalar`, `Unbox`, `Open`, `Apply` or primitive that Lean wrote
//!   is given a value of the right kind; memory kept for reuse (a *token*) is as large as the object that reuses it,
//!   and has that object's tag unless the instruction sets one; a value that Lean types as tagged is tagged; a `Switch`
//!   without a default is exhaustive; an `Unreachable` is not reached. The same is taken on trust where a pass has
//!   moved or narrowed those.
//! - **That an update stays in place.** A needless reference, which forces a copy, passes as long as it is released.
//! - **That the two ends of a chain (see `passes/build_forward.rs`) belong together,** and that every scalar of a new
//!   object is written.
//! - **Leaks on a path that never returns,** or that a panic in a destructor unwinds.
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
//! Last, `exits` says what an early return releases and checks the polls, and `frame` checks the registers that
//! the variables are given.

mod exits;
mod fault;
mod form;
mod frame;
mod merge;
mod state;
mod step;
#[cfg(test)]
mod tests;

use crate::analysis::{Components, Depth, Liveness, Stopping, loops};
use crate::frame::{Frames, Poll};
use crate::ssa::{End, FnId, Function, Id, Label, Op, Program, Table};
use exits::Recorder;
pub use fault::Failure;
use fault::{Fault, Place};
use merge::Edge;
use state::{Mark, State};
use step::Step;

/// Checks every function that the roots reach.
pub fn program(program: &Program) -> Result<(), Failure> {
    let groups = loops(&program.functions);
    program
        .reachable()
        .into_iter()
        .try_for_each(|id| function(program, id).and_then(|()| turns(program, &groups, id)))
}

/// The failures in `after`, which a pass has made of the accepted program `before`.
pub fn changes<'a>(before: &'a Program, after: &'a Program) -> impl Iterator<Item = Failure> {
    let (groups, reachable) = (loops(&after.functions), after.reachable());
    // The check of a function reads that function and those that it names.
    let mut is_same = after.functions.beside(false);
    for id in before.reachable() {
        is_same[id] = before.functions[id] == after.functions[id];
    }
    reachable.into_iter().filter_map(move |id| {
        let own = &after.functions[id];
        let named = own.insts().filter_map(|inst| match inst.op {
            Op::Call(id) | Op::Constant(id) | Op::Closure { code: id, .. } => Some(id),
            _ => None,
        });
        let is_known = is_same[id] && named.chain(own.tail_callees()).all(|it| is_same[it]);
        let checked = if is_known { Ok(()) } else { function(after, id) };
        checked.and_then(|()| turns(after, &groups, id)).err()
    })
}

/// A `Become` is written as a jump within one Rust function, so its callee must be in the same loop.
fn turns(program: &Program, groups: &Components, id: FnId) -> Result<(), Failure> {
    let (function, group) = (&program.functions[id], groups.of[id.index()]);
    let leaves = |callee: FnId| groups.of[callee.index()] != group;
    match function.blocks.iter().find(|(_, block)| block.end.callee().is_some_and(leaves)) {
        Some((label, _)) => {
            Err(Failure::new(function, Place::End(label), Fault::Form("a turn leaves its loop")))
        }
        None => Ok(()),
    }
}

/// Fills in the exits of a program that [`program`] accepts, and checks its polls, registers and shortcuts.
pub fn frames(
    program: &Program,
    frames: &mut Frames,
    depth: &Depth,
    stopping: &Stopping,
) -> Result<(), Failure> {
    frames.iter_mut().try_for_each(|(&id, frame)| {
        let (function, order) = (&program.functions[id], &frame.nesting.order);
        let mut checked = exits::placement(function, id, &frame.polls, (depth, stopping));
        if checked.is_ok() && !frame.polls.is_empty() {
            let recorder = Recorder::new(function, &mut frame.polls);
            checked =
                paths(program, function, order, &Liveness::new(function, order), Some(recorder));
        }
        let checked = checked.and_then(|()| frame::function(function, id, frame));
        checked.map_err(|(place, fault)| Failure::new(function, place, fault))
    })
}

pub fn function(program: &Program, id: FnId) -> Result<(), Failure> {
    let function = &program.functions[id];
    let checked = form::function(program, function)
        .and_then(|(order, live)| paths(program, function, &order, &live, None));
    checked.map_err(|(place, fault)| Failure::new(function, place, fault))
}

/// Whether each block leads to a return or a tail call.
fn returning(function: &Function, order: &[Label]) -> Table<Label, bool> {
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
    mut recorder: Option<Recorder>,
) -> Result<(), (Place, Fault)> {
    let (exits, mut state) = (returning(function, order), State::new(function));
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
            recorder.iter_mut().for_each(|it| it.enter(label, live));
            for (index, inst) in block.insts.iter().enumerate() {
                recorder.iter_mut().for_each(|it| it.record(&state, (label, index, Poll::Stack)));
                step.inst(&mut state, inst).map_err(|fault| (Place::Inst(label, index), fault))?;
                if let Some(recorder) = &mut recorder {
                    recorder.record(&state, (label, index, Poll::Result));
                    recorder.bind(&inst.outs);
                    recorder.record(&state, (label, index, Poll::Return));
                }
            }
            recorder
                .iter_mut()
                .for_each(|it| it.record(&state, (label, block.insts.len(), Poll::Turn)));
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
