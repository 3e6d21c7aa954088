//! The Rust name of each item, which `lungo_ir::naming` settles, and of each type parameter.

use std::collections::{BTreeSet, HashMap, HashSet};

use lungo_ir::interface::{DefId, Interface, Name};
use lungo_ir::naming::{self, Claim, Holder, Item, Settings};
use lungo_ir::passing::Boundary;
use syn::ext::IdentExt;
use syn::{Error, Result};

use super::builders::Builders;
use super::markdown::inline_code;
use super::origins::{Origin, Origins};
use super::select::Selection;
use crate::input::options::{Entry, Options, suggestion};
use crate::model::Path;

pub struct Names {
    /// Each claim, with the name that it gets.
    claims: Vec<(Claim, String)>,
    positions: HashMap<Item, usize>,
    /// The names that other invocations give, where the items of this one clash with none.
    theirs: HashMap<(Origin, Item), String>,
    /// The Rust modules for each Lean namespace.
    modules: HashMap<Vec<String>, Vec<String>>,
    /// The names that a type parameter must not have, since it would hide the item of that name.
    reserved: HashSet<String>,
}

impl Names {
    pub fn new(
        options: &Options,
        interface: &Interface,
        boundary: &Boundary,
        origins: &Origins,
        builders: &Builders,
    ) -> Self {
        let renames =
            options.rename.iter().map(|it| (it.key.value(), it.value.unraw().to_string()));
        let settings = Settings {
            renames: renames.collect(),
            form: &|def| boundary.form(def),
            is_foreign: &|def| !origins.is_own(interface, def),
            is_sealed: &|def| builders.contains_key(&def),
        };
        let claims = naming::claims(interface, &settings);
        let names = naming::resolve(&claims);
        let mut theirs = HashMap::new();
        for origin in 0..options.with.len() {
            let is_there = |claim: &&Claim| match claim.item {
                Item::Type(id) | Item::Plain(id) | Item::View(id) => origins.of(id) == Some(origin),
                Item::Class(id) => origins
                    .of_class(id)
                    .map_or(!interface.classes[id.index()].declared, |it| it == origin),
                _ => false,
            };
            let there = Vec::from_iter(claims.iter().filter(is_there).cloned());
            theirs.extend(
                there.iter().map(|claim| (origin, claim.item)).zip(naming::resolve(&there)),
            );
        }
        let claims = Vec::from_iter(claims.into_iter().zip(names));

        let types =
            HashSet::<_>::from_iter(interface.defs.iter().map(|def| def.name.text.as_str()));
        let all = (interface.defs.iter().map(|it| &it.name))
            .chain(interface.functions.iter().map(|it| &it.name))
            .chain(interface.classes.iter().map(|it| &it.name))
            .chain(interface.aliases.iter().map(|it| &it.name));
        let namespaces = HashSet::<_>::from_iter(all.map(|name| &name.namespace)).into_iter();
        let module = |namespace: &Vec<String>| {
            naming::module_of(namespace, &settings, |key| types.contains(key))
        };

        // A derive names its type without a path, as the user may name a function's type.
        let generic = claims.iter().filter(|(claim, _)| match claim.item {
            Item::Type(id) | Item::Plain(id) | Item::View(id) => {
                interface.defs[id.index()].params > 0
            }
            _ => false,
        });
        let heads = options.externs.iter().filter_map(|it| it.value.function.path.segments.first());
        Names {
            reserved: generic
                .map(|(_, name)| name.clone())
                .chain(heads.map(|it| it.ident.to_string()))
                .collect(),
            modules: namespaces.map(|namespace| (namespace.clone(), module(namespace))).collect(),
            positions: claims.iter().map(|(claim, _)| claim.item).zip(0..).collect(),
            claims,
            theirs,
        }
    }

    /// The name of `item`, if it is one that users see.
    pub fn public(&self, item: Item) -> Option<String> {
        Some(self.claims[*self.positions.get(&item)?].1.clone())
    }

