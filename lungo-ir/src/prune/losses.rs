//! Finds the items of an interface that must be left out because they need a faulty part.

use std::collections::{BTreeMap, HashMap, VecDeque};
use std::mem;

use super::instances;
use crate::code::DeclId;
use crate::interface::{DefId, Interface, Kind, Target, Ty, TyId};
use crate::item::Item;
use crate::walk::{Index, Walk};

/// Each item that is lost, with the reason. `fault_of` says why a declaration cannot run, if it cannot.
///
/// It takes from each type the code that cannot run and that the type can do without.
pub(super) fn find(
    interface: &mut Interface,
    mut lost: BTreeMap<Item, String>,
    fault_of: impl Fn(DeclId) -> Option<String>,
) -> BTreeMap<Item, String> {
    let mut users = HashMap::<Item, Vec<Item>>::new();
    for (user, instance) in instances::needed(interface, &lost) {
        users.entry(instance).or_default().push(user);
    }
    shed_constructors(interface, &mut lost, &fault_of);
    shed_keys(interface, &mut lost, &fault_of);
    walk_needs(interface, |user, index| {
        let needed = match index {
            Index::Ty(id) => Item::Ty(*id),
            Index::Def(id) => Item::Def(*id),
            Index::Class(id) => Item::Class(*id),
            Index::Decl(id) => {
                if let Some(reason) = fault_of(*id) {
                    lost.entry(user).or_insert(reason);
                }
                return;
            }
        };
        users.entry(needed).or_default().push(user);
    });

    let passed_on = |(&item, reason): (&Item, &String)| match item {
        Item::Ty(_) => (item, reason.clone()),
        _ => (item, format!("it needs `{}`, which is left out: {reason}", interface.name_of(item))),
    };
    let mut pending = VecDeque::from_iter(lost.iter().map(passed_on));
    while let Some((item, reason)) = pending.pop_front() {
        for user in users.remove(&item).unwrap_or_default() {
            lost.entry(user).or_insert_with(|| {
                pending.push_back((user, reason.clone()));
                reason.clone()
            });
        }
    }
    lost
}

/// Calls `need` with each item and each index that it cannot do without.
fn walk_needs(interface: &mut Interface, mut need: impl FnMut(Item, Index)) {
    fn each(all: &mut [impl Walk], item: fn(usize) -> Item, need: &mut impl FnMut(Item, Index)) {
        for (position, part) in all.iter_mut().enumerate() {
            part.walk(&mut |index| need(item(position), index));
        }
    }
    each(&mut interface.types, |position| Item::Ty(TyId(position as u32)), &mut need);
    each(&mut interface.functions, Item::Function, &mut need);
    each(&mut interface.instances, Item::Instance, &mut need);
    each(&mut interface.aliases, Item::Alias, &mut need);
    each(&mut interface.externs, Item::Extern, &mut need);
    // A map does not need any one type of key.
    let mut defs = interface.defs.clone();
    for def in &mut defs {
        if let Kind::Map { keyed, .. } = &mut def.kind {
            keyed.clear();
        }
    }
    each(&mut defs, |position| Item::Def(DefId(position as u32)), &mut need);
}

/// Rust builds a handle only through a function for its constructor, so only that needs the code for it.
fn shed_constructors(
    interface: &mut Interface,
    lost: &mut BTreeMap<Item, String>,
    fault_of: impl Fn(DeclId) -> Option<String>,
) {
    let mut unbuildable = HashMap::new();
    for (id, def) in (0..).map(DefId).zip(&mut interface.defs).filter(|it| it.1.handle.is_some()) {
        for (tag, ctor) in (0..).zip(&mut def.ctors) {
            if let Some(reason) = ctor.make.and_then(&fault_of) {
                ctor.make = None;
                unbuildable.insert((id, tag), reason);
            }
        }
    }
    for (index, function) in interface.functions.iter().enumerate() {
        if let Target::Construct(tag) = function.target
            && let Some(id) =
                interface.types.get(function.signature.result.index()).and_then(Ty::def)
            && let Some(reason) = unbuildable.get(&(id, tag))
        {
            lost.insert(Item::Function(index), reason.clone());
        }
    }
}

/// Drops the operations of a map for a key if they cannot run. Without others, maps of that key are lost.
fn shed_keys(
    interface: &mut Interface,
    lost: &mut BTreeMap<Item, String>,
    fault_of: impl Fn(DeclId) -> Option<String>,
) {
    let mut unusable = HashMap::new();
    for (id, def) in (0..).map(DefId).zip(&mut interface.defs) {
        let Kind::Map { generic, keyed } = &mut def.kind else { continue };
        for it in mem::take(keyed) {
            match it.operations.all().iter().find_map(|&(decl, _)| fault_of(decl)) {
                None => keyed.push(it),
                Some(reason) if generic.is_none() => drop(unusable.insert((id, it.key), reason)),
                Some(_) => {}
            }
        }
    }
    for (id, ty) in (0..).map(TyId).zip(&interface.types) {
        if let Ty::Named { def, args } = ty
            && let Some(reason) = args.first().and_then(|key| unusable.get(&(*def, *key)))
        {
            lost.insert(Item::Ty(id), reason.clone());
        }
    }
}
