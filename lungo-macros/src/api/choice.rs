//! Which items an invocation gets: `only`, `handles` and `allow_sorry`.

use std::collections::{BTreeSet, HashMap};

use lungo_ir::Bundle;
use lungo_ir::interface::{DefId, Interface, MapId, Ty, TyId};
use lungo_ir::section::edition2::{Bound, ClassId, Instance, Kind, Role};
use syn::{Error, LitStr, Result};

use super::edition::Edition;
use super::forms::{Form, Forms, field_types, is_checked, is_unsafe};
use super::merge::Merged;
use super::origins::Origins;
use crate::options::{Options, is_under, suggestion};
use crate::rustdoc;

/// The items to generate.
#[derive(Default)]
pub struct Choice {
    /// Positions in `Interface::functions`.
    pub functions: BTreeSet<usize>,
    /// Those of `functions` that come with a type.
    pub members: HashMap<(DefId, Role), usize>,
    pub defs: BTreeSet<DefId>,
    pub maps: BTreeSet<MapId>,
    pub classes: BTreeSet<ClassId>,
    /// Positions in `Notes::instances`.
    pub instances: BTreeSet<usize>,
    /// Positions in `Notes::aliases`.
    pub aliases: BTreeSet<usize>,
    /// Whether there is a `run_main`.
    pub main: bool,
}

/// The type that an option names.
pub fn named_type(interface: &Interface, literal: &LitStr) -> Result<DefId> {
    let names = || interface.defs.iter().map(|def| def.name.text.as_str());
    let name = literal.value();
    let position = names().position(|known| known == name).ok_or_else(|| {
        let help = suggestion(&name, names());
        Error::new(literal.span(), format!("no exported type is named `{name}`{help}"))
    })?;
    Ok(DefId(position as u32))
}

/// Adds to a choice all that its items mention.
struct Closure<'a> {
    merged: &'a Merged<'a>,
    forms: &'a Forms<'a>,
    origins: &'a Origins,
    /// For each type, the functions that may come with it.
    members: HashMap<DefId, Vec<usize>>,
    choice: Choice,
    seen: BTreeSet<TyId>,
    types: Vec<TyId>,
    defs: Vec<DefId>,
}

impl Closure<'_> {
    fn function(&mut self, index: usize) {
        let function = &self.merged.interface.functions[index];
        self.choice.functions.insert(index);
        self.types.extend(function.signature.types().chain(function.owner));
        self.bounds(self.merged.notes.functions[index].instances.iter().map(|(_, bound)| bound));
    }

    fn bounds<'b>(&mut self, bounds: impl IntoIterator<Item = &'b Bound>) {
        for bound in bounds {
            self.choice.classes.insert(bound.class);
            self.types.extend(&bound.args);
        }
    }

    fn ty(&mut self, id: TyId) {
        let Merged { interface, notes, .. } = self.merged;
        let ty = &interface.types[id.index()];
        match ty {
            Ty::Named { def, args } => {
                self.defs.push(*def);
                if let Kind::Map { specialised, .. } = &notes.defs[def.index()].kind
                    && self.origins.of(*def).is_none()
                {
                    let fits = |map: &&MapId| interface.maps[map.index()].key == args[0];
                    self.choice.maps.extend(specialised.iter().filter(fits));
                }
            }
            Ty::Map { map, .. } => {
                self.choice.maps.insert(*map);
                self.types.push(interface.maps[map.index()].key);
            }
            _ => {}
        }
        self.types.extend(ty.parts());
    }

    fn def(&mut self, id: DefId) {
        let Merged { interface, notes, .. } = self.merged;
        self.types.extend(field_types(&interface.defs[id.index()]));
        self.bounds(&notes.defs[id.index()].bounds);
        for index in self.members.remove(&id).into_iter().flatten() {
            if self.origins.of(id).is_none() && self.is_wanted(id, index) {
                self.choice.members.insert((id, notes.functions[index].role), index);
                self.function(index);
            }
        }
    }

    /// Whether the type `id` has a use for its member `index`.
    fn is_wanted(&self, id: DefId, index: usize) -> bool {
        let Merged { interface, notes, .. } = self.merged;
        let function = &interface.functions[index];
        let is_handle = self.forms.of(id) != Form::Plain;
        let is_function = |ty: TyId| matches!(interface.types[ty.index()], Ty::Fn { .. });
        match notes.functions[index].role {
            Role::New => true,
            Role::Constructor(_) | Role::Field(..) => is_handle,
            _ if is_unsafe(function) => false,
            Role::ToString => true,
            Role::Insert if is_checked(function) => false,
            Role::Insert => is_handle && !function.signature.types().any(is_function),
            _ => is_handle,
        }
    }

    /// Whether `instance` is of a chosen class, and for types that the user can name.
    fn applies(&self, instance: &Instance) -> bool {
        let mut is_absent = |ty: &Ty| match ty {
            Ty::Named { def, .. } => {
                let kind = &self.merged.notes.defs[def.index()].kind;
                !self.choice.defs.contains(def) && !matches!(kind, Kind::BitVec(_) | Kind::Fin(_))
            }
            Ty::Map { map, .. } => !self.choice.maps.contains(map),
            _ => false,
        };
        self.choice.classes.contains(&instance.bound.class)
            && !self.forms.mentions(instance.bound.args[0], &mut is_absent)
    }

    fn finish(mut self) -> Choice {
        loop {
            if let Some(id) = self.types.pop() {
                if self.seen.insert(id) {
                    self.ty(id);
                }
            } else if let Some(id) = self.defs.pop() {
                if self.choice.defs.insert(id) {
                    self.def(id);
                }
            } else {
                for (index, instance) in self.merged.notes.instances.iter().enumerate() {
                    if self.applies(instance) && self.choice.instances.insert(index) {
                        self.bounds(instance.premises.iter().chain([&instance.bound]));
                    }
                }
                if self.types.is_empty() {
                    return self.choice;
                }
            }
        }
    }
}

