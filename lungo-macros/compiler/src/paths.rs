//! How the code around the module `__lungo` names what is in it.

use crate::entries::Packing;
use lungo_ir::code::DeclId;
use proc_macro2::{Ident, TokenStream};
use quote::{format_ident, quote};

/// An `unsafe fn` with the exact IR signature of the entry point `decl`, erased parameters included.
/// For a constant it borrows the value.
pub fn function(decl: DeclId) -> TokenStream {
    let name = format_ident!("entry{}", decl.0);
    quote!(__lungo::#name)
}

/// What to call with a closure that calls the entry point `decl`. It moves to the Lean stack if that is needed.
pub fn runner(decl: DeclId) -> TokenStream {
    let name = format_ident!("RUN{}", decl.0);
    quote!(__lungo::#name.run)
}

/// [`function`] and [`runner`] for an entry point that takes unboxed arrays.
pub fn packed(packing: &Packing) -> (TokenStream, TokenStream) {
    let [function, runner] = ["entry", "RUN"].map(|stem| format_ident!("{stem}_{}", packing.index));
    (quote!(__lungo::#function), quote!(__lungo::#runner.run))
}

/// A safe expression of type `Result<(), IoError>` that runs the initialisers, once.
/// In a program without any, it costs nothing.
pub fn initialize() -> TokenStream {
    quote!(__lungo::initialize())
}

/// A safe expression of type `ExitCode` that acts as the native executable does.
pub fn run_main() -> TokenStream {
    quote!(__lungo::run_main())
}

/// The function, beside `__lungo`, that implements the extern `decl` with its exact IR signature.
pub fn foreign(decl: DeclId) -> Ident {
    format_ident!("__lungo_extern{}", decl.0)
}
