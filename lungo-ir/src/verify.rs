//! Checks that a dump is well formed, without recursion.
//!
//! It checks:
//! - that every index is in range, and that no two declarations have one name;
//! - that blocks form a tree, each after the block that holds it;
//! - that each variable is bound once, and that variables and join points are used in scope;
//! - the number of arguments of each call, closure, constructor and jump;
//! - that scalars go only where their own type is expected, and never where a pointer is;
//! - that constructors, field positions and literals fit their representation;
//! - the signatures of initialisers, `main` and the fallbacks of externs;
//! - that the interface names only what exists, with the right numbers of arguments;
//! - that fields lie inside their constructors, and that a plain type can be a Rust struct or enum;
//! - that the type of each function fits its role;
//! - the limits below.
//!
//! It does not check that reference counts balance, that an object has the fields that are read from
//! it, or that the code has the types that the interface gives it. For those a dump is trusted, like
//! source code.

mod body;
mod code;
mod definitions;
mod functions;
mod interface;
mod rules;
mod types;

use std::{collections::BTreeMap, fmt};

pub use rules::{MAX_DIGITS, MAX_NESTING, MAX_PARAMS, MAX_TYPE_DEPTH, MAX_TYPE_SIZE};

use crate::code::{Code, DeclId};
use crate::dump::Dump;
use crate::interface::Interface;
use crate::item::Item;
use crate::names::minor_release;

/// The first fault found in a dump.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Error {
    /// The declaration or the item of the interface that has it.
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

impl Error {
    fn general(reason: String) -> Self {
        Error { decl: None, reason }
    }
}

impl Dump {
    /// Checks all that [the module's list](self) names.
    ///
    /// # Errors
    /// The first fault.
    pub fn verify(&self) -> Result<(), Error> {
        self.code.first_of(self.code_faults()?)?;
        if let Some((item, reason)) = self.interface.faults(&self.code).pop_first() {
            return Err(Error { decl: Some(self.interface.name_of(item)), reason });
        }
        if self.inputs.iter().any(|input| input.path.is_empty()) {
            return Err(Error::general("an input has no path".to_owned()));
        }
        let mut items = self.promises.iter().flat_map(|promise| &promise.items);
        match items.find(|item| !self.facts.items.contains_key(*item)) {
            Some(item) => Err(Error::general(format!(
                "a promise names `{item}`, which the dump does not describe"
            ))),
            None => Ok(()),
        }
    }

    /// What is wrong with each faulty declaration. The error is a fault of no one declaration.
    pub(crate) fn code_faults(&self) -> Result<BTreeMap<DeclId, String>, Error> {
        // Lean 4.36 lifts the limit. Two bytes of an object's header count the fields.
        let is_wide = minor_release(&self.lean) >= 36;
        let max_objects = if is_wide { u16::MAX.into() } else { u8::MAX.into() };
        code::faults(&self.code, max_objects).map_err(Error::general)
    }
}

impl Code {
    /// The part of [`Dump::verify`] that concerns code, with the limits of Lean 4.35 and older.
    ///
    /// # Errors
    /// The first fault.
    pub fn verify(&self) -> Result<(), Error> {
        self.first_of(code::faults(self, u8::MAX.into()).map_err(Error::general)?)
    }

    fn first_of(&self, mut faults: BTreeMap<DeclId, String>) -> Result<(), Error> {
        faults.pop_first().map_or(Ok(()), |(id, reason)| {
            Err(Error { decl: Some(self.decls[id.index()].name.clone()), reason })
        })
    }
}

impl Interface {
    /// What is wrong with each faulty item. A type expression is faulty if one of its parts is.
    pub(crate) fn faults(&self, code: &Code) -> BTreeMap<Item, String> {
        interface::faults(self, code)
    }
}
