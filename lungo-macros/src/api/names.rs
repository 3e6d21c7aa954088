//! The Rust name of each item, and clashes between names.
//!
//! A name depends only on the item's own Lean name and on `rename`, so a new definition never renames
//! an old one.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap, HashSet};

use lungo_ir::interface::{DefId, Interface, Name};
use proc_macro2::{Ident, Span};
use syn::ext::IdentExt;
use syn::{Error, Result};

use super::spelling::{camel, snake};
use crate::options::{Options, suggestion};

/// A place in which two items cannot share a name.
#[derive(Clone, PartialEq, Eq, Hash)]
pub enum Scope {
    /// The types and modules of a module.
    Types(Vec<Ident>),
    /// The functions of a module.
    Functions(Vec<Ident>),
    /// The associated functions of a type.
    Members(DefId),
    Variants(DefId),
    /// The fields of the constructor with this tag.
    Fields(DefId, u32),
}

/// What takes a name.
#[derive(Clone, PartialEq)]
pub enum Holder {
    /// The Lean item that `rename` knows by this key.
    Lean(String),
    /// Something that lungo adds, described.
    Added(String),
}

pub struct Names<'a> {
    options: &'a Options,
    /// The Lean name of each type.
    types: HashSet<&'a str>,
    taken: RefCell<HashMap<(Scope, String), Holder>>,
    /// Every key that was looked up in `rename`.
    asked: RefCell<BTreeSet<String>>,
    clash: RefCell<Option<Error>>,
}

impl<'a> Names<'a> {
    pub fn new(options: &'a Options, interface: &'a Interface) -> Self {
        let (taken, asked, clash) = Default::default();
        let types = interface.defs.iter().map(|def| def.name.text.as_str()).collect();
        Names { options, types, taken, asked, clash }
    }

    /// What `rename` makes of `key`.
    pub fn renamed(&self, key: &str) -> Option<Ident> {
        self.asked.borrow_mut().insert(key.to_owned());
        let entry = self.options.rename.iter().find(|entry| entry.key.value() == key)?;
        let mut ident = entry.value.clone();
        // With the user's span, lints such as `dead_code` would take the item for the user's own.
        ident.set_span(Span::call_site());
        Some(ident)
    }

    /// The name of a function or field.
    pub fn value(&self, key: &str, stem: &str) -> Ident {
        self.renamed(key).unwrap_or_else(|| snake(stem))
    }

    /// The name of a type or variant.
    pub fn ty(&self, name: &Name) -> Ident {
        self.renamed(&name.text).unwrap_or_else(|| camel(&name.stem))
    }

    /// The modules that hold the item `name`, outermost first.
    pub fn module(&self, name: &Name) -> Vec<Ident> {
        let module = |(depth, part): (usize, &String)| {
            let key = name.namespace[..=depth].join(".");
            let is_type = self.types.contains(&*key);
            if is_type { snake(part) } else { self.value(&key, part) }
        };
        name.namespace.iter().enumerate().map(module).collect()
    }

    /// Gives `ident` to `holder`. A clash is kept for [`Names::finish`].
    pub fn claim(&self, scope: Scope, ident: &Ident, holder: Holder) {
        let text = ident.unraw().to_string();
        let Some(earlier) = self.taken.borrow_mut().insert((scope, text.clone()), holder.clone())
        else {
            return;
        };
        let describe = |holder: &Holder| match holder {
            Holder::Lean(key) => format!("`{key}`"),
            Holder::Added(what) => what.clone(),
        };
        let (first, second) = (describe(&earlier), describe(&holder));
        let free = if text.starts_with(char::is_uppercase) { "2" } else { "_2" };
        let help = match (&earlier, &holder) {
            _ if earlier == holder => "put their modules in separate invocations".to_owned(),
            (_, Holder::Lean(key)) | (Holder::Lean(key), _) => {
                format!("add `rename = {{ {key:?} => {text}{free} }}`")
            }
            _ => "give one of the two types another name with `rename`".to_owned(),
        };
        let message = format!("{first} and {second} would both be `{text}` in Rust\nhelp: {help}");
        self.clash.borrow_mut().get_or_insert_with(|| self.options.error(message));
    }

    /// Reports an entry of `rename` that named nothing, or else the first clash.
    pub fn finish(&self) -> Result<()> {
        let asked = self.asked.borrow();
        for entry in &self.options.rename {
            let key = entry.key.value();
            if !asked.contains(&key) {
                let help = suggestion(&key, asked.iter().map(String::as_str));
                let message = format!("nothing that is generated is named `{key}`{help}");
                return Err(Error::new(entry.key.span(), message));
            }
        }
        self.clash.take().map_or(Ok(()), Err)
    }
}
