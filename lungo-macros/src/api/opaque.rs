//! The option `opaque`: Lean types whose values are Rust's.

use std::collections::BTreeMap;

use lungo_ir::interface::DefId;
use lungo_ir::section::edition2::Kind;
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, Result};

use super::Api;
use super::choice::named_type;
use super::merge::Merged;
use super::origins::Origins;
use super::types::{Site, generic};
use crate::options::{Entry, Options};

/// The entry of each type under `opaque`.
pub type Hosted<'a> = BTreeMap<DefId, &'a Entry<syn::Type>>;

pub fn hosted<'a>(merged: &Merged, origins: &Origins, options: &'a Options) -> Result<Hosted<'a>> {
    let find = |entry: &'a Entry<syn::Type>| {
        let (id, name) = (named_type(&merged.interface, &entry.key)?, entry.key.value());
        let note = &merged.notes.defs[id.index()];
        let message = match note.kind {
            _ if origins.of(id).is_some() => {
                format!("`{name}` comes from another invocation\nhelp: put it under `opaque` there")
            }
            Kind::Opaque if note.indices == 0 => return Ok((id, entry)),
            Kind::Opaque => format!("`{name}` cannot hold a Rust value, since it has an index"),
            _ => format!(
                "`{name}` cannot hold a Rust value, since the project does not declare it `opaque`\n\
                 help: write `opaque Pointed : NonemptyType`, and define the type as `Pointed.type`"
            ),
        };
        Err(Error::new(entry.key.span(), message))
    };
    options.opaque.iter().map(find).collect()
}

impl Api<'_> {
    /// What ties the handle `id` to the Rust type `held`, in the module of the invocation.
    pub fn host(&self, id: DefId, held: &syn::Type) -> TokenStream {
        let (rt, path) = (self.rt, self.path(id, Site::at(0)));
        let params: Vec<_> = (0..self.def(id).params).map(generic).collect();
        quote!(#rt::__opaque!(#held, impl[#(#params: #rt::LeanType),*] #path<#(#params),*>);)
    }
}
