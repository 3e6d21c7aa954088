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
    /// The error if no invocation has an `impl` for `bound`.
    pub if_lacking: String,
    /// The error if the invocations may have different instances for `bound`.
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
    /// Positions in [`Sharing::tables`]: the instances that mention the subject, and the instances that it can be built
    /// on.
    pub tables: Vec<usize>,
}

/// A type, or the marker of a map or a class, that another invocation generates.
#[derive(Debug)]
pub struct Import {
    /// Its entry of `with`.
    pub origin: usize,
    pub subject: Subject,
    /// Each part of the fingerprint, with the error to report if the other invocation's part differs.
    pub fingerprint: Vec<(u64, String)>,
    /// The subject and the items that come with it, such as the view of a handle or the trait of a class.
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

/// The conditions under which all invocations that share a type agree on an instance: no import contradicts `rule`,
/// they agree on its premises, and one of the `grounds` holds.
#[derive(Debug)]
pub struct Agreement {
    pub rule: Rule,
    pub grounds: Vec<Ground>,
}

#[derive(Debug)]
pub enum Ground {
    /// The instance is from Lean's library, or is for a type of this invocation.
    Evident,
    /// The imports at all these positions have the instance too.
    Confirmed(Vec<usize>),
    /// The imports at these positions have these `own_instances`.
    Beside(Vec<(usize, u64)>),
}
