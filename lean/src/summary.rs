//! What `dump` reports of a dump that it has made.

use std::collections::BTreeSet;

use lungo_compiler::primitive::leave_out_unsupported;
use lungo_ir::{Dump, interface::OmittedKind};

use crate::{listings, report};

/// Lists what `dump` leaves out and `old` did not, and warns of what a user would not expect. Both are verified.
pub fn report(mut dump: Dump, mut old: Dump) {
    leave_out_unsupported(&mut dump, &[]);
    leave_out_unsupported(&mut old, &[]);
    left_out(&dump, &old);
    for (decl, external) in listings::fallbacks(&dump).filter(|it| it.1.toolchain) {
        // The other fallbacks are what Lean's own runtime calls.
        if external
            .fallback
            .is_some_and(|id| dump.code.decls[id.index()].name.ends_with("_lungo_body"))
        {
            report::warning(format_args!(
                "lungo has no primitive for `{}`, so its Lean definition runs, which may be slow",
                decl.name
            ));
        }
    }
    let items = dump.facts.items.values();
    let all = items.chain(dump.facts.theorems.iter().map(|theorem| &theorem.item));
    for name in all.filter_map(|item| item.sorry()).collect::<BTreeSet<_>>() {
        report::warning(format_args!("`{name}` contains `sorry`"));
    }
    warn_if_empty(&dump);
}

fn left_out(dump: &Dump, old: &Dump) {
    let kinds = [
        (OmittedKind::Definition, ""),
        (OmittedKind::Type, "the type "),
        (OmittedKind::Instance, "the instance "),
    ];
    let mut repeated = 0;
    for (kind, label) in kinds {
        let known = BTreeSet::from_iter(listings::omitted(old, kind));
        for entry in listings::omitted(dump, kind) {
            match known.contains(&entry) {
                true => repeated += 1,
                false => report::status("Left out", format_args!("{label}{entry}")),
            }
        }
    }
    if repeated > 0 {
        let module = &dump.module;
        report::status(
            "Left out",
            format_args!("{repeated} as before; see `cargo lungo inspect {module}`"),
        );
    }
}

fn warn_if_empty(Dump { module, code, interface, .. }: &Dump) {
    let has_types = interface.defs.iter().any(|def| def.declared)
        || interface.classes.iter().any(|class| class.declared)
        || !interface.aliases.is_empty();
    if has_types || interface.exports().next().is_some() || code.main.is_some() {
        return;
    }
    let cause = match interface.omitted.is_empty() {
        true => {
            "a module exports its own public definitions and types, and those of the modules of its \
             package that it imports (under the `module` header, with `public import`)"
        }
        false => "all that it defines is left out",
    };
    report::warning(format_args!("{module} exports nothing: {cause}"));
}
