//! The part of a program that has been asked for so far. Each function gets its number here.

use super::interpret::Spent;
use super::loops::Loop;
use crate::error::Error;
use crate::ssa::{Atom, FnId, Program, Table};
use lungo_ir::code::{Code, Decl, DeclId};
use std::collections::{BTreeSet, HashMap};

/// A closure's header has a byte for the arguments that it holds, and one for those to come.
const MAX_CLOSURE_PARAMS: usize = 254;

/// What a function is made from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Source {
    /// A declaration's own code: its body, or the one call of an extern that is a constant.
    Own(DeclId),
    /// A call to a declaration, with its exact signature.
    Entry(DeclId),
    /// The code of a closure of a declaration, with so many arguments captured.
    Closure(DeclId, usize),
    /// A loop that does the work of a declaration.
    Loop(DeclId, Loop),
}

pub struct Selection<'a> {
    pub code: &'a Code,
    /// The externs that the user implements in Rust.
    pub foreign: &'a BTreeSet<DeclId>,
    /// The program, with the functions that are made so far. They are made in the order of their numbers.
    pub program: Program,
    /// The value of each constant that has been looked at, if it is known at compile time.
    pub folded: HashMap<DeclId, Option<Atom>>,
    pub spent: Spent,
    ids: HashMap<Source, FnId>,
    /// Each function's source, and the function that first asked for it.
    sources: Table<FnId, (Source, Option<FnId>)>,
    /// The function being made.
    current: Option<FnId>,
}

impl<'a> Selection<'a> {
    pub fn new(code: &'a Code, foreign: &'a BTreeSet<DeclId>) -> Self {
        let (program, folded, spent, ids, sources) = Default::default();
        Selection { code, foreign, program, folded, spent, ids, sources, current: None }
    }

    pub fn decl(&self, id: DeclId) -> &'a Decl {
        &self.code.decls[id.index()]
    }

    /// The declaration that a function is made from.
    pub fn decl_of(&self, id: FnId) -> DeclId {
        let (Source::Own(decl)
        | Source::Entry(decl)
        | Source::Closure(decl, _)
        | Source::Loop(decl, _)) = self.sources[id].0;
        decl
    }

    /// Whether the function being made is part of one of the worker's checks.
    pub fn is_in_check(&self) -> bool {
        self.current.is_some_and(|id| self.decl(self.decl_of(id)).is_check())
    }

    /// The number of a function that [`Selection::next`] will ask to have made.
    pub fn request(&mut self, source: Source) -> FnId {
        *self.ids.entry(source).or_insert_with(|| self.sources.push((source, self.current)))
    }

    /// The function to make now.
    pub fn next(&mut self) -> Option<Source> {
        let id = self.program.functions.next();
        let source = self.sources.get(id).map(|source| source.0);
        self.current = source.map(|_| id);
        source
    }

    /// The code of a closure of `id`, and the number of arguments that it takes.
    pub fn closure_code(&mut self, id: DeclId, captured: usize) -> Result<(FnId, usize), Error> {
        let Decl { name, params, .. } = self.decl(id);
        if params.len() > MAX_CLOSURE_PARAMS {
            let reason = format!(
                "`{name}` is used as a closure and has more than {MAX_CLOSURE_PARAMS} parameters; \
                 pass some of them in a structure"
            );
            return Err(self.error(id, reason));
        }
        Ok((self.request(Source::Closure(id, captured)), params.len() - captured))
    }

    /// An error about `decl`, with the calls that lead to it.
    pub fn error(&self, decl: DeclId, reason: String) -> Error {
        let callers = std::iter::successors(self.current, |&id| self.sources[id].1)
            .map(|id| self.decl_of(id));
        let mut chain: Vec<_> = std::iter::once(decl).chain(callers).collect();
        chain.dedup();
        chain.reverse();
        let names = chain.iter().map(|&id| self.decl(id).name.clone()).collect();
        Error { reason, root: Some(chain[0]), chain: names }
    }
}
