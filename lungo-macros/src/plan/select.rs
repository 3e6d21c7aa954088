//! Which items an invocation gets: what `only` and `except` ask for, and all that those mention.

use std::collections::{BTreeSet, HashMap, HashSet};

use lungo_ir::Dump;
use lungo_ir::interface::{
    Bound, ClassId, DefId, Instance, Interface, Kind, OmittedKind, Role, Ty, TyId,
};
use lungo_ir::naming::Form;
use lungo_ir::passing::Boundary;
use syn::{Error, LitStr, Result};

use super::builders::Builders;
use super::merge::Merged;
use super::origins::Origins;
use super::represent::{is_checked, is_unsafe};
use crate::input::options::{Options, is_under, suggestion};

/// The items to generate, by their positions in the interface.
#[derive(Default)]
pub struct Selection {
    pub functions: BTreeSet<usize>,
    /// The selected members: the `functions` that come with a type.
    pub members: HashMap<(DefId, Role), usize>,
    pub defs: BTreeSet<DefId>,
    /// The keys with which a selected item uses each map.
    pub map_keys: BTreeSet<(DefId, TyId)>,
    pub classes: BTreeSet<ClassId>,
    pub instances: BTreeSet<usize>,
    pub aliases: BTreeSet<usize>,
    /// Whether there is a `run_main`.
    pub main: bool,
}

/// What an invocation asks for.
pub struct Wishes<'a> {
    pub options: &'a Options,
    pub has_main: bool,
    pub builders: &'a Builders,
    /// The types that its externs need.
    pub types: Vec<TyId>,
}

/// Adds to a selection all that its items mention.
struct Closure<'a> {
    interface: &'a Interface,
    boundary: &'a Boundary<'a>,
    origins: &'a Origins,
    builders: &'a Builders,
    /// For each type, the functions that may come with it.
    members: HashMap<DefId, Vec<usize>>,

    selection: Selection,
    seen: BTreeSet<TyId>,
    types: Vec<TyId>,
    defs: Vec<DefId>,
}

pub fn select(
    merged: &Merged,
    boundary: &Boundary,
    origins: &Origins,
    wishes: Wishes,
) -> Result<Selection> {
    let (interface, options) = (&merged.interface, wishes.options);
    check_names(interface, options, wishes.has_main)?;
    let values = |names: &[LitStr]| Vec::from_iter(names.iter().map(LitStr::value));
    let (only, except) = (options.only.as_deref().map(values), values(&options.except));
    let covers = |names: &[String], name: &str| names.iter().any(|prefix| is_under(name, prefix));
    let wanted =
        |name: &str| only.as_ref().is_none_or(|only| covers(only, name)) && !covers(&except, name);

    let defs = (0..).map(DefId).zip(&interface.defs);
    let defs = defs
        .filter(|(id, def)| def.declared && wanted(&def.name.text) && origins.of(*id).is_none());
    let classes = (0..).map(ClassId).zip(&interface.classes);
    let classes = classes
        .filter(|(id, it)| it.declared && wanted(&it.name.text) && origins.of_class(*id).is_none());
    let mut closure = Closure {
        interface,
        boundary,
        origins,
        builders: wishes.builders,
        members: HashMap::new(),
        selection: Selection {
            main: wishes.has_main && wanted("main"),
            classes: classes.map(|(id, _)| id).collect(),
            ..Selection::default()
        },
        seen: BTreeSet::new(),
        types: wishes.types,
        defs: defs.map(|(id, _)| id).collect(),
    };
    for (index, function) in interface.functions.iter().enumerate() {
        match (function.role, interface.owner(function)) {
            (Role::Export, _) if !wanted(&function.name.text) => {}
            (Role::Export, _) if only.is_none() && origins.exports(index) => {}
            (Role::Export, _) => closure.function(index),
            (_, Some(def)) => closure.members.entry(def).or_default().push(index),
            (_, None) => {}
        }
    }
    let mut used = HashSet::new();
    loop {
        for (index, alias) in interface.aliases.iter().enumerate() {
            let name = alias.name.text.as_str();
            let is_needed = wanted(name) || (used.contains(name) && !covers(&except, name));
            if is_needed && closure.selection.aliases.insert(index) {
                closure.types.push(alias.ty);
            }
        }
        closure.finish();
        let words = closure.selection.words(merged);
        if only.is_none() || words.len() == used.len() {
            return Ok(closure.selection);
        }
        used = words;
    }
}

