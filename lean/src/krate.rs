//! A Rust crate and its folder of dumps.

use std::{
    env, fs,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use lungo_ir::{Bundle, file};
use walkdir::WalkDir;

use crate::{
    Module, report,
    store::{self, cannot},
};

/// The folder of a Rust crate.
pub struct Crate(PathBuf);

impl Crate {
    /// The crate whose manifest is, or would be, in `dir`.
    pub fn at(dir: &Path) -> Result<Self> {
        store::locate(dir).map(Crate)
    }

    /// The nearest crate that holds the working folder.
    pub(crate) fn current() -> Result<Self> {
        let here = env::current_dir().context("cannot find the working folder")?;
        let found = here.ancestors().find(|dir| dir.join("Cargo.toml").exists());
        Self::at(found.with_context(|| {
            format!(
                "there is no `Cargo.toml` in or above `{}`; run this in a crate",
                here.display()
            )
        })?)
    }

    /// The members of the workspace that holds the working folder.
    pub(crate) fn workspace() -> Result<Vec<Self>> {
        #[derive(serde::Deserialize)]
        struct Metadata {
            packages: Vec<Package>,
        }
        #[derive(serde::Deserialize)]
        struct Package {
            manifest_path: PathBuf,
        }
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.args(["metadata", "--no-deps", "--format-version=1"]).stderr(Stdio::inherit());
        let output = cargo.output().context("cannot run `cargo`")?;
        ensure!(output.status.success(), "`cargo metadata` failed; its own message is above");
        let Metadata { packages } = serde_json::from_slice(&output.stdout)?;
        packages.iter().filter_map(|package| package.manifest_path.parent()).map(Self::at).collect()
    }

    /// Its absolute path.
    pub fn dir(&self) -> &Path {
        &self.0
    }

    fn dumps_dir(&self) -> PathBuf {
        self.0.join("lean-ir")
    }

    /// Where the dump of `module` belongs.
    pub fn dump_path(&self, module: &Module) -> PathBuf {
        self.dumps_dir().join(module.file("bir"))
    }

    /// The modules that have a dump, whole or not.
    pub(crate) fn dumped(&self) -> Result<Vec<Module>> {
        let dir = self.dumps_dir();
        let mut modules = Vec::new();
        if dir.exists() {
            for entry in WalkDir::new(&dir).sort_by_file_name() {
                let path = entry?.into_path();
                if path.extension().is_some_and(|extension| extension == "bir") {
                    modules.push(Module::of_file(path.strip_prefix(&dir)?)?);
                }
            }
        }
        Ok(modules)
    }

    /// The verified dump of `module`.
    pub fn load(&self, module: &Module) -> Result<Bundle> {
        load(&self.dump_path(module))
    }

    /// Writes `dump` in its place, unless the same bytes are there.
    pub fn save(&self, dump: &Bundle) -> Result<()> {
        let (path, bytes) = self.encode(dump)?;
        if holds(&path, &bytes) {
            report::status("Unchanged", shown(&path).display());
        } else {
            store::write(&path, &bytes)?;
            report::status("Wrote", shown(&path).display());
        }
        Ok(())
    }

    /// Says whether `dump` is in its place already.
    pub(crate) fn check(&self, dump: &Bundle) -> Result<bool> {
        let (path, bytes) = self.encode(dump)?;
        let same = holds(&path, &bytes);
        report::status(if same { "Unchanged" } else { "Outdated" }, shown(&path).display());
        Ok(same)
    }

    fn encode(&self, dump: &Bundle) -> Result<(PathBuf, Vec<u8>)> {
        let path = self.dump_path(&dump.module.parse()?);
        let bytes = file::encode_bundle(dump).with_context(|| cannot("write", &path))?;
        Ok((path, bytes))
    }
}

/// The verified dump in the file `path`.
pub fn load(path: &Path) -> Result<Bundle> {
    let dump = file::decode_bundle(&store::read(path)?).with_context(|| cannot("use", path))?;
    dump.verify().with_context(|| cannot("use", path))?;
    Ok(dump)
}

fn holds(path: &Path, bytes: &[u8]) -> bool {
    fs::read(path).is_ok_and(|old| old == bytes)
}

fn shown(path: &Path) -> &Path {
    env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path)
}
