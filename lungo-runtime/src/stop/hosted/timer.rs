//! The thread that sweeps when a deadline comes. It starts when one is set, and ends when it has been idle a while.

use super::seats;
use crate::platform;
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

const IDLE_LIMIT: Duration = Duration::from_secs(1);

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

/// Has the timer sweep no later than `deadline`. False if it cannot be started.
#[cold]
pub(super) fn sweep_by(deadline: Instant) -> bool {
    // No deadline can be set there. This keeps `pthread_create` out of the module's imports.
    if cfg!(target_family = "wasm") {
        return false;
    }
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
