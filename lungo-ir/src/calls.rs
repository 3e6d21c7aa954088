//! The call graph: which declarations each declaration needs in order to run.

use std::collections::VecDeque;
use std::{iter, mem};

use crate::code::{Code, Decl, DeclId, Def, Expr, Extern, Stmt};

/// The calls between the declarations of some code. Making a closure counts as a call.
#[derive(Clone, Debug)]
pub struct CallGraph {
    callees: Vec<Vec<DeclId>>,
    callers: Vec<Vec<DeclId>>,
}

/// A shortest chain of calls from each declaration to one of some targets.
#[derive(Clone, Debug)]
pub struct Chains {
    /// The next declaration on the way. That of a target is itself.
    next: Vec<Option<DeclId>>,
}

impl CallGraph {
    /// An extern calls its fallback unless it `is_replaced`, and an initialised constant calls its action.
    /// A call of a declaration that does not exist is ignored, so the code need not be verified.
    pub fn new(code: &Code, is_replaced: impl Fn(&Extern) -> bool) -> Self {
        let own = |decl: &Decl| match &decl.def {
            Def::Body(body) => {
                body.blocks.iter().flat_map(|block| &block.stmts).filter_map(callee).collect()
            }
            Def::Extern(external) if !is_replaced(external) => Vec::from_iter(external.fallback),
            Def::Extern(_) | Def::Initialized => Vec::new(),
        };
        let mut callees: Vec<Vec<DeclId>> = code.decls.iter().map(own).collect();
        for initializer in &code.initializers {
            if let Some(own) = initializer.constant.and_then(|id| callees.get_mut(id.index())) {
                own.push(initializer.action);
            }
        }
        let mut callers = vec![Vec::new(); callees.len()];
        for (caller, own) in (0..).map(DeclId).zip(&mut callees) {
            own.retain(|callee| match callers.get_mut(callee.index()) {
                Some(known) if known.last() != Some(&caller) => {
                    known.push(caller);
                    true
                }
                _ => false,
            });
        }
        CallGraph { callees, callers }
    }

    /// What `id` calls, each once, in the order of its code.
    pub fn callees(&self, id: DeclId) -> &[DeclId] {
        &self.callees[id.index()]
    }

    /// What calls `id`, each once, in the order of the declarations.
    pub fn callers(&self, id: DeclId) -> &[DeclId] {
        &self.callers[id.index()]
    }

    /// `roots` and all that they call, directly or not, each once and the nearest first.
    pub fn reached(&self, roots: impl IntoIterator<Item = DeclId>) -> Vec<DeclId> {
        let mut seen = vec![false; self.callees.len()];
        let mut is_new = |id: &DeclId| !mem::replace(&mut seen[id.index()], true);
        let mut found = Vec::from_iter(roots.into_iter().filter(&mut is_new));
        let mut done = 0;
        while let Some(&id) = found.get(done) {
            found.extend(self.callees(id).iter().copied().filter(&mut is_new));
            done += 1;
        }
        found
    }

    /// How each declaration reaches the nearest of `targets`.
    pub fn chains_to(&self, targets: impl IntoIterator<Item = DeclId>) -> Chains {
        let mut next = vec![None; self.callers.len()];
        let mut pending = VecDeque::from_iter(targets);
        pending.iter().for_each(|&target| next[target.index()] = Some(target));
        while let Some(id) = pending.pop_front() {
            for &caller in self.callers(id) {
                if next[caller.index()].is_none() {
                    next[caller.index()] = Some(id);
                    pending.push_back(caller);
                }
            }
        }
        Chains { next }
    }
}

impl Chains {
    /// The declarations from `start` to a target, both included. There are none if it reaches no target.
    pub fn from(&self, start: DeclId) -> impl Iterator<Item = DeclId> {
        let first = self.next.get(start.index()).copied().flatten().map(|_| start);
        iter::successors(first, |id| self.next[id.index()].filter(|next| next != id))
    }
}

fn callee(stmt: &Stmt) -> Option<DeclId> {
    match stmt {
        Stmt::Let { expr: Expr::Fap { decl, .. } | Expr::Pap { decl, .. }, .. } => Some(*decl),
        _ => None,
    }
}

impl Decl {
    /// Replaces each declaration that this names by the one that `new` gives for it.
    pub fn renumber(&mut self, new: impl Fn(DeclId) -> DeclId) {
        match &mut self.def {
            Def::Body(body) => {
                for stmt in body.blocks.iter_mut().flat_map(|block| &mut block.stmts) {
                    if let Stmt::Let { expr, .. } = stmt
                        && let Expr::Fap { decl, .. } | Expr::Pap { decl, .. } = expr
                    {
                        *decl = new(*decl);
                    }
                }
            }
            Def::Extern(external) => external.fallback = external.fallback.map(new),
            Def::Initialized => {}
        }
    }
}
