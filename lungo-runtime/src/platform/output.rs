//! The user's receiver for what Lean prints.

use super::atomic::{AtomicPtr, Ordering};
use core::{mem, ptr};

/// A stream to which Lean code writes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Stream {
    /// The standard output.
    Stdout,
    /// The standard error, which also gets the messages of `panic!` and `dbgTrace`.
    Stderr,
}

type Receiver = fn(Stream, &[u8]);

static RECEIVER: AtomicPtr<()> = AtomicPtr::new(ptr::null_mut());

/// Sends all that Lean code writes to its standard output and standard error to `receiver`.
///
/// By default that goes to the process's streams. In a browser and without `std` there are none, and
/// it is discarded. `receiver` is called once for each write, on the thread that writes. A message
/// of `panic!` is one write, and only a written `ByteArray` can be other than UTF-8.
///
/// ```
/// lungo_rt::set_output(|stream, bytes| print!("[{stream:?}] {}", String::from_utf8_lossy(bytes)));
/// ```
pub fn set_output(receiver: fn(Stream, &[u8])) {
    RECEIVER.store(receiver as *mut (), Ordering::Release);
}

pub(super) fn receiver() -> Option<Receiver> {
    // SAFETY: it holds a `Receiver` or null, which is how `Option` lays out a function pointer.
    unsafe { mem::transmute::<*mut (), Option<Receiver>>(RECEIVER.load(Ordering::Acquire)) }
}
