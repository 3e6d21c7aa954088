//! `dump --watch`.

use std::{
    collections::BTreeSet,
    path::{Path, PathBuf},
    sync::mpsc,
    thread,
    time::Duration,
};

use anyhow::{Context, Result};
use notify::{Event, Watcher};
use walkdir::{DirEntry, WalkDir};

use crate::{report, store};

/// An editor saves a file in several steps, and Git changes many files at once.
const QUIET: Duration = Duration::from_millis(100);

/// Runs `dump` now, and again after each change in `projects` or to the inputs that it reports.
pub fn forever(
    projects: &[&Path],
    mut dump: impl FnMut(&mut BTreeSet<PathBuf>) -> Result<()>,
) -> Result<()> {
    let (sender, events) = mpsc::channel::<notify::Result<Event>>();
    let mut watcher = notify::recommended_watcher(sender).context("cannot watch for changes")?;
    let (mut inputs, mut watched) = (BTreeSet::new(), BTreeSet::new());
    // Folders are watched, not files, since saving often replaces a file. This says if one is new.
    let mut follow = |inputs: &BTreeSet<PathBuf>| -> Result<bool> {
        let parents = inputs.iter().filter_map(|path| path.parent()).filter(|dir| dir.is_dir());
        let all = projects.iter().flat_map(|dir| folders(dir)).chain(parents.map(Path::to_owned));
        let all = BTreeSet::from_iter(all);
        // A folder that was deleted and made again needs a new watch.
        for dir in all.iter().filter(|dir| dir.is_dir()) {
            let outcome = watcher.watch(dir, notify::RecursiveMode::NonRecursive);
            outcome.with_context(|| store::cannot("watch", dir))?;
        }
        let is_more = !all.is_subset(&watched);
        watched = all;
        Ok(is_more)
    };
    loop {
        follow(&inputs)?;
        if let Err(error) = dump(&mut inputs) {
            report::error(&error);
        }
        // A file in a folder that had no watch may have been saved already.
        if follow(&inputs)? {
            continue;
        }
        report::status("Watching", "for changes; press Ctrl-C to stop");
        let matters = |path: &PathBuf| {
            let is_lean = path.extension().is_some_and(|extension| extension == "lean");
            let is_setting = ["lakefile.toml", "lake-manifest.json", "lean-toolchain"]
                .iter()
                .any(|name| path.ends_with(name));
            is_lean || is_setting || inputs.contains(path)
        };
        loop {
            let event = events.recv()?.context("cannot watch for changes")?;
            if event.kind.is_access() {
                continue;
            }
            let is_new_folder = event.paths.iter().any(|path| path.is_dir()) && follow(&inputs)?;
            if is_new_folder || event.need_rescan() || event.paths.iter().any(matters) {
                break;
            }
        }
        thread::sleep(QUIET);
        events.try_iter().for_each(drop);
    }
}

/// `project` and the folders in it, but for hidden ones and those that a tool fills.
fn folders(project: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    let is_wanted = |entry: &DirEntry| {
        let name = entry.file_name().to_string_lossy();
        let is_output = name == "lean-ir" || entry.path().join("CACHEDIR.TAG").exists();
        entry.depth() == 0 || (entry.file_type().is_dir() && !name.starts_with('.') && !is_output)
    };
    WalkDir::new(project).into_iter().filter_entry(is_wanted).flatten().map(DirEntry::into_path)
}
