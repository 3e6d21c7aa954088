//! Shows that the compiled modules which the worker reads were made from the sources as they are now.
//!
//! Lake does not lock its build folder, so another run of Lake, or a `lean` that such a run left behind, can overwrite
//! a module at any time. Three checks rule that out. They use the module's *trace*, the file in which Lake records the
//! hashes of a build's inputs and outputs.
//!
//! 1. After the build, Lake finds that the trace of each module matches its source.
//! 2. Each compiled file has the hash that its trace gives.
//! 3. No trace or compiled file is written from before those checks until the worker has finished.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    time::SystemTime,
};

use anyhow::Result;

use crate::{
    lake::{self, Built, Lake},
    module::Module,
    store,
};

/// The compiled modules of one build.
pub struct Integrity<'a> {
    lake: &'a Lake,
    /// Those in Lake's cache are named by their contents, so they cannot be overwritten.
    local: Vec<Local<'a>>,
    /// Whether the first fact holds.
    is_built: bool,
    /// If a fact fails, a module that was compiled since this moment may have inlined the wrong code.
    doubtful_since: SystemTime,
}

/// A module in a build folder.
struct Local<'a> {
    module: &'a Module,
    files: &'a [PathBuf],
    stamp: u64,
    /// Whether it fails the second fact.
    is_foreign: bool,
}

fn stamp(files: &[PathBuf]) -> u64 {
    store::stamps(files) ^ store::stamp(&files[0].with_extension("trace"))
}

fn written(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|file| file.modified()).ok()
}

/// The file in which Lake notes the hash of `file`. Lake computes that again only if the note is missing.
fn hash_note(file: &Path) -> PathBuf {
    file.with_added_extension("hash")
}

impl<'a> Integrity<'a> {
    /// Looks at the modules of a build that `started` then, and has just ended.
    pub fn new(lake: &'a Lake, built: &'a BTreeMap<Module, Built>, started: SystemTime) -> Self {
        let local = built.iter().filter(|(_, built)| built.is_local);
        let local = local.map(|(module, Built { files, .. })| Local {
            module,
            files,
            stamp: stamp(files),
            is_foreign: false,
        });
        Integrity { lake, local: local.collect(), is_built: false, doubtful_since: started }
    }

    /// Checks the first two facts. It writes no file that the worker reads.
    pub fn check(&mut self, roots: &[Module]) -> Result<()> {
        for file in self.local.iter().flat_map(|it| it.files) {
            if written(file) > written(&hash_note(file)) {
                store::remove(&hash_note(file))?;
            }
        }
        self.is_built = self.lake.is_built(roots)?;
        for Local { files, is_foreign, .. } in &mut self.local {
            for (extension, expected) in lake::output_hashes(&files[0]) {
                let file = files[0].with_extension(extension);
                match files.contains(&file).then(|| fs::read_to_string(hash_note(&file))) {
                    Some(Ok(hash)) if hash != expected => {
                        *is_foreign = true;
                        let since = self.doubtful_since;
                        self.doubtful_since = written(&file).map_or(since, |time| time.min(since));
                    }
                    // Lake has used its cache instead, so nothing vouches for this file.
                    Some(Err(_)) if self.is_built => *is_foreign = true,
                    _ => {}
                }
            }
        }
        Ok(())
    }

    /// What fails one of the three facts, once the worker has finished.
    pub fn culprit(&self) -> Option<String> {
        match self.local.iter().find(|it| it.is_foreign || stamp(it.files) != it.stamp) {
            Some(Local { module, .. }) => Some(format!("the compiled form of {module}")),
            None => (!self.is_built).then(|| "a file that Lake built".to_owned()),
        }
    }

    /// Makes the next build replace every module that is in doubt.
    pub fn discard(&self) -> Result<()> {
        for Local { module, files, is_foreign, .. } in &self.local {
            if files.iter().any(|file| written(file) >= Some(self.doubtful_since)) {
                self.lake.forget(module)?;
            }
            if *is_foreign {
                files.iter().try_for_each(|file| store::remove(file))?;
            }
        }
        Ok(())
    }
}
