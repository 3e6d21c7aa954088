//! `IO.FS.Handle`.

use super::primitives;
use crate::io::file::{Access, Handle};
use crate::io::{Host, IoError, code, lossy};
use crate::object::{Bytes, Ext, Own, Ref, Str};
use std::fs::{File, TryLockError};
use std::io::{self, BufRead, ErrorKind};

/// The most that `read` allocates before it knows that there is so much to read.
const EAGER: usize = 1 << 26;

/// Reads `count` bytes, or fewer if the input ends or fails after the first.
fn read_up_to(input: &mut dyn BufRead, count: usize) -> io::Result<Own<Bytes>> {
    let mut bytes = Own::<Bytes>::with_capacity(count.min(EAGER));
    while bytes.lend().len() < count {
        match input.fill_buf() {
            Ok([]) => break,
            Ok(chunk) => {
                let used = chunk.len().min(count - bytes.lend().len());
                bytes.extend_from_slice(&chunk[..used]);
                input.consume(used);
            }
            Err(error) if error.kind() == ErrorKind::Interrupted => {}
            Err(error) if bytes.lend().is_empty() => return Err(error),
            Err(_) => break,
        }
    }
    Ok(bytes)
}

primitives! {
    "lean_io_prim_handle_mk" => fn open(host: &'static Host, path: Ref<'_, Str>, mode: u8) -> Own {
        let mut options = File::options();
        // The constructors of `IO.FS.Mode`.
        let (options, access) = match mode {
            0 => (options.read(true), Access::Read),
            1 => (options.write(true).create(true).truncate(true), Access::Write),
            2 => (options.write(true).create_new(true), Access::Write),
            3 => (options.read(true).write(true), Access::Write),
            _ => (options.append(true).create(true), Access::Append),
        };
        host.attempt(|| {
            let path = code::without_nul(path.as_str())?;
            let file = options.open(path).map_err(|error| IoError::from(error).at(path))?;
            Ok(Handle::open(file, access))
        })
    }

    "lean_io_prim_handle_read" => fn read(host: &'static Host, handle: Ref<'_, Ext<Handle>>, count: usize) -> Own {
        host.attempt(|| {
            code::check_size(count)?;
            handle.get().read(|input| read_up_to(input, count))
        })
    }

    "lean_io_prim_handle_get_line" => fn get_line(host: &'static Host, handle: Ref<'_, Ext<Handle>>) -> Own {
        let mut line = Vec::new();
        host.result(handle.get().read(|input| input.read_until(b'\n', &mut line)).map(|_| lossy(&line)))
    }

    "lean_io_prim_handle_write" => fn write(host: &'static Host, handle: Ref<'_, Ext<Handle>>, bytes: Ref<'_, Bytes>) -> Own {
        host.result(handle.get().write(bytes.items()))
    }

    "lean_io_prim_handle_put_str" => fn put_str(host: &'static Host, handle: Ref<'_, Ext<Handle>>, text: Ref<'_, Str>) -> Own {
        host.result(handle.get().write(text.items()))
    }

    "lean_io_prim_handle_flush" => fn flush(host: &'static Host, handle: Ref<'_, Ext<Handle>>) -> Own {
        host.result(handle.get().flush())
    }

    "lean_io_prim_handle_rewind" => fn rewind(host: &'static Host, handle: Ref<'_, Ext<Handle>>) -> Own {
        host.result(handle.get().rewind())
    }

    "lean_io_prim_handle_truncate" => fn truncate(host: &'static Host, handle: Ref<'_, Ext<Handle>>) -> Own {
        host.result(handle.get().truncate())
    }

    "lean_io_prim_handle_is_tty" => fn is_tty(handle: Ref<'_, Ext<Handle>>) -> bool {
        handle.get().is_terminal()
    }

    "lean_io_prim_handle_lock" => fn lock(host: &'static Host, handle: Ref<'_, Ext<Handle>>, exclusive: bool) -> Own {
        host.result(handle.get().file().and_then(if exclusive { File::lock } else { File::lock_shared }))
    }

    "lean_io_prim_handle_try_lock" => fn try_lock(host: &'static Host, handle: Ref<'_, Ext<Handle>>, exclusive: bool) -> Own {
        host.attempt(|| {
            let file = handle.get().file()?;
            match if exclusive { file.try_lock() } else { file.try_lock_shared() } {
                Ok(()) => Ok(true),
                Err(TryLockError::WouldBlock) => Ok(false),
                Err(TryLockError::Error(error)) => Err(error.into()),
            }
        })
    }

    "lean_io_prim_handle_unlock" => fn unlock(host: &'static Host, handle: Ref<'_, Ext<Handle>>) -> Own {
        host.result(handle.get().file().and_then(File::unlock))
    }
}
