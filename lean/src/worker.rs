//! Builds and runs the Lean program that reads compiled modules.

use std::{
    env, fs,
    hash::{DefaultHasher, Hash, Hasher},
    io, iter,
    path::PathBuf,
    process::Stdio,
};

use anyhow::{Context, Result, ensure};
use lungo_ir::{code::Code, facts::Facts, interface::Interface, section::Sections};

use crate::{Module, report, store, toolchain::Toolchain};

/// Changes with the worker's arguments or the shape of [`Reply`].
const PROTOCOL: u32 = 1;
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/worker.rs"));

/// What the worker says about one module.
#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reply {
    pub adapter: u32,
    pub code: Code,
    pub interface: Interface,
    pub facts: Facts,
    #[serde(default)]
    pub sections: Sections,
    /// The module and its imports, apart from Lean's own library.
    pub modules: Vec<Module>,
    pub warnings: Vec<String>,
}

/// The worker, built for one toolchain.
pub struct Worker<'a> {
    toolchain: &'a Toolchain,
    dir: PathBuf,
}

impl<'a> Worker<'a> {
    /// Finds it in the user's cache, or builds it there.
    pub fn get(toolchain: &'a Toolchain) -> Result<Self> {
        let mut key = DefaultHasher::new();
        (FILES, &toolchain.commit).hash(&mut key);
        let cache = dirs::cache_dir().context("cannot find a cache folder; set HOME")?;
        let dir = cache.join(format!("lungo/worker-{}-{:016x}", toolchain.version, key.finish()));
        let worker = Worker { toolchain, dir };
        let _lock = store::lock(&worker.dir, "the worker")?;
        let built = worker.dir.join("built");
        if !built.exists() {
            worker.build()?;
            store::write(&built, b"")?;
        }
        Ok(worker)
    }

    fn build(&self) -> Result<()> {
        let version = &self.toolchain.version;
        report::status("Building", format_args!("the worker for Lean {version}, once"));
        for (name, text) in FILES {
            store::write(&self.dir.join(name), text.as_bytes())?;
        }
        let mut lake = self.toolchain.command("lake");
        lake.args(["build", "--quiet"]).current_dir(&self.dir).stdout(io::stderr());
        ensure!(
            lake.status().context("cannot run `lake`")?.success(),
            "the worker does not build with Lean {version}; use Lean {}",
            crate::toolchain::TESTED
        );
        Ok(())
    }

    /// One process reads one module: two modules may define the same names.
    pub fn read(&self, module: &Module) -> Result<Reply> {
        let reply = tempfile::NamedTempFile::new().context("cannot make a temporary file")?;
        let own = self.dir.join(".lake/build/lib/lean");
        let mut lean = self.toolchain.command("lean");
        lean.arg("--run").arg(self.dir.join("Main.lean"));
        lean.arg(PROTOCOL.to_string()).arg(reply.path()).args(&module.0);
        lean.env("LEAN_PATH", env::join_paths(iter::once(&own).chain(&self.toolchain.lean_path))?);
        let status = lean.stdin(Stdio::null()).stdout(io::stderr()).status();
        ensure!(
            status.context("cannot run `lean`")?.success(),
            "Lean could not read the module; its own message is above"
        );
        serde_json::from_slice(&fs::read(reply.path())?).context("the worker's reply is malformed")
    }
}
