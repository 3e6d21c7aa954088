//! Classes as traits, and their instances as `impl`s that give Lean's own dictionary.
//!
//! An instance is an `impl` of the runtime's `Instance` for a hidden type that stands for the class. The
//! trait that users see holds wherever there is one.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::scope::{Context, Scope, core_type, docs, ident, idents, local};
use super::sharing::{is_agreed, require, require_agreed};
use super::tree::Tree;
use super::values::{self, Value};
use crate::model::{Bound, Class, Instance, Path, Spelling, Trait};

/// The hidden type that stands for a map or a class.
pub fn marker_declaration(marker: &Path) -> TokenStream {
    let name = ident(&marker.name);
    quote! {
        #[doc(hidden)]
        #[derive(::core::clone::Clone, ::core::marker::Copy, ::core::fmt::Debug)]
        pub enum #name {}
    }
}

/// A constant that only the markers of `class` have, in whichever invocation.
fn seal(class: &Trait) -> Ident {
    format_ident!("CLASS_{:016X}", class.identity)
}

pub fn class(context: &Context, tree: &mut Tree, class: &Class) {
    let (path, scope) = (&class.own.path, context.outer(&class.own.path.module));
    let (Scope { rt, private, .. }, docs, name) = (scope, docs(&class.docs), ident(&path.name));
    let (marker, declaration, seal) =
        (scope.marker(&class.own), marker_declaration(&path.marker()), seal(&class.own));
    let params = idents(&class.generics);
    let Some((first, others)) = params.split_first() else { return };
    let bounds = quote!(#rt::LeanType + #private::boundary::Has<#marker, (#(#others,)*)>);
    let items = quote! {
        #docs
        pub trait #name<#(#others),*>: #bounds {}

        impl<#first: #bounds, #(#others),*> self::#name<#(#others),*> for #first {}

        #declaration

        impl #marker {
            #[doc(hidden)]
            pub const #seal: () = ();
        }
    };
    tree.declare(&path.module, items);
}

pub fn instance(context: &Context, tree: &mut Tree, instance: &Instance) {
    let (scope, Instance { generics, bound, premises, .. }) = (context.inner(&[]), instance);

    let open = instance.agreements.iter().map(|(bound, _)| bound);
    let needs = &Vec::from_iter(premises.iter().chain(open).cloned());
    let bool = core_type("bool");
    let agreed = instance.agreement.as_ref().map(|agreement| is_agreed(scope, agreement, premises));
    let agreed = agreed.map(|agreed| quote!(const AGREED: #bool = #agreed;));
    tree.implement(
        &[],
        implement(scope, generics, bound, needs, agreed, &dictionary(scope, instance)),
    );
    for class in &instance.also {
        let (marker, seal, ours) = (scope.marker(class), seal(class), scope.instance(bound));
        let theirs = Bound { class: class.clone(), ..bound.clone() };
        let tests = instance.composed.iter().map(|it| require_agreed(scope, it));
        let (usable, body) =
            (quote!(const USABLE: () = { #(#tests;)* };), quote!(#ours::dictionary()));
        tree.implement(&[], implement(scope, generics, &theirs, needs, Some(usable), &body));
        tree.implement(&[], quote!(const _: () = #marker::#seal;));
    }
    for Spelling { generics, written, own } in &instance.spellings {
        let same = scope.instance(own);
        let (agreed, body) =
            (Some(quote!(const AGREED: #bool = #same::AGREED;)), quote!(#same::dictionary()));
        tree.implement(
            &[],
            implement(scope, generics, written, std::slice::from_ref(own), agreed, &body),
        );
    }
}

/// The body of a function that gives the dictionary.
fn dictionary(scope: Scope, instance: &Instance) -> TokenStream {
    let Some(code) = instance.code else { return Value::Erased.own(scope) };
    let names = Vec::from_iter(
        (0..instance.premises.len()).map(|index| local(format_args!("premise{index}"))),
    );
    let mut args = vec![Value::Erased; instance.generics.len()];
    args.extend(names.iter().map(|name| Value::Own(quote!(#name))));
    // The code gives a pair, so that the dictionary is boxed and is never taken for a function.
    let pair = match values::call(scope, code, &args) {
        Value::Ref(pair) => pair,
        other => {
            let pair = other.own(scope);
            quote!(#pair.lend())
        }
    };
    let (start, premises) =
        (values::start(scope), instance.premises.iter().map(|it| scope.instance(it)));
    let agreements =
        instance.agreements.iter().map(|(bound, message)| require(scope, bound, message));
    quote!(#(const { #agreements };)* #start #(let #names = #premises::dictionary();)* unsafe { #pair.field(0).to_own() })
}

fn implement(
    scope: Scope,
    generics: &[String],
    bound: &Bound,
    premises: &[Bound],
    constants: Option<TokenStream>,
    body: &TokenStream,
) -> TokenStream {
    let (private, generics) = (scope.private, scope.lean_types(generics));
    let (marker, ty, others) =
        (scope.marker(&bound.class), scope.rust(&bound.ty), scope.other_args(bound));
    let (types, traits) =
        (premises.iter().map(|it| scope.rust(&it.ty)), premises.iter().map(|it| scope.has(it)));
    // Without the `for<>` binder, a closed premise that does not hold is an error. With the binder, the `impl` just
    // does not apply.
    quote! {
        unsafe impl<#generics> #private::boundary::Instance<#ty, #others> for #marker where #(for<'__any> #types: #traits,)* {
            #constants

            #[inline]
            fn dictionary() -> #private::Own { #body }
        }
    }
}
