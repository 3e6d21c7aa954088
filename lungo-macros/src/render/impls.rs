//! Rust's traits for a type, through its members.

use proc_macro2::TokenStream;
use quote::quote;

use super::functions::{Operand, invoke, invoke_surely, on_self};
use super::scope::{Context, Scope, core_type, ident, idents, local};
use super::tree::Tree;
use super::{building, deep, serde};
use crate::model::{Debugging, Displaying, Equality, FunctionId, Impl, ImplKind, Type};

/// What the `impl` blocks for one [`Impl`] have in common.
struct Block<'a> {
    scope: Scope<'a>,
    it: &'a Impl,
    ty: TokenStream,
}

pub fn implement(context: &Context, tree: &mut Tree, it: &Impl) {
    let (module, scope) = (&it.subject.path.module, context.inner(&it.subject.path.module));
    let block = Block { scope, it, ty: scope.subject(&it.subject) };
    let (other, order) = (local("other"), local("order"));
    let operands = || [quote!(self), quote!(#other)].map(Operand::Lent);
    // Handles with different indices are unequal, and have no order.
    let answer = |test: FunctionId| {
        let call = invoke(scope, test, &operands());
        let is_checked = context.model.functions[&test].is_checked();
        if is_checked { quote!(#call.ok()) } else { quote!(::core::option::Option::Some(#call)) }
    };
    let items = match &it.kind {
        ImplKind::Serde(how) => {
            return tree.declare(module, serde::serde(context.outer(module), it, how));
        }
        ImplKind::Arbitrary(builder, library) => building::arbitrary(scope, it, *builder, *library),
        ImplKind::Debug(how) => block.debug(how),
        ImplKind::Display(how) => block.display(how),
        ImplKind::Error => block.of(
            &quote!(::core::error::Error),
            &quote!(Self: ::core::fmt::Debug + ::core::fmt::Display),
            &quote!(),
        ),
        ImplKind::PartialEq(equality) => {
            let (given, same) = match *equality {
                Equality::Equal(test) => (answer(test), quote!(true)),
                Equality::Compare(compare) => (answer(compare), quote!(1)),
            };
            let bool = core_type("bool");
            let body = quote! {
                #[inline]
                fn eq(&self, #other: &Self) -> #bool { #given == ::core::option::Option::Some(#same) }
            };
            block.plainly(&quote!(::core::cmp::PartialEq), &body)
        }
        ImplKind::Eq => block.of(
            &quote!(::core::cmp::Eq),
            &block.each_param(&quote!(::core::cmp::Eq)),
            &quote!(),
        ),
        ImplKind::PartialOrd(compare) => {
            let given = answer(*compare);
            let body = quote! {
                #[inline]
                fn partial_cmp(&self, #other: &Self) -> ::core::option::Option<::core::cmp::Ordering> {
                    #given.map(|#order| ::core::cmp::Ord::cmp(&#order, &1))
                }
            };
            block.plainly(&quote!(::core::cmp::PartialOrd), &body)
        }
        ImplKind::Ord(compare) => {
            let call = invoke(scope, *compare, &operands());
            let body = quote! {
                #[inline]
                fn cmp(&self, #other: &Self) -> ::core::cmp::Ordering { ::core::cmp::Ord::cmp(&#call, &1) }
            };
            block.of(&quote!(::core::cmp::Ord), &block.each_param(&quote!(::core::cmp::Eq)), &body)
        }
        ImplKind::Hash(hash) => {
            let (hash, state) = (on_self(scope, *hash), local("state"));
            let body = quote! {
                #[inline]
                fn hash<__Hasher: ::core::hash::Hasher>(&self, #state: &mut __Hasher) { #state.write_u64(#hash); }
            };
            block.plainly(&quote!(::core::hash::Hash), &body)
        }
        ImplKind::Default(new) => {
            let call = invoke(scope, *new, &[]);
            block
                .plainly(&quote!(::core::default::Default), &quote!(fn default() -> Self { #call }))
        }
        ImplKind::Items { items, method, item } => block.items(*items, method, item),
        ImplKind::Iterator { next, item } => block.iterator(*next, item),
        ImplKind::Extend { insert, item } => {
            let (head, all) = block.fill(*insert, item, &quote!(::core::clone::Clone::clone(self)));
            let (item, source) = (scope.rust(item), local("source"));
            let body = quote!(fn extend #head(&mut self, #source: __Source) { *self = #all; });
            block.plainly(&quote!(::core::iter::Extend<#item>), &body)
        }
        ImplKind::FromIterator { insert, empty, item } => {
            let (head, all) = block.fill(*insert, item, &invoke_surely(scope, *empty, &[]));
            let (item, source) = (scope.rust(item), local("source"));
            let body = quote!(fn from_iter #head(#source: __Source) -> Self { #all });
            block.plainly(&quote!(::core::iter::FromIterator<#item>), &body)
        }
        ImplKind::From { convert, is_borrowed } => block.conversion(*convert, *is_borrowed),
    };
    tree.implement(module, items);
}

fn formatter(body: &TokenStream) -> TokenStream {
    let out = local("out");
    quote!(fn fmt(&self, #out: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result { #body })
}

impl Block<'_> {
    /// `impl header`, where `more` holds too.
    fn with_header(
        &self,
        header: &TokenStream,
        more: &TokenStream,
        body: &TokenStream,
    ) -> TokenStream {
        let (generics, bounds) = (
            self.scope.lean_types(&self.it.subject.generics),
            self.scope.predicates(&self.it.bounds),
        );
        quote!(impl<#generics> #header where #bounds #more { #body })
    }

    fn of(&self, name: &TokenStream, more: &TokenStream, body: &TokenStream) -> TokenStream {
        let ty = &self.ty;
        self.with_header(&quote!(#name for #ty), more, body)
    }

    fn plainly(&self, name: &TokenStream, body: &TokenStream) -> TokenStream {
        self.of(name, &quote!(), body)
    }

    /// Predicates that give every type parameter `bound`.
    fn each_param(&self, bound: &TokenStream) -> TokenStream {
        let params = idents(&self.it.subject.generics);
        quote!(#(#params: #bound,)*)
    }

    fn debug(&self, how: &Debugging) -> TokenStream {
        let (out, name) = (local("out"), &self.it.subject.path.name);
        let body = match how {
            Debugging::Text(repr) => {
                let text = on_self(self.scope, *repr);
                quote!(#out.write_str(&#text))
            }
            Debugging::Items(items) => {
                let items = on_self(self.scope, *items);
                quote!(#out.debug_list().entries(#items).finish())
            }
            Debugging::Fields { getters: labels, is_exhaustive } => {
                let getters = idents(labels);
                let finish =
                    if *is_exhaustive { quote!(finish) } else { quote!(finish_non_exhaustive) };
                quote!(#out.debug_struct(#name) #(.field(#labels, &Self::#getters(self)))* .#finish())
            }
            Debugging::View(view) => {
                let view = ident(view);
                quote!(::core::fmt::Debug::fmt(&Self::#view(self), #out))
            }
        };
        let body = if self.it.is_recursive { deep::roomy(self.scope, &body) } else { body };
        let debug = quote!(::core::fmt::Debug);
        self.of(&debug, &self.each_param(&debug), &formatter(&body))
    }

    fn display(&self, how: &Displaying) -> TokenStream {
        let out = local("out");
        let (more, body) = match how {
            Displaying::Text(to_string) => {
                let text = on_self(self.scope, *to_string);
                (quote!(), quote!(#out.pad(&#text)))
            }
            Displaying::AsHandle { handle, from_plain } => {
                let (handle, from_plain) = (self.scope.subject(handle), ident(from_plain));
                (quote!(), quote!(::core::fmt::Display::fmt(&<#handle>::#from_plain(self), #out)))
            }
            Displaying::AsDebug => {
                (quote!(Self: ::core::fmt::Debug), quote!(::core::fmt::Debug::fmt(self, #out)))
            }
        };
        self.of(&quote!(::core::fmt::Display), &more, &formatter(&body))
    }

    fn items(&self, items: FunctionId, method: &str, item: &Type) -> TokenStream {
        let (private, ty, name) = (self.scope.private, &self.ty, ident(method));
        let (item, items) = (self.scope.rust(item), on_self(self.scope, items));
        let iterator = quote!(#private::alloc::vec::IntoIter<#item>);
        let method = quote! {
            /// Copies of the items that Lean's `for` visits.
            #[must_use]
            pub fn #name(&self) -> #iterator { ::core::iter::IntoIterator::into_iter(#items) }
        };
        let into =
            [(quote!(&#ty), quote!(self)), (quote!(#ty), quote!(&self))].map(|(target, this)| {
                let body = quote! {
                    type Item = #item;
                    type IntoIter = #iterator;
                    fn into_iter(self) -> #iterator { <#ty>::#name(#this) }
                };
                self.with_header(&quote!(::core::iter::IntoIterator for #target), &quote!(), &body)
            });
        into.into_iter().chain([self.with_header(ty, &quote!(), &method)]).collect()
    }

    fn iterator(&self, next: FunctionId, item: &Type) -> TokenStream {
        let (item, step) = (self.scope.rust(item), on_self(self.scope, next));
        let (found, rest) = (local("found"), local("rest"));
        let body = quote! {
            type Item = #item;
            fn next(&mut self) -> ::core::option::Option<#item> {
                loop {
                    let (#found, #rest) = #step?;
                    *self = #rest;
                    if #found.is_some() {
                        return #found;
                    }
                }
            }
        };
        self.plainly(&quote!(::core::iter::Iterator), &body)
    }

    /// The type parameter of a function that takes a source of items, and `start` with those inserted.
    fn fill(
        &self,
        insert: FunctionId,
        item: &Type,
        start: &TokenStream,
    ) -> (TokenStream, TokenStream) {
        let (item, all, one, source) =
            (self.scope.rust(item), local("all"), local("one"), local("source"));
        let added = invoke(self.scope, insert, &[quote!(#all), quote!(#one)].map(Operand::Given));
        let items = quote!(::core::iter::IntoIterator::into_iter(#source));
        (
            quote!(<__Source: ::core::iter::IntoIterator<Item = #item>>),
            quote!(::core::iter::Iterator::fold(#items, #start, |#all, #one| #added)),
        )
    }

    fn conversion(&self, convert: FunctionId, is_borrowed: bool) -> TokenStream {
        let (scope, rt, value) = (self.scope, self.scope.rt, local("value"));
        let function = &scope.context.model.functions[&convert];
        let Some((_, argument)) = function.arguments().into_iter().next() else { return quote!() };
        let (source, operand) = match is_borrowed {
            true => (scope.borrowed(&argument.ty), Operand::Lent(quote!(#value))),
            false => (scope.rust(&argument.ty), Operand::Given(quote!(#value))),
        };
        let (target, call) =
            (scope.rust(&function.outcome.value), invoke(scope, convert, &[operand]));
        let (name, body) = if function.is_checked() {
            let body = quote! {
                type Error = #rt::Precondition;
                fn try_from(#value: #source) -> ::core::result::Result<Self, #rt::Precondition> { #call }
            };
            (quote!(TryFrom), body)
        } else {
            (quote!(From), quote!(fn from(#value: #source) -> Self { #call }))
        };
        self.with_header(&quote!(::core::convert::#name<#source> for #target), &quote!(), &body)
    }
}
