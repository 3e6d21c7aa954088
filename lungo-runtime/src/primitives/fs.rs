//! Paths, directories and temporary files.
//!
//! Native Lean asks libc for some of these and libuv for others, and the errors show which.

use super::primitives;
use crate::platform::process::fill_random;
use crate::io::file::{Access, Handle};
use crate::io::{Boxed, Release, IoError, code, os_text, variables};
use crate::object::{Array, Int, Own, Ref, Str};
use std::fs::{self, DirBuilder, File, Metadata};
use std::path::{Path, PathBuf};
use std::time::{SystemTime, UNIX_EPOCH};
use std::{env, io};

// Lean's paths have no `\\?\` before them.
#[cfg(windows)]
use dunce::canonicalize;
#[cfg(not(windows))]
use std::fs::canonicalize;
#[cfg(unix)]
use std::os::unix::fs::{DirBuilderExt, MetadataExt, OpenOptionsExt, PermissionsExt};

/// The result of `action` on a path, whose error `decode` words.
fn on_path<'a, T: Boxed>(
    release: &Release,
    path: Ref<'a, Str>,
    decode: fn(io::Error) -> IoError,
    action: impl FnOnce(&'a str) -> io::Result<T>,
) -> Own {
    release.attempt(|| {
        let path = code::without_nul(path.as_str())?;
        action(path).map_err(|error| decode(error).at(path))
    })
}

/// An `IO.FS.SystemTime`: whole seconds rounded down, and nanoseconds after that.
fn time(time: io::Result<SystemTime>) -> Own {
    const BILLION: i128 = 1_000_000_000;
    let nanoseconds = match time.unwrap_or(UNIX_EPOCH).duration_since(UNIX_EPOCH) {
        Ok(after) => after.as_nanos() as i128,
        Err(before) => -(before.duration().as_nanos() as i128),
    };
    let seconds = Own::<Int>::from(nanoseconds.div_euclid(BILLION) as i64);
    Own::ctor_with(0, [seconds.any()], &(nanoseconds.rem_euclid(BILLION) as u32).to_ne_bytes())
}

/// An `IO.FS.Metadata`.
fn describe(metadata: Metadata) -> Own {
    let kinds = [metadata.is_dir(), metadata.is_file(), metadata.is_symlink()];
    let kind = kinds.iter().position(|&is| is).unwrap_or(kinds.len()) as u8;
    let links: u64 = std::cfg_select! {
        unix => metadata.nlink(),
        _ => 1,
    };
    let scalars = [&metadata.len().to_ne_bytes()[..], &links.to_ne_bytes(), &[kind]].concat();
    Own::ctor_with(0, [time(metadata.accessed()), time(metadata.modified())], &scalars)
}

fn set_mode(path: &str, mode: u32) -> io::Result<()> {
    let mut permissions = fs::metadata(path)?.permissions();
    std::cfg_select! {
        unix => permissions.set_mode(mode),
        _ => permissions.set_readonly(mode & 0o200 == 0),
    };
    fs::set_permissions(path, permissions)
}

/// As in libuv, a read-only file is removed on Windows too.
fn unlink(path: &str) -> io::Result<()> {
    let protected = |file: Metadata| file.is_file() && file.permissions().readonly();
    match fs::remove_file(path) {
        Err(_) if cfg!(windows) && fs::symlink_metadata(path).is_ok_and(protected) => {
            set_mode(path, 0o200)?;
            fs::remove_file(path).inspect_err(|_| drop(set_mode(path, 0)))
        }
        result => result,
    }
}

/// Calls `create` on new random names in the temporary folder until one is not taken.
fn temporary<T>(create: impl Fn(&Path) -> io::Result<T>) -> Result<(T, Own<Str>), IoError> {
    let chosen = variables::temporary_folder();
    let usual = || if cfg!(target_family = "wasm") { "/tmp".into() } else { env::temp_dir() };
    let folder = chosen.map_or_else(usual, PathBuf::from);
    loop {
        let mut random = [0; 4];
        fill_random(&mut random)?;
        let path = folder.join(format!("tmp.{:08x}", u32::from_ne_bytes(random)));
        // An empty name is not the working folder.
        let named = !folder.as_os_str().is_empty();
        match if named { create(&path) } else { Err(code::error(code::NOT_FOUND)) } {
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
            Err(error) if error.kind() == io::ErrorKind::NotFound => {
                return Err(IoError::uv(error).at(&folder.to_string_lossy()));
            }
            result => return Ok((result.map_err(IoError::uv)?, os_text(path))),
        }
    }
}

