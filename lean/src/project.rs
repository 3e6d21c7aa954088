//! A Lake project, and making dumps of its modules.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use lungo_ir::{Dump, source::Source};
use rayon::prelude::*;

use crate::{Crate, Module, report, store, toolchain::Toolchain, worker::Worker};

/// A Lake project whose Lean is found and accepted.
pub struct Project {
    dir: PathBuf,
    toolchain: Toolchain,
}

impl Project {
    /// Opens the project in `dir`.
    pub fn open(dir: &Path, allow_untested_lean: bool) -> Result<Self> {
        ensure!(
            is_project(dir),
            "there is no Lake project in `{}`; make one with `cargo lungo init`, or name its \
             folder with `--project`",
            dir.display()
        );
        let dir = store::locate(dir)?;
        let toolchain = Self::lock(&dir).and_then(|_lock| Toolchain::of(&dir))?;
        toolchain.accept(allow_untested_lean)?;
        Ok(Project { dir, toolchain })
    }

    /// Lake itself does not keep two runs apart.
    fn lock(dir: &Path) -> Result<fs::File> {
        store::lock(&dir.join(".lake"), "the Lake project")
    }

    /// The module whose source is the file `path`.
    pub(crate) fn module_at(&self, path: &Path) -> Result<Module> {
        let file = store::locate(path)?;
        let roots = self.toolchain.source_path.iter().flat_map(|root| store::locate(root));
        let ways = roots.flat_map(|root| file.strip_prefix(root));
        let shortest = ways.min_by_key(|way| way.iter().count());
        Module::of_file(shortest.with_context(|| {
            format!("`{}` is not in the Lake project `{}`", path.display(), self.dir.display())
        })?)
    }

    /// Builds `modules`, then dumps them for `krate`, several at a time. It writes no dump.
    pub fn dump(&self, modules: &[Module], krate: &Crate) -> Result<Vec<Dump>> {
        self.build(modules)?;
        let worker = Worker::get(&self.toolchain)?;
        let dump = |module| {
            self.dump_one(&worker, module, krate).with_context(|| format!("cannot dump {module}"))
        };
        modules.par_iter().map(dump).collect()
    }

    fn build(&self, modules: &[Module]) -> Result<()> {
        let library = self.toolchain.library();
        let ours = modules.iter().filter(|module| !library.join(module.file("olean")).exists());
        let names: Vec<_> = ours.map(Module::to_string).collect();
        if names.is_empty() {
            return Ok(());
        }
        let _lock = Self::lock(&self.dir)?;
        report::status("Building", names.join(", "));
        let mut lake = self.toolchain.command("lake");
        lake.arg("build").args(names.iter().map(|name| format!("+{name}")));
        let status = lake.current_dir(&self.dir).stdout(io::stderr()).status();
        ensure!(
            status.context("cannot run `lake`")?.success(),
            "`lake build` failed in `{}`, so no dump was changed; its own message is above",
            self.dir.display()
        );
        Ok(())
    }

    fn dump_one(&self, worker: &Worker, module: &Module, krate: &Crate) -> Result<Dump> {
        report::status("Dumping", module);
        let reply = worker.read(module)?;
        reply.warnings.iter().for_each(report::warning);
        let mut sources = Vec::new();
        for path in reply.modules.iter().filter_map(|module| self.source_of(module)) {
            let path_from_project = relative(&path, &self.dir)?;
            // Lake keeps fetched dependencies there, and its manifest pins them.
            if !path_from_project.split('/').any(|part| part == ".lake") {
                let hash = Source::hash_of(&store::read(&path)?);
                sources.push(Source { path: path_from_project, hash });
            }
        }
        let dump = Dump {
            module: module.to_string(),
            lean: self.toolchain.version.clone(),
            adapter: reply.adapter,
            project: relative(&self.dir, krate.dir())?,
            sources,
            code: reply.code,
            interface: reply.interface,
            facts: reply.facts,
        };
        dump.verify().with_context(|| {
            format!("lungo cannot use the code that Lean {} compiled", dump.lean)
        })?;
        Ok(dump)
    }

    fn source_of(&self, module: &Module) -> Option<PathBuf> {
        let mut roots = self.toolchain.source_path.iter();
        roots.find_map(|root| store::locate(&root.join(module.file("lean"))).ok())
    }
}

pub fn is_project(dir: &Path) -> bool {
    ["lakefile.toml", "lakefile.lean"].iter().any(|name| dir.join(name).exists())
}

/// The way from `base` to `path`, spelt the same on every system.
fn relative(path: &Path, base: &Path) -> Result<String> {
    let way = pathdiff::diff_paths(path, base).filter(|way| way.is_relative());
    let parts = way.as_ref().and_then(|way| way.iter().map(|part| part.to_str()).collect());
    let parts: Vec<&str> = parts.with_context(|| {
        format!("`{}` has no relative path in UTF-8 from `{}`", path.display(), base.display())
    })?;
    Ok(parts.join("/"))
}
