//! Builds and runs the Lean program that reads compiled modules.

use std::{collections::BTreeMap, env, fs, io::Write, iter, path::PathBuf, process::Stdio, thread};

use anyhow::{Context, Result, ensure};
use lungo_compiler::primitive::Primitive;
use lungo_ir::{code::Code, facts::Facts, interface::Interface, promises::Promise, samples::Found};
use serde_json::Value;
use walkdir::WalkDir;

use crate::{lake::Built, module::Module, report, samples, store, toolchain::Toolchain};

/// Changes with the fields of [`Request`] or [`Reply`].
const PROTOCOL: u32 = 3;
const FILES: &[(&str, &str)] = include!(concat!(env!("OUT_DIR"), "/worker.rs"));
/// Where Lake puts the worker's compiled modules, from its folder.
const LIBRARY: &str = ".lake/build/lib/lean";

/// The length of each file that a built worker needs, by its path from the worker's folder.
type Inventory = BTreeMap<PathBuf, u64>;

/// What the worker is asked, on its standard input.
#[derive(serde::Serialize)]
struct Request<'a> {
    module: &'a [String],
    /// Lake's description of each module that the search path does not lead to.
    artifacts: Vec<(&'a [String], &'a Value)>,
    /// For each symbol that the runtime has, the types of its parameters and then of its result.
    primitives: Vec<(&'static str, String)>,
    samples: Option<&'a samples::Request>,
}

/// What the worker says about one module.
#[derive(serde::Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Reply {
    pub adapter: u32,
    pub code: Code,
    pub interface: Interface,
    pub facts: Facts,
    pub promises: Vec<Promise>,
    /// The module and its imports, apart from Lean's own library.
    pub modules: Vec<Module>,
    pub warnings: Vec<String>,
    pub samples: Option<Found>,
}

/// One of the worker's two programs. Each is built when it is first needed.
#[derive(Clone, Copy)]
struct Entry {
    name: &'static str,
    /// The file that `lean` runs, and the module that it imports.
    file: &'static str,
    module: &'static str,
}

const DUMPER: Entry = Entry { name: "worker", file: "Main.lean", module: "LungoWorker.Start" };
const SAMPLER: Entry =
    Entry { name: "sampler", file: "Sample.lean", module: "LungoWorker.Sample.Start" };

/// The worker, built for one toolchain.
pub struct Worker<'a> {
    toolchain: &'a Toolchain,
    dir: PathBuf,
}

impl<'a> Worker<'a> {
    /// Finds it in the user's cache, or builds there what is missing or damaged.
    pub fn get(toolchain: &'a Toolchain, samples: bool) -> Result<Self> {
        let key = store::hash(format!("{FILES:?}{}", toolchain.commit).as_bytes());
        let cache = dirs::cache_dir().context("cannot find a cache folder; set HOME")?;
        let dir = cache.join("lungo").join(format!("worker-{}-{key:016x}", toolchain.version));
        let worker = Worker { toolchain, dir };
        let _lock = store::lock(&worker.dir, "the worker")?;
        for entry in iter::once(DUMPER).chain(samples.then_some(SAMPLER)) {
            let built = worker.dir.join(format!("{}.built", entry.name));
            let (noted, present) = (store::load::<Inventory>(&built), worker.inventory());
            let lost =
                noted.iter().flatten().filter(|(path, size)| present.get(*path) != Some(size));
            let lost = Vec::from_iter(lost.map(|(path, _)| worker.dir.join(path)));
            if noted.is_none() || !lost.is_empty() {
                // Lake makes a file again only if it is missing.
                lost.iter().try_for_each(|path| store::remove(path))?;
                worker.build(entry)?;
                store::save(&built, &worker.inventory())?;
            }
        }
        Ok(worker)
    }

    fn inventory(&self) -> Inventory {
        let compiled = WalkDir::new(self.dir.join(LIBRARY)).into_iter().flatten();
        let compiled = compiled.map(|entry| entry.into_path());
        let needed = compiled.filter(|path| path.extension().is_some_and(|it| it != "trace"));
        let measure = |path: PathBuf| {
            Some((path.strip_prefix(&self.dir).ok()?.into(), fs::metadata(&path).ok()?.len()))
        };
        needed
            .chain([DUMPER, SAMPLER].map(|it| self.dir.join(it.file)))
            .filter_map(measure)
            .collect()
    }

    fn build(&self, Entry { name, module, .. }: Entry) -> Result<()> {
        let version = &self.toolchain.version;
        let _step = report::step("Building", format_args!("the {name} for Lean {version}, once"));
        for (name, text) in FILES {
            store::write(&self.dir.join(name), text.as_bytes())?;
        }
        let mut lake = self.toolchain.command("lake")?;
        // With its artifact cache, Lake may leave the compiled modules there alone.
        lake.env("LAKE_ARTIFACT_CACHE", "false");
        let output =
            lake.args(["build", "--quiet", &format!("+{module}")]).current_dir(&self.dir).output();
        let output = output.context("cannot run `lake`")?;
        if !output.status.success() {
            report::verbatim(String::from_utf8_lossy(&[output.stdout, output.stderr].concat()));
        }
        ensure!(output.status.success(), self.toolchain.worker_failure());
        Ok(())
    }

    /// One process reads one module: two modules may define the same names.
    pub fn read(
        &self,
        module: &Module,
        built: &BTreeMap<Module, Built>,
        samples: Option<&samples::Request>,
    ) -> Result<Reply> {
        let described =
            built.iter().filter_map(|(it, built)| Some((&*it.0, built.described.as_ref()?)));
        let signature = |primitive: &Primitive| {
            let (result, mut types) = primitive.signature();
            types.push(result);
            (primitive.symbol, types.join(" "))
        };
        let request = serde_json::to_vec(&Request {
            module: &module.0,
            artifacts: described.collect(),
            primitives: Primitive::all().map(signature).collect(),
            samples,
        })?;

        let own = self.dir.join(LIBRARY);
        let mut lean = self.toolchain.command("lean")?;
        let entry = if samples.is_some() { SAMPLER } else { DUMPER };
        lean.arg("--run").arg(self.dir.join(entry.file)).arg(PROTOCOL.to_string());
        lean.env("LEAN_PATH", env::join_paths(iter::once(&own).chain(&self.toolchain.lean_path))?);
        lean.env("LEAN_SRC_PATH", env::join_paths(&self.toolchain.source_path)?);
        lean.env("LEAN_BACKTRACE", "0");
        lean.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut lean = lean.spawn().context("cannot run `lean`")?;
        let input = lean.stdin.take();
        // If it ends without reading this, its own message says why.
        thread::spawn(move || input.map(|mut input| input.write_all(&request)));
        let output = lean.wait_with_output().context("cannot run `lean`")?;

        // The reply is the last line. The project's own meta code may have printed before it.
        let text = String::from_utf8_lossy(&output.stdout);
        let split = text.rsplit_once('\n').filter(|_| output.status.success());
        let (printed, reply) = split.unwrap_or((&text, ""));
        report::verbatim(format_args!("{printed}{}", String::from_utf8_lossy(&output.stderr)));
        ensure!(
            output.status.success(),
            "Lean could not read the module ({}); its own message is above",
            output.status
        );
        serde_json::from_str(reply).context("the worker's reply is malformed")
    }
}
