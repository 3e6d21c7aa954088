//! The blocks that are seldom run.

use crate::ssa::{Function, Label, Op, Table};

/// Whether every path to each block goes through an `Op::Rare`.
pub fn rare_blocks(function: &Function, order: &[Label]) -> Table<Label, bool> {
    let mut rare = function.blocks.beside(true);
    rare[Label::ENTRY] = false;
    for &label in order {
        let block = &function.blocks[label];
        rare[label] |= block.insts.iter().any(|inst| inst.op == Op::Rare);
        if !rare[label] {
            block.end.successors().into_iter().for_each(|next| rare[next] = false);
        }
    }
    rare
}
