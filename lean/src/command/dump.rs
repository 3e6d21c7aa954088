//! `cargo lungo dump`.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use lungo_ir::{file, inputs};

use crate::{
    krate::Crate,
    lake,
    memo::{self, Memo},
    module::Module,
    project::{Job, Made, Project},
    report,
    samples::{self, Sampled, Wish},
    store, summary, watch,
};

/// Build Lean modules and write their dumps under the crate's `lean-ir/`
#[derive(clap::Args)]
pub struct Options {
    /// As `Shop.Cart`, `Shop/Cart` or the path of a `.lean` file [default: all that have a dump]
    #[arg(value_name = "MODULE")]
    modules: Vec<String>,
    /// The folder of the Lake project [default: the one last used, else the crate's `lean/`]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// The crate of the workspace that gets the dumps [default: the one in the working folder]
    #[arg(short, long, value_name = "NAME")]
    package: Option<String>,
    /// Refresh the dumps of every crate in the workspace
    #[arg(long, conflicts_with_all = ["modules", "project", "package"])]
    workspace: bool,
    /// Write no dump, and fail if one would change
    #[arg(long)]
    check: bool,
    /// Keep running, and dump again whenever an input is saved
    #[arg(long, conflicts_with = "check")]
    watch: bool,
    /// Try a version of Lean that would be refused
    #[arg(long)]
    allow_untested_lean: bool,
    /// Set by `cargo lungo sample`. Otherwise only samples that exist are made again.
    #[arg(skip)]
    pub sample: Option<Wish>,
}

/// Modules of one Lake project, as the user spelt them, for one crate.
struct Batch<'a> {
    krate: &'a Crate,
    project: PathBuf,
    names: Vec<String>,
}

/// A dump that has been made, and where it belongs.
struct Output<'a> {
    project: &'a Path,
    path: PathBuf,
    bytes: Vec<u8>,
    made: Made,
    sampled: Option<Sampled>,
}

impl Options {
    pub fn run(self) -> Result<()> {
        let crates = self.crates()?;
        let mut batches = Vec::new();
        for (krate, names) in &crates {
            batches.extend(self.batches(krate, names)?);
        }
        ensure!(
            !batches.is_empty(),
            "there is no dump to refresh; name a module, as in `cargo lungo dump Shop.Cart`{}",
            if self.workspace { "" } else { ", or pass `--workspace`" }
        );
        if self.watch {
            let projects: Vec<_> = batches.iter().map(|batch| batch.project.as_path()).collect();
            return watch::forever(&projects, |inputs| self.dump(&batches, inputs));
        }
        self.dump(&batches, &mut BTreeSet::new())
    }

    /// The crates to dump for, each with the modules that were named for it.
    fn crates(&self) -> Result<Vec<(Crate, Vec<String>)>> {
        if let Some(name) = &self.package {
            return Ok(vec![(Crate::named(name)?, self.modules.clone())]);
        }
        if !self.workspace
            && let Some(krate) = Crate::nearest()?
        {
            return Ok(vec![(krate, self.modules.clone())]);
        }
        let members = Crate::workspace()?;
        let mut chosen = BTreeMap::<_, Vec<_>>::new();
        if self.modules.is_empty() {
            chosen.extend(members.values().map(|krate| (krate.clone(), Vec::new())));
        }
        for name in &self.modules {
            let has_it = |krate: &&Crate| members.len() == 1 || krate.has_dump_of(name);
            let owners: Vec<_> = members.values().filter(has_it).collect();
            ensure!(
                !owners.is_empty(),
                "this is the root of a workspace, and none of its crates has a dump of `{name}` yet; \
                 run this in the crate that is to use it, or name that with `--package`: {}",
                Vec::from_iter(members.keys().map(String::as_str)).join(", ")
            );
            for owner in owners {
                chosen.entry(owner.clone()).or_default().push(name.clone());
            }
        }
        Ok(Vec::from_iter(chosen))
    }

