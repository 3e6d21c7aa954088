//! Lean's standard streams, which are Rust's, with an extra output buffer for `run_main`.
//!
//! Rust writes each line at once. A native executable fills a buffer first unless it writes to a
//! terminal, which makes printing several times cheaper. So does `run_main`, and it calls
//! [`catch_up`] before anything that could show the delay: the host's code, the standard error, a wait.

use super::lock;
use crate::platform::{Stream, output};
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
/// Whether Lean code has read the standard input.
static HAS_READ: AtomicBool = AtomicBool::new(false);

/// Writes to the standard output, or to the buffer before it if `may_hold`.
pub(crate) fn write_output(bytes: &[u8], may_hold: impl FnOnce() -> bool) -> io::Result<()> {
    static REDIRECTED: LazyLock<bool> = LazyLock::new(|| !io::stdout().is_terminal());
    if let Some(receiver) = output::receiver() {
        receiver(Stream::Stdout, bytes);
        return Ok(());
    }
    let mut held = lock(&HELD);
    // Asked under the lock, so that the flush at the end of `run_main` misses nothing.
    let holds = may_hold() && *REDIRECTED;
    if holds && held.error.is_none() && held.bytes.len() + bytes.len() <= BUFFER {
        held.bytes.extend_from_slice(bytes);
        BEHIND.store(true, Ordering::Relaxed);
        return Ok(());
    }
    drop(held);
    drain()?.write_all(bytes)
}

pub(crate) fn write_error(bytes: &[u8]) -> io::Result<()> {
    catch_up();
    match output::receiver() {
        Some(receiver) => receiver(Stream::Stderr, bytes),
        None => io::stderr().write_all(bytes)?,
    }
    Ok(())
}

/// Writes to the standard error. A failure is ignored.
pub(crate) fn complain(text: &str) {
    let _ = write_error(text.as_bytes());
}

pub(crate) fn is_terminal(stream: Stream) -> bool {
    output::receiver().is_none()
        && match stream {
            Stream::Stdout => io::stdout().is_terminal(),
            Stream::Stderr => io::stderr().is_terminal(),
        }
}

/// Comes before each read of the standard input.
pub(crate) fn prepare_input() -> io::Result<()> {
    // A prompt without a line end must show before the wait for its answer.
    let _ = flush();
    if !HAS_READ.load(Ordering::Relaxed) {
        // Rust takes an input that cannot be read for an empty one.
        #[cfg(unix)]
        // SAFETY: the call only reads the descriptor's flags.
        if unsafe { libc::fcntl(libc::STDIN_FILENO, libc::F_GETFL) } & libc::O_ACCMODE == libc::O_WRONLY {
            return Err(io::Error::from_raw_os_error(libc::EBADF));
        }
        HAS_READ.store(true, Ordering::Relaxed);
    }
    Ok(())
}

/// If the standard input is a file, moves it back to where its reader has got to, for the next process.
pub(super) fn return_unread() {
    #[cfg(unix)]
    if HAS_READ.load(Ordering::Relaxed)
        && let Ok(descriptor) = std::os::fd::AsFd::as_fd(&io::stdin()).try_clone_to_owned()
        && let mut file = std::fs::File::from(descriptor)
        && file.metadata().is_ok_and(|metadata| metadata.is_file())
    {
        use io::{BufRead, Seek};
        let mut input = io::stdin().lock();
        let ahead = input.fill_buf().map_or(0, <[u8]>::len);
        if file.seek_relative(-(ahead as i64)).is_ok() {
            input.consume(ahead);
        }
    }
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
