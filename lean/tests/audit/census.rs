//! The checker and the validator accept what each pass makes of all the code of Init and Std.

use std::fs;

use anyhow::{Result, ensure};
use lungo_compiler::audit;
use lungo_harness::{Native, Project, repository, tools};

#[test]
fn init_and_std_are_accepted() -> Result<()> {
    let sources = repository().join("lean/tests/audit/library");
    let project = Project::new(tools!(), "library", &sources, Native::Quick)?;
    let dump = fs::read(project.dump(project.program("Library")?)?)?;
    let code = lungo_ir::file::decode(&dump)?.code;
    let mut entries = audit::everything(&code);
    entries.functions.retain(|id| code.decls[id.index()].module != "Library");
    ensure!(entries.functions.len() > 20_000, "most of the library is missing from the dump");

    println!("Init and Std: {} declarations", entries.functions.len());
    let stages = audit::stages(&code, &entries, |_| false)?;
    for audit::Stage { name, functions, faults, undecided, .. } in &stages {
        let (rejected, open) = (faults.len(), undecided.len());
        println!(
            "  after {name:<20}{functions:>7} functions, {rejected} rejected, {open} undecided"
        );
        faults.iter().chain(undecided).take(5).for_each(|reason| println!("    {reason}"));
        ensure!(open * 2000 <= *functions, "the validator gives up on too many");
    }
    ensure!(stages.iter().all(|stage| stage.faults.is_empty()), "some are rejected");
    Ok(())
}
