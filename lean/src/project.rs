//! A Lake project, and making dumps of its modules.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Stdio,
};

use anyhow::{Context, Result, ensure};
use lungo_ir::{
    Bundle, Dump,
    section::inputs::{Input, Inputs, Part},
    source::Source,
};
use rayon::prelude::*;

use crate::{
    Crate, Module, report, store,
    toolchain::Toolchain,
    worker::{Reply, Worker},
};

type Files = BTreeMap<Module, PathBuf>;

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

    /// Has Lake build `targets`, and gives the file that each stands for.
    fn query(&self, targets: &[String]) -> Result<Vec<PathBuf>> {
        if targets.is_empty() {
            return Ok(Vec::new());
        }
        let _lock = Self::lock(&self.dir)?;
        let mut lake = self.toolchain.command("lake");
        lake.args(["query", "--json"]).args(targets).current_dir(&self.dir);
        let output = lake.stderr(Stdio::inherit()).output().context("cannot run `lake`")?;
        ensure!(
            output.status.success(),
            "Lake failed in `{}`, so no dump was changed; its own message is above",
            self.dir.display()
        );
        let files = serde_json::Deserializer::from_slice(&output.stdout).into_iter();
        files.collect::<Result<_, _>>().context("cannot read the answer of `lake query`")
    }

    /// The module whose source is the file `path`.
    pub(crate) fn module_at(&self, path: &Path) -> Result<Module> {
        let compiled = self.query(&[format!("{}:olean", store::locate(path)?.display())])?;
        let mut roots = self.toolchain.lean_path.iter();
        let way = roots.find_map(|root| compiled.first()?.strip_prefix(root).ok());
        Module::of_file(way.with_context(|| format!("`{}` is not a module", path.display()))?)
    }

    /// Builds `modules`, then dumps them for `krate`, several at a time. It writes no dump.
    pub fn dump(&self, modules: &[Module], krate: &Crate) -> Result<Vec<Bundle>> {
        let built = self.build(modules)?;
        let worker = Worker::get(&self.toolchain)?;
        let dump = |module: &Module| {
            report::status("Dumping", module);
            let reply = worker.read(module);
            reply
                .and_then(|reply| self.assemble(module, reply, &built, krate))
                .with_context(|| format!("cannot dump {module}"))
        };
        modules.par_iter().map(dump).collect()
    }

    /// Gives the source file of each module that is not the toolchain's.
    fn build(&self, modules: &[Module]) -> Result<Files> {
        let library = self.toolchain.library();
        let ours = modules.iter().filter(|module| !library.join(module.file("olean")).exists());
        let ours: Vec<_> = ours.cloned().collect();
        let names: Vec<_> = ours.iter().map(Module::to_string).collect();
        if !names.is_empty() {
            report::status("Building", names.join(", "));
        }
        let targets =
            ["lean", "olean"].map(|kind| names.iter().map(move |n| format!("+{n}:{kind}")));
        let files = self.query(&Vec::from_iter(targets.into_iter().flatten()))?;
        Ok(ours.into_iter().zip(files).collect())
    }

    /// The search path lacks the roots of executables, but no other module can import one.
    fn source_of(&self, module: &Module, built: &Files) -> Option<PathBuf> {
        let libraries = self.toolchain.source_path.iter().map(|dir| dir.join(module.file("lean")));
        built
            .get(module)
            .cloned()
            .into_iter()
            .chain(libraries)
            .find_map(|it| store::locate(&it).ok())
    }

    fn assemble(
        &self,
        module: &Module,
        reply: Reply,
        built: &Files,
        krate: &Crate,
    ) -> Result<Bundle> {
        reply.warnings.iter().for_each(report::warning);
        let mut sources = Vec::new();
        for path in reply.modules.iter().filter_map(|import| self.source_of(import, built)) {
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
        let mut dump = Bundle::new(dump, reply.sections);
        let pinned = fs::read(self.dir.join("lean-toolchain")).ok().map(|text| Input {
            path: "lean-toolchain".into(),
            hash: Part::Words.hash_of(&text),
            part: Part::Words,
        });
        dump.sections.inputs = Some(Inputs(Vec::from_iter(pinned)));
        dump.verify().with_context(|| {
            format!("lungo cannot use the code that Lean {} compiled", dump.lean)
        })?;
        Ok(dump)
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
