//! The Rust name of each item, which `lungo_ir::naming` settles, and the clashes that are errors.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap, HashSet};

use lungo_ir::interface::{Interface, Name};
use lungo_ir::naming::{self, Claim, Holder, Item, Settings};
use lungo_ir::section::edition2::Notes;
use proc_macro2::{Ident, Span};
use syn::{Error, Result};

use crate::options::{Options, suggestion};
use crate::rustdoc;

pub struct Names<'a> {
    options: &'a Options,
    interface: &'a Interface,
    settings: &'a Settings<'a>,
    /// The Lean name of each type.
    types: HashSet<&'a str>,
    /// Each claim, with the name that it gets.
    claims: Vec<(Claim, String)>,
    positions: HashMap<Item, usize>,
    /// The claims whose names are in the expansion.
    used: RefCell<BTreeSet<usize>>,
    /// The namespaces that are in the expansion, and that `rename` could name.
    namespaces: RefCell<BTreeSet<String>>,
}

/// `name` as an identifier, raw if it must be. With the user's span, lints such as `dead_code` would
/// take a renamed item for the user's own.
pub fn identifier(name: &str) -> Ident {
    match name == "gen" || syn::parse_str::<Ident>(name).is_err() {
        true => Ident::new_raw(name, Span::call_site()),
        false => Ident::new(name, Span::call_site()),
    }
}

impl<'a> Names<'a> {
    pub fn new(
        options: &'a Options,
        (interface, notes): (&'a Interface, &Notes),
        settings: &'a Settings<'a>,
        resolves_clashes: bool,
    ) -> Self {
        let claims = naming::claims(interface, notes, settings);
        let names = match resolves_clashes {
            true => naming::resolve(&claims),
            false => claims.iter().map(|claim| claim.wanted.clone()).collect(),
        };
        Names {
            options,
            interface,
            settings,
            types: interface.defs.iter().map(|def| def.name.text.as_str()).collect(),
            positions: claims.iter().map(|claim| claim.item).zip(0..).collect(),
            claims: claims.into_iter().zip(names).collect(),
            used: RefCell::default(),
            namespaces: RefCell::default(),
        }
    }

    /// The name of `item`, if it is one that users see.
    pub fn public(&self, item: Item) -> Option<Ident> {
        let position = *self.positions.get(&item)?;
        self.used.borrow_mut().insert(position);
        Some(identifier(&self.claims[position].1))
    }

    /// The name of `item`. One that only the expansion uses is made from its position.
    pub fn of(&self, item: Item) -> Ident {
        self.public(item).unwrap_or_else(|| {
            let text = format!("{item:?}").to_lowercase();
            let words = text.split(|c: char| !c.is_ascii_alphanumeric()).filter(|w| !w.is_empty());
            identifier(&format!("__lungo_{}", Vec::from_iter(words).join("_")))
        })
    }

    /// A paragraph for the documentation of `item`, if a clash has changed its name.
    pub fn remark(&self, item: Item) -> Option<String> {
        let (claim, name) = &self.claims[*self.positions.get(&item)?];
        (claim.wanted != *name).then(|| {
            let wanted = rustdoc::inline_code(&claim.wanted);
            format!("Its name is not {wanted}, since another item would have that name too.")
        })
    }

    /// The name of a parameter.
    pub fn parameter(&self, stem: &str) -> Ident {
        identifier(&self.settings.spelling.snake(stem))
    }

    /// The modules that hold the item `name`, outermost first.
    pub fn module(&self, name: &Name) -> Vec<Ident> {
        if !self.options.rename.is_empty() {
            let keys = (1..=name.namespace.len()).map(|depth| name.namespace[..depth].join("."));
            self.namespaces.borrow_mut().extend(keys.filter(|key| !self.types.contains(&**key)));
        }
        let is_type = |key: &str| self.types.contains(key);
        let module = naming::module_of(&name.namespace, self.settings, is_type);
        module.iter().map(|part| identifier(part)).collect()
    }

    /// Reports an entry of `rename` that named nothing, or else every clash.
    pub fn finish(&self) -> Result<()> {
        let (used, namespaces) = (self.used.borrow(), self.namespaces.borrow());
        let used: Vec<_> = used.iter().map(|position| &self.claims[*position]).collect();
        let keys = used.iter().filter_map(|(claim, _)| match &claim.holder {
            Holder::Lean(key) => Some(key),
            Holder::Added(_) => None,
        });
        let keys: BTreeSet<_> = keys.chain(namespaces.iter()).map(String::as_str).collect();
        for entry in &self.options.rename {
            let key = entry.key.value();
            if !keys.contains(&*key) {
                let help = suggestion(&key, keys.iter().copied());
                let message = format!("nothing that is generated is named `{key}`{help}");
                return Err(Error::new(entry.key.span(), message));
            }
        }
        let (mut taken, mut repeats, mut said) = (HashMap::new(), HashMap::new(), HashSet::new());
        let mut families = HashMap::<_, HashSet<_>>::new();
        let mut errors = used.iter().filter_map(|(claim, name)| {
            // Maps share a name as long as their keys differ.
            if let Item::Map(id) = claim.item {
                let keys = families.entry(name).or_default();
                if keys.insert(self.interface.maps[id.index()].key) && keys.len() > 1 {
                    return None;
                }
            }
            let first = *taken.entry((&claim.scope, name)).or_insert(claim);
            let count = repeats.entry((&claim.scope, name)).or_insert(0);
            *count += 1;
            let message =
                (*count > 1).then(|| clash(&first.holder, &claim.holder, name, *count))?;
            said.insert(message.clone()).then(|| self.options.error(message))
        });
        let Some(mut all) = errors.next() else { return Ok(()) };
        all.extend(errors);
        Err(all)
    }
}

/// The error for `holder`, which is number `count` to want the `name` that `earlier` has.
fn clash(earlier: &Holder, holder: &Holder, name: &str, count: usize) -> String {
    let separator = if name.starts_with(char::is_uppercase) { "" } else { "_" };
    let help = match (earlier, holder) {
        _ if earlier == holder => {
            "put their modules in separate invocations, or use `edition = 2`".to_owned()
        }
        (_, Holder::Lean(key)) | (Holder::Lean(key), _) => {
            format!("add `rename = {{ {key:?} => {name}{separator}{count} }}`")
        }
        _ => "give one of the two types another name with `rename`".to_owned(),
    };
    let (first, second) = (earlier.describe(), holder.describe());
    format!("{first} and {second} would both be `{name}` in Rust\nhelp: {help}")
}
