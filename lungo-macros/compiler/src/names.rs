//! The name that the functions of each declaration have.
//!
//! A function and each copy that a pass makes of it know their declaration only by this name, so no two declarations
//! may share one. Lean's names will not do alone: dumps that are linked can have namesakes from different modules.

use lungo_ir::code::{Code, Decl};
use std::collections::HashMap;

/// The name of the function that runs the initialisers, which has no declaration.
pub const INITIALIZE: &str = "initialize";

/// A distinct name for each declaration: its own, or the [`qualified`] one if that is shared.
pub fn distinct(code: &Code) -> Vec<String> {
    let mut counts = HashMap::from([(INITIALIZE, 1)]);
    for decl in &code.decls {
        *counts.entry(&decl.name).or_default() += 1;
    }
    let name =
        |decl: &Decl| if counts[&*decl.name] > 1 { qualified(decl) } else { decl.name.clone() };
    code.decls.iter().map(name).collect()
}

/// The name that `decl` would have if it were private to its module. Its symbols have the same stem as before.
pub fn qualified(decl: &Decl) -> String {
    format!("_private.{}.0.{}", decl.module, decl.name)
}
