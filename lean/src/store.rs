//! File access that is safe against concurrent runs, and against a run that fails midway.

use std::{
    env,
    fs::{self, File, TryLockError},
    io::{self, Write},
    path::{Path, PathBuf},
    process,
    sync::{Condvar, Mutex, Once},
    thread,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use serde::{Serialize, de::DeserializeOwned};

use crate::report;

pub fn cannot(verb: &str, path: &Path) -> String {
    format!("cannot {verb} `{}`", path.display())
}

/// The absolute path, free of links, of something that exists.
pub fn locate(path: &Path) -> Result<PathBuf> {
    dunce::canonicalize(path).with_context(|| cannot("find", path))
}

/// The way from `base` to `path`, spelt the same on every system.
pub fn relative(path: &Path, base: &Path) -> Result<String> {
    let same_drive = path.components().next() == base.components().next();
    let way = pathdiff::diff_paths(path, base).filter(|way| way.is_relative() && same_drive);
    let parts = way.as_ref().and_then(|way| way.iter().map(|part| part.to_str()).collect());
    let parts: Vec<&str> = parts.with_context(|| {
        format!("`{}` has no relative path in UTF-8 from `{}`", path.display(), base.display())
    })?;
    Ok(parts.join("/"))
}

/// `path` from the working folder, if it is inside that.
pub fn shown(path: &Path) -> &Path {
    env::current_dir().ok().and_then(|here| path.strip_prefix(here).ok()).unwrap_or(path)
}

pub fn hash(bytes: &[u8]) -> u64 {
    twox_hash::XxHash64::oneshot(0, bytes)
}

/// A number that changes when the file is written, made or removed.
pub fn stamp(path: &Path) -> u64 {
    let facts = fs::metadata(path).ok().map(|file| (file.len(), file.modified().ok()));
    hash(format!("{path:?} {facts:?}").as_bytes())
}

/// The [`stamp`] of several files.
pub fn stamps(paths: &[PathBuf]) -> u64 {
    hash(&Vec::from_iter(paths.iter().flat_map(|path| stamp(path).to_le_bytes())))
}

/// A note that [`save`] wrote, if it is there and whole.
pub fn load<T: DeserializeOwned>(path: &Path) -> Option<T> {
    serde_json::from_slice(&fs::read(path).ok()?).ok()
}

/// Writes a note for a later run, unless it has a path that is not UTF-8.
pub fn save(path: &Path, note: &impl Serialize) -> Result<()> {
    serde_json::to_vec(note).map_or(Ok(()), |bytes| write(path, &bytes))
}

pub fn read(path: &Path) -> Result<Vec<u8>> {
    fs::read(path).with_context(|| cannot("read", path))
}

/// Removes the file, if there is one.
pub fn remove(path: &Path) -> Result<()> {
    match fs::remove_file(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        outcome => outcome.with_context(|| cannot("remove", path)),
    }
}

/// Replaces the file in one step, so that a reader sees the old bytes or the new.
pub fn write(path: &Path, bytes: &[u8]) -> Result<()> {
    let attempt = || -> io::Result<()> {
        let dir = path.parent().unwrap_or(path);
        fs::create_dir_all(dir)?;
        // Unlike `tempfile_in`, this gives the file ordinary permissions.
        let mut file = tempfile::Builder::new().make_in(dir, |path| File::create_new(path))?;
        file.write_all(bytes)?;
        replace(&file.into_temp_path(), path)
    };
    uninterrupted(attempt).with_context(|| cannot("write", path))
}

/// Windows refuses this while another program, such as a virus scanner, has either file open.
fn replace(new: &Path, old: &Path) -> io::Result<()> {
    /// `ERROR_ACCESS_DENIED` and `ERROR_SHARING_VIOLATION`.
    const BUSY: [Option<i32>; 2] = [Some(5), Some(32)];
    let deadline = Instant::now() + Duration::from_secs(5);
    loop {
        match fs::rename(new, old) {
            Err(error)
                if cfg!(windows)
                    && BUSY.contains(&error.raw_os_error())
                    && Instant::now() < deadline =>
            {
                thread::sleep(Duration::from_millis(20));
            }
            outcome => return outcome,
        }
    }
}

/// Runs `work`, and puts off Ctrl-C and the like until it is done. Only such work makes temporary files.
pub fn uninterrupted<T>(work: impl FnOnce() -> T) -> T {
    /// What a shell reports for a program that Ctrl-C ended.
    const INTERRUPTED: i32 = 130;
    static HANDLER: Once = Once::new();
    static BUSY: Mutex<usize> = Mutex::new(0);
    static DONE: Condvar = Condvar::new();
    HANDLER.call_once(|| {
        // This fails if the parent has us ignore a signal, as `nohup` does, and that should stand.
        let _ = ctrlc::try_set_handler(|| {
            let _idle = DONE.wait_while(BUSY.lock().unwrap(), |busy| *busy > 0);
            process::exit(INTERRUPTED)
        });
    });
    *BUSY.lock().unwrap() += 1;
    let result = work();
    *BUSY.lock().unwrap() -= 1;
    DONE.notify_all();
    result
}

/// Keeps other runs out of `dir`, which holds `what`, until the result is dropped.
pub fn lock(dir: &Path, what: &str) -> Result<File> {
    let attempt = || {
        fs::create_dir_all(dir)?;
        // On Windows a lock also keeps others from truncating the file.
        let file = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(dir.join("lungo.lock"))?;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_file_is_replaced_under_its_reader() {
        let dir = tempfile::tempdir().unwrap();
        let path = dir.path().join("Shop/Cart.bir");
        write(&path, b"old").unwrap();
        let mut options = File::options();
        // Like most Windows programs, and unlike Rust's, this reader lets nobody delete the file.
        #[cfg(windows)]
        std::os::windows::fs::OpenOptionsExt::share_mode(&mut options, 1);
        let reader = options.read(true).open(&path).unwrap();
        let reader = thread::spawn(|| {
            thread::sleep(Duration::from_millis(200));
            io::read_to_string(reader).unwrap()
        });
        write(&path, b"new").unwrap();
        assert_eq!((reader.join().unwrap(), read(&path).unwrap()), ("old".into(), b"new".into()));
        assert_eq!(fs::read_dir(dir.path().join("Shop")).unwrap().count(), 1);
    }

    #[test]
    fn a_second_run_waits_for_the_lock() {
        let dir = tempfile::tempdir().unwrap();
        let first = lock(dir.path(), "the test").unwrap();
        thread::scope(|scope| {
            let second = scope.spawn(|| lock(dir.path(), "the test").unwrap());
            thread::sleep(Duration::from_millis(100));
            assert!(!second.is_finished());
            drop(first);
        });
    }

    #[test]
    fn paths_in_a_dump_are_spelt_alike_everywhere() {
        let dir = tempfile::tempdir().unwrap();
        let [base, file] = ["crate/lean", "tax/Größe/Rate.lean"].map(|it| dir.path().join(it));
        write(&file, b"").unwrap();
        fs::create_dir_all(&base).unwrap();
        let way = relative(&locate(&file).unwrap(), &locate(&base).unwrap());
        assert_eq!(way.unwrap(), "../../tax/Größe/Rate.lean");
        if cfg!(windows) {
            assert!(relative(Path::new(r"D:\tax"), Path::new(r"C:\crate")).is_err());
        }
    }
}
