//! Runs the calls of one test in a process of their own, so that a crash or a hang is the failure of that
//! test alone, and its input is known.

use std::io::{BufRead, BufReader, Write, stderr};
use std::process::{Command, Stdio};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use std::{env, thread};

use super::Export;

/// If it is set, a test makes its calls itself.
const IN_PROCESS: &str = "LUNGO_SAMPLES_IN_PROCESS";
/// What a child puts before each line that is meant for its parent.
const MARK: &str = "lungo: ";
/// How long one call may take. The kernel has answered it, and is slower by far.
const PATIENCE: Duration = Duration::from_secs(60);

pub(super) struct Fault {
    /// The number of the call.
    pub trial: usize,
    pub what: String,
}

/// The first of `count` trials for which `attempt` gives a fault, or does not return.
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
    let tell = |line: String| _ = stderr().write_all(format!("\n{MARK}{line}\n").as_bytes());
    tell(format!("sampling `{}`", export.name));
    let fault = (0..count).find_map(|trial| {
        if is_watched {
            tell(format!("trial {trial}"));
        }
        attempt(trial).map(|what| Fault { trial, what })
    });
    match &fault {
        _ if !is_watched => {}
        Some(fault) => tell(format!("fault {}", fault.what.replace('\n', " "))),
        None => tell("passed".to_owned()),
    }
    fault
}

/// The verdict of another run of this test. There is none where a program cannot start itself.
fn in_child(export: &Export) -> Option<Option<Fault>> {
    let mut command = Command::new(env::current_exe().ok()?);
    command.args(["--exact", export.test.split_once("::")?.1]).env(IN_PROCESS, "1");
    let mut child = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn().ok()?;
    let (output, (sender, lines)) = (BufReader::new(child.stderr.take()?), mpsc::channel());
    thread::spawn(move || output.split(b'\n').map_while(Result::ok).try_for_each(|line| sender.send(line)));

    let (mut trial, mut printed) = (None, String::new());
    let (verdict, hangs) = loop {
        let line = match lines.recv_timeout(PATIENCE) {
            Ok(line) => String::from_utf8_lossy(&line).into_owned(),
            Err(end) => break (None, end == RecvTimeoutError::Timeout),
        };
        match line.strip_prefix(MARK).map(|told| told.split_once(' ').unwrap_or((told, ""))) {
            Some(("trial", number)) => (trial, printed) = (number.parse().ok(), String::new()),
            Some(("fault", what)) => break (Some(Some(what.to_owned())), false),
            Some(("passed", _)) => break (Some(None), false),
            _ if line.is_empty() || printed.len() > 2000 => {}
            _ => printed.extend(["\n              ", &line]),
        }
    };
    if hangs {
        let _ = child.kill();
    }
    let (status, trial) = (child.wait().ok()?, trial?);
    let what = verdict.unwrap_or_else(|| {
        Some(match hangs {
            true => format!("no answer within {} seconds", PATIENCE.as_secs()),
            false => format!("the process ended ({status}){printed}"),
        })
    });
    Some(what.map(|what| Fault { trial, what }))
}
