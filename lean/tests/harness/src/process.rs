//! Child processes, and what they cost.

use std::process::{Command, ExitStatus, Stdio};
use std::sync::Mutex;
use std::thread;
use std::time::Duration;

use anyhow::{Context, Result, ensure};

/// What a finished process did.
pub struct Outcome {
    /// Its standard output.
    pub stdout: Vec<u8>,
    /// Its standard error.
    pub stderr: Vec<u8>,
    /// How it ended.
    pub status: ExitStatus,
    /// The time from its start to its end.
    pub wall: Duration,
    /// User and system time, of all its threads and of the children that it waited for.
    pub cpu: Duration,
    /// The peak resident size of the largest of those processes, in bytes.
    pub peak_memory: u64,
}

impl Outcome {
    /// This outcome, or an error that quotes the process if it failed.
    pub fn successful(self) -> Result<Self> {
        let [stdout, stderr] = [&self.stdout, &self.stderr].map(|s| String::from_utf8_lossy(s));
        ensure!(self.status.success(), "{}\n{stdout}{stderr}", self.status);
        Ok(self)
    }
}

/// Fails, since the measuring is done by `wait4`.
#[cfg(not(unix))]
pub fn measure(_: &mut Command, _: &[u8], _: u32) -> Result<Outcome> {
    anyhow::bail!("the comparisons with native Lean run on Unix only")
}

/// Runs `command` with `stdin` as its input. `SIGALRM` ends it after `timeout_seconds`.
#[cfg(unix)]
pub fn measure(command: &mut Command, stdin: &[u8], timeout_seconds: u32) -> Result<Outcome> {
    use std::fs::{self, File};
    use std::os::unix::process::{CommandExt, ExitStatusExt};
    use std::{io, mem, time::Instant};

    let streams = tempfile::tempdir()?;
    let [input, output, error] = ["in", "out", "err"].map(|name| streams.path().join(name));
    fs::write(&input, stdin)?;
    command.stdin(File::open(input)?).stdout(File::create(&output)?).stderr(File::create(&error)?);
    // SAFETY: `alarm` is async-signal-safe. Its timer outlives the `exec`.
    unsafe {
        command.pre_exec(move || {
            libc::alarm(timeout_seconds);
            Ok(())
        })
    };
    let start = Instant::now();
    let child = command.spawn().with_context(|| cannot_start(command))?;

    let mut status = 0;
    // SAFETY: `rusage` is plain numbers.
    let mut usage: libc::rusage = unsafe { mem::zeroed() };
    // SAFETY: both pointers are to live locals, and nothing else waits for this child.
    let waited = unsafe { libc::wait4(child.id().cast_signed(), &mut status, 0, &mut usage) };
    let wall = start.elapsed();
    ensure!(waited > 0, io::Error::last_os_error());
    let duration = |t: libc::timeval| Duration::new(t.tv_sec as u64, t.tv_usec as u32 * 1000);
    Ok(Outcome {
        stdout: fs::read(output)?,
        stderr: fs::read(error)?,
        status: ExitStatus::from_raw(status),
        wall,
        cpu: duration(usage.ru_utime) + duration(usage.ru_stime),
        peak_memory: usage.ru_maxrss as u64 * if cfg!(target_os = "macos") { 1 } else { 1024 },
    })
}

/// The standard output of a tool that must succeed.
pub fn output_of(command: &mut Command) -> Result<String> {
    let output = command.stdin(Stdio::null()).output().with_context(|| cannot_start(command))?;
    let [stdout, stderr] = [&output.stdout, &output.stderr].map(|s| String::from_utf8_lossy(s));
    ensure!(output.status.success(), "{command:?}: {}\n{stdout}{stderr}", output.status);
    Ok(stdout.into_owned())
}

fn cannot_start(command: &Command) -> String {
    format!("cannot start `{}`; is it on PATH?", command.get_program().display())
}

/// Maps `work` over `items` with a thread for each core, keeping their order.
pub fn in_parallel<T: Sync, R: Send>(items: &[T], work: impl Fn(&T) -> R + Sync) -> Vec<R> {
    let mut results: Vec<Option<R>> = items.iter().map(|_| None).collect();
    let queue = Mutex::new(items.iter().zip(&mut results));
    let next = || queue.lock().expect("taking an item cannot panic").next();
    thread::scope(|scope| {
        for _ in 0..thread::available_parallelism().map_or(1, usize::from) {
            scope.spawn(|| {
                while let Some((item, result)) = next() {
                    *result = Some(work(item));
                }
            });
        }
    });
    results.into_iter().flatten().collect()
}
