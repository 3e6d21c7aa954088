//! Whole programs: CPU time and peak memory against the native executable.

use std::fs;
use std::process::Command;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use lungo_harness::{Native, Outcome, Program, Project, Run};
use lungo_harness::{env_words, in_parallel, output_of, repository, tools};

use crate::idiomatic;

const MIMALLOC: &str = "libmimalloc.so.2";

fn project() -> Result<Project> {
    Project::new(tools!(), "bench", &repository().join("lean/benches/programs"), Native::Optimised)
}

/// The least that any run of one executable took.
struct Best {
    cpu: Duration,
    wall: Duration,
    peak_memory: u64,
}

impl Best {
    fn of(runs: &[Outcome]) -> Option<Self> {
        Some(Self {
            cpu: runs.iter().map(|run| run.cpu).min()?,
            wall: runs.iter().map(|run| run.wall).min()?,
            peak_memory: runs.iter().map(|run| run.peak_memory).min()?,
        })
    }
}

/// The programs that match `words`, or all of them. The mean leaves out those tagged `extreme`.
pub fn against_native(words: &[String]) -> Result<()> {
    let project = project()?;
    let mut programs = project.programs.clone();
    programs.retain(|program| words.is_empty() || program.matches(words));
    if programs.is_empty() {
        return Ok(());
    }
    project.build_native(&programs)?;
    in_parallel(&programs, |program| project.dump(program).map(drop))
        .into_iter()
        .collect::<Result<()>>()?;
    let executables = project.build_rust(&Vec::from_iter(&programs), &["--release"])?;

    println!(
        "| Program       | Native s | Allocator | lungo s |  CPU | Wall | Native MB | lungo MB | Memory |"
    );
    println!(
        "|---------------|---------:|-----------|--------:|-----:|-----:|----------:|---------:|-------:|"
    );
    let mut ratios = Vec::new();
    for program in &programs {
        let name = &program.name;
        let ours = executables.get(name).with_context(|| format!("{name} does not compile"))?;
        let native = project.native(program);
        let contestants = || {
            let mut commands = [&native, &native, ours].map(Command::new);
            commands[1].env("LD_PRELOAD", MIMALLOC);
            commands
        };
        let input = input(&project, program)?;
        let [plain, mimalloc, ours] = race(&input, contestants).context(name.clone())?;
        let (native, allocator) =
            if mimalloc.cpu < plain.cpu { (mimalloc, "mimalloc") } else { (plain, "system") };
        let [native_mb, our_mb] = [&native, &ours].map(|best| best.peak_memory as f64 / 1e6);
        let (cpu, memory) = (ours.cpu.div_duration_f64(native.cpu), our_mb / native_mb);
        println!(
            "| {name:13} | {:8.3} | {allocator:9} | {:7.3} | {cpu:.2} | {:.2} | {native_mb:9.1} | {our_mb:8.1} | {memory:6.2} |",
            native.cpu.as_secs_f64(),
            ours.cpu.as_secs_f64(),
            ours.wall.div_duration_f64(native.wall),
        );
        if !program.is("extreme") {
            ratios.push([cpu, memory]);
        }
    }
    if ratios.is_empty() {
        return Ok(());
    }
    let [cpu, memory] = [0, 1].map(|column| {
        (ratios.iter().map(|row| row[column].ln()).sum::<f64>() / ratios.len() as f64).exp()
    });
    println!("\nGeometric mean against native Lean: CPU time {cpu:.2}, peak memory {memory:.2}\n");
    Ok(())
}

/// The programs that also exist in idiomatic Rust.
pub fn against_rust() -> Result<()> {
    let project = project()?;
    ensure!(!cfg!(debug_assertions), "the Rust programs are not optimised; use `cargo bench`");
    let this = std::env::current_exe()?;
    let mut rows = Vec::new();
    for (name, _) in idiomatic::PROGRAMS {
        let program = project.program(name)?;
        project.dump(program)?;
        let ours = project.build_one(program, &["--release"])?;
        let contestants = || {
            let mut commands = [&this, &ours].map(Command::new);
            commands[0].args(["--idiomatic", name]);
            commands
        };
        let times = race(&program.runs[0], contestants).context(name)?;
        let [rust, ours] = times.map(|best| best.cpu.as_secs_f64());
        rows.push(format!("| {name:9} | {rust:16.3} | {ours:7.3} | {:5.2} |", ours / rust));
    }
    println!("| Program   | Idiomatic Rust s | lungo s | Ratio |");
    println!("|-----------|-----------------:|--------:|------:|\n{}\n", rows.join("\n"));
    Ok(())
}

/// Runs commands that must print the same. They take turns, so that a change in the machine's load
/// touches them all.
fn race<const N: usize>(input: &Run, contestants: impl Fn() -> [Command; N]) -> Result<[Best; N]> {
    let rounds = env_words("LUNGO_ROUNDS").first().map_or(Ok(3), |rounds| rounds.parse())?;
    let mut runs: [Vec<Outcome>; N] = std::array::from_fn(|_| Vec::new());
    for _ in 0..rounds {
        for (runs, command) in runs.iter_mut().zip(&mut contestants()) {
            let outcome = input.of(command)?.successful()?;
            // The loader only warns about a library that it cannot preload.
            let errors = String::from_utf8_lossy(&outcome.stderr);
            ensure!(!errors.contains(MIMALLOC), "the baseline needs mimalloc (libmimalloc2.0)");
            ensure!(errors.is_empty(), "{command:?} printed {errors}");
            runs.push(outcome);
        }
    }
    for outcome in runs.iter().flatten() {
        let [expected, found] = [&runs[0][0], outcome].map(|o| String::from_utf8_lossy(&o.stdout));
        ensure!(expected == found, "the results differ:\n{expected}\n{found}");
    }
    let best = runs.iter().filter_map(|runs| Best::of(runs)).collect::<Vec<_>>();
    best.try_into().ok().context("LUNGO_ROUNDS must be at least 1")
}

/// The program's arguments. One tagged `proof` also gets CaDiCaL's proof of the formula it prints.
fn input(project: &Project, program: &Program) -> Result<Run> {
    let mut run = program.runs[0].clone();
    if program.is("proof") {
        let proof = project.root.join(format!("{}-{}.lrat", program.name, run.args.join("-")));
        if !proof.exists() {
            let [formula, unfinished] = ["cnf", "part"].map(|end| proof.with_extension(end));
            fs::write(&formula, output_of(Command::new(project.native(program)).args(&run.args))?)?;
            let solver =
                Command::new("cadical").arg("--lrat").args([&formula, &unfinished]).output();
            ensure!(solver?.status.code() == Some(20), "cadical did not refute the formula");
            fs::rename(unfinished, &proof)?;
        }
        run.args.push(proof.display().to_string());
    }
    Ok(run)
}
