//! The classes that another class may take an instance of, as `LawfulBEq α` takes a `BEq α`.
//!
//! A dump does not record them. But it lists them before that class, and wherever it asks for that class it
//! has their instances too. So this finds all of them, and may find more.

use std::collections::{BTreeMap, BTreeSet};

use lungo_ir::interface::{Bound, Class, ClassId, Interface, Ty};

use super::identify::is_closed;

/// Whether `class` is one of Lean's library, without fixed arguments.
fn is_library(class: &Class) -> bool {
    class.module.is_none()
        && class.name.namespace == ["classes"]
        && class.name.text == class.name.constant
}

/// `given`, and the classes that have a generic rule whose premises can be met from those.
fn available(interface: &Interface, mut given: BTreeSet<ClassId>) -> BTreeSet<ClassId> {
    loop {
        let before = given.len();
        for rule in interface.instances.iter().filter(|it| it.generics > 0) {
            let is_met = |it: &Bound| given.contains(&it.class) || is_closed(interface, it);
            if !given.contains(&rule.bound.class) && rule.premises.iter().all(is_met) {
                given.insert(rule.bound.class);
            }
        }
        if given.len() == before {
            return given;
        }
    }
}

/// Each class that `interface` asks for, with the classes that it may take an instance of.
pub fn possible_parents(interface: &Interface) -> BTreeMap<ClassId, BTreeSet<ClassId>> {
    let contexts = (interface.functions.iter().map(|it| Vec::from_iter(it.signature.bounds())))
        .chain(interface.defs.iter().map(|it| Vec::from_iter(&it.bounds)))
        .chain(interface.instances.iter().map(|it| Vec::from_iter(&it.premises)));
    let is_open = |ty: &_| interface.mentions(*ty, &mut |ty| matches!(ty, Ty::Param(_)));
    let (mut parents, mut known) = (BTreeMap::new(), BTreeMap::new());
    for context in contexts {
        for bound in &context {
            let (id, class) = (bound.class, &interface.classes[bound.class.index()]);
            // An older format promises neither the order nor the instances.
            let is_migrated = class.fingerprint.is_none();
            let possible: &mut BTreeSet<_> = parents.entry(id).or_insert_with(|| {
                let may_be = |other: ClassId, parent| match is_migrated {
                    true => other != id,
                    false => other < id && (!is_library(class) || is_library(parent)),
                };
                let all = (0..).map(ClassId).zip(&interface.classes);
                all.filter(|&(other, parent)| may_be(other, parent)).map(|it| it.0).collect()
            });
            if !is_migrated && !possible.is_empty() && bound.args.iter().all(is_open) {
                let others = context.iter().map(|it| it.class).filter(|other| *other != id);
                let found = known
                    .entry(BTreeSet::from_iter(others))
                    .or_insert_with_key(|others| available(interface, others.clone()));
                possible.retain(|parent| found.contains(parent));
            }
        }
    }
    parents
}
