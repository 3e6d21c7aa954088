//! The tests of an array's length that the passes `lengths` and `vectors` write.

use crate::primitive::Fold;
use crate::ssa::{Atom, Block, End, Function, Label, Op, Switch, Table, Var};

/// The array whose length `block` ends by testing, and that test. Each arm is for one length.
pub fn length_test(block: &Block) -> Option<(Var, &Switch)> {
    let (last, End::Switch(switch)) = (block.insts.last()?, &block.end) else { return None };
    let is_test = last.op.fold() == Some(Fold::ArraySize)
        && last.op == Op::primitive("array.measure")
        && switch.on == Atom::Var(last.outs[0]);
    is_test.then(|| Some((last.args[0].var()?, switch)))?
}

/// The blocks of `function` that run if its guesses of lengths are right, each before all that it leads to.
pub fn guessed_blocks(function: &Function) -> impl Iterator<Item = &Block> {
    let mut is_reached: Table<Label, bool> = function.blocks.beside(false);
    is_reached[Label::ENTRY] = true;
    function.order().into_iter().filter_map(move |label| {
        let block = is_reached[label].then(|| &function.blocks[label])?;
        let wrong = length_test(block).and_then(|(_, switch)| switch.default);
        block.end.successors().into_iter().for_each(|next| is_reached[next] |= Some(next) != wrong);
        Some(block)
    })
}
