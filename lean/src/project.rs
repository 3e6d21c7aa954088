//! A Lake project, and making dumps of its modules.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::File,
    path::{Path, PathBuf},
    thread,
    time::SystemTime,
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use lungo_compiler::primitive::unsupported_initializer;
use lungo_ir::{Dump, file, samples::Found};
use rayon::prelude::*;

use crate::{
    causes,
    inputs::Snapshot,
    integrity::Integrity,
    krate::Crate,
    lake::{self, Built, Lake},
    memo::Memo,
    module::Module,
    rebuild, report, samples, store,
    toolchain::Toolchain,
    worker::{Reply, Worker},
};

/// How often to start again because an input or a compiled module was written meanwhile.
const ATTEMPTS: usize = 3;

/// A Lake project whose Lean is found and accepted.
pub struct Project(Lake);

/// A dump that is yet to be written.
pub struct Made {
    pub dump: Dump,
    pub memo: Memo,
    pub samples: Option<Found>,
}

/// What one call of [`Project::dump`] is to do.
pub struct Job<'a> {
    pub modules: &'a [Module],
    pub krate: &'a Crate,
    /// Whether to rely on what earlier runs noted.
    pub trust: bool,
    /// For the modules that are to be sampled too.
    pub samples: &'a BTreeMap<Module, samples::Request>,
}

/// How one attempt to read the compiled modules ended.
enum Reading {
    Done(Vec<Reply>, BTreeMap<Module, Built>),
    /// Another program wrote what this names, so the replies may not be of the sources.
    Disturbed(String),
}

impl Project {
    /// Opens the project in `dir`, which is an absolute path.
    pub fn open(dir: &Path, allow_untested_lean: bool) -> Result<Self> {
        let toolchain = lake::lock(dir).and_then(|_lock| Toolchain::of(dir));
        let toolchain =
            toolchain.map_err(|error| causes::explain(error, dir, lake::lakefile(dir)))?;
        toolchain.accept(allow_untested_lean)?;
        Ok(Project(Lake { dir: dir.to_owned(), toolchain }))
    }

    /// The absolute path of the project in `dir`.
    pub fn locate(dir: &Path) -> Result<PathBuf> {
        ensure!(
            lake::is_project(dir),
            "there is no Lake project in `{}`; make one with `cargo lungo init`, or name its \
             folder with `--project`",
            dir.display()
        );
        store::locate(dir)
    }

    /// The module whose source is the file `path`.
    pub fn module_at(&self, path: &Path) -> Result<Module> {
        lake::lock(&self.0.dir).and_then(|_lock| self.0.module_at(path))
    }

    /// Builds the modules, then dumps them, several at a time. It writes no dump.
    /// Even if it fails, it adds to `seen` the files that it has found to be inputs.
    pub fn dump(&self, job: &Job, seen: &mut BTreeSet<PathBuf>) -> Result<Vec<Made>> {
        let lake = &self.0;
        let is_ours = |module: &&Module| !lake.toolchain.has(module);
        let roots: Vec<_> = job.modules.iter().filter(is_ours).cloned().collect();
        let mut culprit = String::new();
        for _ in 0..ATTEMPTS {
            let lock = lake::lock(&lake.dir)?;
            if !roots.is_empty() {
                let names: Vec<_> = roots.iter().map(Module::to_string).collect();
                report::status("Building", names.join(", "));
            }
            let sources = lake.sources(&roots).map_err(|error| {
                let mut unknown = roots.iter().filter(|root| !lake.has_source(root));
                match unknown.find_map(|root| root.respelt(|it| lake.has_source(it))) {
                    Some(meant) => anyhow!("{error:#}\nhelp: did you mean `{meant}`?"),
                    None => causes::explain(error, &lake.dir, causes::sources_in(&lake.dir)),
                }
            })?;
            sources.iter().try_for_each(|(module, source)| module.check_case(source))?;
            let snapshot = Snapshot::take(lake, sources, job.krate.dir())?;
            seen.extend(snapshot.paths().cloned());
            snapshot.check_copies()?;
            let outcome = self.read(job, &roots, &snapshot, lock);

            // Lean may have read either version of such a file, whichever Lake has noted.
            let changed = snapshot.changed();
            if let Some(file) = changed.first() {
                let _lock = lake::lock(&lake.dir)?;
                snapshot
                    .readers(&changed)
                    .into_iter()
                    .try_for_each(|it| lake.forget(it).map(drop))?;
                culprit = format!("`{}`", store::shown(file).display());
            } else {
                match outcome? {
                    Reading::Disturbed(what) => culprit = what,
                    Reading::Done(replies, built) => {
                        let assemble = |(module, reply)| {
                            let made = self.assemble(module, reply, &snapshot, &built, job.krate);
                            made.with_context(|| format!("cannot dump {module}"))
                        };
                        return job.modules.iter().zip(replies).map(assemble).collect();
                    }
                }
            }
            report::status("Restarting", format_args!("as {culprit} changed meanwhile"));
        }
        bail!(
            "{culprit} keeps changing during the build, so no dump was changed; let any other build \
             of the project end, and try again"
        )
    }

