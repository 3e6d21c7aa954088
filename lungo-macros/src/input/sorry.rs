//! Finds the items that rest on `sorry` only after linking, because another dump supplies the code of an extern.

use std::collections::HashMap;

use lungo_ir::Dump;
use lungo_ir::code::{Code, Def};
use lungo_ir::facts::{Caveat, CaveatKind, Item};

/// Adds the caveat `sorry` to the items of `later` that reach an extern which `earlier` implements with different code,
/// if that code rests on `sorry`. When the two dumps are linked, both use the implementation in `earlier`.
pub fn spread(earlier: &Dump, later: &mut Dump) {
    let Dump { code, facts, .. } = later;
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
