//! How deep values are dropped.

use super::types::{Path, Subject, Type};

/// Recursive plain types that can hold each other. Their destructors share their code.
#[derive(Debug)]
pub struct Nest {
    /// There is at least one, and all have the same type parameters.
    pub members: Vec<Subject>,
    /// One for each member, then one for each other type that a destructor looks into.
    pub levels: Vec<Level>,
}

/// A plain type, at arguments that are written with the type parameters of a nest.
#[derive(Debug)]
pub struct Level {
    pub path: Path,
    pub args: Vec<Type>,
    pub is_sealed: bool,
    pub branches: Vec<Branch>,
}

/// A variant that has children.
#[derive(Debug)]
pub struct Branch {
    pub name: Option<String>,
    /// The name of each field, if it has one.
    pub fields: Vec<Option<String>>,
    pub children: Vec<Child>,
}

/// A part of a field that can hold a member of the nest.
#[derive(Debug)]
pub struct Child {
    pub field: usize,
    /// The way from the field to it.
    pub steps: Vec<Step>,
    pub release: Release,
}

/// A step into a tuple or a `Result`.
#[derive(Clone, Copy, Debug)]
pub enum Step {
    Component(usize),
    Ok,
    Error,
}

/// How a destructor makes a child shallow, so that dropping the child does not recurse deeply.
#[derive(Debug)]
pub enum Release {
    Exchange(Placeholder),
    /// In place, by the code of the entry `level` of [`Nest::levels`].
    Shorten {
        level: usize,
        is_boxed: bool,
        /// Whether it can then still hold a value of its parent's level.
        leads_back: bool,
    },
}

/// A small value that a destructor leaves in place of a child. Dropping it does not recurse without end.
#[derive(Debug)]
pub enum Placeholder {
    Default,
    Tuple(Vec<Placeholder>),
    Error(Box<Placeholder>),
    Boxed(Box<Placeholder>),
    /// The placeholder of this sealed struct.
    Sealed(Path),
    Variant {
        path: Path,
        name: Option<String>,
        fields: Vec<(Option<String>, Placeholder)>,
    },
}

impl Child {
    /// The level that shortens this child, or `None` if the child is exchanged for a placeholder.
    pub fn level(&self) -> Option<usize> {
        match self.release {
            Release::Exchange(_) => None,
            Release::Shorten { level, .. } => Some(level),
        }
    }
}
