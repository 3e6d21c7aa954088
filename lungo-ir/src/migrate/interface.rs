//! Puts one interface of format 1 or 2 into today's types. Its types and definitions keep their numbers.

use super::format1 as old;
use super::format2::{self, DefNote, FunctionNote, Notes};
use crate::code::DeclId;
use crate::hash::hash;
use crate::interface::{
    Builtin, Class, DefId, Effect, Extern, Function, Instance, Interface, KeyedOperations, Kind,
    MapOperations, Name, Omitted, OmittedKind, Param, Precondition, Provenance, Role, Signature,
    Target, Ty, TyId, TypeDef,
};

/// The interface of edition 1, which has only exports and constructors.
pub fn without_notes(old: old::Interface) -> Option<Interface> {
    let note = |function: &old::Function| match function.target {
        Target::Call(_) => FunctionNote::default(),
        Target::Construct(tag) => {
            FunctionNote { role: Role::Constructor(tag), ..FunctionNote::default() }
        }
    };
    let functions = old.functions.iter().map(note).collect();
    let defs = old.defs.iter().map(|_| DefNote::default()).collect();
    with_notes(old, Notes { defs, functions, ..Notes::default() })
}

/// The interface of edition 2.
pub fn with_notes(old: old::Interface, notes: Notes) -> Option<Interface> {
    if (old.defs.len(), old.functions.len()) != (notes.defs.len(), notes.functions.len()) {
        return None;
    }
    let displays = Vec::from_iter(old.defs.iter().map(|def| def.display));
    let defs = old.defs.into_iter().zip(notes.defs).map(|(it, note)| def(it, note, &old.maps));
    let mut defs = defs.collect::<Option<Vec<_>>>()?;
    let types = old.types.into_iter().map(|it| ty(it, &old.maps, &mut defs));
    let types = types.collect::<Option<_>>()?;
    let functions = old.functions.into_iter().zip(notes.functions).map(function);
    let external = |old::Extern { decl, signature: it }| {
        let signature = it.map(|it| signature(it, &FunctionNote::default()));
        Extern { decl, signature }
    };
    let omitted = old.omitted.into_iter().map(|it| omitted(it, OmittedKind::Definition));
    let omitted_types =
        notes.omitted_types.into_iter().map(|it| self::omitted(it, OmittedKind::Type));
    let mut interface = Interface {
        types,
        defs,
        functions: functions.collect(),
        classes: notes.classes.into_iter().map(class).collect(),
        instances: notes.instances.into_iter().map(instance).collect(),
        aliases: notes.aliases,
        externs: old.externs.into_iter().map(external).collect(),
        omitted: omitted.chain(omitted_types).collect(),
    };
    for (id, display) in (0..).map(DefId).zip(displays) {
        if let Some(decl) = display {
            add_to_string(&mut interface, id, decl)?;
        }
    }
    Some(interface)
}

pub fn omitted(old::Omitted { name, reason }: old::Omitted, kind: OmittedKind) -> Omitted {
    Omitted { kind, name, reason }
}

/// The number of `ty`, which is added if it is new.
pub fn intern(types: &mut Vec<Ty>, ty: Ty) -> TyId {
    let position = types.iter().position(|known| *known == ty).unwrap_or_else(|| {
        types.push(ty);
        types.len() - 1
    });
    TyId(position as u32)
}

fn ty(ty: old::Ty, maps: &[old::Map], defs: &mut Vec<TypeDef>) -> Option<Ty> {
    Some(match ty {
        old::Ty::Builtin(builtin) => Ty::Builtin(builtin),
        old::Ty::Param(index) => Ty::Param(index),
        old::Ty::Array(item) => Ty::Array(item),
        old::Ty::List(item) => Ty::List(item),
        old::Ty::Option(item) => Ty::Option(item),
        old::Ty::Prod(first, second) => Ty::Prod(first, second),
        old::Ty::Except { error, ok } => Ty::Except { error, ok },
        old::Ty::Task(result) => Ty::Task(result),
        old::Ty::Map { map, value } => {
            let (map, earlier) = maps.get(..=map as usize)?.split_last()?;
            Ty::Named { def: map_def(map, earlier, defs), args: vec![map.key, value] }
        }
        old::Ty::Fn { params, effect, result } => Ty::Fn { params, effect, result },
        old::Ty::Named { def, args } => Ty::Named { def, args },
    })
}

fn def(def: old::TypeDef, note: DefNote, maps: &[old::Map]) -> Option<TypeDef> {
    let kind = match note.kind {
        format2::Kind::Ordinary => Kind::Ordinary,
        format2::Kind::Opaque => Kind::Opaque,
        format2::Kind::Collection => Kind::Collection,
        format2::Kind::BitVec(width) => Kind::BitVec(width),
        format2::Kind::Fin(bound) => Kind::Fin(bound),
        format2::Kind::Map { operations: generic, specialised } => {
            let keyed = specialised.iter().map(|&map| maps.get(map as usize).map(keyed));
            Kind::Map { generic: Some(operations(generic)), keyed: keyed.collect::<Option<_>>()? }
        }
    };
    let hidden = def.ctors.iter().flat_map(|ctor| &ctor.fields).find(|field| field.ty.is_none());
    let reason = match hidden.map(|field| &field.name) {
        Some(Some(name)) => format!("its field `{name}` is a proof or a type, or is private"),
        _ => "not all values of its fields make one, or Lean does not show them".to_owned(),
    };
    Some(TypeDef {
        name: def.name,
        identity: def.identity,
        fingerprint: note.print,
        layout: None,
        portable: note.print.is_some(),
        own_instances: None,
        module: note.module,
        declared: def.declared,
        kind,
        handle: note.handle.or((!def.plain).then_some(reason)),
        params: def.params,
        bounds: note.bounds,
        indices: note.indices,
        structure: def.structure,
        ctors: def.ctors,
    })
}

