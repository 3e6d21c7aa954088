//! The compiler's output, which the macro puts into the expansion.

use crate::analysis::{Depth, Stopping};
use crate::entries::Packing;
use crate::error::Error;
use crate::ssa::Program;
use crate::{check, emit, frame, paths};
use lungo_ir::code::DeclId;
use proc_macro2::TokenStream;
use quote::{format_ident, quote};
use std::collections::BTreeSet;

/// A compiled program.
pub struct Compiled {
    /// The items of the module `__lungo`, as source text.
    text: String,
    externs: BTreeSet<DeclId>,
    packings: Vec<Packing>,
    /// The error for a target without `std`, if there is one.
    needs_std: Option<String>,
    /// Which functions have missed a pass that they should have had, and why; or where a bisection stands.
    pub warnings: Vec<String>,
}

/// Inside a macro, `proc_macro2` would read the text once itself, unoptimised, before rustc does.
fn lex(text: &str) -> Result<TokenStream, String> {
    extern crate proc_macro;
    if proc_macro::is_available() {
        text.parse::<proc_macro::TokenStream>().map(Into::into).map_err(|error| error.to_string())
    } else {
        text.parse::<TokenStream>().map_err(|error| error.to_string())
    }
}

/// The frames of a program, and the analyses that they rest on.
type Layout = (frame::Frames, Depth, Stopping);

/// Only the checker fills in what an early return releases, so here that is nothing.
pub(crate) fn lay_out_unchecked(program: &Program) -> Layout {
    let depth = Depth::new(program);
    let stopping = Stopping::new(program, &depth);
    (frame::frames(program, &depth, &stopping), depth, stopping)
}

/// The frames of a program that the checker accepts, checked in turn.
pub(crate) fn lay_out(program: &Program) -> Result<Layout, check::Failure> {
    let (mut frames, depth, stopping) = lay_out_unchecked(program);
    check::frames(program, &mut frames, &depth, &stopping).map(|()| (frames, depth, stopping))
}

/// [`lay_out`], with an error for the user.
pub(crate) fn lay_out_or_report(program: &Program) -> Result<Layout, Error> {
    lay_out(program).map_err(|failure| {
        Error::internal(format!("lungo's check of its own frames failed: {failure}"))
    })
}

impl Compiled {
    pub(crate) fn new(program: Program, warnings: Vec<String>) -> Result<Compiled, Error> {
        let layout = lay_out_or_report(&program)?;
        Ok(Compiled { warnings, ..Compiled::emit(program, layout) })
    }

    pub(crate) fn emit(program: Program, (frames, depth, stopping): Layout) -> Compiled {
        let text = emit::module(&program, &frames, depth, stopping).text;
        let externs = program.foreign.into_keys().collect();
        let packings = program.roots.packed.into_iter().map(|entry| entry.0).collect();
        Compiled { text, externs, packings, needs_std: program.needs_std, warnings: Vec::new() }
    }

    /// As much of the packing that was `asked` for as has an entry point.
    pub fn packing(&self, asked: &Packing) -> Option<Packing> {
        self.packings.iter().find(|it| it.index == asked.index).cloned()
    }

    /// The module `__lungo`. `runtime` is the path of the crate `lungo_rt`.
    pub fn tokens(&self, runtime: &TokenStream) -> TokenStream {
        let items = lex(&self.text).unwrap_or_else(|error| {
            let message = format!("lungo generated invalid Rust ({error}); please report this");
            quote!(::core::compile_error!(#message);)
        });
        let externs = self.externs.iter().map(|&decl| {
            let (path, name) = (paths::foreign(decl), format_ident!("foreign{}", decl.0));
            quote!(use super::#path as #name;)
        });
        let needs_std = self.needs_std.iter();
        quote! {
            #(#runtime::__private::needs_std!(#needs_std);)*
            mod __lungo {
                use ::core::prelude::rust_2024::*;
                use #runtime::{IoError, __private::*};
                #(#externs)*
                #items
            }
        }
    }
}
