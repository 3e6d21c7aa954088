//! `cargo lungo dump`.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, ensure};
use lungo_ir::Bundle;

use crate::{Crate, Project, project, report};

/// Build Lean modules and write their dumps under the crate's `lean-ir/`
#[derive(clap::Args)]
pub struct Options {
    /// As `Shop.Cart`, `Shop/Cart` or the path of a `.lean` file [default: all that have a dump]
    #[arg(value_name = "MODULE")]
    modules: Vec<String>,
    /// The folder of the Lake project [default: the one last used, else the crate's `lean/`]
    #[arg(long, value_name = "DIR")]
    project: Option<PathBuf>,
    /// Refresh the dumps of every crate in the workspace
    #[arg(long, conflicts_with_all = ["modules", "project"])]
    workspace: bool,
    /// Write no dump, and fail if one would change
    #[arg(long)]
    check: bool,
    /// Try a version of Lean that would be refused
    #[arg(long)]
    allow_untested_lean: bool,
}

impl Options {
    pub fn run(self) -> Result<()> {
        let crates = if self.workspace { Crate::workspace()? } else { vec![Crate::current()?] };
        let mut dumps = Vec::new();
        for krate in &crates {
            dumps.extend(self.make(krate)?.into_iter().map(|dump| (krate, dump)));
        }
        ensure!(
            !dumps.is_empty(),
            "there is no dump to refresh; name a module, as in `cargo lungo dump Shop.Cart`{}",
            if self.workspace { "" } else { ", or pass `--workspace`" }
        );
        // Nothing is written until all are made, so that a failure leaves a consistent set.
        let mut outdated = 0;
        for (krate, dump) in &dumps {
            if self.check {
                outdated += usize::from(!krate.check(dump)?);
            } else {
                krate.save(dump)?;
                summarize(dump);
            }
        }
        ensure!(
            outdated == 0,
            "{outdated} of {} dumps would change; run the same command without `--check`",
            dumps.len()
        );
        Ok(())
    }

    fn make(&self, krate: &Crate) -> Result<Vec<Bundle>> {
        let names = match self.modules.is_empty() {
            true => krate.dumped()?.iter().map(ToString::to_string).collect(),
            false => self.modules.clone(),
        };
        let mut by_project = BTreeMap::<_, Vec<_>>::new();
        for name in &names {
            by_project.entry(self.project_of(name, krate)?).or_default().push(name);
        }
        let mut dumps = Vec::new();
        for (dir, names) in by_project {
            let project = Project::open(&dir, self.allow_untested_lean)?;
            let modules = names.into_iter().map(|name| match source_file(name) {
                Some(path) => project.module_at(path),
                None => name.parse(),
            });
            let modules = Vec::from_iter(modules.collect::<Result<BTreeSet<_>>>()?);
            dumps.extend(project.dump(&modules, krate)?);
        }
        Ok(dumps)
    }

    fn project_of(&self, name: &str, krate: &Crate) -> Result<PathBuf> {
        if let Some(dir) = &self.project {
            return Ok(dir.clone());
        }
        let Some(path) = source_file(name) else {
            // A dump that cannot be read is about to be replaced.
            let last_used = krate.load(&name.parse()?).map(|bundle| bundle.dump.project);
            return Ok(krate.dir().join(last_used.as_deref().unwrap_or("lean")));
        };
        let path = crate::store::locate(path)?;
        let dir = path.ancestors().find(|dir| project::is_project(dir));
        dir.map(Path::to_owned).with_context(|| format!("`{name}` is not inside a Lake project"))
    }
}

/// `name` as a path, if it is that of a Lean file.
pub fn source_file(name: &str) -> Option<&Path> {
    name.ends_with(".lean").then(|| Path::new(name))
}

fn summarize(dump: &Bundle) {
    for omitted in &dump.interface.omitted {
        report::status("Left out", format_args!("{}: {}", omitted.name, omitted.reason));
    }
    let items = dump.facts.items.values();
    let all = items.chain(dump.facts.theorems.iter().map(|theorem| &theorem.item));
    for name in all.filter_map(|item| item.sorry()).collect::<BTreeSet<_>>() {
        report::warning(format_args!("`{name}` contains `sorry`"));
    }
}
