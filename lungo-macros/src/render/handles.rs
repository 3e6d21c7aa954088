//! Handles: typed references to Lean objects, with getters, a view, and a way to the plain form.

use proc_macro2::TokenStream;
use quote::{format_ident, quote};

use super::data::{self, Declaration};
use super::scope::{Context, Scope, docs, ident, idents};
use super::tree::Tree;
use super::values;
use crate::model::{Access, Handle, PlainForm, Subject};

pub fn handle(context: &Context, tree: &mut Tree, handle: &Handle) {
    let (subject, module) = (&handle.subject, &handle.subject.path.module);
    let (outer, scope) = (context.outer(module), context.inner(module));
    let Scope { rt, private, .. } = scope;
    let (docs, name, params) =
        (docs(&handle.docs), ident(&subject.path.name), idents(&subject.generics));
    let units = params.iter().map(|_| quote!(()));
    let object = quote!(#private::boundary::Object<(self::#name<#(#units),*>, #(#params),*)>);
    tree.declare(module, quote!(#docs pub struct #name<#(#params),*>(#object);));

    if let Access::View { data, bounds, .. } = &handle.access {
        let (generics, predicates) =
            (outer.lean_types(&data.subject.generics), outer.predicates(bounds));
        let how = Declaration {
            derives: quote!(::core::clone::Clone, ::core::fmt::Debug,),
            for_serde: None,
            generics: quote!(<#generics> where #predicates),
            is_public: true,
            field_type: &|field| outer.rust(&field.ty),
        };
        tree.declare(module, data::declare(outer, data, &[], &how));
    }

    let (generics, ty) = (scope.lean_types(&subject.generics), scope.subject(subject));
    let (access, plain) =
        (access(scope, handle), handle.plain.as_ref().map(|it| conversions(scope, subject, it)));
    let items = quote! {
        #rt::__handle!(impl[#generics] #ty);
        impl<#generics> #ty { #access #plain }
    };
    tree.implement(module, items);

    if let Some(entry) = handle.hosts {
        let (root, alias) = (scope.root(), format_ident!("__LungoHeld{entry}"));
        let held = &context.options.opaque[entry].value;
        tree.declare(&[], quote!(type #alias = #held;));
        tree.implement(module, quote!(#rt::__opaque!(#root::#alias, impl[#generics] #ty);));
    }
}

fn access(scope: Scope, handle: &Handle) -> TokenStream {
    let (lend, predicates) =
        (data::lend_value(scope, handle.indices), scope.predicates(&handle.bounds));
    match &handle.access {
        Access::None => quote!(),
        Access::Getters(variant) => {
            let getters = variant.fields.iter().map(|field| {
                let (docs, name) = (docs(&field.docs), field.name.as_deref().map(ident));
                let (ty, value) = (scope.rust(&field.ty), data::read_field(scope, variant, field));
                quote! {
                    #docs
                    #[inline]
                    #[must_use]
                    pub fn #name(&self) -> #ty where #predicates { #lend unsafe { #value } }
                }
            });
            getters.collect()
        }
        Access::View { method, data, .. } => {
            let (method, ty) = (ident(method), scope.subject(&data.subject));
            let value = data::read(scope, data, &scope.path(&data.subject.path));
            quote! {
                /// Shows the outermost constructor and its fields, to match on.
                #[must_use]
                pub fn #method(&self) -> #ty where #predicates { #lend unsafe { #value } }
            }
        }
    }
}

fn conversions(scope: Scope, subject: &Subject, form: &PlainForm) -> TokenStream {
    let Scope { rt, private, .. } = scope;
    let plain =
        scope.subject(&Subject { path: form.path.clone(), generics: subject.generics.clone() });
    let repr = quote!(<<#plain as #rt::LeanType>::Repr as #private::boundary::Repr>);
    let (to_plain, from_plain, start) =
        (ident(&form.to_plain), ident(&form.from_plain), values::start(scope));
    quote! {
        /// Copies the whole value out of Lean's heap.
        #[must_use]
        pub fn #to_plain(&self) -> #plain {
            unsafe { #repr::decode(self.0.lend()) }
        }

        /// Copies the whole value to Lean's heap.
        #[must_use]
        pub fn #from_plain(plain: &#plain) -> Self {
            #start
            unsafe { #private::boundary::take::<Self>(#repr::encode(plain)) }
        }
    }
}
