//! Makes the instances of several dumps one list, in which no two apply to the same types.
//!
//! A module that declares a special instance has no general rule where that applies, while a module that
//! it imports may. Lean's answer with both imported is the special one, so the general rule goes.
//!
//! A module may also import the special instance and still have a general rule. It has then overridden that
//! instance, or cannot see it, or has a rule whose premises fail there. A dump does not tell which, so that is refused.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use lungo_ir::Dump;
use lungo_ir::interface::{ClassId, Instance, Interface, Omitted, OmittedKind, Provenance};

use crate::plan::identify::{overlap, rule, show, subsumes};
use crate::plan::represent::{grounds, underlying_classes};

const CURE: &str =
    "help: use a module that imports both in their place, or put the two in separate invocations";

/// Whether the module of `one` imports that of `other`, as far as the files of the project tell.
fn imports(one: &Dump, other: &Dump) -> bool {
    (1..one.sources.len()).contains(&other.sources.len())
        && other.sources.iter().all(|source| one.sources.contains(source))
}

/// Whether the module of the `general` rule imports the `special` instance, and so may have overridden it.
fn may_override(
    (general, of_general): (&Instance, &Dump),
    (special, of_special): (&Instance, &Dump),
) -> bool {
    // The library overrides nothing, an instance does not override itself, and an importer has the last word.
    if general.provenance == Provenance::Library
        || (general.item.is_some() && general.item == special.item)
        || imports(of_special, of_general)
    {
        return false;
    }
    // The dump that has the special instance need not be that of the module which declares it.
    let item = special.item.as_ref().and_then(|name| of_special.facts.items.get(name));
    let is_declared_in_import = item.and_then(|it| it.position.as_ref()).is_some_and(|at| {
        let mut files =
            of_special.sources.iter().filter(|it| Path::new(&it.path).ends_with(&at.file));
        files.any(|file| of_general.sources.contains(file))
    });
    special.provenance == Provenance::Library
        || is_declared_in_import
        || imports(of_general, of_special)
}

/// Removes each general rule that overlaps a special instance, or fails. `sources` has the dump of each instance, and
/// is kept in step.
pub fn reconcile(interface: &mut Interface, sources: &mut Vec<&Dump>) -> Result<(), String> {
    let all = &interface.instances;
    let bounds = interface.defs.iter().flat_map(|def| &def.bounds);
    let built_on = underlying_classes(interface, bounds.map(|it| it.class));
    let fingerprints = Vec::from_iter(all.iter().map(|it| rule(interface, it).fingerprint));
    let covers = |one: usize, other: usize| subsumes(interface, &all[one].bound, &all[other].bound);

    let (mut by_class, mut overlaps) = (BTreeMap::<_, Vec<usize>>::new(), Vec::new());
    for (later, instance) in all.iter().enumerate() {
        let earlier = by_class.entry(instance.bound.class).or_default();
        let rivals = earlier.iter().filter(|&&earlier| {
            !std::ptr::eq(sources[earlier], sources[later])
                && overlap(interface, &all[earlier].bound, &instance.bound)
        });
        overlaps.extend(rivals.map(|&earlier| (earlier, later)));
        earlier.push(later);
    }
    let (alike, unlike): (Vec<_>, Vec<_>) =
        overlaps.into_iter().partition(|&(one, other)| fingerprints[one] == fingerprints[other]);

    let (mut dropped, mut omitted) = (BTreeSet::new(), Vec::new());
    for (one, other) in unlike {
        let (general, special) = if covers(one, other) { (one, other) } else { (other, one) };
        let (first, second) = (&sources[one].module, &sources[other].module);
        let refusal = |advice: String| {
            let shown = show(interface, &all[special].bound);
            Err(format!(
                "the dumps of `{first}` and `{second}` disagree about the instance `{shown}`\n{advice}"
            ))
        };
        let is_refinement = covers(general, special) && !covers(special, general);
        // A value that was built on the general rule would meet code that assumes the special instance.
        if !is_refinement || built_on.contains(&all[one].bound.class) {
            return refusal(format!(
                "help: run `cargo lungo dump {first} {second}`; if only one of them imports that instance, \
                 use a module that imports both in their place"
            ));
        }
        if may_override((&all[general], sources[general]), (&all[special], sources[special])) {
            return refusal(format!(
                "note: `{}` imports it and yet has the general rule `{}`\n{CURE}",
                sources[general].module,
                show(interface, &all[general].bound)
            ));
        }
        // An instance of another class, such as a proof, would meet code that assumes the other of the two.
        let mut classes = (0..).map(ClassId).zip(&interface.classes);
        if let Some((_, mixin)) =
            classes.find(|it| grounds(interface, it.0).contains(&all[one].bound.class))
        {
            let mixin = &mixin.name.text;
            return refusal(format!("note: an instance of `{mixin}` may rest on it\n{CURE}"));
        }
        if dropped.insert(general) {
            let reason = format!(
                "`{}` overrides it for some types; use a module that imports both in their place",
                sources[special].module
            );
            omitted.push(Omitted {
                kind: OmittedKind::Instance,
                name: show(interface, &all[general].bound),
                reason,
            });
        }
    }
    for (one, other) in alike {
        if !dropped.contains(&one) && !dropped.contains(&other) {
            dropped.insert(if covers(other, one) && !covers(one, other) { one } else { other });
        }
    }

    interface.omitted.extend(omitted);
    let pairs = std::mem::take(&mut interface.instances).into_iter().zip(sources.drain(..));
    let left = pairs.enumerate().filter(|(index, _)| !dropped.contains(index));
    (interface.instances, *sources) = left.map(|(_, pair)| pair).unzip();
    Ok(())
}
