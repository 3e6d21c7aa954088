//! `cargo bench`: lungo against native Lean and plain Rust. `docs/performance.md` has the method.
//!
//! Arguments pick programs by a part of their name, and other tables by their whole name, as in
//! `cargo bench -- Trees calls`.

mod builds;
mod daily;
mod debug;
mod exports;
mod idiomatic;
mod programs;

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use lungo_harness::{Native, Project, output_of, repository, tools, write_if_changed};

fn main() -> Result<()> {
    let args: Vec<String> = std::env::args().skip(1).collect();
    // The idiomatic programs live in this executable, which starts itself to measure them.
    if let [flag, name, size] = args.as_slice()
        && flag == "--idiomatic"
        && let Some((_, program)) = idiomatic::PROGRAMS.iter().find(|(known, _)| known == name)
    {
        program(size.parse()?);
        return Ok(());
    }
    // `cargo test --all-targets` runs this too, without the flag.
    if !args.iter().any(|arg| arg == "--bench") {
        return Ok(());
    }

    let words: Vec<String> = args.into_iter().filter(|arg| !arg.starts_with('-')).collect();
    let wanted = |table: &str| words.is_empty() || words.iter().any(|word| word == table);
    programs::against_native(if wanted("programs") { &[] } else { &words })?;
    if wanted("rust") {
        programs::against_rust()?;
    }
    if wanted("loops") {
        side_by_side("loops", "Loops", "")?;
    }
    if wanted("codec") {
        side_by_side("codec", "Base64", "[dependencies.base64]\nversion = \"0.23\"\n")?;
    }
    if wanted("calls") {
        calls()?;
    }
    if wanted("limits") {
        limits()?;
    }
    if wanted("build") {
        builds::example()?;
    }
    if wanted("growth") {
        builds::growth()?;
    }
    if wanted("exports") {
        exports::growth()?;
    }
    if wanted("tables") {
        debug::tables()?;
    }
    if wanted("frames") {
        debug::frames()?;
    }
    if wanted("daily") {
        daily::table()?;
    }
    Ok(())
}

/// Runs a program that times Lean against Rust by itself. `dependencies` ends its manifest.
fn side_by_side(folder: &str, name: &str, dependencies: &str) -> Result<()> {
    let sources = repository().join("lean/benches").join(folder);
    let project = Project::new(tools!(), folder, &sources, Native::Quick)?;
    let manifest = project.root.join("Cargo.toml");
    fs::write(&manifest, fs::read_to_string(&manifest)? + dependencies)?;
    write_if_changed(&project.root.join("src/timing.rs"), include_str!("timing.rs"))?;
    let program = project.program(name)?;
    project.dump(program)?;
    println!("{}", output_of(&mut Command::new(project.build_one(program, &["--release"])?))?);
    Ok(())
}

/// The cost of crossing into Lean, which programs of their own measure.
fn calls() -> Result<()> {
    let sources = repository().join("lean/benches/boundary");
    let project = Project::new(tools!(), "boundary", &sources, Native::Quick)?;
    for program in &project.programs {
        project.dump(program)?;
        println!("{}", output_of(&mut Command::new(project.build_one(program, &["--release"])?))?);
    }
    Ok(())
}

/// What limits cost, and how long a runaway recursion takes to end.
fn limits() -> Result<()> {
    let sources = repository().join("lean/benches/limits");
    let project = Project::new(tools!(), "limits", &sources, Native::Optimised)?;
    let program = project.program("Stops")?;
    project.build_native(&project.programs)?;
    project.dump(program)?;
    let ours = project.build_one(program, &["--release"])?;
    print!("{}", output_of(&mut Command::new(&ours))?);
    let (mut freed, mut aborted) = (f64::INFINITY, f64::INFINITY);
    for _ in 0..3 {
        freed = freed
            .min(program.runs[0].of(&mut Command::new(&ours))?.successful()?.cpu.as_secs_f64());
        let native = program.runs[0].of(&mut Command::new(project.native(program)))?;
        ensure!(native.stdout.is_empty(), "the native recursion came to its end");
        aborted = aborted.min(native.cpu.as_secs_f64());
    }
    println!(
        "| {:52} | {:8.2} |\n",
        "Runaway recursion, against native Lean's abort",
        freed / aborted
    );
    Ok(())
}
