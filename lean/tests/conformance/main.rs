//! Each Lean file in this folder must behave the same natively and through `lean_module!`.
//! `docs/testing.md` describes the comments and environment variables that are read here.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::{Context, Result, bail, ensure};
use lungo_harness::{Native, Outcome, Program, Project, Run};
use lungo_harness::{env_words, in_parallel, repository, tools, write_if_changed};

fn project() -> Result<Project> {
    let (name, sources) = match std::env::var_os("LUNGO_SUITE") {
        Some(folder) => ("suite", folder.into()),
        None => ("conformance", repository().join("lean/tests/conformance")),
    };
    Project::new(tools!(), name, &sources, Native::Quick)
}

#[test]
#[ignore = "needs Lean"]
fn cases_agree_with_native_lean() -> Result<()> {
    let project = project()?;
    let [picked, skipped] = ["LUNGO_CASES", "LUNGO_SKIP"].map(env_words);
    let mut cases = project.programs.clone();
    cases.retain(|case| (picked.is_empty() || case.matches(&picked)) && !case.matches(&skipped));
    ensure!(!cases.is_empty(), "LUNGO_CASES and LUNGO_SKIP leave no case");

    project.build_native(&cases)?;
    let dumps = in_parallel(&cases, |case| project.dump(case));
    let dumped = cases.iter().zip(&dumps).filter(|(_, dump)| dump.is_ok()).map(|(case, _)| case);
    let (net, plain): (Vec<_>, Vec<_>) = dumped.partition(|case| case.is("net"));
    let mut executables = project.build_rust(&plain, &[])?;
    executables.extend(project.build_rust(&net, &["--features=lungo-rt/net"])?);

    let cases: Vec<_> = cases.iter().zip(dumps).collect();
    let results = in_parallel(&cases, |(case, dump)| {
        if let Err(error) = dump {
            bail!("{error:#}");
        }
        let ours = executables.get(&case.name).context("it does not compile; see above")?;
        case.runs.iter().try_for_each(|run| {
            compare(&project, case, run, ours).with_context(|| format!("run {:?}", run.args))
        })
    });

    let mut failed = Vec::new();
    for ((case, _), result) in cases.iter().zip(results) {
        match result {
            Ok(()) => println!("case {} ... ok", case.name),
            Err(error) => {
                println!("case {} ... FAILED\n{error:#}\n", case.name);
                failed.push(&case.name);
            }
        }
    }
    ensure!(failed.is_empty(), "{} of {} cases failed: {failed:?}", failed.len(), cases.len());
    Ok(())
}

fn compare(project: &Project, case: &Program, run: &Run, executable: &Path) -> Result<()> {
    let mut native = run.of(&mut Command::new(project.native(case)))?;
    // A case that stops early by accident would agree without showing anything.
    if !case.is("fails") {
        native = native.successful().context("native Lean failed, and there is no tag `fails`")?;
    }
    ensure!(!native.stdout.is_empty() || !native.stderr.is_empty(), "the case prints nothing");

    let mut words = env_words("LUNGO_RUNNER");
    words.push(executable.display().to_string());
    let mut ours = run.of(Command::new(&words[0]).args(&words[1..]))?;
    if case.is("places") {
        let lines = ours.stderr.split_inclusive(|&byte| byte == b'\n');
        ours.stderr =
            lines.filter(|line| !line.starts_with(b"  in `")).flatten().copied().collect();
    }

    let mut differences = Vec::new();
    if native.status != ours.status {
        differences.push(format!("native: {}\nlungo:  {}", native.status, ours.status));
    }
    differences.extend(first_difference("stdout", &native.stdout, &ours.stdout));
    differences.extend(first_difference("stderr", &native.stderr, &ours.stderr));
    if differences.is_empty() {
        return Ok(());
    }
    let folder = project.root.join("failures").join(&case.name);
    for (side, Outcome { stdout, stderr, .. }) in [("native", native), ("lungo", ours)] {
        write_if_changed(&folder.join(format!("{side}.stdout")), stdout)?;
        write_if_changed(&folder.join(format!("{side}.stderr")), stderr)?;
    }
    bail!("\n{}\nThe whole output is in {}", differences.join("\n"), folder.display())
}

fn first_difference(stream: &str, native: &[u8], ours: &[u8]) -> Option<String> {
    let [native, ours] =
        [native, ours].map(|text| text.split_inclusive(|&byte| byte == b'\n').collect::<Vec<_>>());
    let line = (0..native.len().max(ours.len())).find(|&i| native.get(i) != ours.get(i))?;
    let [native, ours] = [native, ours].map(|lines| match lines.get(line) {
        Some(text) => format!("{:.500}", format!("{:?}", String::from_utf8_lossy(text))),
        None => "(the end)".to_owned(),
    });
    Some(format!("{stream}, line {}:\n  native: {native}\n  lungo:  {ours}", line + 1))
}

#[test]
fn any_changed_byte_is_a_difference() {
    assert_eq!(first_difference("stdout", b"a\nb\n", b"a\nb\n"), None);
    for ours in [&b"a\nb"[..], b"a\nc\n", b"a\n", b"a\nb\r\n"] {
        let difference = first_difference("stdout", b"a\nb\n", ours).unwrap();
        assert!(difference.starts_with("stdout, line 2:"), "{difference}");
    }
    assert!(first_difference("stdout", b"\xfe", b"\xff").is_some());
}

#[test]
#[ignore = "needs Lean"]
fn the_meta_phase_is_not_in_the_binary() -> Result<()> {
    let project = project()?;
    let case = project.program("MetaPhase")?;
    let source = project.root.join("lean/MetaPhase.lean");
    let dump = project.dump(case)?;
    let holds = |path: &Path, text: &str| -> Result<bool> {
        Ok(fs::read(path)?.windows(text.len()).any(|window| window == text.as_bytes()))
    };
    for ours in [dump, project.build_one(case, &[])?] {
        assert!(holds(&ours, "primes at run time")?);
        for meta in ["the meta phase does not run", "primesBelow"] {
            assert!(holds(&source, meta)?, "the case no longer has {meta:?}");
            assert!(!holds(&ours, meta)?, "{} holds {meta:?}", ours.display());
        }
    }
    Ok(())
}

#[test]
fn each_arithmetic_rule_of_the_validator_is_proved() {
    let source = include_str!("WordRules.lean");
    let rules = source.lines().filter_map(|line| line.strip_prefix("  rule \""));
    let proved = rules.filter_map(|rest| {
        let (twin, rest) = rest.split_once("\" \"")?;
        Some((twin, rest.split_once('"')?.0))
    });
    let used = lungo_compiler::audit::ARITHMETIC.iter().copied();
    assert_eq!(BTreeSet::from_iter(proved), BTreeSet::from_iter(used));
}