impl Choice {
    /// What `options` asks for, with every type that it or `extra` mentions.
    pub fn new(
        merged: &Merged,
        (forms, origins): (&Forms, &Origins),
        options: &Options,
        has_main: bool,
        extra: Vec<TyId>,
    ) -> Self {
        let Merged { interface, notes, .. } = merged;
        let only: Option<Vec<_>> =
            options.only.as_ref().map(|names| names.iter().map(LitStr::value).collect());
        let wanted = |name: &str| only.as_ref().is_none_or(|o| o.iter().any(|p| is_under(name, p)));
        let declared = forms.defs().filter(|(_, def)| def.declared && wanted(&def.name.text));
        let own = declared.map(|(id, _)| id).filter(|id| origins.of(*id).is_none());
        let mut closure = Closure {
            merged,
            forms,
            origins,
            members: HashMap::new(),
            choice: Choice { main: has_main && wanted("main"), ..Choice::default() },
            seen: BTreeSet::new(),
            types: extra,
            defs: own.collect(),
        };
        for (index, function) in interface.functions.iter().enumerate() {
            match (notes.functions[index].role, merged.owner(function)) {
                (Role::Export, _) if !wanted(&function.name.text) => {}
                (Role::Export, _) if only.is_none() && origins.exports(index) => {}
                (Role::Export, _) => closure.function(index),
                (_, Some(def)) => closure.members.entry(def).or_default().push(index),
                (_, None) => {}
            }
        }
        for (index, alias) in notes.aliases.iter().enumerate() {
            if wanted(&alias.name.text) {
                closure.choice.aliases.insert(index);
                closure.types.push(alias.ty);
            }
        }
        closure.finish()
    }

    /// Refuses an entry of the option `option` for a type that is not generated.
    pub fn check_used(&self, id: DefId, literal: &LitStr, option: &str) -> Result<()> {
        let name = literal.value();
        let message =
            format!("nothing under `only` uses `{name}`\nhelp: remove it from `{option}`");
        if self.defs.contains(&id) { Ok(()) } else { Err(Error::new(literal.span(), message)) }
    }

    /// The Lean name of each item, with the dump that describes it.
    pub fn items<'a>(
        &'a self,
        merged: &'a Merged,
        dumps: &'a [&'a Bundle],
    ) -> impl Iterator<Item = (&'a Bundle, &'a str)> {
        let interface = &merged.interface;
        let functions = (self.functions.iter())
            .map(|&i| (merged.function_sources[i], interface.functions[i].name.constant.as_str()));
        let defs = (self.defs.iter().map(|def| def.index()))
            .map(|i| (merged.def_sources[i], interface.defs[i].name.constant.as_str()));
        let instances = self.instances.iter().filter_map(|&i| {
            Some((merged.instance_sources[i], merged.notes.instances[i].item.as_deref()?))
        });
        // The empty name is no declaration, so only the initialisers are checked.
        let entries = dumps.iter().map(|dump| (*dump, if self.main { "main" } else { "" }));
        functions.chain(defs).chain(instances).chain(entries)
    }

    /// Refuses an item that rests on `sorry`, unless `options` allows that.
    pub fn check_sorry(&self, merged: &Merged, dumps: &[&Bundle], options: &Options) -> Result<()> {
        let mut items = self.items(merged, dumps);
        let found = items.try_for_each(|(dump, name)| rustdoc::check_sorry(dump, name));
        match (found, &options.allow_sorry) {
            (Err(message), None) => Err(options.error(format!(
                "{message}\nhelp: finish the proof and dump again, leave it out with `only`, \
                 or accept the risk with `allow_sorry = true`"
            ))),
            (Ok(()), Some(allow)) => Err(Error::new(
                allow.span(),
                "nothing here rests on `sorry`\nhelp: remove `allow_sorry`",
            )),
            _ => Ok(()),
        }
    }
}

/// Refuses a name under `only` that selects nothing.
pub fn check_only(merged: &Merged, dumps: &[&Bundle], options: &Options) -> Result<()> {
    let Merged { interface, notes, .. } = merged;
    let types = interface.defs.iter().filter(|def| def.declared).map(|def| &def.name);
    let functions = interface.functions.iter().zip(&notes.functions);
    let exports = functions.filter(|(_, note)| note.role == Role::Export).map(|it| &it.0.name);
    let names = exports.chain(types).chain(notes.aliases.iter().map(|alias| &alias.name));
    let main = dumps.iter().any(|dump| dump.code.main.is_some()).then_some("main");
    let known: Vec<_> = names.map(|name| name.text.as_str()).chain(main).collect();
    let omitted = || interface.omitted.iter().chain(&notes.omitted_types);
    for literal in options.only.iter().flatten() {
        let name = literal.value();
        let selects = known.iter().any(|known| is_under(known, &name));
        let exact = omitted().find(|omitted| omitted.name == name);
        let within = omitted().find(|omitted| is_under(&omitted.name, &name));
        let message = match exact.or(within.filter(|_| !selects)) {
            Some(omitted) => {
                let help = Edition::of(options).upgrade(dumps, &omitted.name);
                format!("`{}` cannot be exported: {}{help}", omitted.name, omitted.reason)
            }
            None if selects => continue,
            None => format!(
                "no export is named `{name}` or lies in that namespace{}\n\
                 help: `cargo lungo inspect` lists the exports of a dump",
                suggestion(&name, known)
            ),
        };
        return Err(Error::new(literal.span(), message));
    }
    Ok(())
}
