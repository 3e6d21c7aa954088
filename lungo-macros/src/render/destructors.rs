//! `Drop` for recursive plain types.

use proc_macro2::TokenStream;
use quote::quote;

use super::data::{self, binding};
use super::scope::{Scope, ident, idents};
use crate::model::{Placeholder, Plain, Release, Variant};

pub fn placeholder(scope: Scope, value: &Placeholder) -> TokenStream {
    let private = scope.private;
    match value {
        Placeholder::Default => quote!(::core::default::Default::default()),
        Placeholder::Tuple(parts) => {
            let parts = parts.iter().map(|part| placeholder(scope, part));
            quote!((#(#parts),*))
        }
        Placeholder::Error(error) => {
            let error = placeholder(scope, error);
            quote!(::core::result::Result::Err(#error))
        }
        Placeholder::Boxed(value) => {
            let value = placeholder(scope, value);
            quote!(#private::alloc::boxed::Box::new(#value))
        }
        Placeholder::Sealed(path) => {
            let path = scope.path(path);
            quote!(unsafe { #path::__placeholder() })
        }
        Placeholder::Variant { path, name, fields } => {
            let (path, name) = (scope.path(path), name.iter().map(|name| ident(name)));
            let keys = fields
                .iter()
                .enumerate()
                .map(|(position, (name, _))| data::key(name.as_deref(), position));
            let values = fields.iter().map(|(_, value)| placeholder(scope, value));
            quote!(#path #(::#name)* { #(#keys: #values),* })
        }
    }
}

/// A block that lets go of the children of `variant`, whose fields are bound.
fn release(scope: Scope, variant: &Variant, how: &Release) -> TokenStream {
    match how {
        Release::Exchange(fields) => {
            let bindings = fields.iter().map(|(position, _)| binding(*position));
            let values = fields.iter().map(|(_, value)| placeholder(scope, value));
            quote!({ #(*#bindings = #values;)* })
        }
        // Every field is moved out before the value is overwritten, and nothing between can panic.
        Release::Inherit(heir) => {
            let (bindings, heir) = ((0..variant.fields.len()).map(binding), binding(*heir));
            quote!({ unsafe {
                #(let #bindings = ::core::ptr::read(#bindings);)*
                ::core::ptr::write(self, *#heir);
                continue;
            } })
        }
    }
}

pub fn destructor(scope: Scope, plain: &Plain) -> TokenStream {
    if plain.releases.is_empty() {
        return quote!();
    }
    let (private, subject) = (scope.private, &plain.data.subject);
    let (path, params) = (scope.path(&subject.path), idents(&subject.generics));
    let variants =
        || plain.releases.iter().map(|(position, how)| (&plain.data.variants[*position], how));
    let tests = variants().map(|(variant, _)| data::literal(&path, variant, |_, _| quote!(_)));
    let patterns = variants().map(|(variant, _)| data::pattern(&path, variant));
    let releases = variants().map(|(variant, how)| release(scope, variant, how));
    quote! {
        impl<#(#params),*> ::core::ops::Drop for #path<#(#params),*> {
            fn drop(&mut self) {
                if ::core::matches!(self, #(#tests)|*) {
                    #private::boundary::dismantle(|| loop { #(if let #patterns = self #releases)* break; });
                }
            }
        }
    }
}
