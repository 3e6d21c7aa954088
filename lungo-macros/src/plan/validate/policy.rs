//! The options `deny` and `allow`: what the selected items may not rest on.

use std::collections::BTreeSet;

use lungo_ir::interface::Effect;
use lungo_ir::{Dump, samples::Samples};
use syn::{Error, Result};

use crate::input::options::{Denied, Options, is_under};

/// `items` has the Lean name of each selected item, with the dump that describes it. Under `weak_samples`,
/// `samples` has those of each dump.
pub fn check(
    options: &Options,
    dumps: &[Dump],
    samples: &[Samples],
    items: &[(&Dump, &str)],
) -> Result<()> {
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
            let Some(denial) = options.denial(Denied::Caveat(caveat.kind)) else {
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
    if let Some(denial) = options.denial(Denied::WeakSamples) {
        let selected = BTreeSet::from_iter(items.iter().map(|(dump, name)| (&dump.module, *name)));
        for (dump, samples) in dumps.iter().zip(samples) {
            for (name, fault) in weaknesses(dump, samples) {
                if !selected.contains(&(&dump.module, name)) {
                    continue;
                }
                let Some(exception) = allowed.iter().position(|allowed| is_under(name, allowed))
                else {
                    let message = format!(
                        "`{name}` {fault}\nhelp: write calls of it in the `.inputs` file beside the dump and \
                         run `cargo lungo dump`, or accept that with `allow = [{name:?}]`"
                    );
                    return Err(Error::new(denial.span, message));
                };
                used.insert(exception);
            }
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

/// Each pure export of `dump` whose samples are weak or absent, with what to say of it.
fn weaknesses<'a>(dump: &Dump, samples: &'a Samples) -> Vec<(&'a str, String)> {
    let pure = dump.interface.exports().filter(|it| it.signature.effect == Effect::Pure);
    let pure = BTreeSet::from_iter(pure.map(|it| &it.name.constant));
    let weak = samples.found.functions.iter().filter_map(|it| {
        let fault = match it.coverage {
            Some(_) => format!("has weak samples: {}", it.weakness()?),
            None => "has samples of an older format, which do not say what they reach".to_owned(),
        };
        Some((&*it.name, fault))
    });
    let absent = samples.found.skipped.iter().filter(|it| pure.contains(&it.name));
    weak.chain(absent.map(|it| (&*it.name, format!("has no samples: {}", it.reason)))).collect()
}
