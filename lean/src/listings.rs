//! The lists that the command prints about a dump.

use std::collections::{BTreeMap, BTreeSet};

use lungo_compiler::primitive::Primitive;
use lungo_ir::code::{Decl, Def, Extern};
use lungo_ir::interface::{Function, Interface, OmittedKind};
use lungo_ir::passing::{self, Boundary};
use lungo_ir::promises::Promise;
use lungo_ir::{Dump, facts::Item, naming};

/// A title, and entries of one line or more.
pub type Listing = (String, Vec<String>);

/// All that `inspect` lists. `dump` is verified, and what lungo cannot run has been left out of it.
pub fn all(dump: &Dump) -> Vec<Listing> {
    let Dump { sources, inputs, code, interface, facts, promises, .. } = dump;
    let signature =
        |name: &str| facts.items.get(name).map_or(name, |item| &item.signature).to_owned();
    let types = interface.defs.iter().filter(|def| def.declared);
    let exports = interface.exports().map(|function| function.name.constant.as_str());
    let exports = exports.chain(code.main.map(|_| "main"));
    let handles = (interface.defs.iter())
        .filter_map(|def| Some(format!("{}, because {}", def.name.text, def.handle.as_ref()?)));
    let with_bodies = fallbacks(dump).filter(|(_, external)| !external.toolchain);
    let (proved, unproved): (Vec<_>, Vec<_>) =
        facts.theorems.iter().map(|theorem| &theorem.item).partition(|item| item.sorry().is_none());
    let trusted = facts.items.values().flat_map(|item| &item.caveats);
    let trusted = trusted.map(|caveat| format!("{} {}", caveat.name, caveat.kind.predicate()));
    let mut inputs = Vec::from_iter(inputs.iter().map(|it| dump.path_from_crate(&it.path)));
    inputs.dedup();

    let all = [
        ("Sources", sources.iter().map(|it| dump.path_from_crate(&it.path)).collect()),
        ("Other inputs", inputs),
        ("Types", types.map(|def| signature(&def.name.constant)).collect()),
        ("Exports", exports.map(signature).collect()),
        ("Definitions that are left out", omitted(dump, OmittedKind::Definition).collect()),
        ("Types that are left out", omitted(dump, OmittedKind::Type).collect()),
        ("Instances that are left out", omitted(dump, OmittedKind::Instance).collect()),
        ("Instances that Rust has", instances(interface)),
        ("Handles", handles.collect()),
        ("What a call costs, with no option of the macro", costs(dump)),
        ("Rust names that avoid a clash", naming::unusual(interface)),
        (
            "Externs that run their Lean body unless Rust supplies them",
            with_bodies.map(|(decl, it)| format!("{} ({:?})", decl.name, it.symbol)).collect(),
        ),
        ("Actions that need `unsafe`", promises.iter().map(promise).collect()),
        ("Theorems", proved.into_iter().map(theorem).collect()),
        ("Claims that are not proved", unproved.into_iter().map(theorem).collect()),
        ("What the proofs do not cover", Vec::from_iter(trusted.collect::<BTreeSet<_>>())),
    ];
    all.map(|(title, entries)| (title.to_owned(), entries)).into()
}

/// The instances of the classes that Rust has as traits, and how to get another.
fn instances(interface: &Interface) -> Vec<String> {
    let cure = "-- If Lean has an instance for a type that these do not cover, name the type in the module,\n\
                -- as in `abbrev Row := Nat × String`, and dump it again.";
    let cure = (!interface.classes.is_empty()).then(|| cure.to_owned());
    let mut subjects = BTreeMap::<_, BTreeSet<_>>::new();
    for instance in &interface.instances {
        let class = &interface.classes[instance.bound.class.index()].name.text;
        subjects.entry(class).or_default().insert(interface.subject_of(instance));
    }
    let entry =
        |(class, types): (_, BTreeSet<_>)| format!("{class}: {}", Vec::from_iter(types).join(", "));
    subjects.into_iter().map(entry).chain(cure).collect()
}

/// Each export that has a cost which grows with its values, with a line for each such cost.
fn costs(Dump { code, interface, .. }: &Dump) -> Vec<String> {
    let boundary = Boundary::new(interface, &BTreeSet::new());
    let retention = lungo_compiler::retention(code, &BTreeSet::new());
    let entry = |function: &Function| {
        let lines = boundary.costs(function, passing::retention(function, &retention), false);
        (!lines.is_empty()).then(|| format!("{}\n  {}", function.name.text, lines.join("\n  ")))
    };
    interface.exports().filter_map(entry).collect()
}

/// Each item of this kind that is left out, with the reason.
pub fn omitted(dump: &Dump, kind: OmittedKind) -> impl Iterator<Item = String> {
    let all = dump.interface.omitted.iter().filter(move |it| it.kind == kind);
    all.map(|it| format!("{}: {}", it.name, it.reason))
}

/// The externs for which Lean code runs, since the runtime has no primitive.
pub fn fallbacks(dump: &Dump) -> impl Iterator<Item = (&Decl, &Extern)> {
    dump.code.decls.iter().filter_map(|decl| match &decl.def {
        Def::Extern(it) if it.fallback.is_some() && Primitive::named(&it.symbol).is_none() => {
            Some((decl, it))
        }
        _ => None,
    })
}

fn promise(Promise { external, witness, items }: &Promise) -> String {
    let users =
        if items.is_empty() { String::new() } else { format!(", for {}", items.join(", ")) };
    format!("{external}: `{witness}` assumes its answer{users}")
}

fn theorem(item: &Item) -> String {
    let caveats =
        item.caveats.iter().map(|it| format!("\n  -- {} {}", it.name, it.kind.predicate()));
    item.signature.clone() + &caveats.collect::<String>()
}
