//! `samples = true`. The tests come from a second macro, so that no other build reads their file.

use std::{fs, io::ErrorKind};

use lungo_ir::samples::{EXTENSION, INPUTS_EXTENSION, Samples};
use lungo_ir::{Bundle, file, source::Source};
use proc_macro2::TokenStream;
use quote::quote;
use syn::{Error, LitStr, Result};

use crate::api::Goal;
use crate::load::{self, Loaded};
use crate::options::{Invocation, Options};

/// The call of that macro on the same `input`, if `options` asks for it.
pub fn request(
    runtime: &TokenStream,
    options: &Options,
    dumps: &[&Bundle],
    input: &TokenStream,
) -> Result<TokenStream> {
    let Some(option) = &options.samples else { return Ok(quote!()) };
    if let Some(old) = dumps.iter().find(|dump| dump.sections.inputs.is_none()) {
        let module = load::shell_word(&old.module);
        let message = format!(
            "the dump of `{}` has format 1, which cannot have samples\n\
             help: run `cargo lungo dump {module}`, then `cargo lungo sample {module}`",
            old.module
        );
        return Err(Error::new(option.span, message));
    }
    Ok(quote!(#[cfg(test)] #runtime::__private::lean_samples! { #input }))
}

pub fn expand(input: TokenStream) -> Result<TokenStream> {
    let Invocation { runtime, options } = syn::parse2(input)?;
    let loaded = load::load(&options.modules)?;
    let mut watched = Vec::new();
    let read = |(name, loaded): (&LitStr, _)| {
        read(&name.value(), loaded, &mut watched)
            .map_err(|message| Error::new(name.span(), message))
    };
    let samples = options.modules.iter().zip(&loaded).map(read).collect::<Result<Vec<_>>>()?;
    let dumps: Vec<_> = loaded.iter().map(|loaded| &loaded.dump).collect();
    let tests = crate::generate(&runtime, &options, &dumps, Goal::Tests(&samples))?;
    Ok(quote! {
        const _: () = { fn _watch() { #(let _ = ::core::include_bytes!(#watched);)* } };
        #tests
    })
}

/// The samples that belong to `loaded`. It adds the files that it has read to `watched`.
fn read(
    name: &str,
    loaded: &Loaded,
    watched: &mut Vec<String>,
) -> std::result::Result<Samples, String> {
    let [path, inputs] = [EXTENSION, INPUTS_EXTENSION].map(|it| loaded.path.with_extension(it));
    let shown =
        |extension| format!("`lean-ir/{}.{extension}`", lungo_ir::module_parts(name).join("/"));
    let (file, redo) =
        (shown(EXTENSION), format!("`cargo lungo sample {}`", load::shell_word(name)));
    let unusable =
        |reason: String| format!("cannot use {file}: {reason}\nhelp: make it again with {redo}");

    let bytes = load::read_dump(&path).map_err(|error| match error.kind() {
        ErrorKind::NotFound => format!("there is no {file}\nhelp: make it with {redo}"),
        _ => format!("cannot read {file}: {error}"),
    })?;
    let samples = Samples::decode(&bytes).map_err(|error| match error {
        file::Error::NewerFormat(_) => unusable("a later version of lungo made it".into()),
        _ => unusable(error.to_string()),
    })?;
    if samples.dump != loaded.checksum {
        return Err(unusable("its dump has changed since it was made".into()));
    }
    watched.push(load::includable(path)?);
    // A published crate need not carry this one.
    if let Ok(text) = fs::read(&inputs) {
        if Source::hash_of(&text) != samples.inputs {
            return Err(unusable(format!(
                "{} has changed since it was made",
                shown(INPUTS_EXTENSION)
            )));
        }
        watched.push(load::includable(inputs)?);
    }
    Ok(samples)
}
