//! What a module offers to Rust: its exports, and the types, classes and instances that they need.
//!
//! Types name each other by index, so decoding and dropping an interface need no recursion.

mod classes;
mod definitions;
mod functions;
mod name;
mod types;

use serde::{Deserialize, Serialize};

pub use classes::{Bound, Class, ClassId, Instance, Provenance};
pub use definitions::{Constructor, Field, KeyedOperations, Kind, MapOperations, Place, TypeDef};
pub use functions::{Function, Param, Precondition, Role, Signature, Target};
pub use name::Name;
pub use types::{Builtin, DefId, Effect, Ty, TyId};

/// The exports of a module.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Interface {
    /// Type expressions. Each comes after its parts.
    pub types: Vec<Ty>,
    /// The types that the module declares or that its exports mention.
    pub defs: Vec<TypeDef>,
    /// The exported definitions, and the functions that come with a type.
    pub functions: Vec<Function>,
    /// The classes that the functions, types and instances need.
    pub classes: Vec<Class>,
    /// The instances of `classes`. No two apply to the same types.
    pub instances: Vec<Instance>,
    /// The module's other names for types.
    pub aliases: Vec<Alias>,
    /// The `@[extern]` declarations outside Lean's library that Rust could supply.
    pub externs: Vec<Extern>,
    /// What cannot be exported.
    pub omitted: Vec<Omitted>,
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

/// An `@[extern]` declaration.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Extern {
    /// The name of its declaration in the code, if the code reaches it.
    pub decl: String,
    /// Its type, or why Rust cannot implement it.
    pub signature: Result<Signature, String>,
}

/// Something that cannot be exported.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Omitted {
    /// What it is.
    pub kind: OmittedKind,
    /// Its Lean name. For an instance, its type as Lean prints it.
    pub name: String,
    /// Why, worded to follow the name and a colon, with the cure if there is one.
    pub reason: String,
}

/// What an [`Omitted`] item is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum OmittedKind {
    /// A function or a constant.
    Definition,
    /// A type.
    Type,
    /// An instance that Lean has and Rust does not.
    Instance,
}

impl Interface {
    /// The module's own definitions that are exported.
    pub fn exports(&self) -> impl Iterator<Item = &Function> {
        self.functions.iter().filter(|function| function.role == Role::Export)
    }

    /// The type whose method or member `function` is.
    pub fn owner(&self, function: &Function) -> Option<DefId> {
        self.types[function.owner?.index()].def()
    }

    /// Whether `ty` or one of its parts passes `test`.
    pub fn mentions(&self, ty: TyId, test: &mut impl FnMut(&Ty) -> bool) -> bool {
        let ty = &self.types[ty.index()];
        test(ty) || ty.parts().into_iter().any(|part| self.mentions(part, test))
    }
}
