//! What a dump exports and leaves out, as the newest edition that it has sees it.

use std::collections::HashSet;

use lungo_compiler::primitive::Primitive;
use lungo_ir::Bundle;
use lungo_ir::code::Def;
use lungo_ir::interface::{Function, Omitted};

pub fn functions(dump: &Bundle) -> Vec<&Function> {
    match &dump.sections.edition2 {
        Some(section) => section.exports().collect(),
        None => dump.interface.exports().collect(),
    }
}

/// The definitions and types that no edition exports.
pub fn omitted(dump: &Bundle) -> Vec<&Omitted> {
    match &dump.sections.edition2 {
        Some(section) => {
            section.interface.omitted.iter().chain(&section.notes.omitted_types).collect()
        }
        None => dump.interface.omitted.iter().collect(),
    }
}

/// The definitions that edition 1 alone leaves out.
pub fn omitted_by_edition_1(dump: &Bundle) -> Vec<&Omitted> {
    let by_all: HashSet<_> = omitted(dump).into_iter().map(|it| &it.name).collect();
    dump.interface.omitted.iter().filter(|it| !by_all.contains(&it.name)).collect()
}

/// The project's externs that have a Lean body and no primitive, each with its symbol.
pub fn fallbacks(dump: &Bundle) -> impl Iterator<Item = String> {
    dump.code.decls.iter().filter_map(|decl| match &decl.def {
        Def::Extern(it)
            if !it.toolchain && it.fallback.is_some() && Primitive::named(&it.symbol).is_none() =>
        {
            Some(format!("{} ({:?})", decl.name, it.symbol))
        }
        _ => None,
    })
}
