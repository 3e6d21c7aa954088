//! Queries and operations on this process that Rust's library lacks.

use super::console;
use std::io;
use std::sync::OnceLock;
use std::time::Duration;

static AT_EXIT: OnceLock<fn()> = OnceLock::new();

extern "C" fn run_at_exit() {
    AT_EXIT.get().inspect(|flush| flush());
}

/// Has `flush`, which uses no thread-local, run when the process exits. Only the first call counts.
pub(crate) fn at_exit(flush: fn()) {
    if AT_EXIT.set(flush).is_ok() {
        #[cfg(any(unix, windows))]
        // SAFETY: the function is safe to call at any time, and does not unwind.
        unsafe {
            libc::atexit(run_at_exit);
        }
    }
}

/// Does to the streams and files what C's `exit` does.
pub(crate) fn flush_all() {
    let _ = console::flush();
    console::return_unread();
    run_at_exit();
}

pub(crate) fn exit(code: u8) -> ! {
    flush_all();
    std::process::exit(code.into())
}

/// Exits without flushing anything.
pub(crate) fn exit_at_once(code: u8) -> ! {
    std::cfg_select! {
        // SAFETY: the call has no precondition.
        any(unix, windows) => unsafe { libc::_exit(code.into()) },
        _ => std::process::exit(code.into()),
    }
}

pub(crate) fn id() -> u32 {
    if cfg!(target_family = "wasm") { 0 } else { std::process::id() }
}

pub(crate) fn thread_id() -> u64 {
    std::cfg_select! {
        // SAFETY: the call has no precondition.
        target_os = "linux" => (unsafe { libc::syscall(libc::SYS_gettid) }) as u64,
        _ => super::thread_token() as u64,
    }
}

/// The time since the machine started. Where that is not known, it is a day more than the time since
/// the first call, so that programs can subtract from it without reaching zero.
pub(crate) fn monotonic() -> Duration {
    std::cfg_select! {
        unix => {
            // SAFETY: a `timespec` is plain numbers, and the call only writes it.
            let time = unsafe {
                let mut time: libc::timespec = std::mem::zeroed();
                libc::clock_gettime(libc::CLOCK_MONOTONIC, &mut time);
                time
            };
            Duration::new(time.tv_sec as u64, time.tv_nsec as u32)
        }
        _ => {
            static FIRST: OnceLock<std::time::Instant> = OnceLock::new();
            Duration::from_hours(24) + FIRST.get_or_init(std::time::Instant::now).elapsed()
        }
    }
}

pub(crate) fn fill_random(bytes: &mut [u8]) -> io::Result<()> {
    std::cfg_select! {
        any(unix, windows, target_os = "wasi") => Ok(getrandom::fill(bytes)?),
        _ => bytes.first().map_or(Ok(()), |_| Err(io::ErrorKind::Unsupported.into())),
    }
}

/// The bytes of memory that the machine has, if that is known.
pub(crate) fn physical_memory() -> Option<u64> {
    std::cfg_select! {
        any(target_os = "linux", target_os = "android", target_os = "freebsd", target_vendor = "apple") => {
            // SAFETY: the call has no precondition.
            let ask = |name| u64::try_from(unsafe { libc::sysconf(name) }).ok();
            ask(libc::_SC_PHYS_PAGES)?.checked_mul(ask(libc::_SC_PAGESIZE)?)
        }
        _ => None,
    }
}
