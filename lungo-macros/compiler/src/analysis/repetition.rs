//! The functions that may run many times in one call from Rust.

use super::loops::recursions;
use crate::ssa::{FnId, Function, Id, Role, Table};

/// Whether each function is called, at any depth, by a loop, a recursion or a closure. The turns of a loop are not calls.
pub fn called_often(functions: &Table<FnId, Function>, reachable: &[FnId]) -> Table<FnId, bool> {
    let (cycles, mut often, mut pending) =
        (recursions(functions), functions.beside(false), Vec::new());
    for &id in reachable {
        let mut callees = functions[id].callees().chain(functions[id].tail_callees());
        if callees.any(|callee| cycles.of[callee.index()] == cycles.of[id.index()]) {
            pending.extend(functions[id].callees());
        }
        pending.extend((functions[id].role == Role::Closure).then_some(id));
    }
    while let Some(id) = pending.pop() {
        if !std::mem::replace(&mut often[id], true) {
            pending.extend(functions[id].callees().chain(functions[id].tail_callees()));
        }
    }
    often
}
