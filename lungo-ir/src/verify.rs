//! Checks that a dump is well formed, in linear time and without recursion.
//!
//! It checks:
//! - that every index is in range, and that no two declarations have one name;
//! - that blocks form a tree, each after the block that holds it;
//! - that each variable is bound once, and that variables and join points are used in scope;
//! - the number of arguments of each call, closure, constructor and jump;
//! - that scalars go only where their own type is expected, and never where a pointer is;
//! - that constructors, field positions and literals fit their representation;
//! - the signatures of initialisers, `main` and the fallbacks of externs;
//! - that the interface names only types and declarations that exist;
//! - the limits below.
//!
//! It does not check that reference counts balance, or that an object has the fields that are read
//! from it. For those a dump is trusted, like source code.

mod body;

use std::{collections::HashSet, fmt};

use crate::{
    Dump,
    code::{Code, Decl, DeclId, Def, Initializer, Type},
};

/// How deep blocks may nest.
pub const MAX_NESTING: usize = 4096;
/// How many parameters a declaration may have.
pub const MAX_PARAMS: usize = 4096;
/// How many digits a literal may have.
pub const MAX_DIGITS: usize = 100_000;

/// The first fault found in a dump.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// The declaration that has it.
    pub decl: Option<String>,
    /// What is wrong.
    pub reason: String,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match &self.decl {
            Some(decl) => write!(f, "in `{decl}`, {}", self.reason),
            None => f.write_str(&self.reason),
        }
    }
}

impl std::error::Error for Error {}

type Check<T = ()> = Result<T, String>;

macro_rules! require {
    ($condition:expr, $($reason:tt)*) => {
        if !$condition {
            return Err(format!($($reason)*));
        }
    };
}
use require;

impl Dump {
    /// Checks all that [the module's list](self) names.
    ///
    /// # Errors
    /// The first fault.
    pub fn verify(&self) -> Result<(), Error> {
        // Lean 4.36 lifts the limit. Two bytes of an object's header count the fields.
        let is_wide = crate::minor_release(&self.lean) >= 36;
        self.code.verify_within(if is_wide { u16::MAX.into() } else { u8::MAX.into() })?;
        self.interface.verify(&self.code).map_err(|reason| Error { decl: None, reason })
    }
}

impl Code {
    /// The part of [`Dump::verify`] that concerns code, with the limits of Lean 4.35 and older.
    ///
    /// # Errors
    /// The first fault.
    pub fn verify(&self) -> Result<(), Error> {
        self.verify_within(u8::MAX.into())
    }

    /// `max_objects` is how many object fields a constructor may have.
    fn verify_within(&self, max_objects: u32) -> Result<(), Error> {
        let initialized = entry_points(self).map_err(|reason| Error { decl: None, reason })?;
        let mut names = HashSet::new();
        for (index, decl) in self.decls.iter().enumerate() {
            let check = match names.insert((&decl.module, &decl.name)) {
                true => declaration(self, decl, initialized.contains(&index), max_objects),
                false => Err("the name is declared twice".to_owned()),
            };
            check.map_err(|reason| Error { decl: Some(decl.name.clone()), reason })?;
        }
        Ok(())
    }
}

fn find(code: &Code, id: DeclId) -> Check<&Decl> {
    code.decls.get(id.index()).ok_or_else(|| format!("there is no declaration {}", id.0))
}

/// A scalar's own type, and `TObject` for all that is held in a pointer's word.
fn class(ty: Type) -> Type {
    if ty.is_scalar() { ty } else { Type::TObject }
}

/// The classes of the parameters that carry information, then of the result.
fn shape(decl: &Decl) -> Vec<Type> {
    let params = decl.params.iter().take(MAX_PARAMS).map(|param| param.ty);
    params.filter(|ty| !ty.is_irrelevant()).chain([decl.result]).map(class).collect()
}

fn declaration(code: &Code, decl: &Decl, has_initializer: bool, max_objects: u32) -> Check {
    require!(decl.params.len() <= MAX_PARAMS, "there are more than {MAX_PARAMS} parameters");
    require!(
        has_initializer == (decl.def == Def::Initialized),
        "the definition and the list of initialisers disagree"
    );
    match &decl.def {
        Def::Body(body) => body::verify(code, decl, body, max_objects)?,
        Def::Initialized => require!(decl.params.is_empty(), "a constant has parameters"),
        Def::Extern(external) => {
            if let Some(id) = external.fallback {
                let fallback = find(code, id)?;
                require!(
                    matches!(fallback.def, Def::Body(_)) && shape(fallback) == shape(decl),
                    "the fallback `{}` is not Lean code of the same signature",
                    fallback.name
                );
            }
        }
    }
    Ok(())
}

/// Whether `decl` takes `objects` objects and then the world token, and returns an object.
fn is_action(decl: &Decl, objects: usize) -> bool {
    let mut types = decl.params.iter().map(|param| param.ty);
    decl.params.len() == objects + 1
        && types.next_back().is_some_and(Type::is_irrelevant)
        && types.chain([decl.result]).all(|ty| !ty.is_scalar())
}

/// Gives the positions of the constants that have an initialiser.
fn entry_points(code: &Code) -> Check<HashSet<usize>> {
    let mut initialized = HashSet::new();
    for &Initializer { action, constant, on_demand } in &code.initializers {
        let action = find(code, action)?;
        require!(is_action(action, 0), "the initialiser `{}` is not an `IO` action", action.name);
        match constant {
            Some(id) => {
                let name = &find(code, id)?.name;
                require!(initialized.insert(id.index()), "`{name}` has two initialisers");
            }
            None => require!(!on_demand, "nothing can demand the initialiser `{}`", action.name),
        }
    }
    let mut symbols = HashSet::new();
    for callback in &code.callbacks {
        let symbol = &callback.symbol;
        let is_body = matches!(find(code, callback.decl)?.def, Def::Body(_));
        require!(is_body, "the callback `{symbol}` is not Lean code");
        require!(symbols.insert(symbol), "the callback `{symbol}` is listed twice");
    }
    if let Some(main) = code.main {
        let main = find(code, main.decl)?;
        require!(is_action(main, 0) || is_action(main, 1), "`main` is not an `IO` action");
    }
    Ok(initialized)
}
