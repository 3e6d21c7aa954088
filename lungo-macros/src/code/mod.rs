//! Turns Bridge IR into the private module of unsafe functions that the safe API calls.
//!
//! The stages: `select` finds what the entry points reach, and `lower`, `call` and `fold` put that in
//! `flow` form; `tail` finds loops; `optimize` rewrites; `emit` writes Rust.

mod call;
mod data;
mod depth;
mod emit;
mod flow;
mod fold;
mod lower;
mod optimize;
mod primitive;
mod select;
mod tail;

use lungo_ir::code::{Code, DeclId};
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use select::{Selection, Source};
use std::collections::{BTreeMap, BTreeSet};
use std::fmt;

/// Why a declaration cannot be compiled.
#[derive(Debug)]
pub struct Error {
    reason: String,
    /// The names of the declarations from an entry point to the one at fault.
    chain: Vec<String>,
    /// That entry point.
    pub root: DeclId,
    /// The declaration at fault, if it is an extern that the user must implement.
    pub missing_extern: Option<DeclId>,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.reason)?;
        if self.chain.len() > 1 {
            write!(f, "\nreached through: {}", self.chain.join(" -> "))?;
        }
        Ok(())
    }
}

/// The ways into a program. Only what these reach is compiled.
///
/// The expressions that it gives name the module `__lungo`, which [`Entries::emit`] defines.
pub struct Entries<'a> {
    code: &'a Code,
    called: BTreeSet<DeclId>,
    externs: BTreeMap<DeclId, TokenStream>,
    main: bool,
}

impl<'a> Entries<'a> {
    /// `code` must be verified.
    pub fn new(code: &'a Code) -> Self {
        let (called, externs) = (BTreeSet::new(), BTreeMap::new());
        Entries { code, called, externs, main: false }
    }

    /// The path of an `unsafe fn` with the exact IR signature of `decl`, erased parameters included.
    /// For a constant it borrows the value.
    pub fn function(&mut self, decl: DeclId) -> TokenStream {
        self.called.insert(decl);
        let name = format_ident!("entry{}", decl.0);
        quote!(__lungo::#name)
    }

    /// A call to [`Entries::function`].
    pub fn call(&mut self, decl: DeclId, args: &[TokenStream]) -> TokenStream {
        let function = self.function(decl);
        quote!(#function(#(#args),*))
    }

    /// The path of `stack::enter` if a call to `decl` needs that, and else of `stack::guarded`.
    pub fn runner(&mut self, decl: DeclId) -> TokenStream {
        self.called.insert(decl);
        let name = format_ident!("run{}", decl.0);
        quote!(__lungo::#name)
    }

    /// A safe expression of type `Result<(), IoError>` that runs the initialisers, once.
    /// In a program without any, it costs nothing.
    pub fn initialize(&self) -> TokenStream {
        quote!(__lungo::initialize())
    }

    /// A safe expression of type `ExitCode` that acts as the native executable does, if there is one.
    pub fn run_main(&mut self) -> Option<TokenStream> {
        self.called.insert(self.code.main?.decl);
        self.main = true;
        Some(quote!(__lungo::run_main()))
    }

    /// Implements the extern `decl` with the function at `path`, which starts in the module of the
    /// invocation. That function has the exact IR signature of `decl`.
    pub fn define_extern(&mut self, decl: DeclId, path: TokenStream) {
        self.externs.insert(decl, path);
    }

    /// Whether [`Entries::define_extern`] is in force for `decl`.
    pub fn defines_extern(&self, decl: DeclId) -> bool {
        self.externs.contains_key(&decl)
    }

    /// The module `__lungo`. `runtime` is the path of the crate `lungo_rt`.
    /// It forgets the externs that nothing reaches.
    pub fn emit(&mut self, runtime: &TokenStream) -> Result<TokenStream, Error> {
        let text = self.text()?;
        let items: TokenStream = text.parse().unwrap_or_else(|error| {
            let message = format!("lungo generated invalid Rust ({error}); please report this");
            quote!(::core::compile_error!(#message);)
        });
        let externs = self.externs.iter().map(|(decl, path)| {
            let name = format_ident!("foreign{}", decl.0);
            quote!(use super::#path as #name;)
        });
        Ok(quote! {
            mod __lungo {
                use #runtime::{IoError, __private::*};
                #(#externs)*
                #items
            }
        })
    }

    /// The items of the module `__lungo`, as source text.
    fn text(&mut self) -> Result<String, Error> {
        let mut selection = Selection::new(self.code);
        selection.foreign.extend(self.externs.keys());
        let entries =
            self.called.iter().map(|&decl| (decl, selection.request(Source::Entry(decl))));
        let entries = entries.collect();
        let initializers = selection.initializers()?;
        let program = self.main || !initializers.is_empty();
        let host = program
            || (selection.functions.iter().flat_map(flow::Function::insts)).any(
                |inst| matches!(inst.op, flow::Op::Primitive(primitive) if primitive.needs_host()),
            );
        let callbacks = self.code.callbacks.iter().filter(|_| host);
        let callbacks = callbacks
            .map(|callback| (&*callback.symbol, selection.request(Source::Entry(callback.decl))));
        let callbacks = callbacks.collect();
        selection.complete()?;
        self.externs.retain(|&decl, _| {
            let mut insts = selection.functions.iter().flat_map(flow::Function::insts);
            insts.any(|inst| matches!(inst.op, flow::Op::Foreign(called) if called == decl))
        });
        let initialize = selection.initialize(&initializers);
        let Selection { mut functions, mut data, primitives, .. } = selection;
        functions.push(initialize);
        let roots = emit::Roots {
            entries,
            callbacks: host.then_some(callbacks),
            initialize: program.then_some(functions.len() - 1),
            has_initializers: !initializers.is_empty(),
            main: self.code.main.filter(|_| self.main),
        };
        let functions = optimize::program(functions, &mut data, &primitives);
        Ok(emit::module(self.code, &functions, &data, &roots))
    }
}
