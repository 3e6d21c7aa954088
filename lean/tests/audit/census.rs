//! All the code of Init and Std passes the checker, before the first pass and after each.

use std::fs;

use anyhow::{Result, ensure};
use lungo_compiler::audit;
use lungo_harness::{Native, Project, repository, tools};

#[test]
fn the_checker_accepts_init_and_std() -> Result<()> {
    let sources = repository().join("lean/tests/audit/library");
    let project = Project::new(tools!(), "library", &sources, Native::Quick)?;
    let dump = fs::read(project.dump(project.program("Library")?)?)?;
    let code = lungo_ir::file::decode(&dump)?.code;
    let mut entries = audit::everything(&code);
    entries.functions.retain(|id| code.decls[id.index()].module != "Library");
    ensure!(entries.functions.len() > 20_000, "most of the library is missing from the dump");

    println!("Init and Std: {} declarations", entries.functions.len());
    let stages = audit::stages(&code, &entries, |_| false)?;
    for stage in &stages {
        let (name, functions, faults) = (stage.name, stage.functions, stage.faults.len());
        println!("  after {name:<12}{functions:>7} functions, {faults} rejected");
        stage.faults.iter().take(5).for_each(|fault| println!("    {fault}"));
    }
    ensure!(stages.iter().all(|stage| stage.faults.is_empty()), "the checker rejects some");
    Ok(())
}
