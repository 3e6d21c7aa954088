//! Which declarations can run on the caller's own stack.

use crate::graph::Components;
use lungo_ir::code::{Arg, Block, Code, Def, Expr, Stmt, Terminator};

/// How many variables may be on the stack at once. A debug build gives each a slot, or a few.
const MAX_VARS: usize = 1024;

/// For each declaration, whether a call may need more than a small, fixed amount of stack.
pub fn unbounded(code: &Code) -> Vec<bool> {
    let mut callees = vec![Vec::new(); code.decls.len()];
    let mut vars = vec![0; code.decls.len()];
    for (id, decl) in code.decls.iter().enumerate() {
        match &decl.def {
            // A constant moves to the Lean stack itself when it is computed.
            Def::Body(body) if !decl.params.is_empty() => {
                vars[id] = body.vars.len();
                for block in &body.blocks {
                    let calls = block.stmts.len() - usize::from(loops(block, id));
                    for stmt in &block.stmts[..calls] {
                        match stmt {
                            Stmt::Let { expr: Expr::Fap { decl, .. }, .. } => {
                                callees[id].push(decl.index())
                            }
                            Stmt::Let { expr: Expr::Ap { .. }, .. } => vars[id] = usize::MAX,
                            _ => {}
                        }
                    }
                }
            }
            Def::Extern(external) => {
                callees[id].extend(external.fallback.map(|fallback| fallback.index()));
                if !external.toolchain || runs_closures(&external.symbol) {
                    vars[id] = usize::MAX;
                }
            }
            Def::Body(_) | Def::Initialized => {}
        }
    }
    let components = Components::new(&callees);
    for &id in components.members.iter().flatten() {
        let deepest = callees[id].iter().map(|&callee| {
            if components.of[callee] == components.of[id] { usize::MAX } else { vars[callee] }
        });
        vars[id] = vars[id].saturating_add(deepest.max().unwrap_or(0));
    }
    vars.into_iter().map(|vars| vars > MAX_VARS).collect()
}

/// Whether `block` ends with a tail call to its own declaration.
fn loops(block: &Block, id: usize) -> bool {
    matches!(
        (block.stmts.last(), &block.end),
        (Some(Stmt::Let { var, expr: Expr::Fap { decl, .. } }), Terminator::Ret(Arg::Var(returned)))
            if var == returned && decl.index() == id
    )
}

/// Whether a primitive of this name may call Lean code that it is given.
fn runs_closures(symbol: &str) -> bool {
    ["thunk", "task", "_io_", "promise", "dbg_", "sharecommon", "runtime_"]
        .iter()
        .any(|part| symbol.contains(part))
}
