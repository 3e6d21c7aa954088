//! Which calls can keep a part of an argument, other than in their result.
//!
//! A call that cannot keep one may be given objects that are not counted, which threads read without contention.
//! A value outlives a call only if a primitive or Rust keeps it, or if it is put into a cell, or passed
//! to a closure, that outlives the call. Such cells and closures come from the other arguments or from global state.

use std::collections::BTreeSet;

use lungo_ir::calls::CallGraph;
use lungo_ir::code::{Code, DeclId, Def, Expr, Stmt};
use lungo_ir::passing::Retention;

use crate::primitive::{Fact, Primitive};

/// It reaches a primitive or Rust code that may keep an operand.
const KEEPS: u8 = 1;
/// It applies a closure.
const APPLIES: u8 = 2;
/// It makes or uses a cell.
const STORES: u8 = 4;
/// It may get hold of a closure or a cell that was there before the call.
const GLOBAL: u8 = 8;

fn of_primitive(primitive: &Primitive) -> u8 {
    let has = |fact| primitive.facts.contains(&fact);
    if has(Fact::Computes) || has(Fact::Forgets) {
        0
    } else if has(Fact::Stores) {
        STORES
    } else if primitive.params().iter().all(|operand| operand.kind().is_none()) {
        GLOBAL
    } else {
        KEEPS
    }
}

/// The [`Retention`] of each declaration of `code`, of which Rust implements the `externs`.
pub fn retention(code: &Code, externs: &BTreeSet<DeclId>) -> Vec<Retention> {
    let graph = CallGraph::new(code, |external| Primitive::named(&external.symbol).is_some());
    let own = |id: DeclId| match &code.decls[id.index()].def {
        Def::Initialized => GLOBAL,
        Def::Extern(_) if externs.contains(&id) => KEEPS,
        Def::Extern(external) => match Primitive::named(&external.symbol) {
            Some(primitive) => of_primitive(primitive),
            None if external.fallback.is_some() => 0,
            None => KEEPS,
        },
        Def::Body(body) => {
            let mut stmts = body.blocks.iter().flat_map(|block| &block.stmts);
            let applies = stmts.any(|it| matches!(it, Stmt::Let { expr: Expr::Ap { .. }, .. }));
            if applies { APPLIES } else { 0 }
        }
    };
    // An initialiser has run before the call, so what it does is no part of reading its result.
    let runs_callees = |id: &&DeclId| !matches!(code.decls[id.index()].def, Def::Initialized);

    let mut pending = Vec::from_iter((0..code.decls.len()).map(|id| (id, own(DeclId(id as u32)))));
    let mut all = vec![0; code.decls.len()];
    while let Some((id, mut flags)) = pending.pop() {
        // A constant's value may be a closure that does all this, and may hold any cell that it made.
        if code.decls[id].params.is_empty() && flags & (STORES | KEEPS) != 0 {
            flags |= GLOBAL;
        }
        if flags & !all[id] != 0 {
            all[id] |= flags;
            let callers = graph.callers(DeclId(id as u32)).iter().filter(runs_callees);
            pending.extend(callers.map(|caller| (caller.index(), flags)));
        }
    }
    let judge = |flags: u8| match (flags & (APPLIES | STORES) != 0, flags & GLOBAL != 0) {
        _ if flags & KEEPS != 0 => Retention::Anything,
        (true, true) => Retention::Anything,
        (true, false) => Retention::ThroughArguments,
        (false, _) => Retention::Never,
    };
    all.into_iter().map(judge).collect()
}
