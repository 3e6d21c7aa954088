//! The system calls of the feature `net` for which its dependencies have no safe form.

use nix::errno::Errno;
use nix::sys::signal::{SaFlags, SigAction, SigHandler, SigSet, Signal, sigaction};
use once_cell::sync::OnceCell;
use socket2::{SockAddr, Socket};
use std::io;
use std::os::unix::net::UnixStream;

pub(crate) fn priority(process: u64) -> io::Result<i32> {
    Errno::clear();
    // SAFETY: the call has no precondition.
    let priority = unsafe { libc::getpriority(libc::PRIO_PROCESS, process as libc::id_t) };
    match (priority, Errno::last_raw()) {
        (-1, errno @ 1..) => Err(io::Error::from_raw_os_error(errno)),
        _ => Ok(priority),
    }
}

pub(crate) fn set_priority(process: u64, priority: i32) -> nix::Result<()> {
    // SAFETY: the call has no precondition.
    let status = unsafe { libc::setpriority(libc::PRIO_PROCESS, process as libc::id_t, priority) };
    Errno::result(status).map(drop)
}

/// Replaces the contents of `buffer` by up to `size` bytes, for which it has room. Gives their sender.
pub(crate) fn receive(socket: &Socket, buffer: &mut Vec<u8>, size: usize) -> io::Result<SockAddr> {
    buffer.clear();
    let (count, sender) = socket.recv_from(&mut buffer.spare_capacity_mut()[..size])?;
    // SAFETY: the system wrote so many bytes.
    unsafe { buffer.set_len(count.min(size)) };
    Ok(sender)
}

/// Where the number of each diverted signal is written, as a byte.
pub(crate) static SIGNALS: OnceCell<UnixStream> = OnceCell::new();

/// Sends a signal to [`SIGNALS`]. Dropping this puts the former action back.
pub(crate) struct Diversion(Signal, SigAction);

impl Diversion {
    pub(crate) fn new(signal: Signal) -> io::Result<Diversion> {
        extern "C" fn handler(number: libc::c_int) {
            let errno = Errno::last_raw();
            if let Some(sender) = SIGNALS.get() {
                // If the socket is full, this signal is lost among thousands that are not.
                let _ = nix::unistd::write(sender, &[number as u8]);
            }
            Errno::set_raw(errno);
        }

        let ours = SigAction::new(SigHandler::Handler(handler), SaFlags::SA_RESTART, SigSet::all());
        // SAFETY: the handler only loads an atomic and calls `write`.
        Ok(Diversion(signal, unsafe { sigaction(signal, &ours) }?))
    }
}

impl Drop for Diversion {
    fn drop(&mut self) {
        // SAFETY: this is the action that was in force before ours.
        let _ = unsafe { sigaction(self.0, &self.1) };
    }
}
