//! What the host can rely on. The conformance suite compares the rest with native Lean.

use super::reactor;
use crate::io::variables;
use std::time::{Duration, Instant};
use std::{env, fs, thread};

/// Waits for what another thread is about to do.
pub(super) fn eventually(condition: impl Fn() -> bool) {
    let start = Instant::now();
    while !condition() {
        assert!(start.elapsed() < Duration::from_mins(1), "it never happened");
        thread::sleep(Duration::from_millis(1));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_event_thread_starts_at_first_use() {
    let running = || {
        let threads = fs::read_dir("/proc/self/task").unwrap().flatten();
        let mut names = threads.flat_map(|thread| fs::read_to_string(thread.path().join("comm")));
        names.any(|name| name == "lean-events\n")
    };
    assert!(!running());
    assert!(reactor::is_alive());
    eventually(running);
}

#[test]
fn the_hosts_environment_is_left_alone() {
    variables::set("CARGO_PKG_NAME", None);
    variables::set("SET_BY_LEAN", Some("yes"));
    assert_eq!(variables::get("CARGO_PKG_NAME"), None);
    assert_eq!(variables::get("SET_BY_LEAN").unwrap(), "yes");
    assert_eq!(env::var("CARGO_PKG_NAME").unwrap(), "lungo-rt");
    assert_eq!(env::var_os("SET_BY_LEAN"), None);
}
