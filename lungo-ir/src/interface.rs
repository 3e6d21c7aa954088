//! What a module offers to Rust: its exports and their types.
//!
//! Types name each other by index, so decoding and dropping an interface need no recursion.

pub(crate) mod verify;

use serde::{Deserialize, Serialize};

use crate::code::{Ctor, DeclId, Type, index};

pub use verify::{MAX_TYPE_DEPTH, MAX_TYPE_SIZE};

index! {
    /// A position in [`Interface::types`].
    TyId
}
index! {
    /// A position in [`Interface::defs`].
    DefId
}
index! {
    /// A position in [`Interface::maps`].
    MapId
}

/// The exports of a module.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Interface {
    /// Type expressions. Each comes after its parts.
    pub types: Vec<Ty>,
    /// The types that the module declares or that its exports mention.
    pub defs: Vec<TypeDef>,
    /// The kinds of `Std.HashMap` and `Std.TreeMap` that the exports mention.
    pub maps: Vec<Map>,
    /// The exported definitions, and the public constructors of `defs`.
    pub functions: Vec<Function>,
    /// The `@[extern]` declarations outside Lean's library that Rust could supply.
    pub externs: Vec<Extern>,
    /// The definitions that cannot be exported.
    pub omitted: Vec<Omitted>,
}

/// A Lean name.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Name {
    /// As a user writes it. For a type with fixed arguments, the type as Lean prints it.
    pub text: String,
    /// The constant whose documentation applies.
    pub constant: String,
    /// The namespaces of the Rust item, outermost first, as Lean spells them.
    pub namespace: Vec<String>,
    /// What the Rust item is named after.
    pub stem: String,
}

/// A type that has one fixed counterpart in Rust.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each has its Lean name")]
pub enum Builtin {
    Unit,
    Bool,
    Char,
    UInt8,
    UInt16,
    UInt32,
    UInt64,
    USize,
    Int8,
    Int16,
    Int32,
    Int64,
    ISize,
    Float32,
    Float,
    Nat,
    Int,
    String,
    ByteArray,
    FloatArray,
}

/// A type, less its proofs and indices. A [`Guard`] restores those.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[expect(missing_docs, reason = "each variant describes its fields")]
pub enum Ty {
    /// A type without arguments that Rust has too.
    Builtin(Builtin),
    /// A type parameter of the enclosing definition.
    Param(u32),
    /// `Array α`.
    Array(TyId),
    /// `List α`.
    List(TyId),
    /// `Option α`.
    Option(TyId),
    /// `α × β`.
    Prod(TyId, TyId),
    /// `Except error ok`.
    Except { error: TyId, ok: TyId },
    /// `Task α`.
    Task(TyId),
    /// A map of the kind `map` with values of type `value`.
    Map { map: MapId, value: TyId },
    /// A function that is not dependent or, without parameters, an action.
    Fn { params: Vec<TyId>, effect: Effect, result: TyId },
    /// The type `def` with one argument for each of its parameters.
    Named { def: DefId, args: Vec<TyId> },
}

/// The monad in which a function returns.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Effect {
    /// None.
    Pure,
    /// `BaseIO`.
    BaseIo,
    /// `IO`.
    Io,
    /// `EIO ε`.
    Eio(TyId),
}

/// A structure, an inductive type or an opaque type, perhaps with some arguments fixed.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TypeDef {
    /// Its name.
    pub name: Name,
    /// What identifies it across dumps.
    pub identity: String,
    /// The number of its type parameters.
    pub params: u32,
    /// Whether an exported module declares it.
    pub declared: bool,
    /// Whether any values of its fields' types make a value of it, and show all there is to see.
    pub plain: bool,
    /// Whether it is a `structure`.
    pub structure: bool,
    /// Its constructors, in the order of their tags. None are listed for an opaque type.
    pub ctors: Vec<Constructor>,
    /// The project's own `ToString` instance, as a function of the type parameters and a value.
    pub display: Option<DeclId>,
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