impl Closure<'_> {
    fn function(&mut self, index: usize) {
        let function = &self.interface.functions[index];
        self.selection.functions.insert(index);
        self.types.extend(function.signature.types().chain(function.owner));
        self.bounds(function.signature.bounds());
    }

    fn bounds<'b>(&mut self, bounds: impl IntoIterator<Item = &'b Bound>) {
        for bound in bounds {
            self.selection.classes.insert(bound.class);
            self.types.extend(&bound.args);
        }
    }

    fn ty(&mut self, id: TyId) {
        let ty = &self.interface.types[id.index()];
        if let Ty::Named { def, args } = ty {
            self.defs.push(*def);
            if let Kind::Map { .. } = self.interface.defs[def.index()].kind {
                self.selection.map_keys.insert((*def, args[0]));
            }
        }
        self.types.extend(ty.parts());
    }

    fn def(&mut self, id: DefId) {
        let def = &self.interface.defs[id.index()];
        self.types.extend(def.field_types());
        self.bounds(&def.bounds);
        if let Some(Some(builder)) = self.builders.get(&id) {
            self.function(builder.function.0);
        }
        for index in self.members.remove(&id).into_iter().flatten() {
            if self.origins.is_own(self.interface, id) && self.is_wanted(id, index) {
                self.selection.members.insert((id, self.interface.functions[index].role), index);
                self.function(index);
            }
        }
    }

    /// Whether the type `id` has a use for its member `index`.
    fn is_wanted(&self, id: DefId, index: usize) -> bool {
        let function = &self.interface.functions[index];
        let is_handle = self.boundary.form(id) != Form::Plain;
        let is_function = |ty: TyId| matches!(self.interface.types[ty.index()], Ty::Fn { .. });
        match function.role {
            Role::New | Role::Constructor(_) | Role::Narrow if self.builders.contains_key(&id) => {
                false
            }
            Role::New => true,
            Role::Constructor(_) | Role::Field(..) => is_handle,
            _ if is_unsafe(function) => false,
            Role::ToString | Role::Widen | Role::Narrow => true,
            Role::Insert if is_checked(function) => false,
            Role::Insert => is_handle && !function.signature.types().any(is_function),
            _ => is_handle,
        }
    }

    /// Whether `instance` is of a class that is needed, and for types that the user can name.
    fn applies(&self, instance: &Instance) -> bool {
        let mut is_absent = |ty: &Ty| {
            ty.def().is_some_and(|def| {
                !self.selection.defs.contains(&def)
                    && !self.interface.defs[def.index()].kind.is_number()
            })
        };
        let (class, subject) = (&instance.bound.class, instance.bound.args[0]);
        let is_own = self.interface.types[subject.index()]
            .def()
            .is_some_and(|def| self.origins.is_own(self.interface, def));
        (self.selection.classes.contains(class)
            || (is_own && self.origins.of_class(*class).is_some()))
            && !self.interface.mentions(subject, &mut is_absent)
    }

    fn finish(&mut self) {
        loop {
            if let Some(id) = self.types.pop() {
                if self.seen.insert(id) {
                    self.ty(id);
                }
            } else if let Some(id) = self.defs.pop() {
                if self.selection.defs.insert(id) {
                    self.def(id);
                }
            } else {
                for (index, instance) in self.interface.instances.iter().enumerate() {
                    if self.applies(instance) && self.selection.instances.insert(index) {
                        self.bounds(instance.premises.iter().chain([&instance.bound]));
                    }
                }
                if self.types.is_empty() {
                    return;
                }
            }
        }
    }
}