    fn read(
        &self,
        job: &Job,
        roots: &[Module],
        snapshot: &Snapshot,
        lock: File,
    ) -> Result<Reading> {
        let lake = &self.0;
        let started = SystemTime::now();
        let built = rebuild::build(lake, roots, snapshot, job.trust);
        let sources = snapshot.sources.values().cloned();
        let built = built.map_err(|error| causes::explain(error, &lake.dir, sources))?;
        let mut integrity = Integrity::new(lake, &built, started);
        let check = || {
            let checked = integrity.check(roots);
            // Another run could have a module that includes a file compiled again under the worker.
            (checked, Some(lock).filter(|_| !snapshot.included.is_empty()))
        };
        let (replies, (checked, lock)) = thread::scope(|scope| {
            let check = scope.spawn(check);
            (self.ask_worker(job, &built), check.join().expect("the check does not panic"))
        });
        if let Some(culprit) = checked.map(|()| integrity.culprit())? {
            // A source that was saved meanwhile explains it, and costs only the modules that read it.
            if snapshot.changed().is_empty() {
                let _lock = lock.map_or_else(|| lake::lock(&lake.dir), Ok)?;
                integrity.discard()?;
            }
            return Ok(Reading::Disturbed(culprit));
        }
        let replies = replies?;
        let imported = replies.iter().flat_map(|reply| &reply.modules);
        for new in imported.filter(|it| !snapshot.sources.contains_key(it)) {
            if lake.has_source(new) {
                return Ok(Reading::Disturbed(format!("an import of {new}")));
            }
            ensure!(
                !lake.has_built(new),
                "{new} has no source, and is imported from an old build; restore the file, or remove \
                 the import and run `lake clean`"
            );
        }
        Ok(Reading::Done(replies, built))
    }

    fn ask_worker(&self, job: &Job, built: &BTreeMap<Module, Built>) -> Result<Vec<Reply>> {
        let worker = Worker::get(&self.0.toolchain, !job.samples.is_empty())?;
        let read = |module: &Module| {
            let samples = job.samples.get(module);
            let _step =
                report::step(if samples.is_some() { "Sampling" } else { "Dumping" }, module);
            worker.read(module, built, samples).with_context(|| format!("cannot dump {module}"))
        };
        job.modules.par_iter().map(read).collect()
    }

    fn assemble(
        &self,
        module: &Module,
        reply: Reply,
        snapshot: &Snapshot,
        built: &BTreeMap<Module, Built>,
        krate: &Crate,
    ) -> Result<Made> {
        let Lake { dir, toolchain } = &self.0;
        reply.warnings.iter().for_each(report::warning);
        let (sources, inputs) = snapshot.record(&reply.modules)?;
        let mut dump = Dump {
            module: module.to_string(),
            lean: toolchain.version.clone(),
            format: file::FORMAT,
            adapter: reply.adapter,
            project: store::relative(dir, krate.dir())?,
            sources,
            inputs,
            code: reply.code,
            interface: reply.interface,
            facts: reply.facts,
            promises: reply.promises,
        };
        dump.prune().with_context(|| {
            format!("lungo cannot use the code that Lean {} compiled", dump.lean)
        })?;
        if let Some(fault) = unsupported_initializer(&dump.code) {
            bail!("an initialiser runs before every export, and {fault}");
        }
        let files = reply.modules.iter().filter_map(|it| built.get(it)).flat_map(|it| &it.files);
        let library = toolchain.has(module).then(|| toolchain.commit.clone());
        let memo = Memo::new(library, snapshot.hashes(&reply.modules), files.cloned().collect());
        Ok(Made { dump, memo, samples: reply.samples })
    }
}
