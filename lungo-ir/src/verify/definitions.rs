//! The checks of one type's definition.

use std::collections::HashSet;

use super::rules::{Check, find, require};
use super::types::{self, Types};
use crate::interface::{Constructor, DefId, Kind, MapOperations, Place, TypeDef};
use crate::plain::Contents;

/// How many indices a handle may hold.
const MAX_INDICES: u32 = 64;

pub(super) fn verify(types: &Types, contents: &Contents, id: DefId) -> Check {
    let def = &types.interface.defs[id.index()];
    types::name(&def.name)?;
    types::generics(def.params)?;
    require!(def.indices <= MAX_INDICES, "there are more than {MAX_INDICES} indices");
    def.bounds.iter().try_for_each(|bound| types.bound(bound, def.params))?;
    require!(!def.structure || def.ctors.len() == 1, "a structure has other than one constructor");
    for (tag, ctor) in def.ctors.iter().enumerate() {
        require!(ctor.layout.tag as usize == tag, "a constructor has the wrong tag");
        constructor(types, def, ctor)?;
    }
    kind(types, def)?;
    if def.handle.is_none() {
        require!(def.indices == 0, "a plain type has indices");
        if let Some(obstacle) = contents.obstacle(id) {
            return Err(format!("the type cannot be plain, because {obstacle}"));
        }
    }
    Ok(())
}

fn kind(types: &Types, def: &TypeDef) -> Check {
    if def.kind == Kind::Ordinary {
        return Ok(());
    }
    require!(def.ctors.is_empty(), "a type of this kind shows constructors");
    if def.kind.is_number() {
        require!(def.handle.is_none(), "a number is a handle");
        require!(def.params == 0 && def.bounds.is_empty(), "a number has parameters");
        return Ok(());
    }
    require!(def.handle.is_some(), "a map, a collection or an opaque type is plain");
    let Kind::Map { generic, keyed } = &def.kind else { return Ok(()) };
    require!(def.params == 2 && def.indices == 0, "a map has other parameters than key and value");
    let calls = |operations: &MapOperations, first: usize| {
        operations.all().iter().try_for_each(|&(decl, own)| types.call(decl, first + own).map(drop))
    };
    generic.iter().try_for_each(|operations| calls(operations, 2 + def.bounds.len()))?;
    let mut keys = HashSet::new();
    keyed.iter().try_for_each(|keyed| {
        types.ty(keyed.key, 0)?;
        require!(keys.insert(keyed.key), "a map has two sets of operations for one key");
        calls(&keyed.operations, 1)
    })
}

fn constructor(types: &Types, def: &TypeDef, ctor: &Constructor) -> Check {
    let layout = ctor.layout;
    for field in &ctor.fields {
        field.ty.map(|ty| types.ty(ty, def.params)).transpose()?;
        let is_inside = match field.place {
            Place::Erased => field.ty.is_none(),
            Place::Whole => def.ctors.len() == 1,
            Place::Object(index) => index < layout.objects,
            Place::USize(slot) => {
                slot.checked_sub(layout.objects).is_some_and(|index| index < layout.usizes)
            }
            Place::Scalar { ty, offset } => ty
                .fixed_size()
                .is_some_and(|size| offset.saturating_add(size) <= layout.scalar_bytes),
        };
        require!(is_inside, "a field lies outside its constructor");
    }
    let largest = layout.objects.max(layout.usizes).max(layout.scalar_bytes);
    require!(largest <= u32::from(u16::MAX), "a constructor is too large");
    if let Some(make) = ctor.make {
        let make = find(types.code, make)?;
        require!(make.params.len() >= ctor.fields.len(), "`{}` lacks a field", make.name);
    }
    Ok(())
}
