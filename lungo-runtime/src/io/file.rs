//! `IO.FS.Handle`: a standard stream, or a file with the buffering of C's `FILE`.

use super::error::wrong_direction;
use super::input::Input;
use super::patient::Patient;
use super::{IoError, code, lossy};
use crate::heap::budget;
use crate::message::Standard;
use crate::object::{Bytes, Ext, Opaque, Own, Str};
use crate::platform::{Stream, console, lock, process};
use crate::{stop, task};
use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, ErrorKind, IsTerminal, Seek, SeekFrom, Write};
use std::sync::{Arc, Mutex};

/// How much output a file holds back, as in glibc.
const BUFFER: usize = 4096;

/// The standard streams are Rust's own, so that Lean and the host share their buffers.
pub enum Handle {
    Stdin,
    Stdout,
    Stderr,
    File(Arc<Open>),
}

impl Opaque for Handle {}

pub struct Open {
    file: Arc<File>,
    access: Access,
    label: usize,
    buffers: Mutex<Buffers>,
}

// SAFETY: UEFI, whose files are not marked for sharing, has no second thread.
#[cfg(target_os = "uefi")]
unsafe impl Send for Open {}
// SAFETY: UEFI has no second thread.
#[cfg(target_os = "uefi")]
unsafe impl Sync for Open {}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Access {
    Read,
    Write,
    Append,
}

/// At most one of the two holds anything.
struct Buffers {
    input: BufReader<Patient>,
    output: Vec<u8>,
    /// Whether output is written at the end of each line, as it is to a terminal.
    by_line: bool,
}

/// The files open for writing, by address, to be flushed at exit.
static WRITABLE: Mutex<BTreeMap<usize, Arc<Open>>> = Mutex::new(BTreeMap::new());

fn flush_files() {
    let files: Vec<_> = lock(&WRITABLE).values().cloned().collect();
    for open in files {
        // A file that is in use may be so for ever.
        if let Ok(mut buffers) = open.buffers.try_lock() {
            let _ = buffers.flush();
        }
    }
}

impl Buffers {
    /// What cannot be written is dropped, so that the error is reported once.
    fn flush(&mut self) -> io::Result<()> {
        let result = self.input.get_mut().write_all(&self.output);
        self.output.clear();
        result
    }

    /// Moves the file back to where the reader has got to.
    fn unread(&mut self) {
        if !self.input.buffer().is_empty() {
            // A pipe cannot go back, and keeps what was read ahead.
            #[expect(clippy::seek_from_current, reason = "this also empties the buffer")]
            let _ = self.input.seek(SeekFrom::Current(0));
        }
    }

    fn write(&mut self, mut bytes: &[u8]) -> io::Result<()> {
        self.unread();
        if self.by_line && let Some(last) = bytes.iter().rposition(|&byte| byte == b'\n') {
            self.output.extend_from_slice(&bytes[..=last]);
            self.flush()?;
            bytes = &bytes[last + 1..];
        }
        let (fitting, rest) = bytes.split_at(bytes.len().min(BUFFER - self.output.len()));
        self.output.extend_from_slice(fitting);
        if rest.is_empty() {
            return Ok(());
        }
        self.flush()?;
        let (blocks, tail) = rest.split_at(rest.len() - rest.len() % BUFFER);
        self.input.get_mut().write_all(blocks)?;
        self.output.extend_from_slice(tail);
        Ok(())
    }
}

/// The most that `read` allocates before it knows that there is so much to read.
const EAGER: usize = 1 << 26;

