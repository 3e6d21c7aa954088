//! The `lean_module!` macro. Depend on `lungo-rt`, which re-exports and documents it.
//!
//! ```text
//! input ─► plan ─► model ─► compile ─► render
//! ```

mod input;
mod model;
mod plan;
mod render;
#[cfg(test)]
mod tests;

use input::link::Program;
use input::load;
use input::options::{Denied, Invocation, Options};
use lungo_compiler::{Entries, Mode};
use lungo_ir::{Dump, samples::Samples};
use proc_macro2::{Span, TokenStream};
use quote::{quote, quote_spanned};
use syn::{Error, LitStr, Result};

/// Expands dumped Lean modules to Rust.
#[proc_macro]
pub fn lean_module(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand(&input.into()).unwrap_or_else(Error::into_compile_error).into()
}

/// Calls `lean_module!` as if from the user's first token, which follows the path of the runtime.
///
/// Generated code lies where its macro is called, and debug information says so. Without this step that would be
/// inside the runtime's `macro_rules!`. Only the location changes, so lints still see the code of a macro.
#[proc_macro]
pub fn at_invocation(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    let mut input = TokenStream::from(input).into_iter().peekable();
    let mut runtime = input.next();
    let user = input.peek().map_or_else(Span::call_site, |first| first.span());
    runtime.iter_mut().for_each(|path| path.set_span(path.span().located_at(user)));
    let span = Span::call_site().located_at(user);
    quote_spanned!(span=> #runtime::__private::lean_module! { @ #runtime #(#input)* }).into()
}

/// The tests of `samples = true`. An expansion of `lean_module!` calls it in test builds only, so that no
/// other build needs their file.
#[proc_macro]
pub fn lean_samples(input: proc_macro::TokenStream) -> proc_macro::TokenStream {
    expand_samples(input.into()).unwrap_or_else(Error::into_compile_error).into()
}

/// Lets a type have serde's attributes when its `impl`s come from elsewhere. Other derives read them too.
#[proc_macro_derive(SerdeAttributes, attributes(serde))]
pub fn serde_attributes(_: proc_macro::TokenStream) -> proc_macro::TokenStream {
    proc_macro::TokenStream::new()
}

fn expand(input: &TokenStream) -> Result<TokenStream> {
    let Invocation { runtime, mut options } = syn::parse2(input.clone())?;
    let (mut dumps, files) = load::load(&options.modules)?;
    input::prepare(&mut dumps, &options);
    let mode = mode().map_err(|message| options.error(message))?;
    let (samples, samples_watch) = match options.denial(Denied::WeakSamples) {
        Some(_) => read_samples(&options, &files)?,
        None => Default::default(),
    };
    let items = generate(&runtime, &options, &dumps, &samples, mode);
    let items = match load::staleness(&files).map(Error::into_compile_error) {
        Some(error) => {
            let old = items.or_else(|_| {
                input::stale::forget_unknown(&mut options, &dumps);
                generate(&runtime, &options, &dumps, &samples, mode)
            });
            old.into_iter().chain([error]).collect()
        }
        None => {
            let tests = quote!(#[cfg(test)] #runtime::__private::lean_samples! { #input });
            TokenStream::from_iter([items?].into_iter().chain(options.samples.map(|_| tests)))
        }
    };
    let watches = files.iter().map(load::DumpFile::watch);
    // Cargo builds a crate again when a variable that `option_env!` read has changed.
    Ok(quote! {
        const _: ::core::option::Option<&::core::primitive::str> = ::core::option_env!("LUNGO_OPTIMIZE");
        #(#watches)*
        #samples_watch
        #items
    })
}

fn expand_samples(input: TokenStream) -> Result<TokenStream> {
    let Invocation { runtime, options } = syn::parse2(input)?;
    let (mut dumps, files) = load::load(&options.modules)?;
    input::prepare(&mut dumps, &options);
    let (samples, watch) = read_samples(&options, &files)?;
    let program = Program::link(&dumps).map_err(|message| options.error(message))?;
    let (model, suites) = plan::plan(&options, &dumps, &program, &samples)?;
    let context = render::Context::new(&runtime, &options, &program.code, &model);
    let tests = render::tests(&context, &suites);
    Ok(quote!(#watch #tests))
}

/// The samples of each dump, and an item that makes Cargo watch their files.
fn read_samples(
    options: &Options,
    files: &[load::DumpFile],
) -> Result<(Vec<Samples>, TokenStream)> {
    let mut watched = Vec::new();
    let read = |(name, file): (&LitStr, _)| {
        input::samples::read(&name.value(), file, &mut watched)
            .map_err(|message| Error::new(name.span(), message))
    };
    let samples = options.modules.iter().zip(files).map(read).collect::<Result<Vec<_>>>()?;
    Ok((
        samples,
        quote!(const _: () = { fn _watch() { #(let _ = ::core::include_bytes!(#watched);)* } };),
    ))
}

fn mode() -> std::result::Result<Mode, String> {
    let text = std::env::var_os("LUNGO_OPTIMIZE").unwrap_or_default();
    text.to_string_lossy().parse().map_err(|()| {
        format!(
            "LUNGO_OPTIMIZE is {text:?}\nhelp: unset it, or set it to 0 to build without lungo's optimiser"
        )
    })
}

/// The stages that touch no file.
fn generate(
    runtime: &TokenStream,
    options: &Options,
    dumps: &[Dump],
    samples: &[Samples],
    mode: Mode,
) -> Result<TokenStream> {
    let program = Program::link(dumps).map_err(|message| options.error(message))?;
    let (mut model, _) = plan::plan(options, dumps, &program, samples)?;
    let entries = Entries {
        functions: model.entries(),
        packings: model.functions.values().filter_map(|it| it.packing.clone()).collect(),
        externs: model.externs.iter().map(|external| external.decl).collect(),
        main: model.run_main.is_some(),
        lean: dumps[0].lean.clone(),
    };
    let compiled = lungo_compiler::compile(&program.code, &entries, mode).map_err(|error| {
        options.error_about(
            error.root.map_or("", |root| &program.code.decls[root.index()].name),
            error,
        )
    })?;
    // A macro has no way to warn, and a lint would stop a build that denies warnings.
    compiled.warnings.iter().for_each(|warning| eprintln!("warning: {warning}"));
    for function in model.functions.values_mut() {
        function.packing = function.packing.as_ref().and_then(|asked| compiled.packing(asked));
    }
    let mut items = render::items(&render::Context::new(runtime, options, &program.code, &model));
    items.extend(compiled.tokens(runtime));
    Ok(items)
}
