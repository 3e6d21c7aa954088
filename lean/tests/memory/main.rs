//! Unshared values are updated in place, and shared ones are copied once: by allocation count.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use lungo_harness::{Native, Project, Run, repository, tools, write_if_changed};
use lungo_ir::code::{Arg, Arm, Block, BlockId, Body, Ctor, Def, Expr, Stmt, Terminator};
use lungo_ir::code::{Type, VarId};

#[test]
#[ignore = "needs Lean"]
fn updates_copy_only_what_is_shared() -> Result<()> {
    let sources = repository().join("lean/tests/memory");
    let project = Project::new(tools!(), "memory", &sources, Native::Quick)?;
    let program = project.program("Updates")?;
    project.build_native(&project.programs)?;
    rewrite_flip(&project.dump(program)?)?;
    let ours = project.build_one(program, &["--features=lungo-rt/unpooled"])?;

    let allocations = |operation: &str, sharing: &str, rounds: &str| -> Result<i64> {
        let args = [operation, sharing, rounds].map(str::to_owned).into();
        let run = Run { args, ..Run::default() };
        let native = run.of(&mut Command::new(project.native(program)))?;
        let outcome = run.of(&mut Command::new(&ours))?;
        assert_eq!(outcome.status, native.status, "the digest of {:?}", run.args);
        Ok(String::from_utf8(outcome.stdout)?.parse()?)
    };
    for (operation, objects) in [
        ("map", 1000),
        ("set", 1),
        ("flip", 1),
        ("joined", 1),
        ("late", 1),
        ("early", 1),
        ("unboxed", 1),
        ("records", 1),
    ] {
        for (sharing, copies) in [("unique", 0), ("shared", objects)] {
            let before = allocations(operation, sharing, "0")?;
            for rounds in ["1", "8"] {
                let added = allocations(operation, sharing, rounds)? - before;
                assert_eq!(added, copies, "{rounds} times {operation} on a {sharing} value");
            }
        }
    }
    assert_eq!(allocations("sparse", "unique", "8")?, allocations("sparse", "unique", "1")?);
    Ok(())
}

/// Lean 4.33.0 expands every `reset` and `reuse`, so the only way to run them is to write them.
fn rewrite_flip(path: &Path) -> Result<()> {
    let mut dump = lungo_ir::file::decode(&fs::read(path)?)?;
    let flip = dump.code.decls.iter_mut().find(|decl| decl.name == "Pair.flip");
    let flip = flip.context("the dump lacks Pair.flip")?;
    assert!(!flip.params[0].borrowed);

    let pair = VarId(0);
    let ctor = |tag| Ctor { tag, objects: 2, usizes: 0, scalar_bytes: 0 };
    let arm = |tag: u32| {
        let [a, b, memory, result] = [1, 2, 3, 4].map(|i| VarId(4 * tag + i));
        let keep = |var| Stmt::Inc { var, count: 1, check: true, persistent: false };
        let args = vec![Arg::Var(b), Arg::Var(a)];
        let reuse = Expr::Reuse { var: memory, ctor: ctor(1), update_tag: tag != 1, args };
        let stmts = vec![
            Stmt::Let { var: a, expr: Expr::Proj { index: 0, var: pair } },
            keep(a),
            Stmt::Let { var: b, expr: Expr::Proj { index: 1, var: pair } },
            keep(b),
            Stmt::Let { var: memory, expr: Expr::Reset { objects: 2, var: pair } },
            Stmt::Let { var: result, expr: reuse },
        ];
        Block { stmts, end: Terminator::Ret(Arg::Var(result)) }
    };
    let arms = [0, 1].map(|tag| Arm { ctor: ctor(tag), body: BlockId(tag + 1) }).into();
    let case =
        Block { stmts: Vec::new(), end: Terminator::Case { var: pair, arms, default: None } };
    let mut vars = vec![Type::TObject; 9];
    vars[0] = flip.params[0].ty;
    flip.def = Def::Body(Body { vars, blocks: vec![case, arm(0), arm(1)] });
    write_if_changed(path, lungo_ir::file::encode(&dump)?)
}
