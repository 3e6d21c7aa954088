//! Plain types: structs and enums that are converted at each call.

use proc_macro2::TokenStream;
use quote::quote;

use super::data::{self, Declaration};
use super::scope::{Context, Scope, core_type, docs, ident, idents, local};
use super::tree::Tree;
use super::{deep, destructors, values};
use crate::model::{Plain, Sealed, Variant};

pub fn plain(context: &Context, tree: &mut Tree, plain: &Plain) {
    let (subject, module) = (&plain.data.subject, &plain.data.subject.path.module);
    let scope = context.inner(module);
    match &plain.sealed {
        // Its fields are private to the module that has its code, so the user's beside it cannot reach them.
        Some(sealed) => {
            tree.export(module, &subject.path.name, declaration(scope, plain));
            tree.implement(module, getters(scope, plain, sealed));
        }
        None => tree.declare(module, declaration(context.outer(module), plain)),
    }
    tree.implement(module, conversion(scope.with_repr_params(), plain));
    if let Some(deep) = &plain.deep {
        tree.implement(module, deep::standard(scope, plain, deep));
        tree.declare(module, deep::serde(context.outer(module), &plain.data, deep));
    }
    if plain.can_be_kept {
        let (rt, root) = (scope.rt, scope.root());
        let (generics, ty) = (scope.lean_types(&subject.generics), scope.subject(subject));
        tree.implement(
            module,
            quote!(#rt::__keep!(impl[#generics] #ty, #root::__LungoKept<Self>);),
        );
    }
}

/// The type that has the methods of kept values, since only its own crate may give a type methods.
pub fn kept_wrapper(context: &Context, tree: &mut Tree) {
    let rt = context.runtime;
    let wrapper = quote! {
        #[doc(hidden)]
        #[derive(::core::fmt::Debug)]
        #[repr(transparent)]
        pub struct __LungoKept<T>(#rt::Kept<T>);
    };
    if context.model.plains.iter().any(|plain| plain.can_be_kept) {
        tree.declare(&[], wrapper);
    }
}

fn declaration(scope: Scope, plain: &Plain) -> TokenStream {
    let params = idents(&plain.data.subject.generics);
    let (private, copy) = (scope.private, plain.is_copy.then(|| quote!(::core::marker::Copy,)));
    let eq = plain.is_exact.then(|| quote!(::core::cmp::Eq,));
    let hash = plain.is_exact.then(|| quote!(::core::hash::Hash,));
    let derives = match &plain.deep {
        None => {
            quote!(::core::clone::Clone, #copy ::core::fmt::Debug, ::core::cmp::PartialEq, #eq #hash)
        }
        Some(deep) if deep.writes.or(deep.reads).is_some() => {
            quote!(#eq #private::SerdeAttributes,)
        }
        Some(_) => quote!(#eq),
    };
    let how = Declaration {
        derives,
        for_serde: None,
        generics: quote!(<#(#params),*>),
        is_public: plain.sealed.is_none(),
        field_type: &|field| scope.rust(&field.ty),
    };
    data::declare(scope, &plain.data, &plain.data.derives, &how)
}

fn getters(scope: Scope, plain: &Plain, sealed: &Sealed) -> TokenStream {
    let fields = plain.data.variants.iter().flat_map(|variant| &variant.fields);
    let getters = fields.zip(&sealed.getters).enumerate().map(|(position, (field, name))| {
        let docs =
            docs(&field.docs).unwrap_or_else(|| quote!(#[doc = "The field at this position."]));
        let (name, ty, key) =
            (ident(name), scope.rust(&field.ty), data::key(field.name.as_deref(), position));
        quote!(#docs #[inline] #[must_use] pub fn #name(&self) -> &#ty { &self.#key })
    });
    // It is `unsafe` so that only a destructor, which drops it at once, makes a value that the function may refuse.
    let placeholder = sealed.placeholder.iter().map(|it| destructors::placeholder(scope, it));
    // So is the way to its fields, for a destructor that takes it apart.
    let fields = plain.data.variants.iter().flat_map(|variant| &variant.fields);
    let types = fields.clone().map(|field| scope.rust(&field.ty));
    let keys = fields.enumerate().map(|(at, field)| data::key(field.name.as_deref(), at));
    let (params, ty) = (idents(&plain.data.subject.generics), scope.subject(&plain.data.subject));
    quote! {
        impl<#(#params),*> #ty {
            #(#getters)*
            #(#[doc(hidden)] pub unsafe fn __placeholder() -> Self { #placeholder })*
            #[doc(hidden)]
            pub unsafe fn __fields(&mut self) -> (#(&mut #types,)*) { (#(&mut self.#keys,)*) }
        }
    }
}

/// `Repr` and `LeanType`. The type is its own `Repr`, around the `Repr`s of its arguments.
fn conversion(scope: Scope, plain: &Plain) -> TokenStream {
    let (Scope { rt, private, .. }, subject) = (scope, &plain.data.subject);
    let (path, params) = (scope.path(&subject.path), idents(&subject.generics));
    let (value, object, repr) = (local("value"), data::object(), quote!(#private::boundary::Repr));
    let arm = |variant: &Variant| {
        let fields = variant.fields.iter().enumerate().map(|(position, field)| {
            let binding = data::binding(position);
            values::encode(scope, &field.ty, &quote!(*#binding))
        });
        let built = values::construct(scope, &variant.layout, &Vec::from_iter(fields));
        let pattern = data::pattern(&path, variant);
        quote!(#pattern => #built)
    };
    let arms = plain.data.variants.iter().map(arm);
    let matched = if plain.data.variants.is_empty() { quote!(*#value) } else { quote!(#value) };
    let [enter_encode, enter_decode] =
        [quote!(encode(#value)), quote!(decode(#object))].map(|again| {
            plain.deep.is_some().then(|| {
                quote!(if !#private::boundary::on_lean_stack() {
                    return #private::stack::enter(|| <Self as #repr>::#again);
                })
            })
        });
    let (read, is_data, bool) =
        (data::read(scope, &plain.data, &path), plain.is_data, core_type("bool"));
    quote! {
        unsafe impl<#(#params: #repr),*> #repr for #path<#(#params),*> {
            type Value = #path<#(#params::Value),*>;
            const PLAIN: #bool = #is_data #(&& #params::PLAIN)*;

            #[inline]
            fn encode(#value: &<Self as #repr>::Value) -> #private::Own {
                #enter_encode
                unsafe { match #matched { #(#arms),* } }
            }

            #[inline]
            unsafe fn decode(#object: #private::Ref<'_>) -> <Self as #repr>::Value {
                unsafe { #enter_decode #read }
            }
        }

        unsafe impl<#(#params: #rt::LeanType),*> #rt::LeanType for #path<#(#params),*> {
            type Repr = #path<#(#params::Repr),*>;
        }
    }
}
