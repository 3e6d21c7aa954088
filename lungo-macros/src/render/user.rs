//! The user's derives and attributes, written so that a Lean namespace does not hide the crate they name.

use proc_macro2::TokenStream;
use quote::quote;
use syn::punctuated::Punctuated;
use syn::{Attribute, Path, Token};

use super::scope::Context;
use crate::model::Attributes;

/// The path of a derive macro, for a type in `module`.
fn derive_path(context: &Context, module: &[String], path: &Path) -> TokenStream {
    let is_relative = path.leading_colon.is_none() && path.segments.len() > 1;
    let is_hidden =
        is_relative && context.model.has_module(module, &path.segments[0].ident.to_string());
    if is_hidden { quote!(::#path) } else { quote!(#path) }
}

/// The entries of `derive` at `positions`, each with its comma.
pub fn derives(context: &Context, module: &[String], positions: &[usize]) -> TokenStream {
    let paths =
        positions.iter().map(|at| derive_path(context, module, &context.options.derive[*at]));
    quote!(#(#paths,)*)
}

pub fn attributes(context: &Context, module: &[String], attributes: &Attributes) -> TokenStream {
    let write = |attribute: &Attribute| match attribute
        .parse_args_with(Punctuated::<Path, Token![,]>::parse_terminated)
    {
        Ok(paths) if attribute.path().is_ident("derive") => {
            let paths = paths.iter().map(|path| derive_path(context, module, path));
            quote!(#[derive(#(#paths),*)])
        }
        _ => quote!(#attribute),
    };
    attributes
        .entry
        .iter()
        .flat_map(|entry| &context.options.attributes[*entry].value.0)
        .map(write)
        .collect()
}
