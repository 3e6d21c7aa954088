//! Closes the holes in the guard that no worker saw: those between dumps, and those that a dump of format 1 shows.
//!
//! A dump of format 1 has no record of private declarations or of what a proof unfolds, so some stay open.

use std::collections::{HashMap, HashSet};

use lungo_ir::Bundle;
use lungo_ir::code::{Code, Decl, DeclId, Def, Expr, Stmt};
use lungo_ir::facts::{Caveat, CaveatKind, Item};
use lungo_ir::interface::{Function, Target};
use lungo_ir::section::promises::{Promise, Promises};

/// Leaves a dump as it is if its worker looked for these holes itself.
pub fn mend(bundle: &mut Bundle) {
    if bundle.sections.promises.is_some() {
        return;
    }
    let dump = &mut bundle.dump;
    let items = &dump.facts.items;
    dump.interface.functions.retain(|it| !is_unsafe_helper(it, items.get(&it.name.constant)));
    spread_sorry(bundle);
    bundle.sections.promises = Some(suspected_promises(bundle));
}

/// Gives `sorry` to the items of `later` that reach an extern which `earlier` answers with other code that has
/// it. When the two are linked, the first answer serves both.
pub fn across(earlier: &Bundle, later: &mut Bundle) {
    let lungo_ir::Dump { code, facts, .. } = &mut later.dump;
    let theirs = HashMap::<_, _>::from_iter(answers(&earlier.code));
    for (external @ (_, name), answer) in answers(code) {
        if theirs.get(&external).is_none_or(|other| other.is_none() || *other == answer) {
            continue;
        }
        // A caveat has the name as it was written, without the prefix of a private one.
        let is_it = |it: &Caveat| {
            let prefix = name.strip_suffix(it.name.as_str());
            it.kind == CaveatKind::Extern
                && prefix.is_some_and(|it| it.is_empty() || it.ends_with(".0."))
        };
        let users = earlier.facts.items.values().filter(|item| item.caveats.iter().any(is_it));
        let culprits: Option<Vec<_>> = users.map(Item::sorry).collect();
        let Some(&[culprit, ..]) = culprits.as_deref() else { continue };
        for item in facts.items.values_mut().filter(|item| item.caveats.iter().any(is_it)) {
            item.caveats.push(Caveat { kind: CaveatKind::Sorry, name: culprit.to_owned() });
        }
    }
}

/// The module and name of each extern of the project, with the name of the Lean code that answers it.
fn answers(code: &Code) -> impl Iterator<Item = ((&str, &str), Option<&str>)> {
    code.decls.iter().filter_map(|decl| match &decl.def {
        Def::Extern(external) if !external.toolchain => {
            let answer = external.fallback.map(|id| code.decls[id.index()].name.as_str());
            Some(((decl.module.as_str(), decl.name.as_str()), answer))
        }
        _ => None,
    })
}

/// Whether `function` is one of the two declarations that Lean makes for an `unsafe` term.
fn is_unsafe_helper(function: &Function, item: Option<&Item>) -> bool {
    let stem = &function.name.stem;
    let numbers = stem.strip_prefix("unsafe_impl_").or(stem.strip_prefix("unsafe_"));
    numbers.is_some_and(|numbers| numbers.split('_').all(|part| part.parse::<u64>().is_ok()))
        && item.is_none_or(|item| item.position.is_none())
}

fn callees(decl: &Decl) -> Vec<DeclId> {
    match &decl.def {
        Def::Extern(external) => Vec::from_iter(external.fallback),
        Def::Initialized => Vec::new(),
        Def::Body(body) => (body.blocks.iter().flat_map(|block| &block.stmts))
            .filter_map(|stmt| match stmt {
                Stmt::Let { expr: Expr::Fap { decl, .. } | Expr::Pap { decl, .. }, .. } => {
                    Some(*decl)
                }
                _ => None,
            })
            .collect(),
    }
}

