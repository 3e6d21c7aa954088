//! A Rust crate and its folder of dumps.

use std::{
    collections::BTreeMap,
    env,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

use anyhow::{Context, Result, ensure};
use lungo_ir::{Dump, file};
use serde::{Deserialize, de::IgnoredAny};
use walkdir::WalkDir;

use crate::{
    module::Module,
    store::{self, cannot},
};

/// The folder of a Rust crate.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Crate(PathBuf);

impl Crate {
    /// The nearest crate that holds the working folder; none if a workspace's root comes first.
    pub fn nearest() -> Result<Option<Self>> {
        #[derive(Deserialize)]
        struct Manifest {
            package: Option<IgnoredAny>,
            workspace: Option<IgnoredAny>,
        }
        let here = env::current_dir().context("cannot find the working folder")?;
        let found = here.ancestors().find(|dir| dir.join("Cargo.toml").exists());
        let dir = found.with_context(|| {
            format!(
                "there is no `Cargo.toml` in or above `{}`; run this in a crate",
                here.display()
            )
        })?;
        match toml::from_slice(&store::read(&dir.join("Cargo.toml"))?) {
            Ok(Manifest { package: None, workspace: Some(_) }) => Ok(None),
            _ => store::locate(dir).map(|dir| Some(Crate(dir))),
        }
    }

    /// The nearest crate that holds the working folder.
    pub fn current() -> Result<Self> {
        Self::nearest()?.context("this is the root of a workspace; run this in one of its crates")
    }

    /// The member of the workspace that has this name.
    pub fn named(name: &str) -> Result<Self> {
        let mut members = Self::workspace()?;
        members.remove(name).with_context(|| {
            let names = Vec::from_iter(members.into_keys()).join(", ");
            format!("the workspace has no crate `{name}`; its crates are: {names}")
        })
    }

    /// The members of the workspace that holds the working folder, by name.
    pub fn workspace() -> Result<BTreeMap<String, Self>> {
        #[derive(Deserialize)]
        struct Metadata {
            packages: Vec<Package>,
        }
        #[derive(Deserialize)]
        struct Package {
            name: String,
            manifest_path: PathBuf,
        }
        let mut cargo = Command::new(env::var_os("CARGO").unwrap_or("cargo".into()));
        cargo.args(["metadata", "--no-deps", "--format-version=1"]).stderr(Stdio::inherit());
        let output = cargo.output().context("cannot run `cargo`")?;
        ensure!(output.status.success(), "`cargo metadata` failed; its own message is above");
        let Metadata { packages } = serde_json::from_slice(&output.stdout)?;
        let member = |Package { name, manifest_path }| {
            Ok((name, Crate(store::locate(&manifest_path.with_file_name(""))?)))
        };
        packages.into_iter().map(member).collect()
    }

    /// Its absolute path.
    pub fn dir(&self) -> &Path {
        &self.0
    }

    /// Whether its manifest lists `lungo-rt` among its dependencies.
    pub fn has_runtime(&self) -> bool {
        #[derive(Deserialize)]
        struct Manifest {
            dependencies: BTreeMap<String, IgnoredAny>,
        }
        let bytes = store::read(&self.0.join("Cargo.toml")).unwrap_or_default();
        toml::from_slice(&bytes).is_ok_and(|it: Manifest| it.dependencies.contains_key("lungo-rt"))
    }

    fn dumps_dir(&self) -> PathBuf {
        self.0.join("lean-ir")
    }

    /// Where the dump of `module` belongs.
    pub fn dump_path(&self, module: &Module) -> PathBuf {
        self.dumps_dir().join(module.file("bir"))
    }

    /// The modules that have a dump, whole or not.
    pub fn dumped(&self) -> Result<Vec<Module>> {
        let dir = self.dumps_dir();
        let mut modules = Vec::new();
        if dir.exists() {
            for entry in WalkDir::new(&dir).sort_by_file_name() {
                let path = entry?.into_path();
                // On some drives, macOS keeps the attributes of `Cart.bir` in `._Cart.bir`.
                let is_hidden =
                    path.file_name().is_some_and(|name| name.as_encoded_bytes()[0] == b'.');
                if !is_hidden && path.extension().is_some_and(|extension| extension == "bir") {
                    modules.push(Module::of_file(path.strip_prefix(&dir)?)?);
                }
            }
        }
        Ok(modules)
    }

    /// The verified dump of `module`.
    pub fn load(&self, module: &Module) -> Result<Dump> {
        let path = self.dump_path(module);
        let dump = load(&path)?;
        let name = &dump.module;
        ensure!(
            name.parse::<Module>()? == *module,
            "{}: it is the dump of `{name}`",
            cannot("use", &path)
        );
        Ok(dump)
    }

    /// The dump of `module`, not verified. One that cannot be read is about to be replaced.
    fn peek(&self, module: &Module) -> Option<Dump> {
        file::decode(&store::read(&self.dump_path(module)).ok()?).ok()
    }

    /// The Lake project that `module` was last dumped from, or else the usual one.
    pub fn project_of(&self, module: &Module) -> PathBuf {
        let bytes = store::read(&self.dump_path(module)).unwrap_or_default();
        self.0.join(file::project_of(&bytes).as_deref().unwrap_or("lean"))
    }

    /// The module that has a dump here and whose source is the file `path`.
    pub fn module_of_source(&self, path: &Path) -> Option<Module> {
        let path = store::locate(path).ok()?;
        // A module comes last among its own sources.
        let is_its = |dump: Dump| {
            let own = dump.sources.last().map(|own| self.0.join(dump.path_from_crate(&own.path)));
            own.is_some_and(|own| store::locate(&own).is_ok_and(|own| own == path))
        };
        let candidates =
            self.dumped().ok()?.into_iter().filter(|it| path.ends_with(it.file("lean")));
        candidates.into_iter().find(|module| self.peek(module).is_some_and(is_its))
    }

    /// Whether it has a dump of the module of this name, or of this source file.
    pub fn has_dump_of(&self, name: &str) -> bool {
        match Module::source_file(name) {
            Some(path) => self.module_of_source(path).is_some(),
            None => name.parse().is_ok_and(|module| self.dump_path(&module).exists()),
        }
    }
}

/// The verified dump in the file `path`.
pub fn load(path: &Path) -> Result<Dump> {
    let dump = file::decode(&store::read(path)?).with_context(|| cannot("use", path))?;
    dump.verify().with_context(|| cannot("use", path))?;
    Ok(dump)
}
