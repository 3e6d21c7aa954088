//! `Drop` for recursive plain types.

use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

use super::data::{self, binding};
use super::deep::roomy;
use super::scope::{Context, Scope, core_type, ident, idents, local};
use super::tree::Tree;
use crate::model::{Branch, Child, Level, Nest, Placeholder, Release, Step, Type};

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

/// `Drop` for each member of `nest`. The first member has the functions for all levels.
pub fn destructors(context: &Context, tree: &mut Tree, nest: &Nest) {
    let (owner, params) = (&nest.members[0], idents(&nest.members[0].generics));
    let scope = context.inner(&owner.path.module);
    let levels = nest.levels.iter().enumerate().map(|(at, level)| functions(scope, at, level));
    let ty = scope.subject(owner);
    tree.implement(&owner.path.module, quote!(impl<#(#params),*> #ty { #(#levels)* }));
    for (at, (member, level)) in nest.members.iter().zip(&nest.levels).enumerate() {
        let scope = context.inner(&member.path.module);
        let (private, path) = (scope.private, scope.path(&member.path));
        let names = level.branches.iter().map(|branch| {
            let name = branch.name.iter().map(|name| ident(name));
            quote!(#(::#name)*)
        });
        let (owner, shorten) = (scope.subject(owner), function("shorten", at));
        let destructor = quote! {
            impl<#(#params),*> ::core::ops::Drop for #path<#(#params),*> {
                fn drop(&mut self) {
                    if false #(|| ::core::matches!(self, #path #names { .. }))* {
                        #private::boundary::dismantle(|| unsafe { <#owner>::#shorten(self) });
                    }
                }
            }
        };
        tree.implement(&member.path.module, destructor);
    }
}

fn function(name: &str, level: usize) -> Ident {
    format_ident!("__{name}{level}")
}

/// The variables for a value of some level, one of its children, the position of the level that is
/// looked for, and where its value goes.
fn variables() -> [Ident; 4] {
    ["value", "child", "wanted", "out"].map(local)
}

/// The functions for `level`, which is at the position `at`. They are `unsafe` since what they leave
/// of a sealed struct may only be dropped.
///
/// - `shorten` leaves a value in which no level repeats on any path.
/// - `holds` tells whether a value of the `wanted` level is below one whose children are shortened.
/// - `take` writes that value to `out`, and drops the rest. It must be given what `holds` has accepted.
///   It follows the same tests to the same value, and drops nothing on the way there. So nothing can
///   panic while `out` has the bits of a value that has moved.
fn functions(scope: Scope, at: usize, level: &Level) -> TokenStream {
    let ([value, _, wanted, out], [usize, bool]) = (variables(), ["usize", "bool"].map(core_type));
    let [shorten, holds, take] = ["shorten", "holds", "take"].map(|name| function(name, at));
    let ty = scope.rust(&Type::Plain(level.path.clone(), level.args.clone()));
    let open = |branch: &Branch, body: TokenStream| open(scope, level, branch, &body);
    let releases = level.branches.iter().map(|branch| {
        open(branch, branch.children.iter().map(|child| release(scope, child)).collect())
    });
    let cyclic = || level.branches.iter().filter(|branch| heirs(branch).next().is_some());
    if cyclic().next().is_none() {
        return quote!(pub(crate) unsafe fn #shorten(#value: &mut #ty) { unsafe { #(#releases)* } });
    }
    let shortened = quote!(unsafe {
        #(#releases)*
        if Self::#holds(#value, #at) {
            let #out = ::core::ptr::from_mut(#value);
            Self::#take(::core::ptr::read(#out), #at, #out.cast());
        }
    });
    let shortened = roomy(scope, &shortened);
    let searches = cyclic().map(|branch| {
        let found = |(child, level, _)| if_holds(child, level, &quote!(return true;));
        open(branch, heirs(branch).map(found).collect())
    });
    let moves = cyclic().map(|branch| open(branch, hand_on(branch)));
    quote! {
        pub(crate) unsafe fn #shorten(#value: &mut #ty) { #shortened }

        unsafe fn #holds(#value: &mut #ty, #wanted: #usize) -> #bool {
            unsafe { #(#searches)* }
            false
        }

        unsafe fn #take(#value: #ty, #wanted: #usize, #out: *mut ()) {
            let mut #value = ::core::mem::ManuallyDrop::new(#value);
            let #value: &mut #ty = &mut #value;
            unsafe { #(#moves)* }
        }
    }
}

/// Runs `body` if the value is of `branch`, with a `&mut` to each field in its [`binding`].
fn open(scope: Scope, level: &Level, branch: &Branch, body: &TokenStream) -> TokenStream {
    let ([value, ..], path) = (variables(), scope.path(&level.path));
    let bindings = (0..branch.fields.len()).map(binding);
    if level.is_sealed {
        return quote!({ let (#(#bindings,)*) = #path::__fields(#value); #body });
    }
    let keys = branch.fields.iter().enumerate().map(|(at, name)| data::key(name.as_deref(), at));
    let name = branch.name.iter().map(|name| ident(name));
    quote!(if let #path #(::#name)* { #(#keys: #bindings,)* .. } = &mut *#value { #body })
}

/// The pattern for the field of `child` that binds it.
fn pattern(child: &Child) -> TokenStream {
    let [_, name, ..] = variables();
    child.steps.iter().rfold(quote!(#name), |inner, step| match *step {
        Step::Component(position) => {
            let before = std::iter::repeat_n(quote!(_), position);
            quote!((#(#before,)* #inner, ..))
        }
        Step::Ok => quote!(::core::result::Result::Ok(#inner)),
        Step::Error => quote!(::core::result::Result::Err(#inner)),
    })
}

/// Runs `body` with a `&mut` to `child`, if it is there.
fn visit(child: &Child, body: &TokenStream) -> TokenStream {
    let (pattern, field) = (pattern(child), binding(child.field));
    quote!(if let #pattern = &mut *#field { #body })
}

fn release(scope: Scope, child: &Child) -> TokenStream {
    let [_, name, ..] = variables();
    let statement = match &child.release {
        Release::Exchange(value) => {
            let value = placeholder(scope, value);
            quote!(*#name = #value;)
        }
        Release::Shorten { level, .. } => {
            let shorten = function("shorten", *level);
            quote!(Self::#shorten(#name);)
        }
    };
    visit(child, &statement)
}

/// The children that can hold a value of their parent's level, each with its own level and whether it is boxed.
fn heirs(branch: &Branch) -> impl Iterator<Item = (&Child, usize, bool)> {
    branch.children.iter().filter_map(|child| match child.release {
        Release::Shorten { level, is_boxed, leads_back: true } => Some((child, level, is_boxed)),
        _ => None,
    })
}

/// Runs `body` if `child`, of this `level`, is or holds what is wanted.
fn if_holds(child: &Child, level: usize, body: &TokenStream) -> TokenStream {
    let ([_, name, wanted, _], holds) = (variables(), function("holds", level));
    visit(child, &quote!(if #wanted == #level || Self::#holds(#name, #wanted) { #body }))
}

/// Moves the fields of `branch` to variables, and goes on with the child that is or holds what is wanted.
fn hand_on(branch: &Branch) -> TokenStream {
    let [_, name, wanted, out] = variables();
    let moves = heirs(branch).map(|(child, level, is_boxed)| {
        let fields = Vec::from_iter((0..branch.fields.len()).map(binding));
        let (pattern, field, take) =
            (pattern(child), binding(child.field), function("take", level));
        let unbox = is_boxed.then(|| quote!(*));
        let body = quote! {
            #(let #fields = ::core::ptr::read(#fields);)*
            if let #pattern = #field {
                if #wanted == #level {
                    ::core::ptr::write(#out.cast(), #unbox #name);
                } else {
                    Self::#take(#unbox #name, #wanted, #out);
                }
            }
            return;
        };
        if_holds(child, level, &body)
    });
    moves.collect()
}
