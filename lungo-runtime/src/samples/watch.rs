//! Runs the calls of one test in a process of their own, so that a crash or a hang is the failure of that
//! test alone, and its input is known.

use std::hash::{BuildHasher, RandomState};
use std::io::{BufRead, BufReader, Write, stderr};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, thread};

use super::Export;

/// If it is set, a test makes its calls itself.
const IN_PROCESS: &str = "LUNGO_SAMPLES_IN_PROCESS";
/// A child puts its value before each line that is meant for its parent. It is random, so that no trace can pass for one.
const MARK: &str = "LUNGO_SAMPLES_MARK";
/// How long one call may take. The kernel has answered it, and is slower by far.
const PATIENCE: Duration = Duration::from_secs(60);

pub(super) struct Fault {
    /// The number of the call, unless the process failed after the last.
    pub trial: Option<usize>,
    pub what: String,
}

/// The first of `count` trials for which `attempt` gives a fault, or does not return.
#[inline]
pub(super) fn first_fault(
    export: &Export,
    count: usize,
    attempt: impl Fn(usize) -> Option<String>,
) -> Option<Fault> {
    let is_watched = env::var_os(IN_PROCESS).is_some();
    if !is_watched && let Some(verdict) = in_child(export) {
        return verdict;
    }
    // Unlike `eprintln!`, this is not held back by the test harness, and so outlives a crash.
    let mark = env::var(MARK).unwrap_or_else(|_| "lungo: ".to_owned());
    let tell = |line: String| _ = stderr().write_all(format!("\n{mark}{line}\n").as_bytes());
    tell(format!("sampling `{}`", export.name));
    let fault = (0..count).find_map(|trial| {
        if is_watched {
            tell(format!("trial {trial}"));
        }
        attempt(trial).map(|what| Fault { trial: Some(trial), what })
    });
    match &fault {
        _ if !is_watched => {}
        Some(fault) => tell(format!("fault {}", fault.what.replace('\n', " "))),
        None => tell("passed".to_owned()),
    }
    fault
}

/// The verdict of another run of this test. There is none where a program cannot start itself.
#[inline]
fn in_child(export: &Export) -> Option<Option<Fault>> {
    let mark = format!("lungo {:x}: ", RandomState::new().hash_one(export.test));
    let mut command = Command::new(env::current_exe().ok()?);
    command.args(["--exact", export.test.split_once("::")?.1]).env(IN_PROCESS, "1").env(MARK, &mark);
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().ok()?;
    let (output, (sender, lines)) = (BufReader::new(child.stderr.take()?), mpsc::channel());
    thread::spawn(move || output.split(b'\n').map_while(Result::ok).try_for_each(|line| sender.send(line)));

    let (mut trial, mut printed, mut fault, mut has_passed) = (None, String::new(), None, false);
    let hangs = loop {
        let line = match lines.recv_timeout(PATIENCE) {
            Ok(line) => String::from_utf8_lossy(&line).into_owned(),
            Err(end) => break end == RecvTimeoutError::Timeout,
        };
        match line.strip_prefix(&mark).map(|told| told.split_once(' ').unwrap_or((told, ""))) {
            Some(("trial", number)) => (trial, printed) = (number.parse().ok(), String::new()),
            Some(("fault", what)) => fault = Some(what.to_owned()),
            Some(("passed", _)) => (has_passed, printed) = (true, String::new()),
            _ if line.is_empty() || printed.len() > 2000 => {}
            _ => printed.extend(["\n              ", &line]),
        }
    };
    if hangs {
        let _ = child.kill();
    }
    let (status, trial) = (child.wait().ok()?, trial?);
    if has_passed && status.success() {
        return Some(None);
    }
    let what = fault.unwrap_or_else(|| match hangs {
        true => format!("no answer within {} seconds", PATIENCE.as_secs()),
        false => format!("the process ended ({status}){printed}"),
    });
    Some(Some(Fault { trial: (!has_passed).then_some(trial), what }))
}
