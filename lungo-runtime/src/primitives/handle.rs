//! `IO.FS.Handle`.

use super::primitives;
use crate::io::file::{Access, Handle};
use crate::io::{IoError, Release, code};
use crate::object::{Bytes, Ext, Own, Ref, Str};
use crate::stop::wait;
use std::fs::{File, TryLockError};

fn unlock_file(file: &File) -> std::io::Result<()> {
    /// Rust unlocks twice on Windows, and this is Wine's code for a file that is not locked.
    const LOCK_VIOLATION: i32 = 33;
    match file.unlock() {
        Err(error) if cfg!(windows) && code::of(&error) == Some(LOCK_VIOLATION) => Ok(()),
        result => result,
    }
}

fn try_lock_file(file: &File, exclusive: bool) -> std::io::Result<bool> {
    match if exclusive { file.try_lock() } else { file.try_lock_shared() } {
        Ok(()) => Ok(true),
        Err(TryLockError::WouldBlock) => Ok(false),
        Err(TryLockError::Error(error)) => Err(error),
    }
}

fn lock_file(file: &File, exclusive: bool) -> std::io::Result<()> {
    let attempt = || try_lock_file(file, exclusive).map(|is_ours| is_ours.then_some(())).transpose();
    wait::retry(attempt).unwrap_or_else(|| if exclusive { file.lock() } else { file.lock_shared() })
}

primitives! {
    all [Feature(Std)];

    "lean_io_prim_handle_mk" => fn open(release: &'static Release, path: Ref<'_, Str>, mode: u8) -> Own {
        let mut options = File::options();
        // The constructors of `IO.FS.Mode`.
        let (options, access) = match mode {
            0 => (options.read(true), Access::Read),
            1 => (options.write(true).create(true).truncate(true), Access::Write),
            2 => (options.write(true).create_new(true), Access::Write),
            3 => (options.read(true).write(true), Access::Write),
            // Windows locks no file that is open only for appending.
            _ => (options.read(cfg!(windows)).append(true).create(true), Access::Append),
        };
        release.attempt(|| {
            let path = code::without_nul(path.as_str())?;
            let file = options.open(path).map_err(|error| IoError::from(error).at(path))?;
            Ok(Handle::open(file, access))
        })
    }

    "lean_io_prim_handle_read" => fn read(release: &'static Release, handle: Ref<'_, Ext<Handle>>, count: usize) -> Own {
        release.result(handle.get().read_bytes(count))
    }

    "lean_io_prim_handle_get_line" => fn get_line(release: &'static Release, handle: Ref<'_, Ext<Handle>>) -> Own {
        release.result(handle.get().read_line())
    }

    "lean_io_prim_handle_write" => fn write(release: &'static Release, handle: Ref<'_, Ext<Handle>>, bytes: Ref<'_, Bytes>) -> Own {
        release.result(handle.get().write(bytes.items()))
    }

    "lean_io_prim_handle_put_str" => fn put_str(release: &'static Release, handle: Ref<'_, Ext<Handle>>, text: Ref<'_, Str>) -> Own {
        release.result(handle.get().write(text.items()))
    }

    "lean_io_prim_handle_flush" => fn flush(release: &'static Release, handle: Ref<'_, Ext<Handle>>) -> Own {
        release.result(handle.get().flush())
    }

    "lean_io_prim_handle_rewind" => fn rewind(release: &'static Release, handle: Ref<'_, Ext<Handle>>) -> Own {
        release.result(handle.get().rewind())
    }

    "lean_io_prim_handle_truncate" => fn truncate(release: &'static Release, handle: Ref<'_, Ext<Handle>>) -> Own {
        release.result(handle.get().truncate())
    }

    "lean_io_prim_handle_is_tty" => fn is_tty(handle: Ref<'_, Ext<Handle>>) -> bool {
        handle.get().is_terminal()
    }

    "lean_io_prim_handle_lock" => fn lock(release: &'static Release, handle: Ref<'_, Ext<Handle>>, exclusive: bool) -> Own {
        release.result(handle.get().file().and_then(|file| lock_file(file, exclusive)))
    }

    "lean_io_prim_handle_try_lock" => fn try_lock(release: &'static Release, handle: Ref<'_, Ext<Handle>>, exclusive: bool) -> Own {
        release.result(handle.get().file().and_then(|file| try_lock_file(file, exclusive)))
    }

    "lean_io_prim_handle_unlock" => fn unlock(release: &'static Release, handle: Ref<'_, Ext<Handle>>) -> Own {
        release.result(handle.get().file().and_then(unlock_file))
    }
}
