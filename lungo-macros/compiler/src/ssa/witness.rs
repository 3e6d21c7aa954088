//! What a pass says that it has done, so that the validator can follow. The validator trusts none of it.

use super::ids::{FnId, Label};
use super::op::{Atom, Slot};
use super::types::Type;
use crate::primitive::Primitive;
use lungo_ir::code::Ctor;
use std::collections::HashMap;

/// How a pass has changed the signatures of functions.
#[derive(Default)]
pub struct Witness {
    /// For each function that is new, or has other parameters than it had.
    pub origins: HashMap<FnId, Origin>,
    /// For each function of the old program whose result is now passed differently. The entry also applies to every
    /// function that has it as its origin.
    pub results: HashMap<FnId, Returns>,
    /// The functions that have handed their body to a new function, and only call that, with conversions.
    pub starters: Vec<FnId>,
    /// Whether the pass has evaluated primitives on literals and on views.
    pub evaluates: bool,
    /// Whether the pass has also left out writes to arrays that are overwritten.
    pub merges_writes: bool,
    /// Whether the pass has moved or left out calls that have no effect.
    pub moves_calls: bool,
    /// Whether the pass has reordered the terms of a sum.
    pub reorders_sums: bool,
    /// Whether the pass keeps the items of some arrays unboxed.
    pub unboxes: bool,
    /// Whether it measures arrays, and makes some again from their elements.
    pub remakes_arrays: bool,
    /// Whether it relies on the length of an array that the code has measured and tested.
    pub follows_lengths: bool,
    /// Whether, in a loop that it has unfolded, all the ways to the next turn meet in one copy of that.
    pub joins_turns: bool,
}

/// The function of the old program that a function stands for.
pub struct Origin {
    pub source: FnId,
    /// Each parameter of the source, in terms of the new parameters.
    pub params: Vec<Recipe>,
    /// If this is given, the last two parameters are a chain with its hole at this field. The function
    /// puts the result of the source there, and returns the whole.
    pub hole: Option<u32>,
    /// If this is given, the last parameter is a number. The function returns that plus the result of the source, by
    /// this addition.
    pub adds: Option<&'static Primitive>,
}

pub enum Returns {
    Parts(Recipe),
    Never,
    /// Where the result is a pair whose first field is a `some`, its second field may now be anything.
    Early,
}

/// How to make one value out of a list of parameters or results. The numbers are places in that list.
pub enum Recipe {
    Value(usize),
    /// A value that is sure to be a tagged scalar.
    Tagged(usize),
    /// A value that is sure to have none of these layouts.
    Other(usize, Vec<Ctor>),
    Fixed(Atom),
    Boxed(Type, usize),
    Object {
        ctor: Ctor,
        fields: Vec<Recipe>,
        scalars: Vec<(Slot, usize)>,
    },
    Array(Vec<Recipe>),
    Closure {
        code: FnId,
        arity: usize,
        captures: Vec<Recipe>,
    },
    /// The `Array` of the bytes of one value.
    Bytes(Vec<Recipe>),
    /// The list of the numbers from one value up to another.
    Range(Vec<Recipe>),
    /// The list of the chain that starts at this place, backwards.
    Reversed(usize),
    /// What this function of the old program returns for these arguments. It stands only for a whole parameter.
    Result(FnId, Vec<Recipe>),
    /// The one of `cases` whose number is at `tag`.
    Cases {
        tag: usize,
        cases: Vec<Recipe>,
    },
}

/// Says that the code from `label` on does the work of a call of `callee` with `args`.
#[derive(Clone, Debug, PartialEq)]
pub struct Unfolded {
    pub label: Label,
    pub callee: FnId,
    pub args: Vec<Atom>,
}

impl Origin {
    pub fn new(source: FnId, params: Vec<Recipe>) -> Origin {
        Origin { source, params, hole: None, adds: None }
    }

    /// The field at which the chain in its last two parameters has its hole, if the pass has given it one.
    pub fn chain(&self) -> Option<u32> {
        self.hole.or(self.params.iter().any(|it| matches!(it, Recipe::Reversed(_))).then_some(1))
    }

    /// For a function that takes the parameters of `source`, except those that are `fixed`.
    pub fn with_fixed(source: FnId, fixed: impl Iterator<Item = Option<Atom>>) -> Origin {
        let mut next = 0;
        let recipe = |atom: Option<Atom>| {
            next += usize::from(atom.is_none());
            atom.map_or_else(|| Recipe::Value(next - 1), Recipe::Fixed)
        };
        Origin::new(source, fixed.map(recipe).collect())
    }
}
