//! The Lean that a Lake project uses, and which versions of it are accepted.

use std::{
    collections::HashMap,
    env,
    io::ErrorKind,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, bail, ensure};

use crate::report;

/// The release that the adapter is tested with.
pub const TESTED: &str = "4.33.0";
/// The releases that are accepted with a warning.
const EXPECTED: &str = "4.34.";

/// A Lean installation, with the search paths of one project.
pub struct Toolchain {
    pub version: String,
    pub commit: String,
    /// Where compiled modules are.
    pub lean_path: Vec<PathBuf>,
    /// Where the source files of libraries are.
    pub source_path: Vec<PathBuf>,
    sysroot: PathBuf,
}

impl Toolchain {
    /// Asks Lake, so that elan's choice and the project's dependencies are followed.
    pub fn of(project: &Path) -> Result<Self> {
        let report = output(Command::new("lake").arg("env").current_dir(project))?;
        let vars: HashMap<_, _> = report.lines().filter_map(|line| line.split_once('=')).collect();
        let var = |name| vars.get(name).with_context(|| format!("`lake env` does not set {name}"));
        let paths = |name| var(name).map(|list| env::split_paths(list).map(|p| project.join(p)));
        let mut toolchain = Toolchain {
            version: String::new(),
            commit: var("LEAN_GITHASH")?.to_string(),
            lean_path: paths("LEAN_PATH")?.collect(),
            source_path: paths("LEAN_SRC_PATH")?.collect(),
            sysroot: var("LEAN_SYSROOT")?.into(),
        };
        let banner = output(toolchain.command("lean").arg("--version"))?;
        let version = banner.split_once("version ").and_then(|(_, rest)| rest.split(',').next());
        toolchain.version = version.context("`lean --version` names no version")?.to_owned();
        Ok(toolchain)
    }

    pub fn command(&self, program: &str) -> Command {
        Command::new(self.sysroot.join("bin").join(program))
    }

    /// The folder of Lean's own compiled modules.
    pub fn library(&self) -> PathBuf {
        self.sysroot.join("lib/lean")
    }

    pub fn accept(&self, allow_untested: bool) -> Result<()> {
        if let Some(warning) = judge(&self.version, allow_untested)? {
            report::warning(warning);
        }
        Ok(())
    }
}

/// The warning, if any, under which `version` is accepted.
fn judge(version: &str, allow_untested: bool) -> Result<Option<String>> {
    if version == TESTED {
        return Ok(None);
    }
    ensure!(
        allow_untested || version.starts_with(EXPECTED),
        "this project uses Lean {version}, and lungo supports {TESTED}; put \
         `leanprover/lean4:v{TESTED}` in its `lean-toolchain`, or pass `--allow-untested-lean`"
    );
    Ok(Some(format!("Lean {version} is untested; lungo is tested with {TESTED}")))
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
    fn only_the_tested_lean_passes_in_silence() {
        assert_eq!(judge("4.33.0", false).unwrap(), None);
        for next in ["4.34.0", "4.34.1", "4.34.0-rc1"] {
            assert!(judge(next, false).unwrap().unwrap().contains("untested"));
        }
        for other in ["4.32.0", "4.33.0-rc1", "4.340.0", "4.35.0", "5.0.0"] {
            let refusal = judge(other, false).unwrap_err().to_string();
            assert!(refusal.contains(other) && refusal.contains("--allow-untested-lean"));
            assert!(judge(other, true).unwrap().unwrap().contains("untested"));
        }
    }
}
