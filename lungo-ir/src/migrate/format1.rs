//! The types of format 1 that have changed since. Their encoding is frozen.

use serde::{Deserialize, Deserializer};

use crate::code::{self, Callback, Code, DeclId, Def, Initializer, Main, Type};
use crate::interface::{Builtin, Constructor, DefId, Effect, Name, Target, TyId};
use crate::{facts::Facts, source::Source};

#[derive(Deserialize)]
pub struct Dump {
    pub module: String,
    pub adapter: u32,
    pub project: String,
    pub sources: Vec<Source>,
    #[serde(deserialize_with = "without_places")]
    pub code: Code,
    pub interface: Interface,
    pub facts: Facts,
}

#[derive(Deserialize)]
struct Decl {
    name: String,
    module: String,
    params: Vec<code::Param>,
    result: Type,
    def: Def,
}

/// Reads code, which had no places.
fn without_places<'de, D: Deserializer<'de>>(input: D) -> Result<Code, D::Error> {
    type Old = (Vec<Decl>, Vec<Initializer>, Vec<Callback>, Option<Main>);
    let (decls, initializers, callbacks, main) = Old::deserialize(input)?;
    let decls = decls.into_iter().map(|Decl { name, module, params, result, def }| code::Decl {
        name,
        module,
        params,
        result,
        def,
        place: None,
    });
    Ok(Code { decls: decls.collect(), initializers, callbacks, main, places: Vec::new() })
}

#[derive(Deserialize)]
pub struct Interface {
    pub types: Vec<Ty>,
    pub defs: Vec<TypeDef>,
    pub maps: Vec<Map>,
    pub functions: Vec<Function>,
    pub externs: Vec<Extern>,
    pub omitted: Vec<Omitted>,
}

#[derive(Deserialize)]
pub enum Ty {
    Builtin(Builtin),
    Param(u32),
    Array(TyId),
    List(TyId),
    Option(TyId),
    Prod(TyId, TyId),
    Except {
        error: TyId,
        ok: TyId,
    },
    Task(TyId),
    /// `map` is a position in [`Interface::maps`].
    Map {
        map: u32,
        value: TyId,
    },
    Fn {
        params: Vec<TyId>,
        effect: Effect,
        result: TyId,
    },
    Named {
        def: DefId,
        args: Vec<TyId>,
    },
}

#[derive(Deserialize)]
pub struct TypeDef {
    pub name: Name,
    pub identity: String,
    pub params: u32,
    pub declared: bool,
    /// Whether its own fields allow it to be plain. The macro looked at the types that those mention.
    pub plain: bool,
    pub structure: bool,
    pub ctors: Vec<Constructor>,
    /// The project's `ToString` instance, as a function of the type parameters and a value.
    pub display: Option<DeclId>,
}

/// A map with its key type and instances fixed. Those with the usual instances share their stem.
#[derive(Deserialize)]
pub struct Map {
    pub name: Name,
    pub identity: String,
    pub key: TyId,
    /// `empty`, `insert`, `erase`, `get`, `size` and `entries`.
    pub operations: [DeclId; 6],
}

#[derive(Deserialize)]
pub struct Function {
    pub name: Name,
    pub owner: Option<TyId>,
    pub receiver: Option<u32>,
    pub is_unsafe: bool,
    pub signature: Signature,
    pub target: Target,
}

#[derive(Deserialize)]
pub struct Signature {
    pub generics: u32,
    pub params: Vec<Param>,
    pub effect: Effect,
    pub result: TyId,
}

#[derive(Deserialize)]
pub struct Param {
    pub name: Option<String>,
    pub ty: Option<TyId>,
    pub precondition: Option<Precondition>,
}

#[derive(Deserialize)]
pub struct Precondition {
    pub proposition: String,
    pub check: Option<DeclId>,
}

#[derive(Deserialize)]
pub struct Extern {
    pub decl: String,
    pub signature: Result<Signature, String>,
}

#[derive(Deserialize)]
pub struct Omitted {
    pub name: String,
    pub reason: String,
}
