//! The Lean that a Lake project uses, and which versions of it are accepted.

use std::{
    collections::HashMap,
    env::{self, consts::EXE_SUFFIX},
    io::ErrorKind,
    ops::RangeInclusive,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, bail, ensure};

use crate::{children, module::Module, report};

/// The release that the tests run, and that `init` chooses.
pub const TESTED: &str = "4.33.0";
/// The minor releases of Lean 4 that are supported, each with all its patch releases.
const SUPPORTED: RangeInclusive<u32> = 30..=36;
/// Only elan's proxy sets the first three. Lake finds its toolchain and its artifact cache by them.
const FORWARDED: [&str; 4] = ["ELAN", "ELAN_HOME", "ELAN_TOOLCHAIN", "LAKE_CACHE_DIR"];

/// A Lean installation, with the search paths of one project.
pub struct Toolchain {
    pub version: String,
    pub commit: String,
    /// Where compiled modules are.
    pub lean_path: Vec<PathBuf>,
    /// Where the source files of libraries are.
    pub source_path: Vec<PathBuf>,
    /// The folder of Lake's artifact cache.
    pub cache: Option<PathBuf>,
    sysroot: PathBuf,
    /// What makes the toolchain's own `lake` behave as the one on `PATH` does.
    variables: Vec<(&'static str, String)>,
}

impl Toolchain {
    /// Asks Lake, so that elan's choice and the project's dependencies are followed.
    pub fn of(project: &Path) -> Result<Self> {
        let report = output(Command::new("lake").arg("env").current_dir(project))?;
        let vars: HashMap<_, _> = report.lines().filter_map(|line| line.split_once('=')).collect();
        let var = |name| vars.get(name).with_context(|| format!("`lake env` does not set {name}"));
        let paths = |name| var(name).map(|list| env::split_paths(list).map(|p| project.join(p)));
        let forward = |name| Some((name, vars.get(name).filter(|it| !it.is_empty())?.to_string()));
        let mut toolchain = Toolchain {
            version: String::new(),
            commit: var("LEAN_GITHASH")?.to_string(),
            lean_path: paths("LEAN_PATH")?.collect(),
            source_path: paths("LEAN_SRC_PATH")?.collect(),
            cache: var("LAKE_CACHE_DIR").ok().map(|dir| project.join(dir)),
            sysroot: var("LEAN_SYSROOT")?.into(),
            variables: FORWARDED.into_iter().filter_map(forward).collect(),
        };
        let banner = output(toolchain.command("lean")?.arg("--version"))?;
        let version = banner.split_once("version ").and_then(|(_, rest)| rest.split(',').next());
        toolchain.version = version.context("`lean --version` names no version")?.to_owned();
        Ok(toolchain)
    }

    /// One of its programs, which ends when this process does.
    pub fn command(&self, program: &str) -> Result<Command> {
        let path = self.sysroot.join("bin").join(format!("{program}{EXE_SUFFIX}"));
        let mut command = Command::new(path);
        children::tie(command.envs(self.variables.iter().cloned()))?;
        Ok(command)
    }

    /// Whether `module` is part of Lean's own library.
    pub fn has(&self, module: &Module) -> bool {
        self.sysroot.join("lib/lean").join(module.file("olean")).exists()
    }

    /// What to say if the worker does not compile.
    pub fn worker_failure(&self) -> String {
        let (version, newest) = (&self.version, SUPPORTED.end());
        let cure = match release(version).is_some_and(|it| it > (4, *newest)) {
            true => format!("raise the version of lungo-dump, or use Lean 4.{newest} or older"),
            false => format!("please report this with the message above; Lean {TESTED} is tested"),
        };
        format!("the worker does not build with Lean {version}, whose API differs; {cure}")
    }

    pub fn accept(&self, allow_untested: bool) -> Result<()> {
        if let Some(warning) = judge(&self.version, allow_untested)? {
            report::warning(warning);
        }
        Ok(())
    }
}

/// The major and minor numbers of `version`.
fn release(version: &str) -> Option<(u32, u32)> {
    let mut numbers = version.split('.').map(str::parse);
    Some((numbers.next()?.ok()?, numbers.next()?.ok()?))
}

/// The warning, if any, under which `version` is accepted.
fn judge(version: &str, allow_untested: bool) -> Result<Option<String>> {
    let (oldest, newest) = SUPPORTED.into_inner();
    let known = format!("4.{oldest} to 4.{newest}");
    let standing = match release(version) {
        // A release candidate or a nightly build comes before its release.
        Some((4, minor)) if SUPPORTED.contains(&minor) && !version.contains('-') => {
            return Ok(None);
        }
        Some(release) if release < (4, oldest) => {
            ensure!(
                allow_untested,
                "this project uses Lean {version}, and lungo supports {known}: before 4.{oldest}, \
                 Lean's compiler lacks the API that the worker reads its code with; put \
                 `leanprover/lean4:v{TESTED}` in its `lean-toolchain`, or pass `--allow-untested-lean`"
            );
            "older than"
        }
        Some(release) if release > (4, newest) => "newer than",
        _ => "not among",
    };
    Ok(Some(format!(
        "Lean {version} is untested: it is {standing} the releases that lungo knows, {known}. \
         To find out whether it works, run `cargo lungo sample` and test with `samples = true`"
    )))
}

fn output(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let output = match command.stderr(Stdio::inherit()).output() {
        Err(error) if error.kind() == ErrorKind::NotFound => bail!(
            "cannot find `{program}`; dumping needs Lean {TESTED} on PATH, which elan installs: \
             https://lean-lang.org/install"
        ),
        result => result.with_context(|| format!("cannot run `{program}`"))?,
    };
    ensure!(output.status.success(), "`{program}` failed; its own message is above");
    Ok(String::from_utf8_lossy(&output.stdout).into_owned())
}

#[cfg(test)]
mod tests {
    use super::judge;

    #[test]
    fn supported_releases_pass_in_silence() {
        for version in ["4.30.0", "4.32.2", "4.33.0", "4.33.1", "4.34.1", "4.36.0", "4.36.12"] {
            assert_eq!(judge(version, false).unwrap(), None);
        }
    }

    #[test]
    fn others_are_tried_unless_they_are_too_old() {
        for newer in ["4.37.0", "4.37.0-rc1", "4.340.0", "5.0.0"] {
            assert!(judge(newer, false).unwrap().unwrap().contains("newer than"));
        }
        for early in ["4.30.0-rc1", "4.35.0-nightly-2026-09-08"] {
            assert!(judge(early, false).unwrap().unwrap().contains("untested"));
            assert!(judge(early, false).unwrap().unwrap().contains("`cargo lungo sample`"));
        }
        for old in ["4.29.1", "4.4.0", "3.51.1"] {
            let refusal = judge(old, false).unwrap_err().to_string();
            assert!(refusal.contains(old) && refusal.contains("compiler lacks the API"));
            assert!(judge(old, true).unwrap().unwrap().contains("older than"));
        }
    }
}
