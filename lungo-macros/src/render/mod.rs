//! From the model to tokens. Nothing here decides anything, and nothing can fail.
//!
//! Each file writes one kind of item into a [`Tree`] of modules. A [`Scope`] is a place in that tree, from
//! which types are named and Lean values are made.

mod building;
mod classes;
mod data;
mod deep;
mod destructors;
mod externs;
mod functions;
mod handles;
mod impls;
mod maps;
mod plain;
mod samples;
mod scope;
mod serde;
mod sharing;
mod tree;
mod user;
mod values;

use lungo_compiler::paths;
use proc_macro2::TokenStream;
use quote::quote;

use crate::model::Model;
pub use samples::tests;
pub use scope::Context;
use scope::{docs, ident, idents};
use tree::Tree;

/// All that an invocation generates, but for the compiled code.
pub fn items(context: &Context) -> TokenStream {
    let (model, mut tree) = (context.model, Tree::default());
    model.plains.iter().for_each(|it| plain::plain(context, &mut tree, it));
    model.nests.iter().for_each(|it| destructors::destructors(context, &mut tree, it));
    model.handles.iter().for_each(|it| handles::handle(context, &mut tree, it));
    model.maps.iter().for_each(|it| maps::map(context, &mut tree, it));
    model.functions.values().for_each(|it| functions::function(context, &mut tree, it));
    model.impls.iter().for_each(|it| impls::implement(context, &mut tree, it));
    model.classes.iter().for_each(|it| classes::class(context, &mut tree, it));
    model.instances.iter().for_each(|it| classes::instance(context, &mut tree, it));
    for alias in &model.aliases {
        let (path, params) = (&alias.subject.path, idents(&alias.subject.generics));
        let (docs, name) = (docs(&alias.docs), ident(&path.name));
        let ty = context.outer(&path.module).rust(&alias.ty);
        tree.declare(&path.module, quote!(#docs pub type #name<#(#params),*> = #ty;));
    }
    tree.declare(&[], model.externs.iter().map(|it| externs::shim(context, it)).collect());
    plain::kept_wrapper(context, &mut tree);
    sharing::sharing(context, &mut tree);
    entry_points(context.runtime, model, &mut tree);
    tree.into_tokens()
}

/// `initialize` and `run_main`.
fn entry_points(rt: &TokenStream, model: &Model, tree: &mut Tree) {
    let (name, initialize) = (ident(&model.initialize), paths::initialize());
    let item = quote! {
        /// Runs Lean's initialisers now. Otherwise the first call runs them.
        ///
        /// # Errors
        ///
        /// What an initialiser threw. Every later call then fails with the same error.
        pub fn #name() -> ::core::result::Result<(), #rt::IoError> { #initialize }
    };
    tree.export(&[], &model.initialize, item);
    if let Some((name, page)) = &model.run_main {
        let (docs, ident, run) = (docs(page), ident(name), paths::run_main());
        let item = quote! {
            /// Runs `main` as the native executable would, with the arguments of this process.
            ///
            #docs
            pub fn #ident() -> #rt::__private::ExitCode { #run }
        };
        tree.export(&[], name, item);
    }
}
