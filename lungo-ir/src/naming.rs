//! The Rust name of each item, for the macro and for `inspect`. This module has no stable API.
//!
//! Each item claims a name that depends only on its own Lean name and on `rename`. Where claims
//! clash, [`resolve`] settles them.

mod claims;
mod spelling;

use std::collections::{HashMap, HashSet};

pub use claims::{Form, Settings, claims, module_of};
pub use spelling::Spelling;

use crate::interface::{DefId, MapId};
use crate::section::edition2::{ClassId, Edition2};
use crate::source::Source;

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
    /// A kind of map.
    Map(MapId),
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
    second: String,
    /// What tells it from every other item.
    identity: String,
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

/// A name for each of `claims`, all different within a scope unless `rename` gives two the same.
///
/// A claim keeps its name only if it is better than every other to that name. So where a new definition
/// is as good as an old one, the old name is gone, and its callers do not reach the wrong item.
pub fn resolve(claims: &[Claim]) -> Vec<String> {
    let mut rivals = HashMap::<_, Vec<Rank>>::new();
    let (mut seconds, mut modules) = (HashMap::<_, usize>::new(), HashSet::new());
    for claim in claims {
        rivals.entry((&claim.scope, &claim.wanted)).or_default().push(claim.rank);
        *seconds.entry((&claim.scope, &claim.second)).or_default() += 1;
        if let Scope::Types(path) | Scope::Functions(path) = &claim.scope {
            modules.extend((1..=path.len()).map(|depth| &path[..depth]));
        }
    }
    let is_module = |scope: &Scope, name: &String| matches!(scope, Scope::Types(path) if modules.contains(&[path.as_slice(), std::slice::from_ref(name)].concat()[..]));
    let mut suffixed = HashSet::new();
    let name = |claim: &Claim| {
        let Claim { scope, wanted, second, .. } = claim;
        let as_good = rivals[&(scope, wanted)].iter().filter(|rank| **rank >= claim.rank).count();
        let is_free =
            |name: &String| !rivals.contains_key(&(scope, name)) && !is_module(scope, name);
        if claim.rank == Rank::Renamed || (as_good == 1 && !is_module(scope, wanted)) {
            return wanted.clone();
        }
        if seconds[&(scope, second)] == 1 && spelling::is_identifier(second) && is_free(second) {
            return second.clone();
        }
        let mut name = format!("{wanted}_{:04x}", Source::hash_of(claim.identity.as_bytes()) >> 48);
        while !is_free(&name)
            || seconds.contains_key(&(scope, &name))
            || !suffixed.insert((scope.clone(), name.clone()))
        {
            name.push('_');
        }
        name
    };
    claims.iter().map(name).collect()
}

/// Each item whose name is not the usual one when there is no option, and that name.
pub(crate) fn unusual(edition: &Edition2) -> Vec<String> {
    let Edition2 { interface, notes } = edition;
    let form = |def: DefId| match notes.defs[def.index()].handle {
        Some(_) => Form::Handle,
        None => Form::Plain,
    };
    let settings = Settings {
        spelling: Spelling::ByWord,
        reserves_crates: true,
        renames: HashMap::new(),
        form: &form,
        is_foreign: &|_| false,
    };
    let claims = claims(interface, notes, &settings);
    let named = claims.iter().zip(resolve(&claims)).filter(|(claim, name)| claim.wanted != *name);
    let lines = named.map(|(claim, name)| {
        format!("{} is `{name}`, not `{}`", claim.holder.describe(), claim.wanted)
    });
    let mut lines: Vec<_> = lines.collect();
    lines.dedup();
    lines
}
