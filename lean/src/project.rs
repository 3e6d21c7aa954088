//! A Lake project, and making dumps of its modules.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs::File,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, bail, ensure};
use lungo_compiler::primitive::unsupported_initializer;
use lungo_ir::{Dump, file, samples::Found};
use rayon::prelude::*;

use crate::{
    inputs::Snapshot,
    krate::Crate,
    lake::{self, Built, Lake},
    memo::Memo,
    module::Module,
    rebuild, report, samples, store,
    toolchain::Toolchain,
    worker::{Reply, Worker},
};

/// How often to start again because an input was saved meanwhile.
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

impl Project {
    /// Opens the project in `dir`, which is an absolute path.
    pub fn open(dir: &Path, allow_untested_lean: bool) -> Result<Self> {
        let toolchain = lake::lock(dir).and_then(|_lock| Toolchain::of(dir))?;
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
            let (mut sources, imports) = lake.imports(&roots)?;
            sources.extend(imports.iter().filter_map(|it| Some((it.clone(), lake.source_of(it)?))));
            sources.iter().try_for_each(|(module, source)| module.check_case(source))?;
            let snapshot = Snapshot::take(lake, sources, job.krate.dir())?;
            seen.extend(snapshot.paths().cloned());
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
                let (replies, built) = outcome?;
                let mut imported = replies.iter().flat_map(|reply| &reply.modules);
                let is_new = |it: &&Module| !snapshot.sources.contains_key(it);
                let Some(new) = imported.find(|it| is_new(it) && lake.source_of(it).is_some())
                else {
                    let assemble = |(module, reply)| {
                        let made = self.assemble(module, reply, &snapshot, &built, job.krate);
                        made.with_context(|| format!("cannot dump {module}"))
                    };
                    return job.modules.iter().zip(replies).map(assemble).collect();
                };
                culprit = format!("an import of {new}");
            }
            report::status("Restarting", format_args!("as {culprit} changed meanwhile"));
        }
        bail!("{culprit} keeps changing during the build, so no dump was changed; try again")
    }

    fn read(
        &self,
        job: &Job,
        roots: &[Module],
        snapshot: &Snapshot,
        lock: File,
    ) -> Result<(Vec<Reply>, BTreeMap<Module, Built>)> {
        let built = rebuild::build(&self.0, roots, snapshot, job.trust)?;
        // Another run could have a module that includes a file compiled again under the worker.
        let _lock = Some(lock).filter(|_| !snapshot.included.is_empty());
        let worker = Worker::get(&self.0.toolchain, !job.samples.is_empty())?;
        let read = |module: &Module| {
            let samples = job.samples.get(module);
            let _step =
                report::step(if samples.is_some() { "Sampling" } else { "Dumping" }, module);
            worker.read(module, &built, samples).with_context(|| format!("cannot dump {module}"))
        };
        Ok((job.modules.par_iter().map(read).collect::<Result<_>>()?, built))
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
