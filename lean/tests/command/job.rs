//! A run of the command that goes on while a test watches it.

use std::{
    io::{BufRead, BufReader},
    os::unix::process::CommandExt,
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
    time::Duration,
};

/// A run in a process group of its own, like a job of a shell.
pub struct Job {
    pub child: Child,
    lines: Receiver<String>,
}

impl Job {
    pub fn start(command: &mut Command) -> Self {
        // If the tests run in the background or under `nohup`, the job would inherit ignoring these.
        let heed = || {
            for signal in [libc::SIGINT, libc::SIGHUP, libc::SIGTERM] {
                // SAFETY: the default is no handler of ours.
                unsafe { libc::signal(signal, libc::SIG_DFL) };
            }
            Ok(())
        };
        // SAFETY: `signal` may be called between `fork` and `exec`.
        unsafe { command.pre_exec(heed) };
        let mut child = command.process_group(0).stderr(Stdio::piped()).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        let stderr = BufReader::new(child.stderr.take().unwrap());
        thread::spawn(move || {
            stderr.lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        Job { child, lines }
    }

    #[track_caller]
    pub fn wait_for(&self, phrase: &str) {
        let mut seen = String::new();
        while !seen.contains(phrase) {
            let line = self.lines.recv_timeout(Duration::from_secs(600));
            seen += &line.unwrap_or_else(|_| panic!("no {phrase:?} in:\n{seen}"));
        }
    }

    pub fn signal(&self, name: &str) {
        let group = format!("-{}", self.child.id());
        Command::new("kill").args(["-s", name, "--", &group]).status().unwrap();
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        if self.child.try_wait().unwrap().is_none() {
            self.signal("KILL");
            self.child.wait().unwrap();
        }
    }
}
