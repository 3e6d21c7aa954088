//! Classes and their instances.

use serde::{Deserialize, Serialize};

use super::{name::Name, types::TyId};
use crate::code::{DeclId, index};

index! {
    /// A position in [`Interface::classes`](super::Interface::classes).
    ClassId
}

/// A class, perhaps with some arguments fixed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Class {
    /// Its name.
    pub name: Name,
    /// As [`TypeDef::identity`](super::TypeDef::identity).
    pub identity: String,
    /// As [`TypeDef::fingerprint`](super::TypeDef::fingerprint).
    pub fingerprint: Option<u64>,
    /// As [`TypeDef::layout`](super::TypeDef::layout).
    pub layout: Option<u64>,
    /// The module that declares it, unless it is of Lean's library or has fixed arguments.
    pub module: Option<String>,
    /// Whether an exported module declares it.
    pub declared: bool,
    /// The number of its type parameters, which is at least one.
    pub params: u32,
    /// The identities of the classes that it takes an instance of, as `LawfulBEq α` takes a `BEq α`, and of those that
    /// they take. A migrated dump does not know them.
    pub takes: Option<Vec<String>>,
}

/// That some types have an instance.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Bound {
    /// The class.
    pub class: ClassId,
    /// One for each of its parameters.
    pub args: Vec<TyId>,
}

/// The instance that Lean synthesises for some types.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Instance {
    /// The number of its type parameters.
    pub generics: u32,
    /// What it provides.
    pub bound: Bound,
    /// What it needs.
    pub premises: Vec<Bound>,
    /// From the erased type parameters and the premises, a pair whose first part is the instance.
    /// A proof has no code.
    pub code: Option<DeclId>,
    /// The project's declaration of it, among the facts.
    pub item: Option<String>,
    /// A hash of how it is made from its premises, and of all that this mentions.
    /// Two instances that have the same one agree on the types to which both apply, if their premises do.
    pub fingerprint: Option<u64>,
    /// As [`TypeDef::portable`](super::TypeDef::portable).
    pub portable: bool,
    /// Where the instances that it is made of are declared, apart from its premises.
    pub provenance: Provenance,
}

/// Where an instance is declared, which says whether other modules have it too.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Provenance {
    /// In Lean's library.
    Library,
    /// There, or among the [`own_instances`](super::TypeDef::own_instances) of the types that it is for.
    BesideTypes,
    /// Anywhere else.
    Elsewhere,
}
