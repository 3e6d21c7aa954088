//! The entry points that the macro asks the compiler for.

mod packing;

use lungo_ir::code::DeclId;
pub use packing::Packing;
use std::collections::BTreeSet;

/// The ways into a program. Only what these reach is compiled.
#[derive(Clone, Debug, Default)]
pub struct Entries {
    /// What Rust calls, through [`paths::function`](crate::paths::function).
    pub functions: BTreeSet<DeclId>,
    /// Those of `functions` that Rust would rather call with unboxed arrays. [`Compiled::packing`](crate::Compiled::packing)
    /// says how far it can.
    pub packings: Vec<Packing>,
    /// The externs that Rust implements, as [`paths::foreign`](crate::paths::foreign).
    pub externs: BTreeSet<DeclId>,
    /// Whether Rust uses [`paths::run_main`](crate::paths::run_main).
    pub main: bool,
    /// The version of the Lean that compiled the code, which some primitives follow.
    pub lean: String,
}
