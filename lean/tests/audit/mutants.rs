//! Of the mutants that change what a conformance case does, nearly all are rejected.
//!
//! A case is built once, with all its mutants and a switch for each. It must be quick, use one thread and
//! print no address. A mutant changes its behaviour if it changes its output, its exit status or the
//! number of blocks that are left, or misuses memory.

use std::fs;
use std::process::Command;

use anyhow::{Result, ensure};
use lungo_compiler::audit::{self, Judge, Mutant, Mutation};
use lungo_compiler::{Entries, paths};
use lungo_harness::{Native, Project, in_parallel, measure, repository, tools, write_if_changed};

/// One in so many places gets a mutant.
const SPACING: u32 = 3;
/// The most mutants of one case that are run.
const RUNS: usize = 150;

/// With `MUTANT` unset, it lists the mutants that are reached.
fn main_with_switch() -> String {
    let (watched, switch) = (repository().join("lean/tests/harness/watched.rs"), audit::SWITCH);
    format!(
        r#"
        #[path = {watched:?}]
        mod watched;
        use std::sync::atomic::{{AtomicBool, Ordering::Relaxed}};
        static ON: std::sync::OnceLock<Option<u32>> = std::sync::OnceLock::new();
        static REACHED: [AtomicBool; 1 << 16] = [const {{ AtomicBool::new(false) }}; 1 << 16];
        fn {}(mutant: u32) -> u8 {{
            REACHED[mutant as usize].store(true, Relaxed);
            u8::from(ON.get() == Some(&Some(mutant)))
        }}
        fn main() -> std::process::ExitCode {{
            ON.get_or_init(|| std::env::var("MUTANT").ok().map(|number| number.parse().unwrap()));
            let status = {};
            println!("{{}} blocks are left", watched::live_blocks());
            if ON.get() == Some(&None) {{
                (0..REACHED.len()).filter(|&it| REACHED[it].load(Relaxed)).for_each(|it| eprintln!("reached {{it}}"));
            }}
            status
        }}"#,
        paths::foreign(switch),
        paths::run_main(),
    )
}

/// The mutants of a case that are reached and run, each with whether it changes the behaviour.
fn trial(
    project: &Project,
    name: &str,
    pass: &str,
    mutations: &[Mutation],
    seed: u64,
) -> Result<Vec<(Mutant, bool)>> {
    let case = project.program(name)?;
    let dump = lungo_ir::file::decode(&fs::read(project.dump(case)?)?)?;
    let mut random = fastrand::Rng::with_seed(seed);
    let choose = |possible: &[Mutation]| {
        let wanted: Vec<_> = possible.iter().filter(|it| mutations.contains(it)).collect();
        random.choice(wanted).copied().filter(|_| random.u32(..SPACING) == 0)
    };
    let entries = Entries { main: true, lean: dump.lean, ..Entries::default() };
    let (compiled, mutants) = audit::mutants(&dump.code, &entries, pass, choose)?;
    let module = compiled.tokens(&"lungo_rt".parse().expect("it is a path"));
    let source = format!("#![allow(warnings)]\n{module}\n{}", main_with_switch());
    write_if_changed(&project.root.join(format!("src/{name}.rs")), source)?;
    let executable = project.build_one(case, &["--features=lungo-rt/unpooled"])?;

    let run = |mutant: Option<usize>| {
        let mut command = Command::new(&executable);
        measure(command.envs(mutant.map(|number| ("MUTANT", number.to_string()))), b"", 10)
    };
    let listing = String::from_utf8(run(None)?.successful()?.stderr)?;
    let reached = listing.lines().filter_map(|line| line.strip_prefix("reached ")?.parse().ok());
    let mut reached: Vec<usize> = random.choose_multiple(reached, RUNS);
    reached.sort_unstable();
    let sound = run(Some(mutants.len()))?.successful()?;
    let changes = |&mutant: &usize| -> Result<bool> {
        let it = run(Some(mutant))?;
        Ok((it.status, &it.stdout, &it.stderr) != (sound.status, &sound.stdout, &sound.stderr))
    };
    ensure!(!changes(&mutants.len())?, "{name} does not always do the same");
    let changes = in_parallel(&reached, changes).into_iter().collect::<Result<Vec<_>>>()?;
    let mutants = (0..).zip(mutants).filter(|(number, _)| reached.contains(number));
    Ok(mutants.map(|(_, mutant)| mutant).zip(changes).collect())
}

/// Runs each of `cases` with mutants in the output of its pass. `least` is a percentage.
fn audit(cases: &[(&str, &str)], mutations: &[Mutation], least: f64) -> Result<()> {
    let sources = repository().join("lean/tests/conformance");
    let project = Project::new(tools!(), "mutants", &sources, Native::Quick)?;
    let mut trials = Vec::new();
    for (seed, &(name, pass)) in (0..).zip(cases) {
        trials.extend(trial(&project, name, pass, mutations, seed)?);
    }
    let harmful = || trials.iter().filter(|trial| trial.1).map(|trial| &trial.0);
    println!("Mutants: {} are run", trials.len());
    for &mutation in mutations {
        let these = || harmful().filter(|mutant| mutant.mutation == mutation);
        let by = |judge| these().filter(|mutant| mutant.rejected_by == Some(judge)).count();
        let (all, checker, validator) = (these().count(), by(Judge::Checker), by(Judge::Validator));
        println!(
            "  {mutation:?}: {all} change the behaviour; \
             the checker rejects {checker}, and the validator {validator} more"
        );
        ensure!(all > 0, "no such mutant does harm");
    }
    let missed: Vec<_> = harmful().filter(|mutant| mutant.rejected_by.is_none()).collect();
    missed.iter().for_each(|mutant| println!("  missed: {:?} {}", mutant.mutation, mutant.place));
    let share = 100.0 - 100.0 * missed.len() as f64 / harmful().count() as f64;
    println!("  {share:.1}% are rejected");
    ensure!(share >= least, "that is too few");
    Ok(())
}

#[test]
fn mutants_that_miscount_are_rejected() -> Result<()> {
    let cases =
        ["Closures", "Constants", "Containers", "Dates", "Fields", "Monads", "VirtualObjects"];
    audit(&cases.map(|case| (case, "cheapen_counts")), Mutation::OF_COUNTS, 95.0)
}

#[test]
fn mutants_that_change_values_are_rejected() -> Result<()> {
    let cases = [
        ("Closures", "specialize"),
        ("Containers", "inline"),
        ("Dates", "constant_parameters"),
        ("Unrolling", "unroll"),
        ("Fields", "unpack"),
        ("Monads", "unpack"),
        ("VirtualObjects", "unpack"),
        ("Recursion", "build_forward"),
        ("Containers", "base_cases"),
        ("Words", "words"),
    ];
    audit(&cases, Mutation::OF_VALUES, 98.0)
}

#[test]
fn mutants_that_reorder_effects_are_rejected() -> Result<()> {
    audit(&[("EffectOrder", "cheapen_counts")], Mutation::OF_EFFECTS, 98.0)
}

#[test]
fn quick_mutants_of_one_case_are_rejected() -> Result<()> {
    audit(
        &[("VirtualObjects", "unpack")],
        &[Mutation::Dropped, Mutation::Swapped, Mutation::Arms],
        98.0,
    )
}
