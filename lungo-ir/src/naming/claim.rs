//! What an item asks to be called.

use crate::interface::{ClassId, DefId};

/// Something that has a Rust name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Item {
    /// The type that stands for a definition in signatures.
    Type(DefId),
    /// The plain form of a type under `handles`.
    Plain(DefId),
    /// The enum that shows the constructor of a handle.
    View(DefId),
    /// The constructor with this tag.
    Variant(DefId, u32),
    /// Of the constructor with this tag, the field at this position.
    Field(DefId, u32, u32),
    /// The getter of a handle for the field at this position.
    Getter(DefId, u32),
    /// The function at this position.
    Function(usize),
    /// A method that lungo adds, or without a type a function.
    Added(Option<DefId>, &'static str),
    /// A class.
    Class(ClassId),
    /// The alias at this position.
    Alias(usize),
}

/// A place in which two items cannot share a name.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Scope {
    /// The types and modules of a module.
    Types(Vec<String>),
    /// The functions of a module.
    Functions(Vec<String>),
    /// The associated functions of a type.
    Members(DefId),
    /// The variants of a type.
    Variants(DefId),
    /// The fields of the constructor with this tag.
    Fields(DefId, u32),
}

/// What takes a name.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Holder {
    /// The Lean item that `rename` knows by this key.
    Lean(String),
    /// Something that lungo adds, described.
    Added(String),
}

/// How good a claim is. The best comes last.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Rank {
    /// The name is made up, or spelt otherwise than in Lean.
    Changed,
    /// It is spelt as in Lean.
    Unchanged,
    /// `rename` gives it.
    Renamed,
}

/// An item, and the name that it has unless that clashes.
#[derive(Clone, Debug)]
pub struct Claim {
    /// The item.
    pub item: Item,
    /// Where its name is.
    pub scope: Scope,
    /// The name.
    pub wanted: String,
    /// How good its claim to that is.
    pub rank: Rank,
    /// How to speak of the item.
    pub holder: Holder,
    /// Its second choice: as a rule, Lean's own spelling.
    pub(super) second: String,
    /// What tells it from every other item.
    pub(super) identity: String,
}

impl Holder {
    /// As a sentence has it.
    pub fn describe(&self) -> String {
        match self {
            Holder::Lean(key) => format!("`{key}`"),
            Holder::Added(what) => what.clone(),
        }
    }
}
