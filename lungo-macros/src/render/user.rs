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
    let is_hidden = is_relative
        && context.modules.contains(&*[module, &[path.segments[0].ident.to_string()]].concat());
    if is_hidden { quote!(::#path) } else { quote!(#path) }
}

/// The path of the crate that has the entry of `derive` at `position`.
pub fn derive_crate(context: &Context, module: &[String], position: usize) -> TokenStream {
    let mut tokens =
        Vec::from_iter(derive_path(context, module, &context.options.derive[position]));
    // The last name, and the two colons before it.
    tokens.truncate(tokens.len().saturating_sub(3));
    tokens.into_iter().collect()
}

/// The entries of `derive` at `positions`, each with its comma.
pub fn derives(context: &Context, module: &[String], positions: &[usize]) -> TokenStream {
    let paths =
        positions.iter().map(|at| derive_path(context, module, &context.options.derive[*at]));
    quote!(#(#paths,)*)
}

pub fn attributes(
    context: &Context,
    module: &[String],
    attributes: &Attributes,
    only_serde: bool,
) -> TokenStream {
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
        .filter(|attribute| !only_serde || attribute.path().is_ident("serde"))
        .map(write)
        .collect()
}
