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
