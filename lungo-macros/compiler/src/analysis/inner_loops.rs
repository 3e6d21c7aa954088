//! Finds the functions that should be inlined into the loop that calls them: short loops, and functions that take a
//! whole vector as separate values.
//!
//! LLVM inlines a function that has one caller, but the quick copy and the general copy of a loop count as two callers.

use super::rarity::rare_blocks;
use crate::limits::inner_loops as limits;
use crate::ssa::{FnId, Op, Program, Role, Table};

/// Whether each function is a short loop or takes very many values, calls nothing, and is called only by loops or seldom.
pub fn inner_loops(program: &Program) -> Table<FnId, bool> {
    let (mut is_short, mut calls) =
        (program.functions.beside(false), program.functions.beside((0, false)));
    for id in program.reachable() {
        let (function, mut size) = (&program.functions[id], Some(0));
        let (order, loops) = (function.order(), function.is_loop());
        let rare = rare_blocks(function, &order);
        for block in
            order.into_iter().filter(|&label| !rare[label]).map(|label| &function.blocks[label])
        {
            size = size.map(|size| size + 1 + block.insts.len());
            for inst in &block.insts {
                if let Op::Call(callee) = inst.op {
                    (calls[callee], size) = ((calls[callee].0 + 1, calls[callee].1 || loops), None);
                }
            }
        }
        let is_alone = function.tail_callees().all(|callee| callee == id)
            && function.callees().all(|callee| callee != id);
        is_short[id] = function.role == Role::Inner
            && is_alone
            && size.is_some_and(|size| {
                if loops { size <= limits::SIZE } else { function.modes.len() >= limits::PARAMS }
            });
    }
    calls
        .iter()
        .map(|(id, &(count, by_loop))| is_short[id] && by_loop && count <= limits::CALLS)
        .collect()
}
