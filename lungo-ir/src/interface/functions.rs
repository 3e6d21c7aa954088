//! The functions that Rust can call.

use serde::{Deserialize, Serialize};

use super::classes::Bound;
use super::name::Name;
use super::types::{Effect, TyId};
use crate::code::DeclId;

/// A definition or a constructor that Rust can call.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Function {
    /// Its name.
    pub name: Name,
    /// Why it is there.
    pub role: Role,
    /// The [`Ty::Named`](super::Ty::Named) in whose namespace it is.
    pub owner: Option<TyId>,
    /// The parameter, of type `owner`, that Lean's dot notation would fill.
    pub receiver: Option<u32>,
    /// Whether it is an `unsafe def`.
    pub is_unsafe: bool,
    /// Its type.
    pub signature: Signature,
    /// What a call does.
    pub target: Target,
}

/// Why a function is in the interface. All but an export come and go with their owner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Role {
    /// A definition of the module.
    #[default]
    Export,
    /// The constructor with this tag.
    Constructor(u32),
    /// Of the constructor with this tag, the field at this position, if its type has indices.
    Field(u32, u32),
    /// The index at this position.
    Index(u32),
    /// A structure, from the fields that have no default.
    New,
    /// From a definition that fixes the indices of a type, that type.
    Widen,
    /// The other way.
    Narrow,
    /// `reprStr`.
    Repr,
    /// `toString`.
    ToString,
    /// `==`.
    Equal,
    /// `hash`.
    Hash,
    /// `compare`, as 0, 1 or 2.
    Compare,
    /// An array of what `for` visits.
    Items,
    /// An iterator's next step, unless it is done: an item or none, and what is left.
    Next,
    /// `∅`.
    Empty,
    /// The collection with one more item.
    Insert,
    /// `∈`.
    Contains,
    /// The coercion from a string.
    Coerce,
}

/// What a call of a [`Function`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    /// Calls this with each parameter and then, if there is an effect, the world token.
    Call(DeclId),
    /// Builds this constructor of the result type. The last parameters are its fields.
    Construct(u32),
}

/// The type of a function.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signature {
    /// The number of its type parameters.
    pub generics: u32,
    /// Its parameters, types and proofs included.
    pub params: Vec<Param>,
    /// The monad in which it returns.
    pub effect: Effect,
    /// What it returns.
    pub result: TyId,
}

/// A parameter of a function.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Param {
    /// Its name, if the source gives one.
    pub name: Option<String>,
    /// Its position in the declaration as it was written. Rust's parameters are in this order, which
    /// a wrapper that takes handles before their indices does not follow.
    pub place: u32,
    /// Its type. A type, a proof or an instance has none.
    pub ty: Option<TyId>,
    /// What it is an instance of, if Rust's choice of an `impl` supplies it.
    pub instance: Option<Bound>,
    /// What Lean knows of it and `ty` does not say.
    pub precondition: Option<Precondition>,
}

/// A proposition that must hold before a call.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Precondition {
    /// As Lean prints it.
    pub proposition: String,
    /// Its decision procedure: a `Bool` function of the parameters up to and including this one.
    /// It may assume the preconditions of the earlier parameters.
    pub check: Option<DeclId>,
}

impl Signature {
    /// The types of the parameters, the result and the error.
    pub fn types(&self) -> impl Iterator<Item = TyId> {
        let params = self.params.iter().filter_map(|param| param.ty);
        params.chain([self.result]).chain(self.effect.error())
    }

    /// The number of arguments that compiled code takes, the world token included.
    pub fn arity(&self) -> usize {
        self.params.len() + usize::from(self.effect != Effect::Pure)
    }

    /// The instances that it takes.
    pub fn bounds(&self) -> impl Iterator<Item = &Bound> {
        self.params.iter().filter_map(|param| param.instance.as_ref())
    }

    /// Its preconditions, in the order in which they are checked.
    pub fn preconditions(&self) -> impl Iterator<Item = &Precondition> {
        self.params.iter().filter_map(|param| param.precondition.as_ref())
    }
}
