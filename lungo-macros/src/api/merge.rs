//! The interfaces of several dumps as one, in which equal types have equal indices.

use std::collections::HashMap;

use lungo_ir::Bundle;
use lungo_ir::code::DeclId;
use lungo_ir::interface::{
    DefId, Effect, Function, Interface, Map, MapId, Signature, Target, Ty, TyId, TypeDef,
};
use lungo_ir::section::edition2::{Bound, Class, ClassId, DefNote, Instance, Kind, Notes, Role};

/// What tells functions apart: the constant, its file, its role and, unless it is an export, its type.
type FunctionKey<'a> = (&'a str, Option<&'a str>, Role, Option<TyId>);

/// An interface whose [`DeclId`]s are those of the linked program.
#[derive(Default)]
pub struct Merged<'a> {
    pub interface: Interface,
    pub notes: Notes,
    /// The dump that documents each of `interface.defs`.
    pub def_sources: Vec<&'a Bundle>,
    /// The same for `interface.functions`, and for the lists in `notes`.
    pub function_sources: Vec<&'a Bundle>,
    pub class_sources: Vec<&'a Bundle>,
    pub instance_sources: Vec<&'a Bundle>,
    pub alias_sources: Vec<&'a Bundle>,
    type_ids: HashMap<Ty, TyId>,
    def_ids: HashMap<String, DefId>,
    map_ids: HashMap<String, MapId>,
    class_ids: HashMap<String, ClassId>,
    instance_ids: HashMap<Bound, usize>,
    function_ids: HashMap<FunctionKey<'a>, usize>,
}

