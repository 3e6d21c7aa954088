//! Edit, dump, test: what `dump` costs when there is little or nothing to do.

use std::fs;
use std::time::Duration;

use anyhow::{Result, ensure};
use lungo_harness::{Native, Outcome, Project, tools, write_if_changed};

use crate::builds::{PART, cost};

/// With `PART`'s 15 lines, these make a library of 20,000 lines.
const MODULES: usize = 27;
const PARTS: usize = 50;

/// The module of ten lines, in which `@` stands for the number of the edit.
const SMALL: &str = "\
/-- The price after a discount. -/
def discount (price percent : Nat) (_ : percent ≤ 100) : Nat :=
  price - price * percent / 100

theorem discount_le (price percent : Nat) (h : percent ≤ 100) : discount price percent h ≤ price :=
  Nat.sub_le ..

/-- The price of a cart, with postage. -/
def total (prices : List Nat) : Nat :=
  prices.sum + @
";

/// The median of what `figure` gives for `runs`, in milliseconds.
fn median(runs: &[Outcome], figure: fn(&Outcome) -> Duration) -> f64 {
    let mut figures = Vec::from_iter(runs.iter().map(figure));
    figures.sort();
    figures[figures.len() / 2].as_secs_f64() * 1e3
}

pub fn table() -> Result<()> {
    let sources = tempfile::tempdir()?;
    for module in 0..MODULES {
        let parts = (0..PARTS).map(|part| PART.replace('@', &(module * PARTS + part).to_string()));
        write_if_changed(
            &sources.path().join(format!("Parts/M{module}.lean")),
            String::from_iter(parts),
        )?;
    }
    let imports = (0..MODULES).map(|module| format!("import Parts.M{module}\n"));
    fs::write(sources.path().join("Library.lean"), String::from_iter(imports))?;
    fs::write(sources.path().join("Small.lean"), "")?;
    let project = Project::new(tools!(), "daily", sources.path(), Native::Quick)?;
    let dump = |module: &str| cost(project.dump_command().arg(module));
    let build = |module: &str| cost(project.lake().arg("build").arg(format!("+{module}")));

    dump("Library")?;
    let (mut lake, mut idle, mut edited) = (Vec::new(), Vec::new(), Vec::new());
    for _ in 0..21 {
        lake.push(build("Library")?);
        idle.push(dump("Library")?);
    }
    ensure!(idle.iter().all(|run| run.stderr.iter().filter(|&&byte| byte == b'\n').count() == 1));
    for edit in 0..7 {
        fs::write(project.root.join("lean/Small.lean"), SMALL.replace('@', &edit.to_string()))?;
        build("Small")?;
        edited.push(dump("Small")?);
    }

    println!("| The daily loop                            | CPU ms | Wall ms |   MB |");
    println!("|-------------------------------------------|-------:|--------:|-----:|");
    for (what, runs) in [
        ("lake build, 20,000 lines, nothing changed", &lake),
        ("dump, the same", &idle),
        ("dump, ten lines edited and built by Lake", &edited),
    ] {
        let (cpu, wall) = (median(runs, |run| run.cpu), median(runs, |run| run.wall));
        let memory = runs.iter().map(|run| run.peak_memory).max().unwrap_or(0) as f64 / 1e6;
        println!("| {what:41} | {cpu:6.0} | {wall:7.0} | {memory:4.0} |");
    }
    println!();
    Ok(())
}
