//! What runs in the place of a definition, for the message of a test that fails.

use std::collections::{HashSet, VecDeque};

use lungo_ir::Bundle;
use lungo_ir::code::{Decl, DeclId, Def, Expr, Stmt};
use lungo_ir::facts::CaveatKind;
use lungo_ir::interface::{Function, Target};

use crate::api::Api;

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

impl Api<'_> {
    /// A line for each kind, the likeliest first. `replaced` is what has `@[implemented_by]` in Lean's library.
    pub fn suspects(&self, function: &Function, dump: &Bundle, replaced: &[String]) -> String {
        let caveats =
            dump.facts.items.get(&function.name.constant).map_or(&[][..], |item| &item.caveats);
        let with = |kinds: &'static [CaveatKind]| {
            caveats.iter().filter(|it| kinds.contains(&it.kind)).map(|it| it.name.clone())
        };
        let (mut rust, mut primitives) = (Vec::new(), Vec::new());
        for decl in self.externs_below(function) {
            let Def::Extern(external) = &decl.def else { continue };
            if self.options.externs.iter().any(|entry| entry.key.value() == external.symbol) {
                rust.push(external.symbol.clone());
            } else if external.toolchain && !primitives.contains(&external.symbol) {
                primitives.push(external.symbol.clone());
            }
        }
        [
            line("Your Rust function under `externs` for", rust, usize::MAX),
            line("The `@[implemented_by]` of", with(&[CaveatKind::ImplementedBy]), usize::MAX),
            line("What answers the `@[extern]` of", with(&[CaveatKind::Extern]), usize::MAX),
            line(
                "A `sorry` or an axiom",
                with(&[CaveatKind::Sorry, CaveatKind::Axiom]),
                usize::MAX,
            ),
            line(
                "In Lean's library, the `@[implemented_by]` of",
                replaced.iter().cloned(),
                MAX_NAMES,
            ),
            line("lungo's primitives", primitives, MAX_NAMES),
        ]
        .concat()
    }

    /// The externs that the code of `function` reaches, nearest first.
    fn externs_below(&self, function: &Function) -> Vec<&Decl> {
        let Target::Call(root) = function.target else { return Vec::new() };
        let (mut seen, mut queue, mut externs) =
            (HashSet::from([root]), VecDeque::from([root]), Vec::new());
        while let Some(decl) = queue.pop_front().map(|id| &self.code.decls[id.index()]) {
            let mut visit = |id: DeclId| queue.extend(seen.insert(id).then_some(id));
            match &decl.def {
                Def::Body(body) => {
                    for stmt in body.blocks.iter().flat_map(|block| &block.stmts) {
                        if let Stmt::Let {
                            expr: Expr::Fap { decl, .. } | Expr::Pap { decl, .. },
                            ..
                        } = stmt
                        {
                            visit(*decl);
                        }
                    }
                }
                Def::Extern(external) => {
                    externs.push(decl);
                    external.fallback.into_iter().for_each(visit);
                }
                Def::Initialized => {}
            }
        }
        externs
    }
}
