//! A file whose reads and writes give up when the call is stopped, since on a pipe they could otherwise wait for ever.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::sync::Arc;

/// What POSIX lets a pipe take at once, if it takes anything.
const ATOMIC: usize = 512;

pub(super) struct Patient(pub(super) Arc<File>);

impl Patient {
    /// Under limits, waits until it is ready, and gives true. A stop is an error, so the caller must poll.
    fn wait(&self, _is_writing: bool) -> io::Result<bool> {
        std::cfg_select! {
            all(unix, not(target_os = "espidf")) => {
                use crate::stop::wait::{GLANCE, unless_stopped};
                let events = if _is_writing { libc::POLLOUT } else { libc::POLLIN };
                let mut entry = libc::pollfd { fd: std::os::fd::AsRawFd::as_raw_fd(&*self.0), events, revents: 0 };
                // SAFETY: there is one entry.
                match unless_stopped(|| unsafe { libc::poll(&mut entry, 1, GLANCE.as_millis() as _) } > 0) {
                    Some(false) => Err(io::ErrorKind::TimedOut.into()),
                    waited => Ok(waited.is_some()),
                }
            }
            _ => Ok(false),
        }
    }
}

impl Read for Patient {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.wait(false)?;
        self.0.read(buffer)
    }
}

impl Write for Patient {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let may_block = self.wait(true)? && bytes.len() > ATOMIC && !self.0.metadata()?.is_file();
        self.0.write(if may_block { &bytes[..ATOMIC] } else { bytes })
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for Patient {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.0.seek(to)
    }
}
