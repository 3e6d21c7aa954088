//! The thread that sweeps when a deadline comes. It starts when one is set, and ends when it has been idle a while.

use super::seats;
use crate::platform;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};
use std::{fmt, thread};

const IDLE_LIMIT: Duration = Duration::from_secs(1);

/// Has the timer sweep no later than this. False if it cannot be started.
pub(super) type Alarm = fn(Instant) -> bool;

/// A time limit. It carries the way to the timer, so a program that sets none links none.
#[derive(Clone, Copy)]
pub(in crate::stop) struct Time(pub(super) Duration, pub(super) Alarm);

impl Time {
    #[cfg_attr(target_family = "wasm", expect(dead_code, reason = "there are no threads"))]
    pub(in crate::stop) fn new(limit: Duration) -> Time {
        Time(limit, sweep_by)
    }
}

impl fmt::Debug for Time {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

pub(super) struct Timer {
    next: Option<Instant>,
    is_running: bool,
}

impl Timer {
    pub(super) const IDLE: Timer = Timer { next: None, is_running: false };
}

static TIMER: Mutex<Timer> = Mutex::new(Timer::IDLE);
static CHANGED: Condvar = Condvar::new();

pub(super) fn lock() -> MutexGuard<'static, Timer> {
    platform::lock(&TIMER)
}

fn sweep_by(deadline: Instant) -> bool {
    let mut timer = lock();
    if !timer.is_running {
        let builder = thread::Builder::new().name("lean-timer".into()).stack_size(1 << 17);
        timer.is_running = builder.spawn(keep_time).is_ok();
    }
    if timer.next.is_none_or(|next| deadline < next) {
        timer.next = Some(deadline);
        CHANGED.notify_one();
    }
    timer.is_running
}

fn keep_time() {
    let mut timer = lock();
    loop {
        let wait = timer.next.map(|next| next.saturating_duration_since(Instant::now()));
        if wait == Some(Duration::ZERO) {
            timer.next = None;
            drop(timer);
            let next = seats::sweep_on_time();
            timer = lock();
            timer.next = timer.next.into_iter().chain(next).min();
            continue;
        }
        let woken = CHANGED.wait_timeout(timer, wait.unwrap_or(IDLE_LIMIT));
        timer = woken.unwrap_or_else(PoisonError::into_inner).0;
        if timer.next.is_none() {
            return *timer = Timer::IDLE;
        }
    }
}