primitives! {
    all [Feature(Std)];

    "lean_io_metadata" => fn metadata(release: &'static Release, path: Ref<'_, Str>) -> Own {
        on_path(release, path, IoError::uv, |path| fs::metadata(path).map(describe))
    }

    "lean_io_symlink_metadata" => fn symlink_metadata(release: &'static Release, path: Ref<'_, Str>) -> Own {
        on_path(release, path, IoError::uv, |path| fs::symlink_metadata(path).map(describe))
    }

    "lean_io_read_dir" => fn read_dir(release: &'static Release, root: Ref<'_, Str>) -> Own {
        on_path(release, root, IoError::from, |path| {
            let entry = |entry: fs::DirEntry| (root.to_own(), os_text(entry.file_name())).boxed();
            fs::read_dir(path)?.map(|next| next.map(entry)).collect::<io::Result<Own<Array>>>()
        })
    }

    "lean_io_create_dir" => fn create_dir(release: &'static Release, path: Ref<'_, Str>) -> Own {
        on_path(release, path, IoError::from, fs::create_dir)
    }

    "lean_io_remove_dir" => fn remove_dir(release: &'static Release, path: Ref<'_, Str>) -> Own {
        on_path(release, path, IoError::from, fs::remove_dir)
    }

    "lean_io_remove_file" => fn remove_file(release: &'static Release, path: Ref<'_, Str>) -> Own {
        on_path(release, path, IoError::uv, unlink)
    }

    "lean_chmod" => fn chmod(release: &'static Release, path: Ref<'_, Str>, mode: u32) -> Own {
        on_path(release, path, IoError::from, |path| set_mode(path, mode))
    }

    "lean_io_process_set_current_dir" => fn set_current_dir(release: &'static Release, path: Ref<'_, Str>) -> Own {
        on_path(release, path, IoError::from, env::set_current_dir)
    }

    "lean_io_rename" => fn rename(release: &'static Release, old: Ref<'_, Str>, new: Ref<'_, Str>) -> Own {
        release.attempt(|| {
            let (old, new) = (code::without_nul(old.as_str())?, code::without_nul(new.as_str())?);
            fs::rename(old, new).map_err(|error| IoError::from(error).at(&format!("{old} and/or {new}")))
        })
    }

    "lean_io_hard_link" => fn hard_link(release: &'static Release, old: Ref<'_, Str>, new: Ref<'_, Str>) -> Own {
        release.attempt(|| {
            let (old, new) = (code::without_nul(old.as_str())?, code::without_nul(new.as_str())?);
            fs::hard_link(old, new).map_err(|error| IoError::uv(error).at(old))
        })
    }

    "lean_io_realpath" => fn real_path(release: &'static Release, path: Ref<'_, Str>) -> Own {
        on_path(release, path, |_| code::not_found(), |path| canonicalize(path).map(os_text))
    }

    "lean_io_app_path" => fn app_path(release: &'static Release) -> Own {
        release.result(env::current_exe().map(os_text).map_err(|_| IoError::new("failed to locate application")))
    }

    "lean_io_current_dir" => fn current_dir(release: &'static Release) -> Own {
        let failed = |_| IoError::new("failed to retrieve current working directory");
        release.result(env::current_dir().map(os_text).map_err(failed))
    }

    "lean_io_process_get_current_dir" => fn process_dir(release: &'static Release) -> Own {
        release.result(env::current_dir().map(os_text))
    }

    "lean_io_create_tempfile" => fn create_temp_file(release: &'static Release) -> Own {
        let mut options = File::options();
        #[cfg(unix)]
        options.mode(0o600);
        options.read(true).write(true).create_new(true);
        release.result(temporary(|path| options.open(path).map(|file| Handle::open(file, Access::Write))))
    }

    "lean_io_create_tempdir" => fn create_temp_dir(release: &'static Release) -> Own {
        let builder = &mut DirBuilder::new();
        #[cfg(unix)]
        builder.mode(0o700);
        release.result(temporary(|path| builder.create(path)).map(|((), path)| path))
    }
}
