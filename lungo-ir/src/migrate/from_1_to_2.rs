//! From format 1 to format 2, whose worker found more of the ways in which code can escape the checks of Lean's kernel.
//!
//! This step finds the cases that the old dump gives evidence of. Format 1 has no record of private declarations or
//! of what a proof unfolds, so only a new dump finds them all.

use std::collections::{BTreeMap, HashSet};

use super::format1::{Dump, Function};
use super::format2;
use crate::calls::CallGraph;
use crate::code::{DeclId, Def};
use crate::facts::{Caveat, CaveatKind, Item};
use crate::{interface::Target, promises::Promise};

pub fn migrate(mut dump: Dump) -> format2::Dump {
    let items = &dump.facts.items;
    dump.interface.functions.retain(|it| !is_unsafe_helper(it, items.get(&it.name.constant)));
    spread_sorry(&mut dump);
    let promises = suspected_promises(&dump);
    format2::Dump { base: dump, edition2: None, inputs: Vec::new(), promises }
}

/// Whether `function` is one of the two declarations that Lean makes for an `unsafe` term.
fn is_unsafe_helper(function: &Function, item: Option<&Item>) -> bool {
    let stem = &function.name.stem;
    let numbers = stem.strip_prefix("unsafe_impl_").or(stem.strip_prefix("unsafe_"));
    numbers.is_some_and(|numbers| numbers.split('_').all(|part| part.parse::<u64>().is_ok()))
        && item.is_none_or(|item| item.position.is_none())
}

/// Gives `sorry` to each item whose code reaches `sorry` itself, or an item that has it.
fn spread_sorry(Dump { code, interface, facts, .. }: &mut Dump) {
    let graph = CallGraph::new(code, |_| false);
    let decls = || (0..).map(DeclId).zip(&code.decls);
    let culprits = BTreeMap::from_iter(decls().filter_map(|(id, decl)| {
        let written = decl.name.split("._at_.").next().unwrap_or_default();
        let written = written.trim_end_matches("._redArg");
        let is_hole = graph.callees(id).iter().any(|it| code.decls[it.index()].name == "sorryAx");
        let culprit = facts.items.get(written).and_then(Item::sorry).or(is_hole.then_some(written));
        Some((id, culprit?.to_owned()))
    }));
    let chains = graph.chains_to(culprits.keys().copied());
    let exports = interface.functions.iter().filter_map(|function| match function.target {
        Target::Call(decl) => Some((decl, &function.name.constant)),
        Target::Construct(_) => None,
    });
    for (id, name) in decls().map(|(id, decl)| (id, &decl.name)).chain(exports) {
        if let Some(item) = facts.items.get_mut(name).filter(|item| item.sorry().is_none())
            && let Some(end) = chains.from(id).last()
        {
            let name = culprits[&end].clone();
            item.caveats.insert(0, Caveat { kind: CaveatKind::Sorry, name });
        }
    }
}

/// A promise for each extern with a body of which a theorem says what it can return. The dump does not
/// say what rests on that theorem, so the promise lists no items.
fn suspected_promises(dump: &Dump) -> Vec<Promise> {
    let with_body = dump.code.decls.iter().filter(|decl| match &decl.def {
        Def::Extern(external) => !external.toolchain && external.fallback.is_some(),
        _ => false,
    });
    let with_body: HashSet<_> = with_body.map(|decl| &decl.name).collect();
    let theorems = dump.facts.theorems.iter().filter(|it| it.item.signature.contains("CanReturn"));
    let promises = theorems.flat_map(|theorem| {
        let witness = theorem.item.signature.split_whitespace().next().unwrap_or_default();
        theorem.mentions.iter().filter(|name| with_body.contains(name)).map(|external| Promise {
            external: external.clone(),
            witness: witness.to_owned(),
            items: Vec::new(),
        })
    });
    promises.collect()
}
