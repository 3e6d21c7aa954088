//! What this invocation takes from others through `with`, and what it records for the invocations that take types from
//! it.

use super::types::{Bound, Docs, Path, Subject};

#[derive(Debug, Default)]
pub struct Sharing {
    /// Lists of instances, to which the descriptions refer.
    pub tables: Vec<Vec<Rule>>,
    pub descriptions: Vec<Description>,
    pub imports: Vec<Import>,
    pub needs: Vec<Need>,
}

/// An instance for closed types, on which a type of another invocation is built.
#[derive(Debug, PartialEq)]
pub struct Need {
    pub bound: Bound,
    /// The error if no invocation has an `impl` of it.
    pub if_lacking: String,
    /// The error if the invocations may not mean the same by it.
    pub if_disputed: String,
}

/// An instance, as the runtime's `Rule` has it.
#[derive(Clone, Debug)]
pub struct Rule {
    /// The class and its arguments in prefix order: each symbol, and the number of entries in its parts.
    pub pattern: Vec<(u64, u32)>,
    pub fingerprint: u64,
}

/// What another invocation compares before it takes a type, or the marker of a map or a class.
#[derive(Debug)]
pub struct Description {
    pub subject: Subject,
    pub fingerprint: Vec<u64>,
    pub own_instances: u64,
    /// The tables of the instances that mention it, and of those on which it can be built.
    pub tables: Vec<usize>,
}

/// A type, or the marker of a map or a class, that another invocation generates.
#[derive(Debug)]
pub struct Import {
    /// Its entry of `with`.
    pub origin: usize,
    pub subject: Subject,
    /// Each part of its fingerprint, with the error if that differs there.
    pub fingerprint: Vec<(u64, String)>,
    /// It and the items that come with it, such as the view of a handle or the trait of a class.
    pub items: Vec<Imported>,
    /// The instances that no import may contradict, each with the error if one does.
    pub rules: Vec<(Rule, String)>,
}

#[derive(Debug)]
pub struct Imported {
    /// Its path in the other invocation.
    pub theirs: Path,
    pub path: Path,
    pub docs: Docs,
}

/// When every invocation that shares a type means the same by an instance: if no import contradicts it,
/// the same holds of its premises, and it has one of the `grounds`.
#[derive(Debug)]
pub struct Agreement {
    pub rule: Rule,
    pub grounds: Vec<Ground>,
}

#[derive(Debug)]
pub enum Ground {
    /// It is Lean's own, or it is for a type of this invocation.
    Evident,
    /// The imports at all these positions know it.
    Confirmed(Vec<usize>),
    /// The imports at these positions have these `own_instances`.
    Beside(Vec<(usize, u64)>),
}
