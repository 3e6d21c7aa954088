//! File access that other runs, and failures, cannot disturb.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};

use crate::report;

pub fn cannot(verb: &str, path: &Path) -> String {
    format!("cannot {verb} `{}`", path.display())
}

/// The absolute path, free of links, of something that exists.
pub fn locate(path: &Path) -> Result<PathBuf> {
    dunce::canonicalize(path).with_context(|| cannot("find", path))
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| cannot("read", path))
}

/// Replaces the file in one step, so that a reader sees the old bytes or the new.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let attempt = || -> io::Result<()> {
        let dir = path.parent().unwrap_or(path);
        fs::create_dir_all(dir)?;
        // Unlike `tempfile_in`, this gives the file ordinary permissions.
        let mut file = tempfile::Builder::new().make_in(dir, |path| File::create_new(path))?;
        file.write_all(bytes)?;
        file.persist(path)?;
        Ok(())
    };
    attempt().with_context(|| cannot("write", path))
}

/// Keeps other runs out of `dir`, which holds `what`, until the result is dropped.
pub fn lock(dir: &Path, what: &str) -> Result<File> {
    let attempt = || {
        fs::create_dir_all(dir)?;
        let file = File::create(dir.join("lungo.lock"))?;
        match file.try_lock() {
            Ok(()) => Ok(file),
            Err(TryLockError::Error(error)) => Err(error),
            Err(TryLockError::WouldBlock) => {
                report::status("Waiting", format_args!("for another run to finish with {what}"));
                file.lock().map(|()| file)
            }
        }
    };
    attempt().with_context(|| cannot("lock", dir))
}