/// Where the indices of one dump went.
struct Relocation<'a> {
    types: Vec<TyId>,
    defs: Vec<DefId>,
    maps: Vec<MapId>,
    classes: Vec<ClassId>,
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

    fn bound(&self, bound: &mut Bound) {
        bound.class = self.classes[bound.class.index()];
        bound.args.iter_mut().for_each(|ty| self.ty(ty));
    }

    fn note(&self, mut note: DefNote) -> DefNote {
        note.bounds.iter_mut().for_each(|bound| self.bound(bound));
        if let Kind::Map { operations, specialised } = &mut note.kind {
            operations.iter_mut().for_each(|decl| self.decl(decl));
            specialised.iter_mut().for_each(|map| *map = self.maps[map.index()]);
        }
        note
    }

    fn instance(&self, mut instance: Instance) -> Instance {
        instance.premises.iter_mut().chain([&mut instance.bound]).for_each(|it| self.bound(it));
        instance.code.iter_mut().for_each(|decl| self.decl(decl));
        instance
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
fn allot<Id: Copy>(ids: &mut HashMap<String, Id>, identity: &str, id: fn(u32) -> Id) -> Id {
    let next = id(ids.len() as u32);
    *ids.entry(identity.to_owned()).or_insert(next)
}

impl<'a> Merged<'a> {
    /// The type whose method or member `function` is.
    pub fn owner(&self, function: &Function) -> Option<DefId> {
        match self.interface.types[function.owner?.index()] {
            Ty::Named { def, .. } => Some(def),
            _ => None,
        }
    }

    /// Adds an interface of `dump`, whose declarations are at `decls` in the program.
    /// Fails with the name of a type or an instance that an earlier dump describes differently.
    pub fn add(
        &mut self,
        dump: &'a Bundle,
        (from, notes): (&'a Interface, &Notes),
        decls: &[DeclId],
    ) -> Result<(), String> {
        let defs: Vec<_> =
            from.defs.iter().map(|def| allot(&mut self.def_ids, &def.identity, DefId)).collect();
        let maps: Vec<_> =
            from.maps.iter().map(|map| allot(&mut self.map_ids, &map.identity, MapId)).collect();
        let class = |class: &Class| {
            let id = allot(&mut self.class_ids, &class.identity, ClassId);
            if id.index() == self.notes.classes.len() {
                self.notes.classes.push(class.clone());
                self.class_sources.push(dump);
            }
            (self.notes.classes[id.index()].params == class.params)
                .then_some(id)
                .ok_or_else(|| class.name.text.clone())
        };
        let classes = notes.classes.iter().map(class).collect::<Result<_, _>>()?;
        let mut moved = Relocation { types: Vec::new(), defs, maps, classes, decls };
        for ty in &from.types {
            let id = self.intern(relocate(ty.clone(), &moved));
            moved.types.push(id);
        }
        for ((def, note), id) in from.defs.iter().zip(&notes.defs).zip(&moved.defs) {
            self.add_def(*id, (moved.def(def.clone()), moved.note(note.clone())), dump)?;
        }
        for (map, id) in from.maps.iter().zip(&moved.maps) {
            let map = moved.map(map.clone());
            match self.interface.maps.get(id.index()) {
                Some(known) if known.key != map.key => return Err(map.name.text),
                Some(_) => {}
                None => self.interface.maps.push(map),
            }
        }
        for (original, note) in from.functions.iter().zip(&notes.functions) {
            let function = moved.function(original.clone());
            let constant = original.name.constant.as_str();
            let position = dump.facts.items.get(constant).and_then(|item| item.position.as_ref());
            let built = function.owner.filter(|_| note.role != Role::Export);
            let key = (constant, position.map(|position| position.file.as_str()), note.role, built);
            let next = self.interface.functions.len();
            if *self.function_ids.entry(key).or_insert(next) == next {
                let mut note = note.clone();
                note.instances.iter_mut().for_each(|(_, bound)| moved.bound(bound));
                self.notes.functions.push(note);
                self.interface.functions.push(function);
                self.function_sources.push(dump);
            }
        }
        for mut external in from.externs.iter().cloned() {
            external.signature.iter_mut().for_each(|signature| moved.signature(signature));
            self.interface.externs.push(external);
        }
        self.interface.omitted.extend(from.omitted.iter().cloned());
        self.notes.omitted_types.extend(notes.omitted_types.iter().cloned());
        let known = self.notes.aliases.len();
        for mut alias in notes.aliases.iter().cloned() {
            moved.ty(&mut alias.ty);
            if !self.notes.aliases[..known].contains(&alias) {
                self.notes.aliases.push(alias);
                self.alias_sources.push(dump);
            }
        }
        notes
            .instances
            .iter()
            .try_for_each(|it| self.add_instance(moved.instance(it.clone()), dump))
    }

    fn add_instance(&mut self, instance: Instance, dump: &'a Bundle) -> Result<(), String> {
        let next = self.notes.instances.len();
        let position = *self.instance_ids.entry(instance.bound.clone()).or_insert(next);
        match self.notes.instances.get(position) {
            Some(known) if (known.print, &known.item) == (instance.print, &instance.item) => Ok(()),
            Some(known) => {
                let class = &self.notes.classes[instance.bound.class.index()].name.text;
                Err(instance.item.or(known.item.clone()).unwrap_or_else(|| class.clone()))
            }
            None => {
                self.notes.instances.push(instance);
                self.instance_sources.push(dump);
                Ok(())
            }
        }
    }

    fn intern(&mut self, ty: Ty) -> TyId {
        *self.type_ids.entry(ty).or_insert_with_key(|ty| {
            self.interface.types.push(ty.clone());
            TyId(self.interface.types.len() as u32 - 1)
        })
    }

    fn add_def(
        &mut self,
        id: DefId,
        (def, note): (TypeDef, DefNote),
        dump: &'a Bundle,
    ) -> Result<(), String> {
        let Some(known) = self.interface.defs.get_mut(id.index()) else {
            self.interface.defs.push(def);
            self.notes.defs.push(note);
            self.def_sources.push(dump);
            return Ok(());
        };
        if (known.params, known.plain, &known.ctors) != (def.params, def.plain, &def.ctors) {
            return Err(def.name.text);
        }
        let known_note = &mut self.notes.defs[id.index()];
        match (&mut known_note.kind, note.kind) {
            _ if (known_note.indices, &known_note.bounds) != (note.indices, &note.bounds) => {
                return Err(def.name.text);
            }
            (Kind::Map { specialised, .. }, Kind::Map { specialised: mut more, .. }) => {
                more.retain(|map| !specialised.contains(map));
                specialised.extend(more);
            }
            (known, kind) if *known != kind => return Err(def.name.text),
            _ => {}
        }
        known.declared |= def.declared;
        known.display = known.display.or(def.display);
        Ok(())
    }
}

fn relocate(mut ty: Ty, moved: &Relocation) -> Ty {
    match &mut ty {
        Ty::Builtin(_) | Ty::Param(_) => {}
        Ty::Array(part) | Ty::List(part) | Ty::Option(part) | Ty::Task(part) => moved.ty(part),
        Ty::Prod(first, second) | Ty::Except { ok: first, error: second } => {
            moved.ty(first);
            moved.ty(second);
        }
        Ty::Map { map, value } => {
            *map = moved.maps[map.index()];
            moved.ty(value);
        }
        Ty::Fn { params, effect, result } => {
            params.iter_mut().chain([result]).for_each(|ty| moved.ty(ty));
            moved.effect(effect);
        }
        Ty::Named { def, args } => {
            *def = moved.defs[def.index()];
            args.iter_mut().for_each(|ty| moved.ty(ty));
        }
    }
    ty
}
