//! Which calls can keep a part of an argument, other than in their result.
//!
//! A call that cannot may be given objects that are not counted, which threads read without contention.
//! A value outlives a call only if a primitive or Rust keeps it, or if it is put into a cell, or passed
//! to a closure, that outlives the call. Those come from the other arguments or from global state.

use std::collections::BTreeSet;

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
    let mut callers = vec![Vec::new(); code.decls.len()];
    let mut pending = Vec::new();
    for (id, decl) in code.decls.iter().enumerate() {
        let mut own = 0;
        match &decl.def {
            Def::Initialized => own = GLOBAL,
            Def::Extern(_) if externs.contains(&DeclId(id as u32)) => own = KEEPS,
            Def::Extern(external) => {
                match (Primitive::named(&external.symbol), external.fallback) {
                    (Some(primitive), _) => own = of_primitive(primitive),
                    (None, Some(fallback)) => callers[fallback.index()].push(id),
                    (None, None) => own = KEEPS,
                }
            }
            Def::Body(body) => {
                for stmt in body.blocks.iter().flat_map(|block| &block.stmts) {
                    match stmt {
                        Stmt::Let { expr: Expr::Ap { .. }, .. } => own |= APPLIES,
                        Stmt::Let {
                            expr: Expr::Fap { decl, .. } | Expr::Pap { decl, .. }, ..
                        } => {
                            callers[decl.index()].push(id);
                        }
                        _ => {}
                    }
                }
            }
        }
        pending.push((id, own));
    }

    let mut all = vec![0; code.decls.len()];
    while let Some((id, mut flags)) = pending.pop() {
        // A constant's value may be a closure that does all this, and may hold any cell that it made.
        if code.decls[id].params.is_empty() && flags & (STORES | KEEPS) != 0 {
            flags |= GLOBAL;
        }
        if flags & !all[id] != 0 {
            all[id] |= flags;
            pending.extend(callers[id].iter().map(|&caller| (caller, flags)));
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
