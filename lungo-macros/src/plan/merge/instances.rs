//! Makes the instances of several dumps one list, in which no two apply to the same types.
//!
//! A module that declares a special instance has no general rule where that applies, while a module that
//! it imports may. Lean's answer with both imported is the special one, so the general rule goes. But a
//! module that imports the special instance and still has a general rule has overridden it, and that rule stays.

use std::collections::{BTreeMap, BTreeSet};

use lungo_ir::Dump;
use lungo_ir::interface::{Interface, Omitted, OmittedKind};

use crate::plan::identify::{overlap, rule, show, subsumes};
use crate::plan::represent::underlying_classes;

/// Whether the module of `one` imports that of `other`, as far as the files of the project tell.
fn imports(one: &Dump, other: &Dump) -> bool {
    (1..one.sources.len()).contains(&other.sources.len())
        && other.sources.iter().all(|source| one.sources.contains(source))
}

/// `sources` has the dump of each instance, before and after.
pub fn reconcile(interface: &mut Interface, sources: &mut Vec<&Dump>) -> Result<(), String> {
    let all = &interface.instances;
    let built_on = underlying_classes(interface, interface.defs.iter().flat_map(|def| &def.bounds));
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
        let is_refinement = covers(general, special) && !covers(special, general);
        // A value that was built on the general rule would meet code that assumes the special instance.
        if !is_refinement || built_on.contains(&all[one].bound.class) {
            let (first, second) = (&sources[one].module, &sources[other].module);
            return Err(format!(
                "the dumps of `{first}` and `{second}` disagree about the instance `{}`\n\
                 help: run `cargo lungo dump {first} {second}`; if only one of them imports that instance, \
                 use a module that imports both in their place",
                show(interface, &all[special].bound)
            ));
        }
        if imports(sources[general], sources[special]) {
            dropped.insert(special);
        } else if dropped.insert(general) {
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
