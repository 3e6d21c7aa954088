//! Says at `dump` what the macro would say of the externs of Lean's library.

use std::collections::VecDeque;

use anyhow::{Result, ensure};
use lungo_compiler::primitive::{self, Primitive};
use lungo_ir::{
    Dump,
    code::{Code, Decl, DeclId, Def, Expr, Stmt},
    interface::Target,
};

use crate::report;

/// Why `decl` cannot run, if that is lungo's lack and not for the user's Rust to supply.
fn fault(decl: &Decl) -> Option<String> {
    let Def::Extern(external) = &decl.def else { return None };
    if !external.toolchain {
        return None;
    }
    match Primitive::named(&external.symbol) {
        Some(primitive) => primitive.check(decl).err(),
        None if external.fallback.is_some() => None,
        None => Some(primitive::lacking(decl, &external.symbol)),
    }
}

fn callees(code: &Code, id: DeclId) -> Vec<DeclId> {
    match &code.decls[id.index()].def {
        Def::Body(body) => {
            let stmts = body.blocks.iter().flat_map(|block| &block.stmts);
            let callee = |stmt: &Stmt| match stmt {
                Stmt::Let { expr: Expr::Fap { decl, .. } | Expr::Pap { decl, .. }, .. } => {
                    Some(*decl)
                }
                _ => None,
            };
            stmts.filter_map(callee).collect()
        }
        Def::Extern(external) => Vec::from_iter(
            external.fallback.filter(|_| Primitive::named(&external.symbol).is_none()),
        ),
        Def::Initialized => {
            let own = code.initializers.iter().filter(|it| it.constant == Some(id));
            own.map(|it| it.action).collect()
        }
    }
}

/// For each declaration that reaches a fault, the next on a shortest way there, or itself.
fn ways(code: &Code) -> Vec<Option<DeclId>> {
    let ids = || (0..code.decls.len() as u32).map(DeclId);
    let mut next = Vec::from_iter(ids().map(|id| fault(&code.decls[id.index()]).map(|_| id)));
    let mut pending = VecDeque::from_iter(next.iter().copied().flatten());
    let mut callers = vec![Vec::new(); next.len()];
    for id in ids().filter(|_| !pending.is_empty()) {
        callees(code, id).into_iter().for_each(|callee| callers[callee.index()].push(id));
    }
    while let Some(id) = pending.pop_front() {
        for &caller in &callers[id.index()] {
            if next[caller.index()].is_none() {
                next[caller.index()] = Some(id);
                pending.push_back(caller);
            }
        }
    }
    next
}

/// Fails if no invocation of the macro could call the dump's code. If `only` can leave out all that
/// would fail, it warns. It also names each extern that runs as its Lean body.
pub fn check(dump: &Dump) -> Result<()> {
    let Dump { code, interface, .. } = dump;
    for Decl { name, def, .. } in &code.decls {
        if let Def::Extern(external) = def
            && external.toolchain
            && Primitive::named(&external.symbol).is_none()
            && external
                .fallback
                .is_some_and(|id| code.decls[id.index()].name.ends_with("_lungo_body"))
        {
            report::warning(format_args!(
                "lungo has no primitive for `{name}`, so its Lean definition runs, which may be slow"
            ));
        }
    }

    let next = ways(code);
    let failure = |root: DeclId| {
        let step = |id: &DeclId| next[id.index()].filter(|next| next != id);
        let chain = std::iter::successors(next[root.index()].map(|_| root), step);
        let chain: Vec<_> = chain.map(|id| &code.decls[id.index()]).collect();
        let names: Vec<_> = chain.iter().map(|decl| decl.name.as_str()).collect();
        Some((fault(chain.last()?)?, names.join(" -> ")))
    };
    let eager = code.initializers.iter().filter(|it| !it.on_demand).map(|it| it.action);
    let entries = interface.exports().filter_map(|function| match function.target {
        Target::Call(decl) => Some(decl),
        Target::Construct(_) => None,
    });
    let entries: Vec<_> = entries.chain(code.main.map(|main| main.decl)).collect();
    let mut failures: Vec<_> = eager.filter_map(failure).collect();
    let is_fatal = !failures.is_empty();
    failures.extend(entries.iter().copied().filter_map(failure));
    let is_fatal = is_fatal || (!entries.is_empty() && failures.len() == entries.len());

    failures.sort();
    let messages = failures.chunk_by(|a, b| a.0 == b.0).map(|alike| {
        let chains = alike.iter().map(|(_, chain)| format!("\n  reached through: {chain}"));
        alike[0].0.clone() + &chains.collect::<String>()
    });
    let messages: Vec<_> = messages.collect();
    ensure!(!is_fatal, "{}", messages.join("\n"));
    messages.iter().for_each(report::warning);
    Ok(())
}
