//! The checker and the validator accept what each pass makes of all the code that comes with Lean.

use std::fs;

use anyhow::{Result, ensure};
use lungo_compiler::audit;
use lungo_harness::{Native, Project, repository, tools};

/// `name` is a program that names at least so many declarations.
fn census(name: &str, least: usize) -> Result<()> {
    let sources = repository().join("lean/tests/audit/library");
    let project = Project::new(tools!(), "library", &sources, Native::Quick)?;
    let dump = fs::read(project.dump(project.program(name)?)?)?;
    let code = lungo_ir::file::decode(&dump)?.code;
    let mut entries = audit::everything(&code);
    entries.functions.retain(|id| code.decls[id.index()].module != name);
    ensure!(entries.functions.len() > least, "most of the library is missing from the dump");

    println!("{name}: {} declarations", entries.functions.len());
    let stages = audit::stages(&code, &entries, |_| false)?;
    for audit::Stage { name, functions, faults, undecided, .. } in &stages {
        let (rejected, open) = (faults.len(), undecided.len());
        println!(
            "  after {name:<20}{functions:>7} functions, {rejected} rejected, {open} undecided"
        );
        faults.iter().chain(undecided).take(5).for_each(|reason| println!("    {reason}"));
    }
    ensure!(stages.iter().all(|stage| stage.faults.is_empty()), "some are rejected");
    ensure!(
        stages.iter().all(|stage| stage.undecided.is_empty()),
        "the validator gives up on some"
    );
    Ok(())
}

#[test]
fn init_and_std_are_accepted() -> Result<()> {
    census("Library", 20_000)
}

#[test]
fn lake_and_the_lean_package_are_accepted() -> Result<()> {
    ["Tactics", "Elaborator", "Tools"].into_iter().try_for_each(|part| census(part, 20_000))
}

#[test]
fn quick_a_part_of_each_package_is_accepted() -> Result<()> {
    census("Part", 1_000)
}
