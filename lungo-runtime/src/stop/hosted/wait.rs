//! Waits that a stop can end.

use super::thread::{is_limited, scope_is_stopped, waking, word};
use crate::platform::{console, lock};
use std::cell::Cell;
use std::sync::{Arc, Condvar, Mutex};
use std::task::Wake;
use std::thread;
use std::time::{Duration, Instant};

/// How often a thread under limits looks up from a wait that a stop cannot signal.
pub(crate) const GLANCE: Duration = Duration::from_millis(1);

/// What a thread sleeps on. It stays raised.
#[derive(Default)]
pub(crate) struct Signal {
    is_raised: Mutex<bool>,
    changed: Condvar,
}

impl Signal {
    pub(crate) fn raise(&self) {
        *lock(&self.is_raised) = true;
        self.changed.notify_one();
    }

    /// Sleeps until it is raised, the call is stopped, or any `time` has passed. The caller then polls.
    pub(crate) fn wait(self: &Arc<Self>, time: Option<Duration>) {
        waking(self, || {
            let (is_raised, is_quiet) = (lock(&self.is_raised), |it: &mut bool| !*it);
            match time {
                Some(time) => drop(self.changed.wait_timeout_while(is_raised, time, is_quiet)),
                None => drop(self.changed.wait_while(is_raised, is_quiet)),
            }
        });
    }
}

impl Wake for Signal {
    fn wake(self: Arc<Self>) {
        self.raise();
    }
}

pub(crate) fn sleep(time: Duration) {
    console::catch_up();
    if is_limited() && !cfg!(target_family = "wasm") {
        Arc::<Signal>::default().wait(Some(time));
    } else {
        thread::sleep(time);
    }
    crate::stop::check();
}

/// Under limits, repeats `attempt` a [`GLANCE`] apart until it has an answer. Otherwise gives `None` at once.
pub(crate) fn retry<T>(mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    while is_limited() {
        if let Some(answer) = attempt() {
            return Some(answer);
        }
        sleep(GLANCE);
    }
    None
}

/// Under limits, repeats `is_ready`, which waits a [`GLANCE`], until it holds or the call is stopped. Gives which.
///
/// This does not unwind, and applies to a destructor too: closing a pipe must not keep a stopped call waiting.
#[cfg_attr(not(unix), expect(dead_code))]
pub(crate) fn unless_stopped(mut is_ready: impl FnMut() -> bool) -> Option<bool> {
    scope_is_stopped()?;
    let is_stopped = || if is_limited() { word() != 0 } else { scope_is_stopped() == Some(true) };
    while !is_ready() {
        if is_stopped() {
            return Some(false);
        }
    }
    Some(true)
}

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

/// Repeats `attempt` until it succeeds. If the call is stopped first, this unwinds.
pub(crate) fn contend(attempt: Attempt<'_>) {
    console::catch_up();
    if !is_limited() {
        return CONTEND.get()(attempt);
    }
    let mut has_given_up = false;
    CONTEND.get()(&mut |patience| {
        has_given_up = word() != 0;
        if has_given_up { Turn::Ours } else { attempt(patience.min(GLANCE)) }
    });
    if has_given_up {
        super::raise();
    }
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
