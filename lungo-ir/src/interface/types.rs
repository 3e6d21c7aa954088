//! Type expressions.

use serde::{Deserialize, Serialize};

use crate::code::index;

index! {
    /// A position in [`Interface::types`](super::Interface::types).
    TyId
}
index! {
    /// A position in [`Interface::defs`](super::Interface::defs).
    DefId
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

impl Builtin {
    /// The machine number in which Lean holds a value where it knows the type, if there is one.
    pub fn unboxed(self) -> Option<crate::code::Type> {
        use crate::code::Type;
        Some(match self {
            Builtin::Bool | Builtin::UInt8 | Builtin::Int8 => Type::U8,
            Builtin::UInt16 | Builtin::Int16 => Type::U16,
            Builtin::Char | Builtin::UInt32 | Builtin::Int32 => Type::U32,
            Builtin::UInt64 | Builtin::Int64 => Type::U64,
            Builtin::USize | Builtin::ISize => Type::USize,
            Builtin::Float32 => Type::F32,
            Builtin::Float => Type::F64,
            _ => return None,
        })
    }
}

/// A type, less its proofs and indices. A [`Precondition`](super::Precondition) restores those.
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
    /// The definition that this applies to its arguments, if it is such a type.
    pub fn def(&self) -> Option<DefId> {
        match self {
            Ty::Named { def, .. } => Some(*def),
            _ => None,
        }
    }

    /// The types that this is made of.
    pub fn parts(&self) -> Vec<TyId> {
        match self {
            Ty::Builtin(_) | Ty::Param(_) => Vec::new(),
            Ty::Array(part) | Ty::List(part) | Ty::Option(part) | Ty::Task(part) => vec![*part],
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
