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
    /// The code that makes the instance. A proof has none.
    pub code: Option<DeclId>,
    /// The traits of other invocations for the same class, which the type gets too.
    pub also: Vec<Trait>,
    /// What must hold for those to get it: the other invocations compose it as this one does.
    pub composed: Vec<(Agreement, String)>,
    pub spellings: Vec<Spelling>,
    /// Present if a type from another invocation can be built on it.
    pub agreement: Option<Agreement>,
}

/// An instance at another Rust type for the same Lean type, such as `(A, B, C)` for `(A, (B, C))`.
#[derive(Debug)]
pub struct Spelling {
    pub generics: Vec<String>,
    pub written: Bound,
    /// The types as the instance's own `impl` has them.
    pub own: Bound,
}
