//! The `impl`s of Rust's own traits and of serde's, which call the members of a type.

use super::data::{Data, PlainForm};
use super::functions::FunctionId;
use super::types::{Bound, Subject, Type};

#[derive(Debug)]
pub struct Impl {
    pub subject: Subject,
    pub bounds: Vec<Bound>,
    /// Whether values of the type can nest without bound.
    pub is_recursive: bool,
    pub kind: ImplKind,
}

#[derive(Debug)]
pub enum ImplKind {
    Debug(Debugging),
    Display(Displaying),
    Error,
    PartialEq(Equality),
    Eq,
    /// By this `compare`. Handles with different indices have no order.
    PartialOrd(FunctionId),
    Ord(FunctionId),
    Hash(FunctionId),
    Default(FunctionId),
    /// `IntoIterator`, and a method that does the same.
    Items {
        items: FunctionId,
        method: String,
        item: Type,
    },
    Iterator {
        next: FunctionId,
        item: Type,
    },
    Extend {
        insert: FunctionId,
        item: Type,
    },
    FromIterator {
        insert: FunctionId,
        empty: FunctionId,
        item: Type,
    },
    /// `From`, or `TryFrom` if the function has a check.
    From {
        convert: FunctionId,
        is_borrowed: bool,
    },
    Serde(Serde),
    /// `Arbitrary`, through the function under `constructors`.
    Arbitrary(Builder, Generator),
}

/// A library that makes arbitrary values.
#[derive(Clone, Copy, Debug)]
pub enum Generator {
    Arbitrary,
    Proptest,
}

#[derive(Debug)]
pub enum Debugging {
    /// By Lean's `Repr`.
    Text(FunctionId),
    Items(FunctionId),
    /// By these getters.
    Fields {
        getters: Vec<String>,
        is_exhaustive: bool,
    },
    /// By the enum that this method gives.
    View(String),
}

#[derive(Debug)]
pub enum Displaying {
    /// By Lean's `ToString`.
    Text(FunctionId),
    /// A plain form is displayed as its handle is.
    AsHandle {
        handle: Subject,
        from_plain: String,
    },
    AsDebug,
}

#[derive(Clone, Copy, Debug)]
pub enum Equality {
    Equal(FunctionId),
    Compare(FunctionId),
}

#[derive(Debug)]
pub struct Serde {
    pub writes: bool,
    pub reads: bool,
    pub through: Through,
}

/// What is serialised in place of a type.
#[derive(Debug)]
pub enum Through {
    Plain(PlainForm),
    /// A vector of what this member gives.
    Items(FunctionId),
    /// A private struct or enum that has the arguments of each constructor.
    Shadow {
        data: Data,
        /// The types of fields for which it has its type parameters.
        args: Vec<Type>,
        /// For a handle, how many indices are paired with the value.
        indices: Option<u32>,
        /// What builds each variant, if the type can be read.
        builders: Vec<Builder>,
    },
}

/// A function that makes a value from its parts, and may refuse them.
#[derive(Clone, Copy, Debug)]
pub struct Builder {
    pub function: FunctionId,
    pub refusal: Refusal,
}

/// How a builder reports that it refuses its arguments, apart from its checks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Refusal {
    Never,
    Option,
    /// By a string.
    Text,
    /// By an error of another type.
    Error,
}
