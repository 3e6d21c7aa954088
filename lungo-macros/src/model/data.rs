//! The generated types.

use lungo_ir::interface::{MapOperations, Place};

use super::destructors::Placeholder;
use super::functions::{FunctionId, Layout};
use super::types::{Bound, Docs, Path, Subject, Type};

/// A struct or an enum that lists the constructors of a Lean type.
#[derive(Debug)]
pub struct Data {
    pub subject: Subject,
    pub docs: Docs,
    /// The derives that the type gets, as positions in the option `derive`.
    pub derives: Vec<usize>,
    pub attributes: Attributes,
    /// A struct has one variant, without a name.
    pub variants: Vec<Variant>,
}

/// The user's attributes for a type, a variant or a field.
#[derive(Clone, Debug)]
pub struct Attributes {
    /// The Lean name by which the options know it.
    pub key: String,
    pub entry: Option<usize>,
}

#[derive(Debug)]
pub struct Variant {
    pub name: Option<String>,
    pub docs: Docs,
    pub attributes: Attributes,
    pub layout: Layout,
    pub fields: Vec<Field>,
}

#[derive(Clone, Debug)]
pub struct Field {
    /// Every field of a variant has a name, or none does.
    pub name: Option<String>,
    pub docs: Docs,
    pub attributes: Attributes,
    pub ty: Type,
    pub source: Source,
}

/// Where the value of a field is found.
#[derive(Clone, Debug)]
pub enum Source {
    Stored(Place),
    /// The field is the result of this member of the handle.
    Member(FunctionId),
    /// This getter of a sealed struct returns a reference to the field.
    Getter(String),
}

/// A type whose values are converted at each call.
#[derive(Debug)]
pub struct Plain {
    pub data: Data,
    pub is_copy: bool,
    /// Whether it is `Eq` and `Hash`.
    pub is_exact: bool,
    /// Whether its Lean values are only data, if those of its type arguments are.
    pub is_data: bool,
    pub can_be_kept: bool,
    /// Present if values can nest without bound. They are then converted on Lean's stack.
    pub deep: Option<Deep>,
    pub sealed: Option<Sealed>,
}

/// The user's derives that a recursive type gets as generated `impl`s, which make room on the stack as they recurse.
#[derive(Debug)]
pub struct Deep {
    pub is_partially_ordered: bool,
    pub is_ordered: bool,
    /// The entry of `derive` that is serde's `Serialize`.
    pub writes: Option<usize>,
    /// The entry of `derive` that is serde's `Deserialize`.
    pub reads: Option<usize>,
}

/// What a struct under `constructors` has in the place of public fields.
#[derive(Debug)]
pub struct Sealed {
    pub getters: Vec<String>,
    /// The small value that the destructor of a containing type leaves in place of this struct.
    pub placeholder: Option<Placeholder>,
}

/// A typed reference to a Lean object.
#[derive(Debug)]
pub struct Handle {
    pub subject: Subject,
    pub docs: Docs,
    /// How many indices are paired with the value.
    pub indices: u32,
    /// The bounds that reading the fields puts on the type parameters.
    pub bounds: Vec<Bound>,
    pub access: Access,
    pub plain: Option<PlainForm>,
    /// The entry of `opaque` whose Rust type it holds.
    pub hosts: Option<usize>,
}

/// How Rust looks inside a handle.
#[derive(Debug)]
pub enum Access {
    None,
    /// By a method for each field of this one constructor.
    Getters(Variant),
    /// By a method that gives an enum, which needs `bounds` to be declared.
    View {
        method: String,
        data: Data,
        bounds: Vec<Bound>,
    },
}

/// The plain form of a type under `handles`, and the methods that convert.
#[derive(Clone, Debug)]
pub struct PlainForm {
    pub path: Path,
    pub to_plain: String,
    pub from_plain: String,
}

/// An alias of the runtime's `Map`.
#[derive(Debug)]
pub struct Map {
    pub path: Path,
    pub docs: Docs,
    /// Whether another invocation declares its marker and its operations.
    pub is_imported: bool,
    pub generic: Option<GenericMap>,
    pub keyed: Vec<KeyedMap>,
}

/// The operations for every type `key` that has the `bounds`.
#[derive(Debug)]
pub struct GenericMap {
    pub key: String,
    pub bounds: Vec<Bound>,
    pub operations: MapOperations,
}

/// The operations that Lean compiled for one type of key.
#[derive(Debug)]
pub struct KeyedMap {
    pub key: Type,
    pub operations: MapOperations,
    /// Whether the operations that read the map keep no reference into it, except in their results.
    pub reads_are_transient: bool,
}

#[derive(Debug)]
pub struct Alias {
    pub subject: Subject,
    pub docs: Docs,
    pub ty: Type,
}

impl Data {
    /// The fields of a struct.
    pub fn only_variant(&self) -> Option<&Variant> {
        self.variants.first().filter(|variant| variant.name.is_none())
    }

    /// Every place in it that can have attributes.
    pub fn all_attributes(&self) -> impl Iterator<Item = &Attributes> {
        let named = self.variants.iter().filter(|variant| variant.name.is_some());
        let fields = self.variants.iter().flat_map(|variant| &variant.fields);
        let inner = named.map(|variant| &variant.attributes).chain(fields.map(|it| &it.attributes));
        inner.chain([&self.attributes])
    }
}
