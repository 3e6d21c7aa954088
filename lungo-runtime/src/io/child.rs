//! Child processes that have not been waited for.

use super::{IoError, Kind};
use crate::platform::{console, lock};
use crate::stop::wait;
use std::collections::BTreeMap;
use std::fs::File;
use std::io;
use std::process::{Child, Command, ExitStatus};
use std::sync::Mutex;

#[cfg(unix)]
use std::os::unix::process::{CommandExt, ExitStatusExt};

/// Only these are waited for or killed, so a process of the host's that reuses an id is safe.
static UNREAPED: Mutex<BTreeMap<u32, Child>> = Mutex::new(BTreeMap::new());

/// A child's id, and in the low bit whether it leads a session.
#[derive(Clone, Copy)]
pub(crate) struct Process(pub(crate) usize);

/// Our ends of a child's standard input, output and error.
pub(crate) type Pipes = [Option<File>; 3];

fn pipes(child: &mut Child) -> Pipes {
    #[cfg(any(unix, windows))]
    macro_rules! through {
        ($owned:ty) => {{
            let input = child.stdin.take().map(<$owned>::from);
            let output = child.stdout.take().map(<$owned>::from);
            [input, output, child.stderr.take().map(<$owned>::from)].map(|end| end.map(File::from))
        }};
    }
    std::cfg_select! {
        unix => through!(std::os::fd::OwnedFd),
        windows => through!(std::os::windows::io::OwnedHandle),
        _ => unreachable!("{child:?} was started on a target without processes"),
    }
}

/// Natively, a child that cannot start exists all the same: it complains and exits with 255.
#[cfg(unix)]
fn launch(command: &mut Command, leader: bool) -> io::Result<Child> {
    if leader {
        // SAFETY: `setsid` may be called after a fork.
        unsafe {
            command.pre_exec(|| {
                if libc::setsid() < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
            })
        };
    }
    let spawned = command.spawn().or_else(|error| match error.raw_os_error() {
        // With a hook, Rust starts the child by `execvp`, which gives a script without `#!` to the shell.
        // SAFETY: the hook does nothing.
        Some(libc::ENOEXEC) => unsafe { command.pre_exec(|| Ok(())) }.spawn(),
        _ => Err(error),
    });
    spawned.or_else(|_| {
        let complaint = match command.get_current_dir() {
            Some(dir) if !dir.is_dir() || !dir.join(".").is_dir() => {
                format!("could not change directory to {}\n", dir.display())
            }
            _ => format!(
                "could not execute external process '{}'\n",
                command.get_program().display()
            ),
        };
        // SAFETY: so may `write` and `_exit`, and the text is there for as long as it says.
        unsafe {
            command.current_dir("/").pre_exec(move || {
                libc::write(libc::STDERR_FILENO, complaint.as_ptr().cast(), complaint.len());
                libc::_exit(255)
            })
        }
        .spawn()
    })
}

#[cfg(not(unix))]
fn launch(command: &mut Command, _leader: bool) -> io::Result<Child> {
    command.spawn()
}

/// As a shell has it, a child that a signal ended has the signal's number plus 128.
fn exit_code(status: ExitStatus) -> u32 {
    #[cfg(unix)]
    if let Some(signal) = status.signal() {
        return 128 + signal as u32;
    }
    status.code().unwrap_or(-1) as u32
}

impl Process {
    pub(crate) fn spawn(command: &mut Command, leader: bool) -> io::Result<(Process, Pipes)> {
        let mut child = launch(command, leader)?;
        let started =
            (Process((child.id() as usize) << 1 | usize::from(leader)), pipes(&mut child));
        lock(&UNREAPED).insert(child.id(), child);
        Ok(started)
    }

    pub(crate) fn id(self) -> u32 {
        (self.0 >> 1) as u32
    }

    pub(crate) fn try_wait(self) -> Result<Option<u32>, IoError> {
        let mut unreaped = lock(&UNREAPED);
        let gone = || IoError::of(Kind::NoSuchThing, 10, "No child processes");
        let status = unreaped.get_mut(&self.id()).ok_or_else(gone)?.try_wait().transpose();
        if status.is_some() {
            unreaped.remove(&self.id());
        }
        Ok(status.transpose()?.map(exit_code))
    }

    /// It sleeps without the lock, so that another thread can kill the child meanwhile.
    pub(crate) fn wait(self) -> Result<u32, IoError> {
        console::catch_up();
        if let Some(outcome) = wait::retry(|| self.try_wait().transpose()) {
            return outcome;
        }
        loop {
            if let Some(code) = self.try_wait()? {
                return Ok(code);
            }
            std::cfg_select! {
                // SAFETY: `info` is there to be written. The child is left for `try_wait` to reap.
                all(unix, not(target_os = "redox"), not(target_os = "espidf")) => unsafe {
                    let mut info = std::mem::MaybeUninit::uninit();
                    let options = libc::WEXITED | libc::WNOWAIT;
                    libc::waitid(libc::P_PID, self.id() as libc::id_t, info.as_mut_ptr(), options)
                },
                _ => std::thread::sleep(std::time::Duration::from_millis(5)),
            };
        }
    }

    pub(crate) fn kill(self) -> Result<(), IoError> {
        #[cfg(all(unix, not(target_os = "espidf")))]
        if self.0 & 1 == 1 {
            // SAFETY: the call has no precondition.
            let failed = unsafe { libc::kill(-(self.id() as libc::pid_t), libc::SIGKILL) } < 0;
            return if failed { Err(io::Error::last_os_error().into()) } else { Ok(()) };
        }
        let gone = || IoError::of(Kind::NoSuchThing, 3, "No such process");
        Ok(lock(&UNREAPED).get_mut(&self.id()).ok_or_else(gone)?.kill()?)
    }
}
