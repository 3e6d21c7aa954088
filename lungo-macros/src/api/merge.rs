//! The interfaces of several dumps as one, in which equal types have equal indices.

use std::collections::HashMap;

use lungo_ir::Bundle;
use lungo_ir::code::DeclId;
use lungo_ir::interface::{
    DefId, Effect, Function, Interface, Map, MapId, Signature, Target, Ty, TyId, TypeDef,
};

/// An interface whose [`DeclId`]s are those of the linked program.
#[derive(Default)]
pub struct Merged<'a> {
    pub interface: Interface,
    /// The dump that documents each of `interface.defs`.
    pub def_sources: Vec<&'a Bundle>,
    /// The same for `interface.functions`.
    pub function_sources: Vec<&'a Bundle>,
    type_ids: HashMap<Ty, TyId>,
    def_ids: HashMap<&'a str, DefId>,
    map_ids: HashMap<&'a str, MapId>,
    /// What tells functions apart: the constant, its file and, for a constructor, the type.
    function_ids: HashMap<(&'a str, Option<&'a str>, Option<TyId>), usize>,
}

/// Where the indices of one dump went.
struct Relocation<'a> {
    types: Vec<TyId>,
    decls: &'a [DeclId],
}

impl Relocation<'_> {
    fn ty(&self, ty: &mut TyId) {
        *ty = self.types[ty.index()];
    }

    fn decl(&self, decl: &mut DeclId) {
        *decl = self.decls[decl.index()];
    }

    fn effect(&self, effect: &mut Effect) {
        if let Effect::Eio(error) = effect {
            self.ty(error);
        }
    }

    fn signature(&self, signature: &mut Signature) {
        for param in &mut signature.params {
            param.ty.iter_mut().for_each(|ty| self.ty(ty));
            param.guard.iter_mut().flat_map(|guard| &mut guard.check).for_each(|d| self.decl(d));
        }
        self.effect(&mut signature.effect);
        self.ty(&mut signature.result);
    }

    fn def(&self, mut def: TypeDef) -> TypeDef {
        def.display.iter_mut().for_each(|decl| self.decl(decl));
        for ctor in &mut def.ctors {
            ctor.make.iter_mut().for_each(|decl| self.decl(decl));
            ctor.fields.iter_mut().flat_map(|field| &mut field.ty).for_each(|ty| self.ty(ty));
        }
        def
    }

    fn map(&self, mut map: Map) -> Map {
        let Map { key, empty, insert, erase, get, size, entries, .. } = &mut map;
        self.ty(key);
        [empty, insert, erase, get, size, entries].into_iter().for_each(|decl| self.decl(decl));
        map
    }

    fn function(&self, mut function: Function) -> Function {
        function.owner.iter_mut().for_each(|ty| self.ty(ty));
        self.signature(&mut function.signature);
        if let Target::Call(decl) = &mut function.target {
            self.decl(decl);
        }
        function
    }
}

/// The index for `identity`: the one that it has, or else the next.
fn allot<'a, Id: Copy>(ids: &mut HashMap<&'a str, Id>, identity: &'a str, id: fn(u32) -> Id) -> Id {
    let next = id(ids.len() as u32);
    *ids.entry(identity).or_insert(next)
}

impl<'a> Merged<'a> {
    /// Adds the interface of `dump`, whose declarations are at `decls` in the program.
    /// Fails with the name of a type that an earlier dump describes differently.
    pub fn add(&mut self, dump: &'a Bundle, decls: &[DeclId]) -> Result<(), String> {
        let from = &dump.interface;
        let defs: Vec<_> =
            from.defs.iter().map(|def| allot(&mut self.def_ids, &def.identity, DefId)).collect();
        let maps: Vec<_> =
            from.maps.iter().map(|map| allot(&mut self.map_ids, &map.identity, MapId)).collect();
        let mut moved = Relocation { types: Vec::new(), decls };
        for ty in &from.types {
            let id = self.intern(relocate(ty.clone(), &moved, &defs, &maps));
            moved.types.push(id);
        }
        for (def, id) in from.defs.iter().zip(defs) {
            self.add_def(id, moved.def(def.clone()), dump)?;
        }
        for (map, id) in from.maps.iter().zip(maps) {
            let map = moved.map(map.clone());
            match self.interface.maps.get(id.index()) {
                Some(known) if known.key != map.key => return Err(map.name.text),
                Some(_) => {}
                None => self.interface.maps.push(map),
            }
        }
        for original in &from.functions {
            let function = moved.function(original.clone());
            let constant = original.name.constant.as_str();
            let position = dump.facts.items.get(constant).and_then(|item| item.position.as_ref());
            let built = function.owner.filter(|_| matches!(function.target, Target::Construct(_)));
            let key = (constant, position.map(|position| position.file.as_str()), built);
            let next = self.interface.functions.len();
            if *self.function_ids.entry(key).or_insert(next) == next {
                self.interface.functions.push(function);
                self.function_sources.push(dump);
            }
        }
        for mut external in from.externs.iter().cloned() {
            external.signature.iter_mut().for_each(|signature| moved.signature(signature));
            self.interface.externs.push(external);
        }
        self.interface.omitted.extend(from.omitted.iter().cloned());
        Ok(())
    }

    fn intern(&mut self, ty: Ty) -> TyId {
        *self.type_ids.entry(ty).or_insert_with_key(|ty| {
            self.interface.types.push(ty.clone());
            TyId(self.interface.types.len() as u32 - 1)
        })
    }

    fn add_def(&mut self, id: DefId, def: TypeDef, dump: &'a Bundle) -> Result<(), String> {
        let Some(known) = self.interface.defs.get_mut(id.index()) else {
            self.interface.defs.push(def);
            self.def_sources.push(dump);
            return Ok(());
        };
        if (known.params, known.plain, &known.ctors) != (def.params, def.plain, &def.ctors) {
            return Err(def.name.text);
        }
        known.declared |= def.declared;
        known.display = known.display.or(def.display);
        Ok(())
    }
}

fn relocate(mut ty: Ty, moved: &Relocation, defs: &[DefId], maps: &[MapId]) -> Ty {
    match &mut ty {
        Ty::Builtin(_) | Ty::Param(_) => {}
        Ty::Array(part) | Ty::List(part) | Ty::Option(part) | Ty::Task(part) => moved.ty(part),
        Ty::Prod(first, second) | Ty::Except { ok: first, error: second } => {
            moved.ty(first);
            moved.ty(second);
        }
        Ty::Map { map, value } => {
            *map = maps[map.index()];
            moved.ty(value);
        }
        Ty::Fn { params, effect, result } => {
            params.iter_mut().chain([result]).for_each(|ty| moved.ty(ty));
            moved.effect(effect);
        }
        Ty::Named { def, args } => {
            *def = defs[def.index()];
            args.iter_mut().for_each(|ty| moved.ty(ty));
        }
    }
    ty
}
