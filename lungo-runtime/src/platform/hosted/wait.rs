//! Waiting for something that another thread holds.

use super::console;
use std::cell::Cell;
use std::thread;
use std::time::{Duration, Instant};

/// How one attempt to get something ended.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Turn {
    Ours,
    /// It changed hands, but not to ours.
    Passed,
    /// Its holder has not let go.
    Held,
}

/// Tries to get something, sleeping for at most the time that it is given.
pub(crate) type Attempt<'a> = &'a mut dyn FnMut(Duration) -> Turn;

thread_local! {
    /// How this thread repeats an attempt until it succeeds. A worker of the pool has its own way.
    pub(crate) static CONTEND: Cell<fn(Attempt<'_>)> = const { Cell::new(persist) };
}

/// Repeats `attempt` until it succeeds, for as long as that takes.
pub(crate) fn persist(attempt: Attempt<'_>) {
    while attempt(Duration::from_hours(1)) != Turn::Ours {}
}

/// Repeats `attempt` until it succeeds.
pub(crate) fn contend(attempt: Attempt<'_>) {
    console::catch_up();
    CONTEND.get()(attempt);
}

/// Waits for what gives no signal: by spinning, as most such waits are very short, then by yielding,
/// then by ever longer naps.
#[cold]
pub(crate) fn wait_until(ready: impl Fn() -> bool) {
    for round in 0..256 {
        match round {
            _ if ready() => return,
            ..64 => std::hint::spin_loop(),
            _ => thread::yield_now(),
        }
    }
    let mut nap = Duration::from_micros(50);
    contend(&mut |patience| {
        let start = Instant::now();
        while !ready() {
            if start.elapsed() >= patience {
                return Turn::Held;
            }
            thread::sleep(nap);
            nap = Duration::from_millis(1).min(2 * nap);
        }
        Turn::Ours
    });
}
