//! The definitions of types.

use serde::{Deserialize, Serialize};

use super::{classes::Bound, name::Name, types::TyId};
use crate::code::{Ctor, DeclId, Type};

/// A structure, an inductive type or an opaque type, perhaps with some arguments fixed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TypeDef {
    /// Its name.
    pub name: Name,
    /// What tells it from other types across dumps. Types that share it are meant to be one type.
    pub identity: String,
    /// A hash of its definition and of all that this mentions. Only a migrated dump may lack it.
    pub fingerprint: Option<u64>,
    /// A hash of what `fingerprint` leaves out of the same types: the names of their constructors and
    /// fields, and their computed fields. A migrated dump lacks it.
    pub layout: Option<u64>,
    /// Whether `fingerprint` settles what it is in any program. It does not if the definition mentions
    /// an extern or an initialised constant.
    pub portable: bool,
    /// A hash of the instances that its own module declares for it, and of all that they mention.
    /// A migrated dump lacks it, as does a type of Lean's library.
    pub own_instances: Option<u64>,
    /// The module that declares it, unless it has fixed arguments.
    pub module: Option<String>,
    /// Whether an exported module declares it.
    pub declared: bool,
    /// What it is to Rust.
    pub kind: Kind,
    /// Why it is a handle, worded to follow "because". Without a reason it is plain: any values of its
    /// fields make a value of it, no field holds a handle, a function or a task, and each type
    /// parameter is used.
    pub handle: Option<String>,
    /// The number of its type parameters.
    pub params: u32,
    /// The instances that it is built on, over its type parameters.
    pub bounds: Vec<Bound>,
    /// How many indices a handle holds. Its object is that many nested pairs, each of an index
    /// and the rest, around the value.
    pub indices: u32,
    /// Whether it is a `structure`.
    pub structure: bool,
    /// Its constructors, in the order of their tags. None are listed for an opaque type.
    pub ctors: Vec<Constructor>,
}

/// What a type is to Rust.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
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
    /// A handle for `Std.HashMap` or `Std.TreeMap`. Its two parameters are the key and the value.
    Map {
        /// The operations for any key, unless the map has instances that suit only `keyed`.
        /// Each takes the erased key type, the erased value type and the bounds first.
        generic: Option<MapOperations>,
        /// The operations that Lean compiled for particular keys, which are all different.
        keyed: Vec<KeyedOperations>,
    },
}

/// The operations on a map. Each description lists the last arguments.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MapOperations {
    /// No arguments: an empty map.
    pub empty: DeclId,
    /// Map, key, value: the map with that entry.
    pub insert: DeclId,
    /// Map, key: the map without that key.
    pub erase: DeclId,
    /// Map, key: an `Option` of its value.
    pub get: DeclId,
    /// Map: the `Nat` that counts its entries.
    pub size: DeclId,
    /// Map: an `Array` of its entries as pairs.
    pub entries: DeclId,
}

/// The operations on maps with one type of key. Each takes the erased value type first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct KeyedOperations {
    /// The type of the keys, which has no type parameter.
    pub key: TyId,
    /// The operations.
    pub operations: MapOperations,
    /// A hash of the instances that they use, where a migrated dump's definition does not settle those.
    /// No file holds it.
    #[serde(skip)]
    pub instances: Option<u64>,
}

/// A constructor of a [`TypeDef`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Constructor {
    /// Its name.
    pub name: Name,
    /// Its tag and layout, unless a field is [`Place::Whole`].
    pub layout: Ctor,
    /// Its fields, proofs included.
    pub fields: Vec<Field>,
    /// What builds a value that has computed fields, from erased type parameters and `fields`.
    pub make: Option<DeclId>,
}

/// A field of a [`Constructor`].
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Field {
    /// Its name, if the source gives one.
    pub name: Option<String>,
    /// The projection function, in a structure.
    pub projection: Option<String>,
    /// Its type. A proof, a type or a private field has none.
    pub ty: Option<TyId>,
    /// Where it is stored.
    pub place: Place,
}

/// Where a field is stored.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Place {
    /// Nowhere.
    Erased,
    /// It is the only field with data, and stands for the whole value.
    Whole,
    /// In the object field with this index.
    Object(u32),
    /// In the `usize` slot that is this word.
    USize(u32),
    /// As a scalar of type `ty`, `offset` bytes after the object fields and `usize` slots.
    Scalar { ty: Type, offset: u32 },
}

impl TypeDef {
    /// The types of its visible fields.
    pub fn field_types(&self) -> impl Iterator<Item = TyId> {
        self.ctors.iter().flat_map(|ctor| &ctor.fields).filter_map(|field| field.ty)
    }
}

impl Kind {
    /// Whether it is a `BitVec` or a `Fin`, for which the runtime has a type.
    pub fn is_number(&self) -> bool {
        matches!(self, Kind::BitVec(_) | Kind::Fin(_))
    }
}

impl MapOperations {
    /// The operations in the order of the fields, each with the number of its last arguments.
    pub fn all(&self) -> [(DeclId, usize); 6] {
        let Self { empty, insert, erase, get, size, entries } = *self;
        [(empty, 0), (insert, 3), (erase, 2), (get, 2), (size, 1), (entries, 1)]
    }
}