/// Gives `sorry` to each item whose code reaches `sorry` itself, or an item that has it.
fn spread_sorry(bundle: &mut Bundle) {
    let lungo_ir::Dump { code, interface, facts, .. } = &mut bundle.dump;
    let mut callers = vec![Vec::new(); code.decls.len()];
    let (mut culprits, mut pending) = (vec![None; code.decls.len()], Vec::new());
    for (index, decl) in code.decls.iter().enumerate() {
        let callees = callees(decl);
        let written = decl.name.split("._at_.").next().unwrap_or_default();
        let written = written.trim_end_matches("._redArg");
        let is_hole = callees.iter().any(|callee| code.decls[callee.index()].name == "sorryAx");
        let culprit = facts.items.get(written).and_then(Item::sorry).or(is_hole.then_some(written));
        pending.extend(culprit.map(|culprit| (index, culprit.to_owned())));
        callees.iter().for_each(|callee| callers[callee.index()].push(index));
    }
    while let Some((index, culprit)) = pending.pop() {
        if culprits[index].is_none() {
            pending.extend(callers[index].iter().map(|caller| (*caller, culprit.clone())));
            culprits[index] = Some(culprit);
        }
    }
    let exports = interface.functions.iter().filter_map(|function| match function.target {
        Target::Call(decl) => Some((&function.name.constant, decl.index())),
        Target::Construct(_) => None,
    });
    for (name, index) in code.decls.iter().map(|decl| &decl.name).zip(0..).chain(exports) {
        if let (Some(item), Some(culprit)) = (facts.items.get_mut(name), &culprits[index])
            && item.sorry().is_none()
        {
            item.caveats.insert(0, Caveat { kind: CaveatKind::Sorry, name: culprit.clone() });
        }
    }
}

/// A promise for each extern with a body of which a theorem says what it can return. The dump does not
/// say what rests on that theorem, so the promise lists no items.
fn suspected_promises(bundle: &Bundle) -> Promises {
    let with_body = bundle.code.decls.iter().filter(|decl| match &decl.def {
        Def::Extern(external) => !external.toolchain && external.fallback.is_some(),
        _ => false,
    });
    let with_body: HashSet<_> = with_body.map(|decl| &decl.name).collect();
    let theorems =
        bundle.facts.theorems.iter().filter(|it| it.item.signature.contains("CanReturn"));
    let promises = theorems.flat_map(|theorem| {
        let witness = theorem.item.signature.split_whitespace().next().unwrap_or_default();
        theorem.mentions.iter().filter(|name| with_body.contains(name)).map(|external| Promise {
            external: external.clone(),
            witness: witness.to_owned(),
            items: Vec::new(),
        })
    });
    Promises(promises.collect())
}

#[cfg(test)]
mod tests {
    use quote::quote;

    /// The expansion of a format 1 dump with these options, or its error.
    fn expand(options: proc_macro2::TokenStream) -> Result<String, String> {
        let bytes = std::fs::read("../ui-tests/frozen/Format1/Holes.bir").unwrap();
        let mut bundle = lungo_ir::file::decode_bundle(&bytes).unwrap();
        super::mend(&mut bundle);
        let options = syn::parse2(quote!("Format1/Holes", #options)).unwrap();
        let mode = lungo_compiler::Mode::Optimized;
        let expanded =
            crate::generate(&quote!(rt), &options, &[&bundle], crate::api::Goal::Code(mode));
        expanded.map(|tokens| tokens.to_string()).map_err(|error| error.to_string())
    }

    #[test]
    fn the_helpers_of_an_unsafe_term_are_not_exported() {
        let expanded = expand(quote!(only = ["getOr0"])).unwrap();
        assert!(expanded.contains("pub fn get_or0") && !expanded.contains("pub mod get_or0"));
    }

    #[test]
    fn sorry_is_found_in_the_code_that_runs() {
        for (name, culprit) in [("viaExport", "`getBody`"), ("viaCsimp", "fast`")] {
            let error = expand(quote!(only = [#name])).unwrap_err();
            assert!(error.contains(&format!("{culprit}, which contains `sorry`")), "{error}");
            expand(quote!(only = [#name], allow_sorry = true)).unwrap();
        }
    }

    #[test]
    fn a_theorem_on_what_an_action_returns_asks_for_a_promise() {
        let error = expand(quote!(only = ["chosen"], externs = { "host_slot" => slot }));
        assert!(error.unwrap_err().starts_with("`slot_zero` assumes that \"host_slot\" answers"));
        expand(quote!(only = ["chosen"], externs = { "host_slot" => unsafe slot })).unwrap();
    }
}
