//! The options `deny` and `allow`: what the selected items may not rest on.

use std::collections::BTreeSet;

use lungo_ir::Dump;
use syn::{Error, Result};

use crate::input::options::{Options, is_under};

/// `items` has the Lean name of each selected item, with the dump that describes it.
pub fn check(options: &Options, dumps: &[Dump], items: &[(&Dump, &str)]) -> Result<()> {
    let initializers = dumps.iter().flat_map(|dump| {
        dump.code
            .initializers
            .iter()
            .map(move |it| (dump, dump.code.decls[it.action.index()].name.as_str()))
    });
    let (allowed, mut used) =
        (Vec::from_iter(options.allow.iter().map(syn::LitStr::value)), BTreeSet::new());
    for (dump, name) in items.iter().copied().chain(initializers) {
        for caveat in dump.facts.items.get(name).into_iter().flat_map(|item| &item.caveats) {
            let Some(denial) = options.deny.iter().find(|denial| denial.kind == caveat.kind) else {
                continue;
            };
            let Some(exception) =
                allowed.iter().position(|allowed| is_under(&caveat.name, allowed))
            else {
                let (culprit, predicate) = (&caveat.name, caveat.kind.predicate());
                let subject = if culprit == name {
                    format!("`{name}`")
                } else {
                    format!("`{name}` rests on `{culprit}`, which")
                };
                let message = format!(
                    "{subject} {predicate}\nhelp: leave it out with `except`, or accept that with `allow = [{culprit:?}]`"
                );
                return Err(Error::new(denial.span, message));
            };
            used.insert(exception);
        }
    }
    match options.allow.iter().enumerate().find(|(position, _)| !used.contains(position)) {
        Some((_, entry)) => {
            let message = format!(
                "nothing that `deny` forbids is named `{}`\nhelp: remove it from `allow`",
                entry.value()
            );
            Err(Error::new(entry.span(), message))
        }
        None => Ok(()),
    }
}
