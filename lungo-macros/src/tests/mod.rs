//! Tests of the stages that touch no file, on committed dumps.

mod damage;
mod linking;
mod maps;
mod models;
mod pages;
mod promises;

use lungo_ir::{Dump, file, samples::Samples};
use proc_macro2::TokenStream;

use crate::input::{self, link::Program, options::Options};
use crate::model::Model;

/// The dump at `path` under `ui-tests`, without its extension.
fn dump(path: &str) -> Dump {
    file::decode(&std::fs::read(format!("../ui-tests/{path}.bir")).unwrap()).unwrap()
}

/// What an invocation with these `options` makes of `dumps`, or its error.
fn model(dumps: &mut [Dump], options: &TokenStream) -> Result<Model, String> {
    sampled_model(dumps, &[], options)
}

/// The same, given the samples of each dump.
fn sampled_model(
    dumps: &mut [Dump],
    samples: &[Samples],
    options: &TokenStream,
) -> Result<Model, String> {
    let options: Options = syn::parse2(quote::quote!("Tested", #options)).unwrap();
    input::prepare(dumps, &options);
    let planned = crate::plan::plan(&options, dumps, &Program::link(dumps)?, samples);
    planned.map(|(model, _)| model).map_err(|error| error.to_string())
}
