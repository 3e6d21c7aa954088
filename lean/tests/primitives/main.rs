//! Every extern of the installed Init and Std is implemented, and is compared with native Lean.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::process::Command;

use anyhow::{Result, bail, ensure};
use lungo_compiler::primitive::Primitive;
use lungo_harness::{Native, Project, in_parallel, lean_is_tested, output_of, repository, tools};
use lungo_ir::code::{Code, Def, Expr, Stmt};

/// A symbol at the start of each line, then why no conformance case can compare it.
const UNCOMPARED: &str = include_str!("uncompared.txt");

struct Extern {
    name: String,
    symbol: String,
    exported_by_lean: bool,
    signature: String,
    /// `-` unless it is an action.
    fingerprint: String,
}

fn externs() -> Result<Vec<Extern>> {
    let (built, layout) = (tempfile::tempdir()?, "LungoWorker/Releases/Layout");
    fs::create_dir_all(built.path().join("LungoWorker/Releases"))?;
    let mut lean = Command::new("lean");
    lean.current_dir(repository().join("lean/worker")).arg(format!("{layout}.lean"));
    output_of(lean.arg("-o").arg(built.path().join(format!("{layout}.olean"))))?;
    let script = repository().join("lean/tests/primitives/Externs.lean");
    let rows = output_of(Command::new("lean").arg(script).env("LEAN_PATH", built.path()))?;
    let parse = |row: &str| {
        let columns: Vec<_> = row.split('\t').map(str::to_owned).collect();
        let Ok([name, symbol, exported, signature, fingerprint]) = <[String; 5]>::try_from(columns)
        else {
            bail!("not an extern: {row}");
        };
        Ok(Extern { name, symbol, exported_by_lean: exported.parse()?, signature, fingerprint })
    };
    rows.lines().map(parse).collect()
}

/// The runtime's signature for each symbol, less ownership and the hidden `Release`.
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

/// The worker gives an action its primitive only if its fingerprint is in this file.
fn check_actions(externs: &[Extern]) -> Result<()> {
    let path = repository().join("lean/worker/LungoWorker/Releases/actions.txt");
    let actions =
        externs.iter().filter(|it| it.fingerprint != "-" && Primitive::named(&it.symbol).is_some());
    let found = BTreeSet::from_iter(actions.map(|it| format!("{} {}", it.symbol, it.fingerprint)));
    if std::env::var_os("LUNGO_BLESS").is_some() {
        fs::write(&path, String::from_iter(found.iter().map(|line| format!("{line}\n"))))?;
    }
    let known = fs::read_to_string(&path)?;
    let is_known = |line: &&String| {
        known.lines().any(|old| old.replace(".later ", " ") == line.replace(".later ", " "))
    };
    let changed = Vec::from_iter(found.iter().filter(|line| !is_known(line)));
    ensure!(
        changed.is_empty(),
        "see that the runtime fits their types, then set LUNGO_BLESS: {changed:?}"
    );
    Ok(())
}

#[test]
#[ignore = "needs Lean"]
fn every_extern_is_implemented_and_compared() -> Result<()> {
    let (externs, implemented) = (externs()?, implemented());
    check_actions(&externs)?;

    let cases = repository().join("lean/tests/conformance");
    let project = Project::new(tools!(), "conformance", &cases, Native::Quick)?;
    let (mut run, mut called) = (HashMap::new(), BTreeSet::new());
    for path in in_parallel(&project.programs, |case| project.dump(case)) {
        let code = lungo_ir::file::decode(&fs::read(path?)?)?.code;
        let reached = reached(&code);
        for decl in code.decls.iter().filter(|decl| reached.contains_key(&decl.name)) {
            if let Def::Extern(external) = &decl.def {
                called.insert(external.symbol.clone());
            }
        }
        run.extend(reached);
    }

    let mut faults = BTreeSet::new();
    for Extern { name, symbol, exported_by_lean, signature, .. } in &externs {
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

    // The cases are written for one release. Another has externs that they cannot reach.
    if lean_is_tested()? {
        let answered = externs.iter().filter(|each| run.contains_key(&each.name));
        let compared = &called | &answered.map(|each| each.symbol.clone()).collect();
        let all = externs.iter().map(|each| &each.symbol).chain(implemented.keys());
        let uncompared = &all.cloned().collect() - &compared;
        let excused = UNCOMPARED
            .lines()
            .filter_map(|line| Some(line.split_once(' ')?.0.to_owned()))
            .collect();
        faults.extend(
            uncompared.difference(&excused).map(|s| format!("{s} is in no conformance case")),
        );
        faults.extend(
            excused.difference(&uncompared).map(|s| format!("{s} need not be in uncompared.txt")),
        );
    }
    assert!(faults.is_empty(), "\n{}", Vec::from_iter(faults).join("\n"));
    Ok(())
}
