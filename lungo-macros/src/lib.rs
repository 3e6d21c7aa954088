//! The `lean_module!` macro.

mod code;
mod graph;
mod link;
mod load;
mod rustdoc;

use proc_macro2::TokenStream;
use quote::quote;

/// Expands a dumped Lean module to Rust.
#[proc_macro]
pub fn lean_module(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand(input.into()).unwrap_or_else(syn::Error::into_compile_error).into()
}

fn expand(input: TokenStream) -> syn::Result<TokenStream> {
    let name: syn::LitStr = syn::parse2(input.into_iter().take(1).collect())?;
    let fail = |message: String| syn::Error::new(name.span(), message);
    let loaded = load::load(&name)?;
    let program = link::Program::link(&[&loaded.dump]).map_err(fail)?;
    let mut entries = code::Entries::new(&program.code);
    let main = entries.run_main().map(|run| {
        quote! {
            /// Runs the module's `main` as its native executable would.
            pub fn run_main() -> ::std::process::ExitCode { #run }
        }
    });
    let code = entries.emit(&quote!(::lungo_rt)).map_err(|error| fail(error.to_string()))?;
    let watch = loaded.watch();
    Ok(quote!(#watch #code #main))
}
