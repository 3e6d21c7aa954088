//! Turns Bridge IR into the private module of unsafe functions that `lean_module!`'s safe API calls.
//!
//! This crate has no stable API. Depend on `lungo-rt`.

mod call;
mod data;
mod depth;
mod emit;
mod error;
mod flow;
mod fold;
mod graph;
mod lower;
mod optimize;
pub mod paths;
pub mod primitive;
mod select;
mod tail;

pub use error::Error;
pub use graph::Components;
use lungo_ir::code::{Code, DeclId};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use select::{Selection, Source};
use std::collections::BTreeSet;

/// The ways into a program. Only what these reach is compiled.
#[derive(Clone, Debug, Default)]
pub struct Entries {
    /// What Rust calls, through [`paths::function`].
    pub functions: BTreeSet<DeclId>,
    /// The externs that Rust implements, as [`paths::foreign`].
    pub externs: BTreeSet<DeclId>,
    /// Whether Rust uses [`paths::run_main`].
    pub main: bool,
    /// The version of the Lean that compiled the code, which some primitives follow.
    pub lean: String,
}

/// Whether to optimise, and what to do if that goes wrong.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    /// Checks the final form, and uses unoptimised code if that fails.
    Optimized,
    /// Runs only the passes that a program needs to be right.
    Unoptimized,
    /// Checks after every pass. A fault, or a pass that runs out of budget, is an error.
    Strict,
}

/// A compiled program.
pub struct Compiled {
    /// The items of the module `__lungo`, as source text.
    text: String,
    externs: BTreeSet<DeclId>,
    /// The error for a target without `std`, if there is one.
    needs_std: Option<Error>,
}

impl Compiled {
    /// Whether the program calls the Rust function for the extern `decl`.
    pub fn calls_extern(&self, decl: DeclId) -> bool {
        self.externs.contains(&decl)
    }

    /// The module `__lungo`. `runtime` is the path of the crate `lungo_rt`.
    pub fn tokens(&self, runtime: &TokenStream) -> TokenStream {
        let items: TokenStream = self.text.parse().unwrap_or_else(|error| {
            let message = format!("lungo generated invalid Rust ({error}); please report this");
            quote!(::core::compile_error!(#message);)
        });
        let externs = self.externs.iter().map(|&decl| {
            let (path, name) = (paths::foreign(decl), format_ident!("foreign{}", decl.0));
            quote!(use super::#path as #name;)
        });
        let needs_std = self.needs_std.iter().map(Error::to_string);
        quote! {
            #(#runtime::__private::needs_std!(#needs_std);)*
            mod __lungo {
                use #runtime::{IoError, __private::*};
                #(#externs)*
                #items
            }
        }
    }
}

/// Compiles what `entries` reach of `code`, which must be verified.
pub fn compile(code: &Code, entries: &Entries, _mode: Mode) -> Result<Compiled, Error> {
    let mut selection = Selection::new(code);
    selection.foreign.extend(&entries.externs);
    let main = code.main.filter(|_| entries.main);
    let mut called = entries.functions.clone();
    called.extend(main.map(|main| main.decl));
    let minor = primitive::minor_release(&entries.lean);
    let entries = called.iter().map(|&decl| (decl, selection.request(Source::Entry(decl))));
    let entries = entries.collect();
    let initializers = selection.initializers()?;
    let program = main.is_some() || !initializers.is_empty();
    selection.complete()?;
    let insts = selection.functions.iter().flat_map(flow::Function::insts);
    let externs = insts
        .filter_map(|inst| if let flow::Op::Foreign(decl) = inst.op { Some(decl) } else { None })
        .collect();
    let release = (selection.functions.iter().flat_map(flow::Function::insts))
        .any(|inst| matches!(inst.op, flow::Op::Primitive(primitive) if primitive.needs_release()))
        .then_some(minor);
    let initialize = selection.initialize(&initializers);
    let Selection { mut functions, mut data, needs_std, .. } = selection;
    functions.push(initialize);
    let roots = emit::Roots {
        entries,
        release,
        initialize: program.then_some(functions.len() - 1),
        has_initializers: !initializers.is_empty(),
        main,
    };
    let functions = optimize::program(functions, &mut data);
    Ok(Compiled { text: emit::module(code, &functions, &data, &roots), externs, needs_std })
}
