//! The standard streams, which each thread can redirect.

use super::primitives;
use crate::io::file::Handle;
use crate::io::{Boxed, Host};
use crate::object::{Closure, Own, Shared};
use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::sync::OnceLock;

const STDIN: usize = 0;
const STDOUT: usize = 1;
const STDERR: usize = 2;
/// The index of `putStr` in `IO.FS.Stream`.
const PUT_STR: usize = 4;

/// Releases the redirections when its thread ends.
struct Janitor;

thread_local! {
    /// It has no destructor, so that code which runs while the thread exits can still redirect.
    static REDIRECTED: ManuallyDrop<[Cell<Option<Own>>; 3]> =
        const { ManuallyDrop::new([const { Cell::new(None) }; 3]) };
    static JANITOR: Janitor = const { Janitor };
}

impl Drop for Janitor {
    fn drop(&mut self) {
        restore();
    }
}

/// Ends this thread's redirections.
pub(crate) fn restore() {
    REDIRECTED.with(|streams| streams.iter().for_each(|stream| stream.set(None)));
}

fn redirected(which: usize) -> Option<Own> {
    REDIRECTED.with(|streams| {
        let stream = streams[which].take();
        streams[which].set(stream.clone());
        stream
    })
}

/// The process's own stream. All programs share the one that the first of them made.
fn standard(host: &Host, which: usize) -> Own {
    static STREAMS: [OnceLock<Shared>; 3] = [const { OnceLock::new() }; 3];
    let stream = STREAMS[which].get_or_init(|| {
        let handle = match which {
            STDIN => Handle::Stdin,
            STDOUT => Handle::Stdout,
            _ => Handle::Stderr,
        };
        // SAFETY: the function takes a handle, and returns a new reference.
        unsafe {
            let stream = (host.lean_stream_of_handle)(Own::external(handle).into_raw());
            stream.mark_persistent();
            Own::from_raw(stream).share()
        }
    });
    stream.lend().to_own()
}

fn current(host: &Host, which: usize) -> Own {
    redirected(which).unwrap_or_else(|| standard(host, which))
}

fn redirect(host: &Host, which: usize, stream: Own) -> Own {
    let _ = JANITOR.try_with(|_| ());
    let previous = REDIRECTED.with(|streams| streams[which].replace(Some(stream)));
    previous.unwrap_or_else(|| standard(host, which))
}

/// Writes to Lean's standard error, wherever this thread has sent it. A failure is ignored.
pub(crate) fn eprint(text: &str) {
    match redirected(STDERR) {
        None => drop(Handle::Stderr.write(text.as_bytes())),
        // SAFETY: only streams are stored, and `putStr` takes a string and the world.
        Some(stream) => crate::stack::enter(|| unsafe {
            stream.lend().field::<Closure>(PUT_STR).to_own().apply([text.boxed(), Own::UNIT]);
        }),
    }
}

primitives! {
    "lean_get_stdin" => fn stdin(host: &'static Host) -> Own {
        current(host, STDIN)
    }

    "lean_get_stdout" => fn stdout(host: &'static Host) -> Own {
        current(host, STDOUT)
    }

    "lean_get_stderr" => fn stderr(host: &'static Host) -> Own {
        current(host, STDERR)
    }

    "lean_get_set_stdin" => fn set_stdin(host: &'static Host, stream: Own) -> Own {
        redirect(host, STDIN, stream)
    }

    "lean_get_set_stdout" => fn set_stdout(host: &'static Host, stream: Own) -> Own {
        redirect(host, STDOUT, stream)
    }

    /// # Safety
    /// `stream` is an `IO.FS.Stream`.
    "lean_get_set_stderr" => unsafe fn set_stderr(host: &'static Host, stream: Own) -> Own {
        redirect(host, STDERR, stream)
    }
}