    /// The name of `item`. One that only the expansion uses is made from its position.
    pub fn of(&self, item: Item) -> String {
        self.public(item).unwrap_or_else(|| {
            let text = format!("{item:?}").to_lowercase();
            let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty());
            format!("__lungo_{}", Vec::from_iter(words).join("_"))
        })
    }

    /// The path of `item`, which is in the namespace of `name`.
    pub fn path(&self, name: &Name, item: Item) -> Path {
        Path { module: self.modules[&name.namespace].clone(), name: self.of(item) }
    }

    /// The path of `item` among the items of the invocation `origin`.
    pub fn path_in(&self, origin: Origin, name: &Name, item: Item) -> Path {
        let ours = self.path(name, item);
        self.theirs.get(&(origin, item)).map_or_else(|| ours.clone(), |theirs| ours.sibling(theirs))
    }

    /// A paragraph for the documentation of `item`, if a clash has changed its name.
    pub fn remark(&self, item: Item) -> Option<String> {
        let (claim, name) = &self.claims[*self.positions.get(&item)?];
        (claim.wanted != *name).then(|| {
            let wanted = inline_code(&claim.wanted);
            format!("Its name is not {wanted}, since another item would have that name too.")
        })
    }

    /// The name of the type parameter at `index`.
    pub fn generic(&self, index: u32) -> String {
        let letter =
            char::from_u32(index.saturating_add(b'A'.into())).filter(char::is_ascii_uppercase);
        let mut name = letter.map_or_else(|| format!("T{index}"), String::from);
        while self.reserved.contains(&name) {
            name.push('_');
        }
        name
    }

    /// The names of the first `count` type parameters.
    pub fn generics(&self, count: u32) -> Vec<String> {
        (0..count).map(|index| self.generic(index)).collect()
    }

    /// Refuses an entry of `rename` that names nothing, or else each that gives a name twice.
    pub fn check(
        &self,
        options: &Options,
        interface: &Interface,
        selection: &Selection,
    ) -> Result<()> {
        let has_type = |id: DefId| selection.defs.contains(&id);
        let used = Vec::from_iter(self.claims.iter().filter(|(claim, _)| match claim.item {
            Item::Type(id) | Item::Plain(id) | Item::View(id) | Item::Added(Some(id), _) => {
                has_type(id)
            }
            Item::Variant(id, _) | Item::Field(id, ..) | Item::Getter(id, _) => has_type(id),
            Item::Function(index) => selection.functions.contains(&index),
            Item::Class(id) => selection.classes.contains(&id),
            Item::Alias(index) => selection.aliases.contains(&index),
            Item::Added(None, name) => name != "run_main" || selection.main,
        }));
        let mut keys = BTreeSet::new();
        for (claim, _) in used.iter().filter(|_| !options.rename.is_empty()) {
            if let Holder::Lean(key) = &claim.holder {
                keys.insert(key.clone());
            }
            let namespace = match claim.item {
                Item::Type(id) => &interface.defs[id.index()].name.namespace,
                Item::Function(index) => &interface.functions[index].name.namespace,
                Item::Class(id) => &interface.classes[id.index()].name.namespace,
                Item::Alias(index) => &interface.aliases[index].name.namespace,
                _ => continue,
            };
            keys.extend((1..=namespace.len()).map(|depth| namespace[..depth].join(".")));
        }
        if let Some(entry) = options.rename.iter().find(|entry| !keys.contains(&entry.key.value()))
        {
            let key = entry.key.value();
            let help = suggestion(&key, keys.iter().map(String::as_str));
            return Err(Error::new(
                entry.key.span(),
                format!("nothing that is generated is named `{key}`{help}"),
            ));
        }
        let mut taken = HashMap::new();
        for (claim, name) in used {
            if let Some(earlier) = taken.insert((&claim.scope, name), &claim.holder) {
                let (first, second) = (earlier.describe(), claim.holder.describe());
                let is_cause = |entry: &&Entry<syn::Ident>| entry.value.unraw() == name;
                let span = options
                    .rename
                    .iter()
                    .rfind(is_cause)
                    .map_or(options.modules[0].span(), |it| it.value.span());
                return Err(Error::new(
                    span,
                    format!(
                        "{first} and {second} would both be `{name}` in Rust\nhelp: give them different names in `rename`"
                    ),
                ));
            }
        }
        Ok(())
    }
}