/// `Std.HashMap` or `Std.TreeMap` with its key type and instances fixed.
///
/// Each operation takes the erased value type, then the arguments that its description lists.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Map {
    /// Its name. Maps with the usual instances share their stem, whatever the key.
    pub name: Name,
    /// What identifies it across dumps.
    pub identity: String,
    /// The type of its keys, which has no type parameter.
    pub key: TyId,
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

impl Map {
    /// The operations, each with the number of its parameters.
    pub fn operations(&self) -> [(DeclId, usize); 6] {
        let Self { empty, insert, erase, get, size, entries, .. } = *self;
        [(empty, 1), (insert, 4), (erase, 3), (get, 3), (size, 2), (entries, 2)]
    }
}

/// A definition or a constructor that Rust can call.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Function {
    /// Its name.
    pub name: Name,
    /// The [`Ty::Named`] in whose namespace it is.
    pub owner: Option<TyId>,
    /// The parameter, of type `owner`, that Lean's dot notation would fill.
    pub receiver: Option<u32>,
    /// Whether it is an `unsafe def`.
    pub is_unsafe: bool,
    /// Its type.
    pub signature: Signature,
    /// What a call does.
    pub target: Target,
}

/// What a call of a [`Function`] does.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target {
    /// Calls this with each parameter and then, if there is an effect, the world token.
    Call(DeclId),
    /// Builds this constructor of the result type. The last parameters are its fields.
    Construct(u32),
}

/// The type of a function.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Signature {
    /// The number of its type parameters.
    pub generics: u32,
    /// Its parameters, types and proofs included.
    pub params: Vec<Param>,
    /// The monad in which it returns.
    pub effect: Effect,
    /// What it returns.
    pub result: TyId,
}

/// A parameter of a function.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Param {
    /// Its name, if the source gives one.
    pub name: Option<String>,
    /// Its type. A type or a proof has none.
    pub ty: Option<TyId>,
    /// What Lean knows of it and `ty` does not say.
    pub guard: Option<Guard>,
}

/// A proposition that must hold before a call.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Guard {
    /// As Lean prints it.
    pub proposition: String,
    /// Its decision procedure: a `Bool` function of the parameters up to and including this one.
    /// It may assume the guards of the earlier parameters.
    pub check: Option<DeclId>,
}

/// An `@[extern]` declaration.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extern {
    /// The name of its declaration in the code, if the code reaches it.
    pub decl: String,
    /// Its type, or why Rust cannot implement it.
    pub signature: Result<Signature, String>,
}

/// A definition that cannot be exported.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Omitted {
    /// Its Lean name.
    pub name: String,
    /// Why, worded to follow the name and a colon, with the cure if there is one.
    pub reason: String,
}

impl Effect {
    /// The `ε` of `EIO ε`.
    pub fn error(self) -> Option<TyId> {
        match self {
            Effect::Eio(error) => Some(error),
            Effect::Pure | Effect::BaseIo | Effect::Io => None,
        }
    }
}

impl Ty {
    /// The types that this is made of. The key of a map is not among them.
    pub fn parts(&self) -> Vec<TyId> {
        match self {
            Ty::Builtin(_) | Ty::Param(_) => Vec::new(),
            Ty::Array(part) | Ty::List(part) | Ty::Option(part) | Ty::Task(part) => vec![*part],
            Ty::Map { value, .. } => vec![*value],
            Ty::Prod(first, second) | Ty::Except { ok: first, error: second } => {
                vec![*first, *second]
            }
            Ty::Fn { params, effect, result } => {
                params.iter().copied().chain([*result]).chain(effect.error()).collect()
            }
            Ty::Named { args, .. } => args.clone(),
        }
    }
}

impl Signature {
    /// The types of the parameters, the result and the error.
    pub fn types(&self) -> impl Iterator<Item = TyId> {
        let params = self.params.iter().filter_map(|param| param.ty);
        params.chain([self.result]).chain(self.effect.error())
    }

    /// The number of arguments that compiled code takes, the world token included.
    pub fn arity(&self) -> usize {
        self.params.len() + usize::from(self.effect != Effect::Pure)
    }
}

impl Interface {
    /// The exported definitions, without the constructors.
    pub fn exports(&self) -> impl Iterator<Item = &Function> {
        self.functions.iter().filter(|function| matches!(function.target, Target::Call(_)))
    }
}
