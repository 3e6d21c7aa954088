//! The option `attributes`.

use std::cell::RefCell;
use std::collections::BTreeSet;

use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, Result};

use crate::options::{Options, suggestion};

pub struct Attributes<'a> {
    options: &'a Options,
    /// The Lean name of each thing that could have had some.
    asked: RefCell<BTreeSet<String>>,
}

impl<'a> Attributes<'a> {
    pub fn new(options: &'a Options) -> Self {
        Attributes { options, asked: RefCell::default() }
    }

    /// Those for the type, constructor or field `key`.
    pub fn of(&self, key: &str) -> TokenStream {
        self.asked.borrow_mut().insert(key.to_owned());
        let entries = self.options.attributes.iter().filter(|entry| entry.key.value() == key);
        let attributes = entries.flat_map(|entry| &entry.value.0);
        quote!(#(#attributes)*)
    }

    /// Refuses an entry that went nowhere.
    pub fn finish(&self) -> Result<()> {
        let asked = self.asked.borrow();
        let mut keys = self.options.attributes.iter().map(|entry| &entry.key);
        let Some(key) = keys.find(|key| !asked.contains(&key.value())) else { return Ok(()) };
        let help = suggestion(&key.value(), asked.iter().map(String::as_str));
        let message = format!(
            "no generated struct, enum, variant or field is named `{}`{help}\n\
             note: a handle takes attributes only for serde, which `derive` must then list",
            key.value()
        );
        Err(Error::new(key.span(), message))
    }
}
