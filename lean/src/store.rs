//! A crate's folder of dumps, and careful file access.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
};

use anyhow::{Context, Result};
use lungo_ir::{Dump, file};

use crate::{Module, report};

/// The folder of a Rust crate.
pub struct Crate(PathBuf);

impl Crate {
    /// The crate whose manifest is, or would be, in `dir`.
    pub fn at(dir: &Path) -> Result<Self> {
        let dir = dunce::canonicalize(dir).with_context(|| cannot("find", dir))?;
        Ok(Crate(dir))
    }

    /// The nearest crate that holds `dir`.
    pub fn around(dir: &Path) -> Result<Self> {
        let found = dir.ancestors().find(|dir| dir.join("Cargo.toml").exists());
        Self::at(found.with_context(|| {
            format!("there is no `Cargo.toml` in or above `{}`; run this in a crate", dir.display())
        })?)
    }

    /// Its absolute path.
    pub fn dir(&self) -> &Path {
        &self.0
    }

    /// Where the dump of `module` belongs.
    pub fn dump_path(&self, module: &Module) -> PathBuf {
        self.0.join("lean-ir").join(module.file("bir"))
    }

    /// Writes `dump` in its place, unless the same bytes are there.
    pub fn save(&self, dump: &Dump) -> Result<()> {
        let path = self.dump_path(&dump.module.parse()?);
        let bytes = file::encode(dump).with_context(|| cannot("write", &path))?;
        let shown = path.strip_prefix(&self.0)?.display();
        if fs::read(&path).is_ok_and(|old| old == bytes) {
            report::status("Unchanged", shown);
        } else {
            write(&path, &bytes)?;
            report::status("Wrote", shown);
        }
        Ok(())
    }
}

fn cannot(verb: &str, path: &Path) -> String {
    format!("cannot {verb} `{}`", path.display())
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