fn operations([empty, insert, erase, get, size, entries]: [DeclId; 6]) -> MapOperations {
    MapOperations { empty, insert, erase, get, size, entries }
}

fn keyed(map: &old::Map) -> KeyedOperations {
    KeyedOperations { key: map.key, operations: operations(map.operations), instances: None }
}

/// The definition that has the operations of `map`, which is added if it is new.
///
/// The maps with the usual instances had one Rust name whatever their key, so they become one definition.
/// Its identity is no later dump's: the instances of a generic map may be other ones for the same key.
///
/// A synonym of a key can have usual instances of its own. Its map stays apart from the `earlier` one of
/// that name and key, and is numbered.
fn map_def(map: &old::Map, earlier: &[old::Map], defs: &mut Vec<TypeDef>) -> DefId {
    let Name { constant, stem, .. } = &map.name;
    let twins = earlier.iter().filter(|it| (&it.name.stem, it.key) == (stem, map.key)).count();
    let stem = if twins == 0 { stem.clone() } else { format!("{stem}_{}", twins + 1) };
    let is_usual = constant.rsplit('.').next() == Some(&stem);
    let (identity, text) =
        if is_usual { (constant, constant) } else { (&map.identity, &map.name.text) };
    let identity = format!("{identity}/fixed keys");
    let position = defs.iter().position(|def| def.identity == identity).unwrap_or_else(|| {
        defs.push(TypeDef {
            name: Name { text: text.clone(), stem, ..map.name.clone() },
            identity,
            fingerprint: None,
            layout: None,
            portable: false,
            own_instances: None,
            module: None,
            declared: false,
            kind: Kind::Map { generic: None, keyed: Vec::new() },
            handle: Some("Lean's library keeps an invariant in it".to_owned()),
            params: 2,
            bounds: Vec::new(),
            indices: 0,
            structure: false,
            ctors: Vec::new(),
        });
        defs.len() - 1
    });
    if let Kind::Map { keyed: known, .. } = &mut defs[position].kind
        && known.iter().all(|it| it.key != map.key)
    {
        known
            .push(KeyedOperations { instances: Some(hash(map.identity.as_bytes())), ..keyed(map) });
    }
    DefId(position as u32)
}

fn function((function, note): (old::Function, FunctionNote)) -> Function {
    let old::Function { name, owner, receiver, is_unsafe, signature: it, target } = function;
    let signature = signature(it, &note);
    Function { name, role: note.role, owner, receiver, is_unsafe, signature, target }
}

fn signature(signature: old::Signature, note: &FunctionNote) -> Signature {
    let old::Signature { generics, params, effect, result } = signature;
    let param = |(position, old::Param { name, ty, precondition }): (u32, _)| Param {
        name,
        place: note.order.get(position as usize).copied().unwrap_or(position),
        ty,
        instance: note.instances.iter().find(|it| it.0 == position).map(|it| it.1.clone()),
        precondition: precondition
            .map(|it| Precondition { proposition: it.proposition, check: it.check }),
    };
    Signature { generics, params: (0..).zip(params).map(param).collect(), effect, result }
}

/// Adds the member of `id` that calls `decl` with its erased type parameters and a value.
fn add_to_string(interface: &mut Interface, id: DefId, decl: DeclId) -> Option<()> {
    let Interface { types, defs, functions, .. } = interface;
    let def = &defs[id.index()];
    let generics = u8::try_from(def.params).ok()?.into();
    let args = (0..generics).map(|index| intern(types, Ty::Param(index))).collect();
    let owner = intern(types, Ty::Named { def: id, args });
    let param = |place| {
        let ty = (place == generics).then_some(owner);
        Param { name: ty.map(|_| "self".to_owned()), place, ty, instance: None, precondition: None }
    };
    let params = (0..=generics).map(param).collect();
    let result = intern(types, Ty::Builtin(Builtin::String));
    let text = format!("{}.toString", def.name.text);
    functions.push(Function {
        name: Name { text, stem: "toString".to_owned(), ..def.name.clone() },
        role: Role::ToString,
        owner: Some(owner),
        receiver: Some(generics),
        is_unsafe: false,
        signature: Signature { generics, params, effect: Effect::Pure, result },
        target: Target::Call(decl),
    });
    Some(())
}

fn class(format2::Class { name, identity, params }: format2::Class) -> Class {
    Class {
        name,
        identity,
        fingerprint: None,
        layout: None,
        module: None,
        declared: false,
        params,
        takes: None,
    }
}

fn instance(instance: format2::Instance) -> Instance {
    let format2::Instance { generics, bound, premises, code, item, print } = instance;
    let provenance = if item.is_none() { Provenance::Library } else { Provenance::Elsewhere };
    let (fingerprint, portable) = (print, print.is_some());
    Instance { generics, bound, premises, code, item, fingerprint, portable, provenance }
}