    fn batches<'a>(&self, krate: &'a Crate, names: &[String]) -> Result<Vec<Batch<'a>>> {
        let names = match names.is_empty() {
            true => krate.dumped()?.iter().map(ToString::to_string).collect(),
            false => names.to_vec(),
        };
        let mut by_project = BTreeMap::<_, Vec<_>>::new();
        for name in names {
            let project = Project::locate(&self.project_of(&name, krate)?)?;
            by_project.entry(project).or_default().push(name);
        }
        Ok(by_project.into_iter().map(|(project, names)| Batch { krate, project, names }).collect())
    }

    fn project_of(&self, name: &str, krate: &Crate) -> Result<PathBuf> {
        if let Some(dir) = &self.project {
            return Ok(dir.clone());
        }
        let Some(path) = Module::source_file(name) else {
            return Ok(krate.project_of(&name.parse()?));
        };
        let path = store::locate(path)?;
        let dir = path.ancestors().find(|dir| lake::is_project(dir));
        dir.map(Path::to_owned).with_context(|| format!("`{name}` is not inside a Lake project"))
    }

    /// Does the work once, and adds to `inputs` the files that it depends on.
    fn dump(&self, batches: &[Batch], inputs: &mut BTreeSet<PathBuf>) -> Result<()> {
        let (mut outputs, mut current) = (Vec::new(), Vec::new());
        for batch in batches {
            outputs.extend(self.make(batch, &mut current, inputs)?);
        }
        if self.check {
            return check(&outputs);
        }
        let counts: Vec<_> =
            outputs.iter().flat_map(|it| &it.sampled).map(Sampled::count).collect();
        // Nothing is written until all are made, so that a failure leaves a consistent set.
        store::uninterrupted(|| outputs.into_iter().try_for_each(save))?;
        match current.as_slice() {
            [] => {}
            [path] => report::status("Unchanged", store::shown(path).display()),
            many => report::status("Unchanged", format_args!("{} dumps", many.len())),
        }
        counts.iter().for_each(|count| report::status("Sampled", count));
        Ok(())
    }

    /// Makes the dumps of `batch`, except those that it adds to `current`.
    fn make<'a>(
        &self,
        batch: &'a Batch,
        current: &mut Vec<PathBuf>,
        inputs: &mut BTreeSet<PathBuf>,
    ) -> Result<Vec<Output<'a>>> {
        let Batch { krate, project: dir, names } = batch;
        let mut opened = None;
        let open = || Project::open(dir, self.allow_untested_lean);
        let mut modules = BTreeSet::new();
        for name in names {
            let known = Module::source_file(name).map(|path| (path, krate.module_of_source(path)));
            modules.insert(match known {
                None => name.parse()?,
                Some((_, Some(module))) if self.recall(batch, &module).is_some() => module,
                Some((path, _)) => {
                    let project = opened.take().map_or_else(open, Ok)?;
                    opened.insert(project).module_at(path)?
                }
            });
        }

        let recall = |module: &Module| Some((module.clone(), self.recall(batch, module)?));
        let memos: Vec<_> = modules.iter().filter_map(recall).collect();
        if !memos.is_empty() && memo::lake_agrees(dir, &memos)? {
            for (module, memo) in memos {
                let path = krate.dump_path(&module);
                let outputs = [&path, &samples::path_beside(&path)];
                inputs.extend(memo.files().filter(|file| !outputs.contains(file)).cloned());
                current.push(path);
                modules.remove(&module);
            }
        }
        if modules.is_empty() {
            return Ok(Vec::new());
        }

        let modules = Vec::from_iter(modules);
        let mut samples = BTreeMap::new();
        for module in &modules {
            if let Some(request) =
                samples::Request::new(&krate.dump_path(module), module, self.sample)?
            {
                inputs.insert(request.inputs.clone());
                samples.insert(module.clone(), request);
            }
        }
        let job = Job { modules: &modules, krate, trust: !self.check, samples: &samples };
        let made = opened.map_or_else(open, Ok)?.dump(&job, inputs)?;
        let output = |(module, mut made): (_, Made)| {
            let path = krate.dump_path(module);
            let bytes = file::encode(&made.dump);
            let bytes = bytes.with_context(|| store::cannot("write", &path))?;
            let found = samples.get(module).zip(made.samples.take());
            let sampled = samples::finish(found, &made.dump, (&path, &bytes), &mut made.memo)?;
            Ok(Output { project: dir, path, bytes, made, sampled })
        };
        modules.iter().zip(made).map(output).collect()
    }

    fn recall(&self, batch: &Batch, module: &Module) -> Option<Memo> {
        (!self.check && self.sample.is_none())
            .then(|| Memo::recall(&batch.project, &batch.krate.dump_path(module)))?
    }
}

fn check(outputs: &[Output]) -> Result<()> {
    let mut outdated = 0;
    let sampled = outputs.iter().flat_map(|it| &it.sampled).map(|it| (&it.path, &it.bytes));
    let files: Vec<_> = outputs.iter().map(|it| (&it.path, &it.bytes)).chain(sampled).collect();
    for &(path, bytes) in &files {
        let is_same = store::read(path).is_ok_and(|old| old == *bytes);
        outdated += usize::from(!is_same);
        report::status(
            if is_same { "Unchanged" } else { "Outdated" },
            store::shown(path).display(),
        );
    }
    outputs.iter().flat_map(line_end_advice).for_each(report::warning);
    ensure!(
        outdated == 0,
        "{outdated} of {} {} would change; run the same command without `--check`",
        files.len(),
        if files.len() == outputs.len() { "dumps" } else { "files" }
    );
    Ok(())
}

fn line_end_advice(Output { path, made: Made { dump, .. }, .. }: &Output) -> Vec<String> {
    let Ok(old) = file::decode(&store::read(path).unwrap_or_default()) else { return Vec::new() };
    let differs = |input: &&inputs::Input| {
        old.inputs
            .iter()
            .any(|it| (&it.path, &it.part) == (&input.path, &input.part) && it != *input)
    };
    let changed = Vec::from_iter(dump.inputs.iter().filter(differs));
    inputs::line_end_advice(&changed, |path| dump.path_from_crate(path))
}

/// Writes a dump, unless the same bytes are there: Cargo would then rebuild its crate for nothing.
fn save(Output { project, path, bytes, made, sampled }: Output) -> Result<()> {
    let old = store::read(&path).unwrap_or_default();
    if old != bytes {
        store::write(&path, &bytes)?;
    }
    report::status(if old == bytes { "Unchanged" } else { "Wrote" }, store::shown(&path).display());
    let old = file::decode(&old).ok().filter(|old| old.verify().is_ok());
    summary::report(made.dump, old.unwrap_or_default());
    sampled.iter().try_for_each(Sampled::save)?;
    made.memo.save(project, &path, &bytes)
}
