//! The conformance suite reaches every instruction that Lean emits. `tests/memory` runs the rest.

use std::collections::BTreeSet;
use std::fs;
use std::process::Command;

use anyhow::Result;
use lungo_harness::{Native, Project, in_parallel, output_of, repository, tools};
use lungo_ir::code::{Code, Def, Expr, Stmt, Terminator};

const INSTRUCTIONS: &str = "ctor reset reuse proj uproj sproj fap pap ap box unbox lit is_shared \
                            join set set_tag uset sset inc dec del case ret jmp unreachable";

#[test]
#[ignore = "needs Lean"]
fn the_suite_lacks_only_what_lean_never_emits() -> Result<()> {
    let cases = repository().join("lean/tests/conformance");
    let project = Project::new(tools!(), "conformance", &cases, Native::Quick)?;
    let mut reached = BTreeSet::new();
    for path in in_parallel(&project.programs, |case| project.dump(case)) {
        reached.extend(reached_from_main(&lungo_ir::file::decode(&fs::read(path?)?)?.code));
    }
    let missing = INSTRUCTIONS.split_whitespace().filter(|kind| !reached.contains(kind));
    assert_eq!(missing.collect::<Vec<_>>(), ["reset", "reuse"]);

    let census = repository().join("lean/tests/instructions/Census.lean");
    let emitted = output_of(Command::new("lean").arg("--run").arg(census))?;
    let emitted: BTreeSet<_> = emitted.lines().collect();
    assert!(emitted.contains("is_shared"), "the census saw no updates in place: {emitted:?}");
    assert!(emitted.is_subset(&reached), "Lean's library uses {:?}", &emitted - &reached);
    Ok(())
}

fn reached_from_main(code: &Code) -> BTreeSet<&'static str> {
    let (mut kinds, mut visited) = (BTreeSet::new(), BTreeSet::new());
    let mut pending = Vec::from_iter(code.main.map(|main| main.decl));
    while let Some(decl) = pending.pop() {
        let Def::Body(body) = &code.decls[decl.index()].def else { continue };
        if !visited.insert(decl) {
            continue;
        }
        for block in &body.blocks {
            kinds.insert(terminator_kind(&block.end));
            for stmt in &block.stmts {
                kinds.insert(statement_kind(stmt));
                if let Stmt::Let { expr: Expr::Fap { decl, .. } | Expr::Pap { decl, .. }, .. } =
                    stmt
                {
                    pending.push(*decl);
                }
            }
        }
    }
    kinds
}

fn statement_kind(stmt: &Stmt) -> &'static str {
    match stmt {
        Stmt::Let { expr, .. } => match expr {
            Expr::Ctor { .. } => "ctor",
            Expr::Reset { .. } => "reset",
            Expr::Reuse { .. } => "reuse",
            Expr::Proj { .. } => "proj",
            Expr::UProj { .. } => "uproj",
            Expr::SProj { .. } => "sproj",
            Expr::Fap { .. } => "fap",
            Expr::Pap { .. } => "pap",
            Expr::Ap { .. } => "ap",
            Expr::Box { .. } => "box",
            Expr::Unbox { .. } => "unbox",
            Expr::Lit(_) => "lit",
            Expr::IsShared { .. } => "is_shared",
        },
        Stmt::Join { .. } => "join",
        Stmt::Set { .. } => "set",
        Stmt::SetTag { .. } => "set_tag",
        Stmt::USet { .. } => "uset",
        Stmt::SSet { .. } => "sset",
        Stmt::Inc { .. } => "inc",
        Stmt::Dec { .. } => "dec",
        Stmt::Del { .. } => "del",
    }
}

fn terminator_kind(end: &Terminator) -> &'static str {
    match end {
        Terminator::Case { .. } => "case",
        Terminator::Ret(_) => "ret",
        Terminator::Jmp { .. } => "jmp",
        Terminator::Unreachable => "unreachable",
    }
}
