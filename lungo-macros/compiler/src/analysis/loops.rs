//! The loops of a program.

use super::graph::Components;
use crate::ssa::{FnId, Function, Id, Table};

/// The groups of functions that `Become` one another.
pub fn loops(functions: &Table<FnId, Function>) -> Components {
    let callees = |function: &Function| function.tail_callees().map(Id::index).collect();
    Components::new(&functions.values().map(callees).collect::<Vec<_>>())
}
