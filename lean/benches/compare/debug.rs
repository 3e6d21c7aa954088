//! What a debug build costs in memory: rustc's for a literal table, and the stack's for a call.

use std::collections::HashSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result};
use lungo_harness::{Native, Project, output_of, repository, tools};

use crate::builds::rebuild;

/// Builds a literal table of full-width `UInt64`.
pub fn tables() -> Result<()> {
    const SIZE: usize = 5_000;
    let (sources, mut random) = (tempfile::tempdir()?, fastrand::Rng::with_seed(0));
    let numbers: Vec<_> = (0..SIZE).map(|_| random.u64(..).to_string()).collect();
    let lean = format!(
        "set_option maxRecDepth 1000000\nset_option maxHeartbeats 0\n\
         def table : Array UInt64 := #[{}]\n\
         def main (args : List String) : IO Unit := IO.println table[args.length]!\n",
        numbers.join(", ")
    );
    fs::write(sources.path().join("Table.lean"), lean)?;
    let project = Project::new(tools!(), "tables", sources.path(), Native::Optimised)?;
    project.dump(project.program("Table")?)?;
    let build = rebuild(&project, "Table")?;
    let (seconds, megabytes) = (build.cpu.as_secs_f64(), build.peak_memory as f64 / 1e6);
    println!("A table of {SIZE} UInt64 builds in {seconds:.1} s and {megabytes:.0} MB.\n");
    Ok(())
}

/// The size of the frame of each generated function, from the unwinding tables of an x86-64 executable.
fn frames_of(executable: &Path) -> Result<Vec<u64>> {
    let symbols = output_of(Command::new("nm").arg("--demangle").arg(executable))?;
    let generated = symbols.lines().filter(|line| line.contains("::__lungo::"));
    let starts: HashSet<_> = generated.filter_map(|line| line.split(' ').next()).collect();
    let tables =
        output_of(Command::new("readelf").arg("--debug-dump=frames-interp").arg(executable))?;
    let frame = |table: &str| {
        starts.get(table.split_once("pc=")?.1.split_once("..")?.0)?;
        table.split_whitespace().filter_map(|word| word.strip_prefix("rsp+")?.parse().ok()).max()
    };
    Ok(tables.split("\n\n").filter_map(frame).collect())
}

/// Measures the frames of all the benchmark's programs.
pub fn frames() -> Result<()> {
    let sources = repository().join("lean/benches/programs");
    let project = Project::new(tools!(), "bench", &sources, Native::Optimised)?;
    let mut frames = Vec::new();
    for program in &project.programs {
        project.dump(program)?;
        frames.extend(frames_of(&project.build_one(program, &[])?)?);
    }
    let largest = frames.iter().max().context("no generated function is found")?;
    let (count, mean) = (frames.len(), frames.iter().sum::<u64>() / frames.len() as u64);
    println!(
        "Debug frames of {count} functions: {mean} bytes on average, and at most {largest}.\n"
    );
    Ok(())
}
