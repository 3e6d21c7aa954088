//! The checks of each item of an interface. After a fault in one item, the other items are still checked.

use std::collections::{BTreeMap, HashSet};

use super::rules::{Check, require};
use super::types::{self, Types};
use super::{definitions, functions};
use crate::code::Code;
use crate::interface::{Alias, Class, ClassId, DefId, Instance, Interface, TyId};
use crate::{item::Item, plain::Contents};

pub(super) fn faults(interface: &Interface, code: &Code) -> BTreeMap<Item, String> {
    let (types, contents) = (Types::new(interface, code), Contents::of(interface));
    let mut faults = BTreeMap::new();
    let mut note = |item: Item, check: Check| faults.extend(check.err().map(|it| (item, it)));
    let unique = |is_new: bool| if is_new { Ok(()) } else { Err("it is listed twice".to_owned()) };

    for (id, extent) in (0..).map(TyId).zip(&types.extents) {
        note(Item::Ty(id), extent.clone().map(drop));
    }
    let mut seen = HashSet::new();
    for (id, def) in (0..).map(DefId).zip(&interface.defs) {
        let check = definitions::verify(&types, &contents, id);
        note(Item::Def(id), unique(seen.insert(&def.identity)).and(check));
    }
    let mut seen = HashSet::new();
    for (id, it) in (0..).map(ClassId).zip(&interface.classes) {
        note(Item::Class(id), unique(seen.insert(&it.identity)).and(class(it)));
    }
    for (index, function) in interface.functions.iter().enumerate() {
        note(Item::Function(index), functions::verify(&types, function));
    }
    let mut seen = HashSet::new();
    for (index, it) in interface.instances.iter().enumerate() {
        note(Item::Instance(index), unique(seen.insert(&it.bound)).and(instance(&types, it)));
    }
    for (index, it) in interface.aliases.iter().enumerate() {
        note(Item::Alias(index), alias(&types, it));
    }
    for (index, external) in interface.externs.iter().enumerate() {
        if let Ok(signature) = &external.signature {
            note(Item::Extern(index), functions::signature(&types, signature));
        }
    }
    faults
}

fn class(class: &Class) -> Check {
    require!(class.params > 0, "a class has no type parameter");
    types::generics(class.params).and(types::name(&class.name))
}

fn instance(types: &Types, Instance { generics, bound, premises, code, .. }: &Instance) -> Check {
    types::generics(*generics)?;
    premises.iter().chain([bound]).try_for_each(|bound| types.bound(bound, *generics))?;
    let mut params = 0;
    for &arg in &bound.args {
        params |= types.ty(arg, *generics)?.params;
    }
    require!(params.count_ones() == *generics, "its types do not decide all its type parameters");
    code.map_or(Ok(()), |decl| types.call(decl, *generics as usize + premises.len()).map(drop))
}

fn alias(types: &Types, alias: &Alias) -> Check {
    types::name(&alias.name)?;
    types::generics(alias.generics)?;
    types.ty(alias.ty, alias.generics).map(drop)
}
