//! Unfolds calls: puts a copy of the callee in place of the call, and tells the validator so.
//!
//! Its three passes only choose the calls, and how much of the callee to copy. Each runs where it gains most.
//!
//! | Pass | Copies | Runs |
//! |---|---|---|
//! | `inline` | All of it | Before loops are made, since inlining exposes more tail calls |
//! | `unroll` | A fixed number of iterations of its loop | Once there are loops, and before `unpack` |
//! | `base_cases` | Its first test and its base cases | After `build_forward`, which needs the calls as they were |

pub mod base_cases;
pub mod inline;
pub mod unroll;

use crate::ssa::{Atom, Block, End, FnId, Function, Id, Label, Op, Table, Unfolded, Var};
use std::borrow::Cow;

/// Replaces each call for which `body` returns a function, which must not be a loop. Calls within the copied code stay,
/// and so do all calls once the size is past `limit`.
fn replace_calls<'a>(
    function: &mut Function,
    limit: usize,
    body: impl Fn(FnId, &[Atom]) -> Option<Cow<'a, Function>>,
) {
    let mut size = function.size();
    for mut label in function.blocks.ids() {
        let Block { insts, end, .. } = &mut function.blocks[label];
        let (insts, end) = (std::mem::take(insts), std::mem::take(end));
        for inst in insts {
            if let Op::Call(callee) = inst.op
                && size <= limit
                && let Some(body) = body(callee, &inst.args)
            {
                size += body.size();
                let after = function.new_block();
                function.blocks[after].params = inst.outs;
                let entry = append(function, &body, Some(after));
                function.blocks[label].end = End::Jump(entry, inst.args);
                let copied = function.blocks.values_mut().skip(entry.index());
                copied
                    .flat_map(|it| &mut it.insts)
                    .for_each(|it| it.place = it.place.or(inst.place));
                label = after;
            } else {
                function.blocks[label].insts.push(inst);
            }
        }
        function.blocks[label].end = end;
    }
}

/// Records that from `label` on `function` does the work of `callee`, given its own parameters.
fn note_unfolded(function: &mut Function, label: Label, callee: FnId) {
    let args = function.params().iter().copied().map(Atom::Var).collect();
    function.unfolded.push(Unfolded { label, callee, args });
}

/// Adds a copy of `other`, which jumps to `after`, if given, in place of returning. Gives its entry.
fn append(function: &mut Function, other: &Function, after: Option<Label>) -> Label {
    let entry = function.blocks.next();
    let vars: Table<Var, Var> = other.vars.values().map(|&ty| function.vars.push(ty)).collect();
    let renumber = |args: &mut [Atom]| {
        for arg in args {
            if let Atom::Var(var) = arg {
                *var = vars[*var];
            }
        }
    };
    for mut unfolded in other.unfolded.iter().cloned() {
        unfolded.label.0 += entry.0;
        renumber(&mut unfolded.args);
        function.unfolded.push(unfolded);
    }
    for mut block in other.blocks.values().cloned() {
        block.params.iter_mut().for_each(|param| *param = vars[*param]);
        for inst in &mut block.insts {
            renumber(&mut inst.args);
            inst.outs.iter_mut().for_each(|out| *out = vars[*out]);
        }
        renumber(block.end.args_mut());
        match (&mut block.end, after) {
            (End::Jump(target, _), _) => target.0 += entry.0,
            (End::Return(results), Some(after)) => {
                block.end = End::Jump(after, std::mem::take(results))
            }
            (End::Switch(switch), _) => {
                let arms = switch.arms.iter_mut().map(|arm| &mut arm.1);
                arms.chain(&mut switch.default).for_each(|arm| arm.0 += entry.0);
            }
            (End::Return(_) | End::Become(..) | End::Unreachable, _) => {}
        }
        function.blocks.push(block);
    }
    entry
}
