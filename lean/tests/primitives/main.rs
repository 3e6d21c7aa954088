//! Every extern of the installed Init and Std is implemented, and is compared with native Lean.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::process::Command;

use anyhow::{Result, bail};
use lungo_compiler::primitive::Primitive;
use lungo_harness::{Native, Project, in_parallel, output_of, repository, tools};
use lungo_ir::code::{Code, Def, Expr, Stmt};

/// A symbol at the start of each line, then why no conformance case can compare it.
const UNCOMPARED: &str = include_str!("uncompared.txt");

struct Extern {
    name: String,
    symbol: String,
    exported_by_lean: bool,
    signature: String,
}

fn externs() -> Result<Vec<Extern>> {
    let script = repository().join("lean/tests/primitives/Externs.lean");
    let rows = output_of(Command::new("lean").arg("--run").arg(script))?;
    let parse = |row: &str| {
        let columns: Vec<_> = row.split('\t').map(str::to_owned).collect();
        let Ok([name, symbol, exported, signature]) = <[String; 4]>::try_from(columns) else {
            bail!("not an extern: {row}");
        };
        Ok(Extern { name, symbol, exported_by_lean: exported.parse()?, signature })
    };
    rows.lines().map(parse).collect()
}

/// The runtime's signature for each symbol, less ownership and the hidden `Host`.
fn implemented() -> HashMap<String, String> {
    let rows = Primitive::all().map(|primitive| {
        let (result, params) = primitive.signature();
        (primitive.symbol.to_owned(), [vec![result], params].concat().join(" "))
    });
    rows.collect()
}

/// The declarations that `main` or an initialiser can call, and whether each has a body.
fn reached(code: &Code) -> HashMap<String, bool> {
    let mut reached = HashMap::new();
    let mut pending = Vec::from_iter(code.main.map(|main| main.decl));
    pending.extend(code.initializers.iter().map(|initializer| initializer.action));
    while let Some(id) = pending.pop() {
        let decl = &code.decls[id.index()];
        if reached.insert(decl.name.clone(), matches!(decl.def, Def::Body(_))).is_some() {
            continue;
        }
        match &decl.def {
            Def::Body(body) => {
                for stmt in body.blocks.iter().flat_map(|block| &block.stmts) {
                    if let Stmt::Let {
                        expr: Expr::Fap { decl, .. } | Expr::Pap { decl, .. }, ..
                    } = stmt
                    {
                        pending.push(*decl);
                    }
                }
            }
            Def::Extern(foreign) => pending.extend(foreign.fallback),
            Def::Initialized => {}
        }
    }
    reached
}

#[test]
#[ignore = "needs Lean"]
fn every_extern_is_implemented_and_compared() -> Result<()> {
    let cases = repository().join("lean/conformance");
    let project = Project::new(tools!(), "conformance", &cases, Native::Quick)?;
    let mut run = HashMap::new();
    for path in in_parallel(&project.programs, |case| project.dump(case)) {
        run.extend(reached(&lungo_ir::file::decode(&fs::read(path?)?)?.code));
    }

    let (externs, implemented) = (externs()?, implemented());
    let mut faults = BTreeSet::new();
    for Extern { name, symbol, exported_by_lean, signature } in &externs {
        let answered_in_dump = run.get(name) == Some(&true);
        match implemented.get(symbol) {
            Some(ours) if ours != signature => {
                faults.insert(format!("{symbol} is `{ours}`, but {name} declares `{signature}`"));
            }
            None if !exported_by_lean && !answered_in_dump => {
                faults.insert(format!("{symbol} ({name}) is not implemented"));
            }
            _ => {}
        }
    }

    let declared: BTreeSet<_> = externs.iter().map(|each| each.symbol.as_str()).collect();
    let compared = externs.iter().filter(|each| run.contains_key(&each.name));
    let uncompared = &declared - &compared.map(|each| each.symbol.as_str()).collect();
    let excused = UNCOMPARED.lines().filter_map(|line| Some(line.split_once(' ')?.0)).collect();
    let strays = implemented.keys().filter(|symbol| !declared.contains(symbol.as_str()));
    faults
        .extend(uncompared.difference(&excused).map(|s| format!("{s} is in no conformance case")));
    faults.extend(
        excused.difference(&uncompared).map(|s| format!("{s} need not be in uncompared.txt")),
    );
    faults.extend(strays.map(|s| format!("{s} is not a symbol of Init or Std")));
    assert!(faults.is_empty(), "\n{}", Vec::from_iter(faults).join("\n"));
    Ok(())
}
