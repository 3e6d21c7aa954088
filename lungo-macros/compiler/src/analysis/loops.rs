//! The loops and the recursions of a program.

use super::graph::Components;
use crate::ssa::{FnId, Function, Id, Table};

/// The groups of functions that `Become` one another.
pub fn loops(functions: &Table<FnId, Function>) -> Components {
    let callees = |function: &Function| function.tail_callees().map(Id::index).collect();
    Components::new(&functions.values().map(callees).collect::<Vec<_>>())
}

/// The groups of functions that call one another, in either way.
pub fn recursions(functions: &Table<FnId, Function>) -> Components {
    let callees = |it: &Function| it.callees().chain(it.tail_callees()).map(Id::index).collect();
    Components::new(&functions.values().map(callees).collect::<Vec<_>>())
}

/// Whether each function is a loop, or calls one. Lean often peels off the first turn, which then calls the rest.
pub fn enters_loop(functions: &Table<FnId, Function>) -> Table<FnId, bool> {
    let is_loop: Table<FnId, bool> = functions.values().map(Function::is_loop).collect();
    functions.iter().map(|(id, it)| is_loop[id] || it.callees().any(|it| is_loop[it])).collect()
}
