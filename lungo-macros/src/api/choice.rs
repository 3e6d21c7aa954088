//! Which items an invocation gets: `only`, `handles` and `allow_sorry`.

use std::collections::{BTreeSet, HashMap};

use lungo_ir::Bundle;
use lungo_ir::interface::{DefId, Interface, MapId, Target, Ty, TyId};
use syn::{Error, LitStr, Result};

use super::forms::{Form, Forms, field_types};
use super::merge::Merged;
use crate::options::{Options, suggestion};
use crate::rustdoc;

/// The items to generate.
#[derive(Default)]
pub struct Choice {
    /// Positions in `Interface::functions`.
    pub functions: BTreeSet<usize>,
    pub defs: BTreeSet<DefId>,
    pub maps: BTreeSet<MapId>,
    /// Whether there is a `run_main`.
    pub main: bool,
}

/// Whether `name` is `prefix` or lies in that namespace.
fn is_under(name: &str, prefix: &str) -> bool {
    name.strip_prefix(prefix).is_some_and(|rest| rest.is_empty() || rest.starts_with('.'))
}

/// The types that `handles` names.
pub fn kept(interface: &Interface, options: &Options) -> Result<BTreeSet<DefId>> {
    let names = || interface.defs.iter().map(|def| def.name.text.as_str());
    let find = |literal: &LitStr| {
        let name = literal.value();
        let position = names().position(|known| known == name).ok_or_else(|| {
            let help = suggestion(&name, names());
            Error::new(literal.span(), format!("no exported type is named `{name}`{help}"))
        })?;
        Ok(DefId(position as u32))
    };
    options.handles.iter().map(find).collect()
}

impl Choice {
    /// What `options` asks for, with every type that it or `extra` mentions.
    pub fn new(
        interface: &Interface,
        forms: &Forms,
        options: &Options,
        has_main: bool,
        extra: Vec<TyId>,
    ) -> Result<Self> {
        let only: Option<Vec<_>> =
            options.only.as_ref().map(|names| names.iter().map(LitStr::value).collect());
        let wanted = |name: &str| only.as_ref().is_none_or(|o| o.iter().any(|p| is_under(name, p)));
        for literal in options.only.iter().flatten() {
            check_only(interface, literal, has_main)?;
        }
        let mut choice = Choice { main: has_main && wanted("main"), ..Choice::default() };
        let mut types = extra;
        let mut constructors = HashMap::<DefId, Vec<usize>>::new();
        for (index, function) in interface.functions.iter().enumerate() {
            match (function.target, &interface.types[function.signature.result.index()]) {
                (Target::Construct(_), Ty::Named { def, .. }) => {
                    constructors.entry(*def).or_default().push(index);
                }
                _ if wanted(&function.name.text) => {
                    choice.functions.insert(index);
                    types.extend(function.signature.types().chain(function.owner));
                }
                _ => {}
            }
        }
        let declared = forms.defs().filter(|(_, def)| def.declared && wanted(&def.name.text));
        let mut defs: Vec<_> = declared.map(|(id, _)| id).collect();
        let mut seen = BTreeSet::new();
        while !(types.is_empty() && defs.is_empty()) {
            while let Some(id) = types.pop() {
                let ty = &interface.types[id.index()];
                match ty {
                    _ if !seen.insert(id) => continue,
                    Ty::Named { def, .. } => defs.push(*def),
                    Ty::Map { map, .. } => {
                        choice.maps.insert(*map);
                        types.push(interface.maps[map.index()].key);
                    }
                    _ => {}
                }
                types.extend(ty.parts());
            }
            for def in defs.drain(..).filter(|def| choice.defs.insert(*def)) {
                types.extend(field_types(&interface.defs[def.index()]));
                let functions = constructors.get(&def).filter(|_| forms.of(def) != Form::Plain);
                for &index in functions.into_iter().flatten() {
                    choice.functions.insert(index);
                    types.extend(interface.functions[index].signature.types());
                }
            }
        }
        choice.check_handles(interface, forms, options)?;
        Ok(choice)
    }

    fn check_handles(&self, interface: &Interface, forms: &Forms, options: &Options) -> Result<()> {
        for literal in &options.handles {
            let name = literal.value();
            let def = self.defs.iter().find(|def| interface.defs[def.index()].name.text == name);
            let fault = match def.map(|def| forms.of(*def)) {
                None => "nothing under `only` uses",
                Some(Form::Handle) => "there is no plain form of",
                Some(_) => continue,
            };
            let message = format!("{fault} `{name}`\nhelp: remove it from `handles`");
            return Err(Error::new(literal.span(), message));
        }
        Ok(())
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
        // The empty name is no declaration, so only the initialisers are checked.
        let entries = dumps.iter().map(|dump| (*dump, if self.main { "main" } else { "" }));
        functions.chain(defs).chain(entries)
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
fn check_only(interface: &Interface, literal: &LitStr, has_main: bool) -> Result<()> {
    let name = literal.value();
    let types = interface.defs.iter().filter(|def| def.declared).map(|def| &def.name);
    let names = interface.exports().map(|function| &function.name).chain(types);
    let known: Vec<_> = names.map(|n| n.text.as_str()).chain(has_main.then_some("main")).collect();
    let selects = known.iter().any(|known| is_under(known, &name));
    let exact = interface.omitted.iter().find(|omitted| omitted.name == name);
    let within = interface.omitted.iter().find(|omitted| is_under(&omitted.name, &name));
    let message = match exact.or(within.filter(|_| !selects)) {
        Some(omitted) => format!("`{}` cannot be exported: {}", omitted.name, omitted.reason),
        None if selects => return Ok(()),
        None => format!(
            "no export is named `{name}` or lies in that namespace{}\n\
             help: `cargo lungo inspect` lists the exports of a dump",
            suggestion(&name, known)
        ),
    };
    Err(Error::new(literal.span(), message))
}
