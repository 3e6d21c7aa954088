//! Values that are laid out at compile time.

use super::ids::{FnId, StaticId, Table};
use super::natural::Natural;
use super::op::{Atom, PORTABLE, Slot};
use super::types::Type;
use lungo_ir::code::Ctor;
use std::collections::HashMap;

/// An immortal value. It holds only tagged scalars and earlier static values.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Static {
    Str(String),
    Bytes(Vec<u8>),
    Ctor {
        ctor: Ctor,
        fields: Vec<Atom>,
        scalars: Vec<(Slot, u64)>,
    },
    Closure {
        code: FnId,
        arity: usize,
        captures: Vec<Atom>,
    },
    /// An array that is not empty is an earlier array and one more element, which is how Lean builds array literals.
    Array(Option<(StaticId, Atom)>),
    /// A boxed number. The target decides whether that is an object.
    Boxed(Type, u64),
    /// A `Nat` of at least [`PORTABLE`]. The target decides whether that is an object.
    Nat(Natural),
    /// The negation of this number, as an `Int` that is tagged on every target.
    Negative(u32),
}

/// The static values of a program, each once.
#[derive(Clone, Default)]
pub struct Data {
    pub values: Table<StaticId, Static>,
    ids: HashMap<Static, StaticId>,
}

impl Data {
    pub fn intern(&mut self, value: Static) -> Atom {
        let values = &mut self.values;
        Atom::Static(*self.ids.entry(value).or_insert_with_key(|value| values.push(value.clone())))
    }

    /// What `atom` is, if it is static.
    pub fn of(&self, atom: Atom) -> Option<&Static> {
        if let Atom::Static(id) = atom { Some(&self.values[id]) } else { None }
    }

    /// Whether `atom` is a boxed integer that is no object on any target, so that boxing it again gives the same word.
    pub fn is_small_box(&self, atom: Atom) -> bool {
        matches!(self.of(atom), Some(Static::Boxed(Type::U64 | Type::USize, ..PORTABLE)))
    }

    /// The boxed form of `atom`, if that is a known number. One of a wide type keeps that type however small
    /// it is, so that a loop which starts from it can hold its state unboxed.
    pub fn boxed(&mut self, atom: Atom) -> Option<Atom> {
        match atom {
            Atom::Num(Type::U8 | Type::U16 | Type::U32 | Type::F32, number @ ..PORTABLE) => {
                Some(Atom::Tagged(number as u32))
            }
            Atom::Num(ty, bits) => Some(self.intern(Static::Boxed(ty, bits))),
            _ => None,
        }
    }

    /// The values that an object holds.
    pub fn children(&self, id: StaticId) -> Vec<Atom> {
        match &self.values[id] {
            Static::Str(_)
            | Static::Bytes(_)
            | Static::Boxed(..)
            | Static::Nat(_)
            | Static::Negative(_) => Vec::new(),
            Static::Ctor { fields: atoms, .. } | Static::Closure { captures: atoms, .. } => {
                atoms.clone()
            }
            Static::Array(last) => {
                let earlier = |&(id, _): &(StaticId, Atom)| match self.values[id] {
                    Static::Array(last) => last,
                    _ => None,
                };
                let mut atoms: Vec<_> =
                    std::iter::successors(*last, earlier).map(|last| last.1).collect();
                atoms.reverse();
                atoms
            }
        }
    }
}
