//! What a reader wants to know about exported declarations: their text, their theorems, and what
//! those theorems do not cover.

use std::{collections::BTreeMap, fmt};

use serde::{Deserialize, Serialize};

/// The facts about one module's exports.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Facts {
    /// Functions, types, constructors, fields, `main` and initialisers, by Lean name.
    pub items: BTreeMap<String, Item>,
    /// The project's theorems that mention any of them, in source order.
    pub theorems: Vec<Theorem>,
}

/// A Lean declaration.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Item {
    /// Its docstring.
    pub doc: Option<String>,
    /// Its name, binders and type, as Lean prints them.
    pub signature: String,
    /// Where it is written.
    pub position: Option<Position>,
    /// What it rests on, beyond Lean's own library.
    pub caveats: Vec<Caveat>,
}

impl Item {
    /// A declaration that it rests on and that contains `sorry`, which may be itself.
    pub fn sorry(&self) -> Option<&str> {
        let caveat = self.caveats.iter().find(|caveat| caveat.kind == CaveatKind::Sorry)?;
        Some(&caveat.name)
    }
}

/// A theorem. Its only caveats are `sorry` and axioms.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Theorem {
    /// The theorem itself.
    pub item: Item,
    /// The keys of [`Facts::items`] that its statement mentions.
    pub mentions: Vec<String>,
}

/// A line of a Lean file.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Position {
    /// The file's path from the root of its library, such as `Shop/Cart.lean`.
    pub file: String,
    /// Counted from one.
    pub line: u32,
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.line)
    }
}

/// Something that proofs take on trust.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Caveat {
    /// What is trusted.
    pub kind: CaveatKind,
    /// The declaration that asks for it.
    pub name: String,
}

/// The ways around Lean's kernel.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum CaveatKind {
    /// An unfinished proof or definition.
    Sorry,
    /// An axiom other than `propext`, `Quot.sound` and `Classical.choice`.
    Axiom,
    /// `@[implemented_by]`.
    ImplementedBy,
    /// `@[extern]`.
    Extern,
    /// An `unsafe` definition.
    Unsafe,
    /// A `partial` definition.
    Partial,
}

impl CaveatKind {
    /// What to say after the declaration's name.
    pub fn predicate(self) -> &'static str {
        match self {
            CaveatKind::Sorry => "contains `sorry`",
            CaveatKind::Axiom => "is an axiom: it is assumed, not proved",
            CaveatKind::ImplementedBy => "has `@[implemented_by]`: other code runs in its place",
            CaveatKind::Extern => "is `@[extern]`: code outside Lean may run in its place",
            CaveatKind::Unsafe => "is `unsafe`: Lean's logic does not apply to it",
            CaveatKind::Partial => "is `partial`: proofs cannot see its body, and it may not end",
        }
    }
}
