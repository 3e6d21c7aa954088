//! The `lean_module!` macro. Depend on `lungo-rt`, which re-exports and documents it.

mod api;
#[cfg(test)]
mod damage;
mod link;
mod load;
mod mend;
mod options;
mod rustdoc;
mod samples;
mod stale;

use api::Goal;
use lungo_compiler::Mode;
use lungo_ir::Bundle;
use options::{Invocation, Options};
use proc_macro2::TokenStream;
use quote::quote;

/// Expands dumped Lean modules to Rust.
#[proc_macro]
pub fn lean_module(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

/// The tests of `samples = true`. An expansion of `lean_module!` calls it, in test builds only.
#[proc_macro]
pub fn lean_samples(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    samples::expand(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

fn expand(input: TokenStream) -> syn::Result<TokenStream> {
    let Invocation { runtime, mut options } = syn::parse2(input.clone())?;
    let loaded = load::load(&options.modules)?;
    let dumps: Vec<_> = loaded.iter().map(|loaded| &loaded.dump).collect();
    let mode = mode().map_err(|message| options.error(message))?;
    let items = generate(&runtime, &options, &dumps, Goal::Code(mode));
    let items = match load::staleness(&loaded).map(syn::Error::into_compile_error) {
        Some(error) => {
            let old = items.or_else(|_| {
                stale::forget_unknown(&mut options, &dumps);
                generate(&runtime, &options, &dumps, Goal::Code(mode))
            });
            old.into_iter().chain([error]).collect()
        }
        None => items?
            .into_iter()
            .chain(samples::request(&runtime, &options, &dumps, &input)?)
            .collect::<TokenStream>(),
    };
    let watches = loaded.iter().map(load::Loaded::watch);
    // Cargo builds a crate again when a variable that `option_env!` read has changed.
    Ok(quote! {
        const _: ::core::option::Option<&str> = ::core::option_env!("LUNGO_OPTIMIZE");
        #(#watches)*
        #items
    })
}

fn mode() -> Result<Mode, String> {
    match std::env::var_os("LUNGO_OPTIMIZE").unwrap_or_default().to_string_lossy().as_ref() {
        "" | "1" => Ok(Mode::Optimized),
        "0" => Ok(Mode::Unoptimized),
        "strict" => Ok(Mode::Strict),
        other => Err(format!(
            "LUNGO_OPTIMIZE is {other:?}\nhelp: unset it, or set it to 0 to build without lungo's optimiser"
        )),
    }
}

/// The stages that touch no file.
fn generate(
    runtime: &TokenStream,
    options: &Options,
    dumps: &[&Bundle],
    goal: Goal,
) -> syn::Result<TokenStream> {
    let plain: Vec<_> = dumps.iter().map(|bundle| &bundle.dump).collect();
    let program = link::Program::link(&plain).map_err(|message| options.error(message))?;
    api::generate(runtime, options, dumps, &program, goal)
}
