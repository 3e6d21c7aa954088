//! How one thread stops another.
//!
//! A thread that runs under limits has a *seat*, which records its *scope* (one run of `Limits`) and where its stop
//! word is. Whoever ends a scope then *sweeps* all seats, and sets the words of the threads that are in it. Both sides
//! hold the seat's lock, so a word is never set for a scope that its thread has left.
//!
//! A stop poisons the Lean mutexes that a call holds, and most are held only briefly. So a thread that holds a mutex
//! gets a short *grace* period in which to unlock it, and stops as soon as it has.

use super::scope::Scope;
use super::timer;
use super::wait::Signal;
use crate::platform::{fork, lock};
use std::ptr::NonNull;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};
use std::{mem, thread};

const GRACE: Duration = Duration::from_millis(10);

/// A thread's stop word, which lasts while the thread is in a scope.
pub(super) struct Word(pub(super) NonNull<AtomicUsize>);

// SAFETY: it is an atomic, and is used only while its thread is in a scope.
unsafe impl Send for Word {}

#[derive(Default)]
pub(super) struct Seat {
    pub(super) scope: Option<Arc<Scope>>,
    /// It is here while the scope is enforced. Otherwise the scope only counts the thread's memory.
    pub(super) word: Option<Word>,
    /// Whether the thread holds a mutex or the value of a reference.
    pub(super) holds: bool,
    /// When its grace ends. Sweeps go on until then.
    pub(super) grace: Option<Instant>,
    /// What wakes the thread from its wait.
    pub(super) signal: Option<Arc<Signal>>,
    /// The timer will sweep by then.
    pub(super) alarm: Option<Instant>,
}

static SEATS: Mutex<Vec<Arc<Mutex<Seat>>>> = Mutex::new(Vec::new());

/// A seat that sweeps visit, until this is dropped.
pub(super) struct Booking {
    pub(super) seat: Arc<Mutex<Seat>>,
    generation: u16,
}

impl Booking {
    pub(super) fn new() -> Booking {
        // A child has neither the timer nor the other threads.
        type Locks = (MutexGuard<'static, Vec<Arc<Mutex<Seat>>>>, MutexGuard<'static, timer::Timer>);
        fork::keep_across!(Locks, (lock(&SEATS), timer::lock()), |(mut seats, mut timer)| {
            mem::forget(mem::take(&mut *seats));
            *timer = timer::Timer::IDLE;
        });
        let seat = Arc::<Mutex<Seat>>::default();
        lock(&SEATS).push(seat.clone());
        Booking { seat, generation: fork::generation() }
    }

    /// Whether it was made before a fork, and so sweeps no longer visit it.
    pub(super) fn is_stale(&self) -> bool {
        self.generation != fork::generation()
    }
}

impl Drop for Booking {
    fn drop(&mut self) {
        lock(&SEATS).retain(|seat| !Arc::ptr_eq(seat, &self.seat));
    }
}

impl Seat {
    pub(super) fn is_stopped(&self) -> bool {
        self.scope.as_ref().is_some_and(|scope| scope.reason().is_some())
    }

    /// Sets the thread's word if its scope is enforced and stopped, unless it is in its grace.
    pub(super) fn heed(&mut self) {
        if let Some(word) = &self.word
            && self.is_stopped()
            && self.grace.is_none_or(|end| end <= Instant::now())
        {
            // SAFETY: the thread is in a scope, which it cannot leave without this seat's lock.
            unsafe { word.0.as_ref() }.store(usize::MAX, Ordering::Relaxed);
            self.signal.iter().for_each(|signal| signal.raise());
        }
    }

    /// Gives the end of its grace, if that is yet to come.
    fn sweep(&mut self, now: Instant) -> Option<Instant> {
        self.scope.iter().for_each(|scope| scope.expire(now));
        if self.holds && self.is_stopped() {
            self.grace.get_or_insert(now + GRACE);
        }
        self.heed();
        self.grace.filter(|&end| now < end)
    }
}

/// The timer's sweep. Gives the time at which it must sweep again.
pub(super) fn sweep_on_time() -> Option<Instant> {
    let (seats, now) = (lock(&SEATS), Instant::now());
    let alarms = seats.iter().filter_map(|seat| {
        let mut seat = lock(seat);
        let grace = seat.sweep(now);
        let deadline = seat.scope.as_ref().and_then(|scope| Some(scope.deadline()?.0));
        seat.alarm = grace.into_iter().chain(deadline.filter(|&it| now < it)).min();
        seat.alarm
    });
    alarms.min()
}

/// Sweeps, and goes on until no thread that is in a stopped scope now is in its grace.
pub(super) fn sweep_until_done() {
    let is_in_grace = |seat: &Mutex<Seat>| {
        // A target without a clock has no other thread to wait for.
        if cfg!(target_family = "wasm") {
            lock(seat).heed();
            return false;
        }
        lock(seat).sweep(Instant::now()).is_some()
    };
    let mut waiting = Vec::from_iter(lock(&SEATS).iter().filter(|it| is_in_grace(it)).cloned());
    while !waiting.is_empty() {
        thread::sleep(Duration::from_micros(50));
        waiting.retain(|seat| is_in_grace(seat));
    }
}
