//! What a module offers under `edition = 2`: an interface of its own, and notes on its items.
//!
//! [`Dump::interface`] is edition 1's. The two share the dump's code and facts, and no index.

mod verify;

use serde::{Deserialize, Serialize};

use super::{Listing, Section};
use crate::code::{DeclId, index};
use crate::interface::{Function, Interface, MapId, Name, Omitted, TyId};
use crate::{Dump, naming};

index! {
    /// A position in [`Notes::classes`].
    ClassId
}

/// The exports of a module under edition 2.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Edition2 {
    /// Its types and functions, with those that lungo compiled to give a type its traits.
    pub interface: Interface,
    /// What `interface` has no place for.
    pub notes: Notes,
}

/// What an [`Interface`] has no place for.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Notes {
    /// One for each of [`Interface::defs`].
    pub defs: Vec<DefNote>,
    /// One for each of [`Interface::functions`].
    pub functions: Vec<FunctionNote>,
    /// The classes that the functions, types and instances need.
    pub classes: Vec<Class>,
    /// The instances of `classes`. No two apply to the same types.
    pub instances: Vec<Instance>,
    /// The module's other names for types.
    pub aliases: Vec<Alias>,
    /// The types that cannot be exported.
    pub omitted_types: Vec<Omitted>,
}

/// More about a type.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct DefNote {
    /// What it is to Rust.
    pub kind: Kind,
    /// The module that declares it, unless it has fixed arguments.
    pub module: Option<String>,
    /// The instances that it is built on, over its type parameters.
    pub bounds: Vec<Bound>,
    /// How many indices a handle holds. Its object is that many nested pairs, each of an index
    /// and the rest, around the value.
    pub indices: u32,
    /// Why it cannot be plain, worded to follow "because".
    pub handle: Option<String>,
    /// A hash of its definition and of all that this mentions. There is none if that includes
    /// something which two programs may define differently: an extern or an initialised constant.
    pub print: Option<u64>,
}

/// What a type is to Rust.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Kind {
    /// A struct, an enum or a handle.
    #[default]
    Ordinary,
    /// A handle for a type that the project declares `opaque`, which can hold a Rust value.
    Opaque,
    /// A handle of Lean's library that stands for its items: a set, a slice or an iterator.
    Collection,
    /// `BitVec` of this width.
    BitVec(u32),
    /// `Fin` of this bound.
    Fin(u128),
    /// `Std.HashMap` or `Std.TreeMap`, of a key and a value.
    Map {
        /// The operations for any key, in the order of [`crate::interface::Map::operations`].
        /// Each takes the erased key type, the erased value type, the bounds, and then the rest.
        operations: [DeclId; 6],
        /// The operations that Lean specialised for some keys.
        specialised: Vec<MapId>,
    },
}

/// More about a function.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct FunctionNote {
    /// Why it is there.
    pub role: Role,
    /// The parameters that are instances, each with its position. They have no type.
    pub instances: Vec<(u32, Bound)>,
    /// For each parameter, its place among Rust's. Empty if the order is the same.
    pub order: Vec<u32>,
}

/// Why a function is in the interface. All but an export come and go with their owner.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[non_exhaustive]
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

/// A class, perhaps with some arguments fixed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Class {
    /// Its name.
    pub name: Name,
    /// What identifies it across dumps.
    pub identity: String,
    /// The number of its type parameters, which is at least one.
    pub params: u32,
}

/// That some types have an instance.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Bound {
    /// The class.
    pub class: ClassId,
    /// One for each of its parameters.
    pub args: Vec<TyId>,
}

/// The instance that Lean synthesises for some types.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Instance {
    /// The number of its type parameters.
    pub generics: u32,
    /// What it provides.
    pub bound: Bound,
    /// What it needs.
    pub premises: Vec<Bound>,
    /// From the erased type parameters and the premises, a pair whose first part is the instance.
    /// A proof has no code.
    pub code: Option<DeclId>,
    /// The project's declaration of it, among the facts.
    pub item: Option<String>,
    /// As [`DefNote::print`].
    pub print: Option<u64>,
}

/// An abbreviation, or a definition that unfolds to a type.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Alias {
    /// Its name.
    pub name: Name,
    /// The number of its type parameters.
    pub generics: u32,
    /// What it stands for.
    pub ty: TyId,
}

impl Edition2 {
    /// The module's own definitions that are exported.
    pub fn exports(&self) -> impl Iterator<Item = &Function> {
        let functions = self.interface.functions.iter().zip(&self.notes.functions);
        functions.filter(|(_, note)| note.role == Role::Export).map(|(function, _)| function)
    }
}

impl Section for Edition2 {
    fn verify(&self, dump: &Dump) -> Result<(), String> {
        verify::verify(self, &dump.code)
    }

    fn describe(&self, _: &Dump) -> Vec<Listing> {
        let defs = self.interface.defs.iter().zip(&self.notes.defs);
        let handles = defs.filter_map(|(def, note)| {
            Some(format!("{}, because {}", def.name.text, note.handle.as_ref()?))
        });
        vec![
            Listing { title: "Handles", entries: handles.collect() },
            Listing { title: "Rust names that avoid a clash", entries: naming::unusual(self) },
        ]
    }
}
