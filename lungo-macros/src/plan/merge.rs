//! The interfaces of several dumps as one, in which equal types have equal indices.

mod instances;
mod relocate;

use std::collections::{HashMap, HashSet};

use lungo_ir::Dump;
use lungo_ir::code::DeclId;
use lungo_ir::interface::{
    ClassId, DefId, Interface, KeyedOperations, Kind, Role, Ty, TyId, TypeDef,
};
use syn::{Error, LitStr};

use super::identify::Fingerprint;
use crate::input::{link::Program, options::suggestion};
use relocate::{Relocation, map_parts};

/// An interface whose [`DeclId`]s are those of the linked program.
#[derive(Default)]
pub struct Merged<'a> {
    pub interface: Interface,
    pub sources: Sources<'a>,
    type_ids: HashMap<Ty, TyId>,
}

/// The dump that documents each item of the lists of the same names in the interface.
#[derive(Default)]
pub struct Sources<'a> {
    /// With the index that the type has in that dump.
    pub defs: Vec<(&'a Dump, DefId)>,
    pub functions: Vec<&'a Dump>,
    pub classes: Vec<&'a Dump>,
    pub instances: Vec<&'a Dump>,
    pub aliases: Vec<&'a Dump>,
}

/// What tells functions apart.
#[derive(PartialEq, Eq, Hash)]
enum FunctionKey<'a> {
    /// The constant, and its file.
    Export(&'a str, Option<&'a str>),
    Member(Option<DefId>, Role),
}

/// What has been merged so far, by what identifies it across dumps.
#[derive(Default)]
struct Known<'a> {
    defs: HashMap<&'a str, DefId>,
    classes: HashMap<&'a str, ClassId>,
    functions: HashSet<FunctionKey<'a>>,
}

/// Fails if two dumps mean different things by one name.
pub fn merge<'a>(dumps: &'a [Dump], program: &Program) -> Result<Merged<'a>, String> {
    let (mut merged, mut known) = (Merged::default(), Known::default());
    for (dump, decls) in dumps.iter().zip(&program.ids) {
        merged.add(&mut known, dump, decls)?;
    }
    if dumps.len() > 1 {
        instances::reconcile(&mut merged.interface, &mut merged.sources.instances)?;
    }
    Ok(merged)
}

fn disagreement(first: &Dump, second: &Dump, name: &str, difference: &str) -> String {
    let (first, second) = (&first.module, &second.module);
    format!(
        "the dumps of `{first}` and `{second}` disagree about `{name}`\n\
         note: they differ in {difference}\n\
         help: run `cargo lungo dump {first} {second}`, or put the two in separate invocations"
    )
}

impl<'a> Merged<'a> {
    /// The type that an option names.
    pub fn named_type(&self, literal: &LitStr) -> syn::Result<DefId> {
        let names = || self.interface.defs.iter().map(|def| def.name.text.as_str());
        let name = literal.value();
        let position = names().position(|known| known == name).ok_or_else(|| {
            let help = suggestion(&name, names());
            Error::new(literal.span(), format!("no exported type is named `{name}`{help}"))
        })?;
        Ok(DefId(position as u32))
    }

