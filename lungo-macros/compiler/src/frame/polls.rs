//! Where a function tests whether it must return early. The runtime's module `stop` says how that works.

use crate::analysis::{Depth, Stopping, bounded_turns};
use crate::ssa::{Atom, End, FnId, Function, Label, Op, Var};
use std::collections::BTreeMap;

/// What a poll tests, and so where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Poll {
    /// Before an instruction that may recurse: the stack and the stop word.
    Stack,
    /// After an instruction that may have returned early: its first object, or else the stop word.
    Result,
    /// After an instruction that may recurse: the stop word, since returning from a deep recursion may take as long as
    /// entering it. The exit also releases the results, unless the instruction returned early.
    Return,
    /// Before the tail call that ends a block, unless memory bounds the loop: the stop word.
    Turn,
}

/// What a function releases if a poll tells it to return.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Exit {
    /// A variable for each reference.
    pub references: Vec<Var>,
    pub tokens: Vec<Var>,
}

/// The exit of each poll, by its block and the position of its instruction. A tail call's position is past the last.
pub type Polls = BTreeMap<(Label, usize, Poll), Exit>;

/// The polls of a function, with their exits left empty. `order` is [`Function::order`].
pub fn place(
    function: &Function,
    id: FnId,
    order: &[Label],
    depth: &Depth,
    stopping: &Stopping,
) -> Polls {
    let (mut polls, mut has_checked) = (Polls::new(), function.blocks.beside(true));
    has_checked[Label::ENTRY] = false;
    let bounded = bounded_turns(function, id, order);
    for &label in order {
        let (block, mut checked) = (&function.blocks[label], has_checked[label]);
        for (index, inst) in block.insts.iter().enumerate() {
            if !checked && depth.recurs(id, &inst.op) {
                polls.insert((label, index, Poll::Stack), Exit::default());
                checked = true;
            }
            if stopping.op(&inst.op) && !is_last(function, label, index) {
                let poll = if depth.recurs(id, &inst.op) { Poll::Return } else { Poll::Result };
                polls.insert((label, index, poll), Exit::default());
            }
        }
        if !checked && !bounded[label] && block.end.callee().is_some() {
            polls.insert((label, block.insts.len(), Poll::Turn), Exit::default());
        }
        block.end.successors().into_iter().for_each(|next| has_checked[next] &= checked);
    }
    polls
}

/// Whether the function only releases other values after this instruction, and returns its results. Then it does
/// what an exit would, and rustc may still make a tail call of the instruction.
fn is_last(function: &Function, label: Label, index: usize) -> bool {
    let block = &function.blocks[label];
    let vars = |vars: &[Var]| Vec::from_iter(vars.iter().copied().map(Atom::Var));
    let (mut results, mut rest, mut end) =
        (vars(&block.insts[index].outs), &block.insts[index + 1..], &block.end);
    while rest
        .iter()
        .all(|it| matches!(it.op, Op::Dec(_) | Op::Del) && !results.contains(&it.args[0]))
    {
        match end {
            End::Return(returned) => return *returned == results,
            End::Jump(target, args) if *args == results => {
                let next = &function.blocks[*target];
                (results, rest, end) = (vars(&next.params), &next.insts, &next.end);
            }
            _ => break,
        }
    }
    false
}
