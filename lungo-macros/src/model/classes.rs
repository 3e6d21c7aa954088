//! Lean's classes as traits, and its instances as their `impl`s.

use lungo_ir::code::DeclId;

use super::sharing::Agreement;
use super::types::{Bound, Docs, Trait};

#[derive(Debug)]
pub struct Class {
    pub own: Trait,
    pub docs: Docs,
    /// The type that has the trait, and then the trait's own parameters.
    pub generics: Vec<String>,
}

#[derive(Debug)]
pub struct Instance {
    pub generics: Vec<String>,
    pub bound: Bound,
    pub premises: Vec<Bound>,
    /// As [`Function::agreements`](super::Function::agreements), for the types of `bound`.
    pub agreements: Vec<(Bound, String)>,
    /// A proof has none.
    pub code: Option<DeclId>,
    /// The traits of other invocations for the same class, which the type gets too.
    pub also: Vec<Trait>,
    /// Whether it is for every pair, and so for the longer tuples, which are nested pairs in Lean.
    pub covers_tuples: bool,
    /// Present if a type from another invocation can be built on it.
    pub agreement: Option<Agreement>,
}
