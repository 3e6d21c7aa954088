//! Lean's standard output, which is Rust's, with a buffer before it for `run_main`.
//!
//! Rust writes each line at once. A native executable fills a buffer first unless it writes to a
//! terminal, which makes printing several times cheaper. So does `run_main`, and it calls
//! [`catch_up`] before anything that could show the delay: the host's code, the standard error, a wait.

use super::lock;
use std::io::{self, IsTerminal, StdoutLock, Write};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, Mutex};

const BUFFER: usize = 8192;

struct Held {
    bytes: Vec<u8>,
    /// How [`catch_up`] failed, for the next write or flush to report.
    error: Option<io::Error>,
}

/// Locked after Rust's `stdout()`, which the host may hold while it calls Lean.
static HELD: Mutex<Held> = Mutex::new(Held { bytes: Vec::new(), error: None });
/// Whether [`HELD`] has any bytes.
static BEHIND: AtomicBool = AtomicBool::new(false);

pub(super) fn write(bytes: &[u8]) -> io::Result<()> {
    static REDIRECTED: LazyLock<bool> = LazyLock::new(|| !io::stdout().is_terminal());
    let mut held = lock(&HELD);
    // Asked under the lock, so that the flush at the end of `run_main` misses nothing.
    let holds = crate::task::main_is_running() && *REDIRECTED;
    if holds && held.error.is_none() && held.bytes.len() + bytes.len() <= BUFFER {
        held.bytes.extend_from_slice(bytes);
        BEHIND.store(true, Ordering::Relaxed);
        return Ok(());
    }
    drop(held);
    drain()?.write_all(bytes)
}

pub(crate) fn flush() -> io::Result<()> {
    drain()?.flush()
}

/// Passes what is held on to Rust's `stdout()`.
#[inline]
pub fn catch_up() {
    #[cold]
    fn now() {
        if let Err(error) = drain() {
            lock(&HELD).error = Some(error);
        }
    }
    if BEHIND.load(Ordering::Relaxed) {
        now();
    }
}

/// What cannot be written is dropped, so that the error is reported once.
fn drain() -> io::Result<StdoutLock<'static>> {
    let mut stdout = io::stdout().lock();
    let mut held = lock(&HELD);
    let written = stdout.write_all(&held.bytes);
    held.bytes.clear();
    BEHIND.store(false, Ordering::Relaxed);
    held.error.take().map_or(written, Err).map(|()| stdout)
}
