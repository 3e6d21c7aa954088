//! What runs in the place of a definition, for the message of a test that fails.

use lungo_ir::Dump;
use lungo_ir::calls::CallGraph;
use lungo_ir::code::Def;
use lungo_ir::facts::CaveatKind;
use lungo_ir::interface::{Function, Target};

use super::decide::Decisions;

/// The most names of Lean's library in one line.
const MAX_NAMES: usize = 12;

fn line(what: &str, names: impl IntoIterator<Item = String>, most: usize) -> String {
    let names = Vec::from_iter(names);
    let shown = Vec::from_iter(names.iter().take(most).map(|name| format!("`{name}`"))).join(", ");
    match names.len() {
        0 => String::new(),
        count if count > most => format!("- {what}: {shown} and {} more.\n", count - most),
        _ => format!("- {what}: {shown}.\n"),
    }
}

/// A line for each kind, the likeliest first. `replaced` is what has `@[implemented_by]` in Lean's library.
pub fn suspects(
    plan: &Decisions,
    graph: &CallGraph,
    function: &Function,
    dump: &Dump,
    replaced: &[String],
) -> String {
    let caveats =
        dump.facts.items.get(&function.name.constant).map_or(&[][..], |item| &item.caveats);
    let with = |kinds: &'static [CaveatKind]| {
        caveats.iter().filter(|it| kinds.contains(&it.kind)).map(|it| it.name.clone())
    };
    let (mut rust, mut primitives) = (Vec::new(), Vec::new());
    let root = if let Target::Call(root) = function.target { Some(root) } else { None };
    for decl in graph.reached(root) {
        let Def::Extern(external) = &plan.code.decls[decl.index()].def else { continue };
        if plan.options.externs.iter().any(|entry| entry.key.value() == external.symbol) {
            rust.push(external.symbol.clone());
        } else if external.toolchain && !primitives.contains(&external.symbol) {
            primitives.push(external.symbol.clone());
        }
    }
    [
        line("Your Rust function under `externs` for", rust, usize::MAX),
        line("The `@[implemented_by]` of", with(&[CaveatKind::ImplementedBy]), usize::MAX),
        line("What answers the `@[extern]` of", with(&[CaveatKind::Extern]), usize::MAX),
        line("A `sorry` or an axiom", with(&[CaveatKind::Sorry, CaveatKind::Axiom]), usize::MAX),
        line("In Lean's library, the `@[implemented_by]` of", replaced.iter().cloned(), MAX_NAMES),
        line("lungo's primitives", primitives, MAX_NAMES),
    ]
    .concat()
}
