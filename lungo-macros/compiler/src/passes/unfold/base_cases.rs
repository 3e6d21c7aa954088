//! Tests for the base case of a recursion before the call. In a binary tree, that saves half of the calls.

use super::{note_unfolded, replace_calls};
use crate::limits::base_cases as limits;
use crate::passes::Context;
use crate::ssa::{Atom, Block, End, FnId, Function, Inst, Label, Op, Program, Role};
use std::borrow::Cow;

pub fn run(program: &mut Program, context: &mut Context) {
    for id in program.reachable() {
        let function = &mut program.functions[id];
        if function.callees().any(|callee| callee == id)
            && context.begin(id, function)
            && let Some(head) = head(function, id, context.limit(limits::INSTS))
        {
            replace_calls(function, context.limit(limits::CALLER), |to, _| {
                (to == id).then_some(Cow::Borrowed(&head))
            });
        }
    }
}

fn is_base(block: &Block, longest: usize) -> bool {
    let is_light = |inst: &Inst| matches!(inst.op, Op::Inc(..) | Op::Field(_) | Op::Uncounted);
    matches!(block.end, End::Return(_))
        && block.insts.len() <= longest
        && block.insts.iter().all(is_light)
}

/// A function that does the base cases of `id`, and calls it for the others.
fn head(function: &Function, id: FnId, longest: usize) -> Option<Function> {
    let entry = &function.blocks[Label::ENTRY];
    // The callee tests again, so that must be harmless and cheap.
    let is_repeatable = |inst: &Inst| match inst.op {
        Op::Field(_) | Op::Scalar(_) => true,
        Op::Primitive(it) => {
            let on_scalars = inst.args.iter().all(|&arg| function.type_of(arg).is_scalar());
            it.only_reads()
                && (on_scalars || it.on_words().is_some())
                && !function.is_counted(Atom::Var(inst.outs[0]))
        }
        _ => false,
    };
    let is_plain = function.param_guards.is_empty() && function.result_guards.is_empty();
    if function.role != Role::Inner
        || !is_plain
        || entry.insts.len() > longest
        || !entry.insts.iter().all(is_repeatable)
        || !entry.end.successors().into_iter().any(|arm| is_base(&function.blocks[arm], longest))
    {
        return None;
    }
    let End::Switch(mut switch) = entry.end.clone() else { return None };
    let mut head = Function { blocks: [entry.clone()].into_iter().collect(), ..function.clone() };
    let call = head.new_block();
    let args = entry.params.iter().copied().map(Atom::Var).collect();
    let results = head.compute_all(call, Op::Call(id), args, &function.results);
    head.blocks[call].end = End::Return(results);
    for arm in switch.arms.iter_mut().map(|arm| &mut arm.1).chain(&mut switch.default) {
        let block = match &function.blocks[*arm] {
            block if is_base(block, longest) => {
                let copy = head.blocks.next();
                note_unfolded(&mut head, copy, id);
                block.clone()
            }
            _ => Block { end: End::Jump(call, Vec::new()), ..Block::default() },
        };
        *arm = head.blocks.push(block);
    }
    head.blocks[Label::ENTRY].end = End::Switch(switch);
    Some(head)
}
