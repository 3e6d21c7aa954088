//! Notes of how each dump was made, so that a run with nothing to do need not make it again.

use std::{
    collections::BTreeMap,
    env, fs,
    path::{Path, PathBuf},
    process::Command,
};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::{lake, module::Module, store, toolchain::Toolchain};

/// The state of the world in which a dump was made.
#[derive(Serialize, Deserialize)]
pub struct Memo {
    /// Which build of this command made it.
    command: u64,
    /// For a module of Lean's own library, the commit of that Lean. Lake watches over the others.
    library: Option<String>,
    /// A hash of each file that the user edits, and of the dump.
    hashes: BTreeMap<PathBuf, u64>,
    /// The compiled modules that the worker read.
    built: Vec<PathBuf>,
    stamps: u64,
}

fn this_command() -> u64 {
    env::current_exe().map_or(0, |path| store::stamp(&path))
}

fn place(project: &Path, dump: &Path) -> PathBuf {
    let key = store::hash(dump.as_os_str().as_encoded_bytes());
    project.join(format!(".lake/lungo/dumps/{key:016x}.json"))
}

impl Memo {
    pub fn new(
        library: Option<String>,
        hashes: BTreeMap<PathBuf, u64>,
        built: Vec<PathBuf>,
    ) -> Self {
        Memo { command: this_command(), library, hashes, stamps: store::stamps(&built), built }
    }

    /// Notes that the result also depends on the file `path`, which has this hash.
    pub fn note(&mut self, path: PathBuf, hash: u64) {
        self.hashes.insert(path, hash);
    }

    /// Notes that the file `dump`, which holds `bytes`, was made in this state.
    pub fn save(mut self, project: &Path, dump: &Path, bytes: &[u8]) -> Result<()> {
        self.hashes.insert(dump.to_owned(), store::hash(bytes));
        store::save(&place(project, dump), &self)
    }

    /// The memo for the file `dump`, if no file that it lists has changed.
    pub fn recall(project: &Path, dump: &Path) -> Option<Self> {
        let is_same = |(path, hash): (&PathBuf, &u64)| {
            store::hash(&fs::read(path).unwrap_or_default()) == *hash
        };
        store::load::<Memo>(&place(project, dump)).filter(|memo| {
            memo.command == this_command()
                && memo.hashes.iter().all(is_same)
                && memo.stamps == store::stamps(&memo.built)
        })
    }

    /// The dump's inputs, and the dump.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.hashes.keys()
    }
}

/// Whether Lake has nothing to do for these modules either. Only it knows which Lean elan now
/// chooses, and what a `lakefile.lean` makes of the environment.
pub fn lake_agrees(project: &Path, memos: &[(Module, Memo)]) -> Result<bool> {
    let _lock = lake::lock(project)?;
    let (library, own): (Vec<_>, Vec<_>) = memos.iter().partition(|it| it.1.library.is_some());
    let same_lean = library.is_empty()
        || Toolchain::of(project)
            .is_ok_and(|now| library.iter().all(|it| it.1.library.as_ref() == Some(&now.commit)));
    let mut lake = Command::new("lake");
    lake.args(["build", "--no-build"]).current_dir(project);
    lake.args(own.iter().map(|(module, _)| lake::facet(module, "olean")));
    Ok(same_lean && (own.is_empty() || lake.output().is_ok_and(|output| output.status.success())))
}
