//! The `lean_module!` macro. Depend on `lungo-rt`, which re-exports and documents it.

mod api;
mod code;
#[cfg(test)]
mod damage;
mod graph;
mod link;
mod load;
mod options;
mod rustdoc;

use lungo_ir::Bundle;
use options::{Invocation, Options};
use proc_macro2::TokenStream;
use quote::quote;

/// Expands dumped Lean modules to Rust.
#[proc_macro]
pub fn lean_module(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

fn expand(input: TokenStream) -> syn::Result<TokenStream> {
    let Invocation { runtime, options } = syn::parse2(input)?;
    let loaded = options.modules.iter().map(load::load).collect::<syn::Result<Vec<_>>>()?;
    let dumps: Vec<_> = loaded.iter().map(|loaded| &loaded.dump).collect();
    let items = generate(&runtime, &options, &dumps)?;
    let watches = loaded.iter().map(load::Loaded::watch);
    Ok(quote!(#(#watches)* #items))
}

/// The stages that touch no file.
fn generate(
    runtime: &TokenStream,
    options: &Options,
    dumps: &[&Bundle],
) -> syn::Result<TokenStream> {
    let plain: Vec<_> = dumps.iter().map(|bundle| &bundle.dump).collect();
    let program = link::Program::link(&plain).map_err(|message| options.error(message))?;
    api::generate(runtime, options, dumps, &program)
}
