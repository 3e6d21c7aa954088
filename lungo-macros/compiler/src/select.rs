//! Finds the code that the entry points reach, and gives each function a number.

use super::Error;
use super::data::Data;
use super::flow::{FnId, Function, Value};
use lungo_ir::code::{Code, DeclId};
use std::collections::{BTreeSet, HashMap};

/// What a function is made from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Source {
    /// A declaration's body.
    Body(DeclId),
    /// A call to a declaration, with its exact signature.
    Entry(DeclId),
    /// The code of a closure of a declaration, with so many arguments captured.
    Closure(DeclId, usize),
}

/// The reachable part of a program, as it is being found.
pub struct Selection<'a> {
    pub code: &'a Code,
    pub data: Data,
    pub functions: Vec<Function>,
    /// The externs that the user implements in Rust.
    pub foreign: BTreeSet<DeclId>,
    /// The value of each constant that has been looked at, if it is known at compile time.
    pub folded: HashMap<DeclId, Option<Value>>,
    /// The constants of initialisers that reachable code reads.
    pub read: BTreeSet<DeclId>,
    /// The first use of a primitive that needs `std`, as the error for a target without.
    pub needs_std: Option<Error>,
    ids: HashMap<Source, FnId>,
    /// Each function's source, and the function that first asked for it.
    sources: Vec<(Source, Option<FnId>)>,
    /// The function being made.
    current: Option<FnId>,
}

impl<'a> Selection<'a> {
    pub fn new(code: &'a Code) -> Self {
        Selection {
            code,
            data: Data::default(),
            functions: Vec::new(),
            foreign: BTreeSet::new(),
            folded: HashMap::new(),
            read: BTreeSet::new(),
            needs_std: None,
            ids: HashMap::new(),
            sources: Vec::new(),
            current: None,
        }
    }

    /// The number of a function that [`Selection::complete`] will make.
    pub fn request(&mut self, source: Source) -> FnId {
        *self.ids.entry(source).or_insert_with(|| {
            self.sources.push((source, self.current));
            self.sources.len() - 1
        })
    }

    /// Makes every function that has been asked for, and all that these ask for.
    pub fn complete(&mut self) -> Result<(), Error> {
        while let Some(&(source, _)) = self.sources.get(self.functions.len()) {
            self.current = Some(self.functions.len());
            let function = self.lower(source)?;
            self.functions.push(function);
        }
        self.current = None;
        Ok(())
    }

    /// An error about `decl`, with the calls that lead to it.
    pub fn error(&self, decl: DeclId, reason: String) -> Error {
        let callers = std::iter::successors(self.current, |&id| self.sources[id].1).map(|id| {
            let (Source::Body(decl) | Source::Entry(decl) | Source::Closure(decl, _)) =
                self.sources[id].0;
            decl
        });
        let mut chain: Vec<_> = std::iter::once(decl).chain(callers).collect();
        chain.dedup();
        chain.reverse();
        let names = chain.iter().map(|id| self.code.decls[id.index()].name.clone()).collect();
        Error { reason, missing_extern: None, root: chain[0], chain: names }
    }
}