/// Reads `count` bytes, or fewer if the input ends or fails after the first.
fn read_up_to(input: &mut dyn BufRead, count: usize) -> io::Result<Own<Bytes>> {
    let mut bytes = Own::<Bytes>::with_capacity(count.min(EAGER));
    while bytes.lend().len() < count {
        stop::check();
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

/// Reads in pieces, since a line may be longer than the limits of the call allow.
fn read_line(input: &mut dyn BufRead) -> io::Result<Vec<u8>> {
    const PIECE: usize = 1 << 16;
    let mut line = Vec::new();
    while io::Read::take(&mut *input, PIECE as u64).read_until(b'\n', &mut line)? == PIECE && !line.ends_with(b"\n") {
        stop::check();
        budget::admit(2 * line.len());
    }
    Ok(line)
}

/// A wait that was given up must end the call, and not reach Lean code as an error or a short read.
fn unless_stopped<T>(outcome: T) -> T {
    stop::check();
    outcome
}

impl Handle {
    pub(super) fn standard(which: Standard) -> Handle {
        match which {
            Standard::Input => Handle::Stdin,
            Standard::Output => Handle::Stdout,
            Standard::Error => Handle::Stderr,
        }
    }

    pub(crate) fn open(file: File, access: Access) -> Own<Ext<Handle>> {
        Handle::labelled(file, access, 0)
    }

    /// A handle that carries a number for its maker.
    pub(crate) fn labelled(file: File, access: Access, label: usize) -> Own<Ext<Handle>> {
        let file = Arc::new(file);
        let by_line = access != Access::Read && file.is_terminal();
        let buffers = Buffers { input: BufReader::new(Patient(file.clone())), output: Vec::new(), by_line };
        let open = Arc::new(Open { file, access, label, buffers: Mutex::new(buffers) });
        if access != Access::Read {
            process::at_exit(flush_files);
            lock(&WRITABLE).insert(Arc::as_ptr(&open).addr(), open.clone());
        }
        Own::external(Handle::File(open))
    }

    /// Lends the input, which no other thread reads meanwhile.
    fn read<T>(
        &self,
        read: impl FnOnce(&mut dyn BufRead) -> io::Result<T>,
    ) -> Result<T, IoError> {
        Ok(unless_stopped(match self {
            Handle::Stdin => console::prepare_input().and_then(|()| read(&mut Input::default())),
            Handle::Stdout | Handle::Stderr => return Err(wrong_direction()),
            Handle::File(open) => {
                let mut buffers = lock(&open.buffers);
                buffers.flush().and_then(|()| read(&mut buffers.input))
            }
        })?)
    }

    pub(crate) fn read_bytes(&self, count: usize) -> Result<Own<Bytes>, IoError> {
        code::check_size(count)?;
        self.read(|input| read_up_to(input, count))
    }

    pub(crate) fn read_line(&self) -> Result<Own<Str>, IoError> {
        self.read(read_line).map(|line| lossy(&line))
    }

    pub(crate) fn write(&self, bytes: &[u8]) -> Result<(), IoError> {
        Ok(match self {
            _ if bytes.is_empty() => Ok(()),
            Handle::Stdout => console::write_output(bytes, task::main_is_running),
            Handle::Stderr => console::write_error(bytes),
            Handle::File(open) if open.access != Access::Read => {
                let outcome = lock(&open.buffers).write(bytes);
                unless_stopped(outcome)
            }
            _ => return Err(wrong_direction()),
        }?)
    }

    pub(crate) fn flush(&self) -> io::Result<()> {
        match self {
            Handle::Stdin | Handle::Stderr => Ok(()),
            Handle::Stdout => console::flush(),
            Handle::File(open) => {
                let mut buffers = lock(&open.buffers);
                buffers.unread();
                unless_stopped(buffers.flush())
            }
        }
    }

    pub(crate) fn is_terminal(&self) -> bool {
        match self {
            Handle::Stdin => io::stdin().is_terminal(),
            Handle::Stdout => console::is_terminal(Stream::Stdout),
            Handle::Stderr => console::is_terminal(Stream::Stderr),
            Handle::File(open) => open.file.is_terminal(),
        }
    }

    /// Lean sees the standard streams only as an `IO.FS.Stream`, which has none of what follows.
    fn opened(&self) -> io::Result<&Open> {
        let Handle::File(open) = self else { return Err(io::ErrorKind::Unsupported.into()) };
        Ok(open)
    }

    pub(crate) fn label(&self) -> usize {
        self.opened().map_or(0, |open| open.label)
    }

    pub(crate) fn file(&self) -> io::Result<&File> {
        Ok(&self.opened()?.file)
    }

    pub(crate) fn rewind(&self) -> io::Result<()> {
        let mut buffers = lock(&self.opened()?.buffers);
        buffers.flush()?;
        buffers.input.rewind()
    }

    /// Ends the file at the cursor. Output that is held back counts, and is still written later.
    pub(crate) fn truncate(&self) -> io::Result<()> {
        let open = self.opened()?;
        let mut buffers = lock(&open.buffers);
        let start = match open.access {
            Access::Append if !buffers.output.is_empty() => buffers.input.seek(SeekFrom::End(0)),
            _ => buffers.input.stream_position(),
        };
        open.file.set_len(start? + buffers.output.len() as u64)
    }
}

impl Drop for Handle {
    fn drop(&mut self) {
        if let Handle::File(open) = self
            && open.access != Access::Read
        {
            lock(&WRITABLE).remove(&Arc::as_ptr(open).addr());
            let _ = lock(&open.buffers).flush();
        }
    }
}