    pub fn fingerprint(&self, id: DefId) -> Fingerprint<'a> {
        let (dump, id) = self.sources.defs[id.index()];
        Fingerprint::of_type(dump, id)
    }

    /// `ty` with `args` for its type parameters.
    pub fn substitute(&mut self, ty: TyId, args: &[TyId]) -> TyId {
        match self.interface.types[ty.index()].clone() {
            Ty::Param(index) => args[index as usize],
            other => {
                let ty = map_parts(other, |part| self.substitute(part, args));
                self.intern(ty)
            }
        }
    }

    fn intern(&mut self, ty: Ty) -> TyId {
        *self.type_ids.entry(ty).or_insert_with_key(|ty| {
            self.interface.types.push(ty.clone());
            TyId(self.interface.types.len() as u32 - 1)
        })
    }

    /// Adds the interface of `dump`, whose declarations are at `decls` in the program.
    fn add(
        &mut self,
        known: &mut Known<'a>,
        dump: &'a Dump,
        decls: &[DeclId],
    ) -> Result<(), String> {
        let from = &dump.interface;
        let mut moved =
            Relocation { types: Vec::new(), defs: Vec::new(), classes: Vec::new(), decls };
        for def in &from.defs {
            let next = DefId(known.defs.len() as u32);
            moved.defs.push(*known.defs.entry(&def.identity).or_insert(next));
        }
        for class in &from.classes {
            let next = ClassId(known.classes.len() as u32);
            let id = *known.classes.entry(&class.identity).or_insert(next);
            moved.classes.push(id);
            let Some(earlier) = self.interface.classes.get_mut(id.index()) else {
                self.interface.classes.push(class.clone());
                self.sources.classes.push(dump);
                continue;
            };
            let source = self.sources.classes[id.index()];
            let difference = Fingerprint::of_class(source, earlier)
                .difference(Fingerprint::of_class(dump, class));
            difference
                .map_or(Ok(()), |it| Err(disagreement(source, dump, &class.name.text, it)))?;
            earlier.declared |= class.declared;
            // A dump can have a reason of its own not to share the class.
            earlier.module.take_if(|_| class.module.is_none());
        }
        for ty in &from.types {
            let id = self.intern(moved.expression(ty.clone()));
            moved.types.push(id);
        }
        for (own, def) in (0..).map(DefId).zip(&from.defs) {
            self.add_def(moved.defs[own.index()], moved.def(def.clone()), (dump, own))?;
        }
        for original in &from.functions {
            let function = moved.function(original.clone());
            let constant = original.name.constant.as_str();
            let position = dump.facts.items.get(constant).and_then(|item| item.position.as_ref());
            if known.functions.insert(match function.role {
                Role::Export => FunctionKey::Export(constant, position.map(|at| at.file.as_str())),
                role => FunctionKey::Member(self.interface.owner(&function), role),
            }) {
                self.interface.functions.push(function);
                self.sources.functions.push(dump);
            }
        }
        let earlier = self.interface.aliases.len();
        for alias in from.aliases.iter().map(|alias| moved.alias(alias.clone())) {
            if !self.interface.aliases[..earlier].contains(&alias) {
                self.interface.aliases.push(alias);
                self.sources.aliases.push(dump);
            }
        }
        self.interface.instances.extend(from.instances.iter().map(|it| moved.instance(it.clone())));
        self.sources.instances.resize(self.interface.instances.len(), dump);
        self.interface.externs.extend(from.externs.iter().map(|it| moved.external(it.clone())));
        self.interface.omitted.extend(from.omitted.iter().cloned());
        Ok(())
    }

    fn add_def(
        &mut self,
        id: DefId,
        def: TypeDef,
        (dump, own): (&'a Dump, DefId),
    ) -> Result<(), String> {
        if id.index() == self.interface.defs.len() {
            self.interface.defs.push(def);
            self.sources.defs.push((dump, own));
            return Ok(());
        }
        if let Some(difference) = self.fingerprint(id).difference(Fingerprint::of_type(dump, own)) {
            return Err(disagreement(
                self.sources.defs[id.index()].0,
                dump,
                &def.name.text,
                difference,
            ));
        }
        let earlier = &mut self.interface.defs[id.index()];
        earlier.declared |= def.declared;
        if let (Kind::Map { keyed, .. }, Kind::Map { keyed: mut more, .. }) =
            (&mut earlier.kind, def.kind)
        {
            let differ = |new: &KeyedOperations| {
                keyed.iter().any(|old| old.key == new.key && old.instances != new.instances)
            };
            if more.iter().any(differ) {
                let first = self.sources.defs[id.index()].0;
                return Err(disagreement(first, dump, &def.name.text, "the instances of a key"));
            }
            more.retain(|new| keyed.iter().all(|old| old.key != new.key));
            keyed.extend(more);
        }
        Ok(())
    }
}
