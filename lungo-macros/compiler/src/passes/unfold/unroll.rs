//! Unrolls a loop over a short list that its caller has just made, as in `for next in [up, down]`.
//!
//! Then `unpack` sees every use of the list, and does not allocate it. Only the choice of what to unroll
//! looks at the list: the copies are right for any arguments.

use super::{append, note_unfolded, replace_calls};
use crate::analysis::recursions;
use crate::limits::unroll as limits;
use crate::passes::Context;
use crate::ssa::{Atom, End, FnId, Function, Id, Label, Op, Program, Role, Table, Var};
use std::borrow::Cow;

/// Each turn of a loop tests this parameter, and passes on this field of it.
#[derive(Clone, Copy)]
struct Walk {
    param: usize,
    field: usize,
    /// The size of the loop.
    size: usize,
}

pub fn run(program: &mut Program, context: &mut Context) {
    let functions = &program.functions;
    let walks: Table<FnId, _> = functions
        .ids()
        .map(|id| walk(&functions[id], id).filter(|_| !context.spares(&functions[id])))
        .collect();
    let cycles = recursions(functions);
    for id in program.reachable() {
        let function = &program.functions[id];
        let repeats = function
            .callees()
            .chain(function.tail_callees())
            .any(|it| cycles.of[it.index()] == cycles.of[id.index()]);
        if !repeats
            || !context.begin(id, function)
            || function.callees().all(|callee| walks[callee].is_none())
        {
            continue;
        }
        // The list may come from a helper that has been inlined.
        let function = &function.without_copies(&function.order());
        let mut fields: Table<Var, Option<&[Atom]>> = function.vars.beside(None);
        for inst in function.insts().filter(|inst| matches!(inst.op, Op::Alloc(_))) {
            fields[inst.outs[0]] = Some(&inst.args);
        }
        let mut out = function.clone();
        replace_calls(&mut out, context.limit(limits::CALLER), |callee, args| {
            let (Walk { param, field, size }, body) = (walks[callee]?, &program.functions[callee]);
            let (mut list, mut len) = (args[param], 0);
            let longest = context.limit(limits::UNROLLED) / size;
            while let Atom::Var(cell) = list
                && len < longest
            {
                (list, len) = (*fields[cell]?.get(field)?, len + 1);
            }
            (len > 0 && matches!(list, Atom::Tagged(_)))
                .then(|| Cow::Owned(unrolled(body, callee, len + 1)))
        });
        if out != *function {
            program.functions[id] = out;
        }
    }
}

fn walk(function: &Function, id: FnId) -> Option<Walk> {
    let End::Switch(switch) = &function.blocks[Label::ENTRY].end else { return None };
    let param = function.params().iter().position(|&it| Atom::Var(it) == switch.on)?;
    let mut turns = function.blocks.values().filter(|block| block.end.callee().is_some());
    let first = turns.clone().next()?;
    let next = first.end.args().get(param)?.var()?;
    let read = function.insts().find(|inst| inst.outs == [next])?;
    let Op::Field(field) = read.op else { return None };
    let is_alone = turns.all(|turn| turn.end.callee() == Some(id));
    (function.role == Role::Inner && is_alone && read.args == [switch.on]).then(|| Walk {
        param,
        field: field as usize,
        size: function.size(),
    })
}

/// A function that does so many turns of the loop `id`, and then calls it.
fn unrolled(body: &Function, id: FnId, turns: usize) -> Function {
    let mut body = body.clone();
    note_unfolded(&mut body, Label::ENTRY, id);
    let mut out = body.clone();
    for turn in 1..=turns {
        let ends: Vec<_> =
            out.blocks.ids().filter(|&it| out.blocks[it].end.callee().is_some()).collect();
        let next = if turn < turns { append(&mut out, &body, None) } else { call(&mut out, id) };
        for label in ends {
            out.blocks[label].end = End::Jump(next, out.blocks[label].end.args().to_vec());
        }
    }
    out
}

/// Adds a block that passes its parameters to `id`, which has the signature of `function`, and returns.
fn call(function: &mut Function, id: FnId) -> Label {
    let block = function.new_block();
    let types: Vec<_> = function.param_types().collect();
    let args = types.into_iter().map(|ty| function.new_block_param(block, ty)).collect();
    let results = function.compute_all(block, Op::Call(id), args, &function.results.clone());
    function.blocks[block].end = End::Return(results);
    block
}
