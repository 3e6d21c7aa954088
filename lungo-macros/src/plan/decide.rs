//! The decisions on which the description of every item rests, each made by its own file.

use std::collections::{BTreeMap, BTreeSet};

use lungo_ir::Dump;
use lungo_ir::code::{Code, DeclId};
use lungo_ir::interface::{ClassId, DefId, Function, Interface, Kind, Role, Ty, TyId, TypeDef};
use lungo_ir::passing::{self, Boundary, Retention};
use syn::{Error, Result};

use super::builders::{self, Builders};
use super::merge::Merged;
use super::name::Names;
use super::origins::Origins;
use super::promises::{self, Supplied};
use super::represent::Nesting;
use super::select::{self, Selection};
use super::types::Types;
use crate::input::options::Options;

pub struct Decisions<'a> {
    pub options: &'a Options,
    pub dumps: &'a [Dump],
    pub code: &'a Code,
    pub merged: &'a Merged<'a>,
    pub interface: &'a Interface,
    pub origins: Origins,
    pub boundary: Boundary<'a>,
    pub nesting: Nesting<'a>,
    /// The entry of each type under `opaque`.
    pub hosted: BTreeMap<DefId, usize>,
    pub builders: Builders,
    pub externs: Vec<Supplied<'a>>,
    pub selection: Selection,
    pub names: Names,
    retention: Vec<Retention>,
}

impl<'a> Decisions<'a> {
    pub fn new(
        options: &'a Options,
        dumps: &'a [Dump],
        code: &'a Code,
        merged: &'a Merged<'a>,
        origins: Origins,
    ) -> Result<Self> {
        let interface = &merged.interface;
        let under_handles = options.handles.iter().map(|name| merged.named_type(name));
        let boundary = Boundary::new(interface, &under_handles.collect::<Result<_>>()?);
        let hosted = hosted(merged, &origins, options)?;
        let builders = builders::builders(merged, &origins, options)?;
        let externs = promises::supplied(code, interface, options)?;
        let wishes = select::Wishes {
            options,
            has_main: code.main.is_some(),
            builders: &builders,
            types: externs.iter().flat_map(|external| external.signature.types()).collect(),
        };
        let selection = select::select(merged, &boundary, &origins, wishes)?;
        let names = Names::new(options, interface, &boundary, &origins, &builders);
        let supplied = BTreeSet::from_iter(externs.iter().map(|external| external.decl));
        Ok(Decisions {
            options,
            dumps,
            code,
            merged,
            interface,
            origins,
            boundary,
            nesting: Nesting::new(interface),
            hosted,
            builders,
            externs,
            selection,
            names,
            retention: lungo_compiler::retention(code, &supplied),
        })
    }

    pub fn ty(&self, id: TyId) -> &'a Ty {
        &self.interface.types[id.index()]
    }

    pub fn def(&self, id: DefId) -> &'a TypeDef {
        &self.interface.defs[id.index()]
    }

    pub fn function(&self, index: usize) -> &'a Function {
        &self.interface.functions[index]
    }

    /// Rust's types, as a signature writes them.
    pub fn types(&self) -> Types<'_> {
        Types::new(self.interface, &self.boundary, &self.nesting, &self.names)
    }

    /// Whether `id` is a struct or an enum of this invocation, and so can have methods and traits.
    pub fn is_own(&self, id: DefId) -> bool {
        self.origins.is_own(self.interface, id)
    }

    /// The classes that have a trait here. A class that the module declares gets one even if nothing here needs it,
    /// since another invocation may take it through `with`.
    pub fn classes(&self) -> impl Iterator<Item = ClassId> {
        let all = (0..).map(ClassId).zip(&self.interface.classes);
        all.filter_map(|(id, class)| {
            let is_offered =
                class.declared && class.module.is_some() && self.origins.of_class(id).is_none();
            (is_offered || self.selection.classes.contains(&id)).then_some(id)
        })
    }

    /// The function that has `role` for the type `id`, if that is generated.
    pub fn member(&self, id: DefId, role: Role) -> Option<usize> {
        self.selection.members.get(&(id, role)).copied()
    }

    /// What a call of `function`, its checks included, may hold on to.
    pub fn retention_of(&self, function: &Function) -> Retention {
        passing::retention(function, &self.retention)
    }

    /// The most that any of `decls` may keep of an argument.
    pub fn retention(&self, decls: impl IntoIterator<Item = DeclId>) -> Retention {
        decls.into_iter().map(|decl| self.retention[decl.index()]).max().unwrap_or(Retention::Never)
    }
}

fn hosted(merged: &Merged, origins: &Origins, options: &Options) -> Result<BTreeMap<DefId, usize>> {
    let find = |index: usize| {
        let key = &options.opaque[index].key;
        let (id, name) = (merged.named_type(key)?, key.value());
        let def = &merged.interface.defs[id.index()];
        let message = match def.kind {
            _ if origins.of(id).is_some() => {
                format!("`{name}` comes from another invocation\nhelp: put it under `opaque` there")
            }
            Kind::Opaque if def.indices == 0 => return Ok((id, index)),
            Kind::Opaque => format!("`{name}` cannot hold a Rust value, since it has an index"),
            _ => format!(
                "`{name}` cannot hold a Rust value, since the project does not declare it `opaque`\n\
                 help: write `opaque Pointed : NonemptyType`, and define the type as `Pointed.type`"
            ),
        };
        Err(Error::new(key.span(), message))
    };
    (0..options.opaque.len()).map(find).collect()
}