impl Selection {
    /// The Lean name of each function, type and instance, with the dump that describes it.
    pub fn items<'a>(&self, merged: &'a Merged) -> Vec<(&'a Dump, &'a str)> {
        let Merged { interface, sources, .. } = merged;
        let functions = self
            .functions
            .iter()
            .map(|&at| (sources.functions[at], &*interface.functions[at].name.constant));
        let defs = (self.defs.iter().map(|def| def.index()))
            .map(|at| (sources.defs[at].0, &*interface.defs[at].name.constant));
        let instances = (self.instances.iter()).filter_map(|&at| {
            Some((sources.instances[at], interface.instances[at].item.as_deref()?))
        });
        functions.chain(defs).chain(instances).collect()
    }

    /// The names in the Lean signatures of the items and of their constructors.
    fn words<'a>(&self, merged: &'a Merged) -> HashSet<&'a str> {
        let Merged { interface, sources, .. } = merged;
        let constructors = self.defs.iter().map(|def| def.index()).flat_map(|at| {
            let ctors = interface.defs[at].ctors.iter();
            let names = ctors.flat_map(|it| {
                it.fields.iter().flat_map(|it| &it.projection).chain([&it.name.constant])
            });
            names.map(move |name| (sources.defs[at].0, name.as_str()))
        });
        let items = self.items(merged).into_iter().chain(constructors);
        let signatures =
            items.filter_map(|(dump, name)| Some(&dump.facts.items.get(name)?.signature));
        signatures
            .flat_map(|text| text.split(|c: char| c.is_whitespace() || "(){}[]⦃⦄,".contains(c)))
            .collect()
    }
}

/// Refuses a name under `only` or `except` that stands for nothing.
fn check_names(interface: &Interface, options: &Options, has_main: bool) -> Result<()> {
    let types = interface.defs.iter().filter(|def| def.declared).map(|def| &def.name);
    let classes = interface.classes.iter().filter(|class| class.declared).map(|class| &class.name);
    let aliases = interface.aliases.iter().map(|alias| &alias.name);
    let names = interface.exports().map(|it| &it.name).chain(types).chain(classes).chain(aliases);
    let known =
        Vec::from_iter(names.map(|name| name.text.as_str()).chain(has_main.then_some("main")));
    let omitted = || interface.omitted.iter().filter(|it| it.kind != OmittedKind::Instance);
    let unknown = |name: &str| {
        format!(
            "no export is named `{name}` or lies in that namespace{}\n\
             help: `cargo lungo inspect` lists the exports of a dump",
            suggestion(name, known.iter().copied())
        )
    };
    for literal in options.only.iter().flatten() {
        let name = literal.value();
        let selects = known.iter().any(|known| is_under(known, &name));
        let exact = omitted().find(|it| it.name == name && !known.contains(&name.as_str()));
        let within = omitted().find(|it| is_under(&it.name, &name));
        let message = match exact.or(within.filter(|_| !selects)) {
            Some(omitted) => format!("`{}` cannot be exported: {}", omitted.name, omitted.reason),
            None if selects => continue,
            None => unknown(&name),
        };
        return Err(Error::new(literal.span(), message));
    }
    for literal in &options.except {
        let name = literal.value();
        let classes = interface.classes.iter().map(|class| class.name.text.as_str());
        let all = known.iter().copied().chain(omitted().map(|it| it.name.as_str())).chain(classes);
        let covered = Vec::from_iter(all.filter(|known| is_under(known, &name)));
        let is_asked = |only: &Vec<LitStr>| {
            only.iter().any(|it| covered.iter().any(|name| is_under(name, &it.value())))
        };
        let message = match &options.only {
            _ if covered.is_empty() => unknown(&name),
            Some(only) if only.iter().any(|it| is_under(&it.value(), &name)) => {
                "this takes away all that an entry of `only` selects\nhelp: remove one of the two"
                    .to_owned()
            }
            Some(only)
                if !is_asked(only) && interface.classes.iter().all(|it| it.name.text != name) =>
            {
                format!("`only` leaves `{name}` out already\nhelp: remove it from `except`")
            }
            _ => continue,
        };
        return Err(Error::new(literal.span(), message));
    }
    Ok(())
}
