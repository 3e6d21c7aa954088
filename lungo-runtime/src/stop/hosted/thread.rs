//! The limits that this thread is under, and its stop word.
//!
//! The word is set while the thread has a failure to raise, or a sweep has found its scope stopped.

use super::holds;
use super::scope::Scope;
use super::seats::{self, Booking, Seat, Word};
use super::wait::Signal;
use crate::platform::{Site, lasting, lock};
use crate::stop::Stopped;
use std::any::Any;
use std::cell::{Cell, RefCell};
use std::mem::{self, ManuallyDrop};
use std::ptr::{self, NonNull};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::{Duration, Instant};

/// How far a thread that holds a mutex may go over its memory limit, in the hope that it unlocks that soon.
const SLACK: usize = 1 << 20;

pub(super) type Payload = Box<dyn Any + Send>;

thread_local! {
    /// Zero, or all ones.
    static WORD: AtomicUsize = const { AtomicUsize::new(0) };
    /// The panic that a shield has caught, until it is raised.
    static FAILURE: ManuallyDrop<Cell<Option<Payload>>> = const { ManuallyDrop::new(Cell::new(None)) };
    /// The scope that the seat holds, and whether it is enforced, where they are cheap to read.
    static SCOPE: Cell<*const Scope> = const { Cell::new(ptr::null()) };
    static IS_ENFORCED: Cell<bool> = const { Cell::new(false) };
    /// Whether the tasks that it starts are free of its limits.
    static IS_FOR_ALL: Cell<bool> = const { Cell::new(false) };
    /// Whether it was panicking already when it came under them, as in a destructor.
    static WAS_PANICKING: Cell<bool> = const { Cell::new(false) };
    static JANITOR: Janitor = const { Janitor };
}

lasting::declare! {
    static BOOKING: RefCell<Option<Booking>> = RefCell::new(None);
}

/// Gives up the seat when its thread ends.
struct Janitor;

impl Drop for Janitor {
    fn drop(&mut self) {
        vacate();
    }
}

fn vacate() {
    if SCOPE.get().is_null() {
        BOOKING.with(|booking| booking.take());
    }
}

fn with_seat<T>(change: impl FnOnce(&mut Seat) -> T) -> T {
    BOOKING.with(|booking| {
        let mut booking = booking.borrow_mut();
        booking.take_if(|it| it.is_stale() && SCOPE.get().is_null());
        change(&mut lock(&booking.get_or_insert_with(Booking::new).seat))
    })
}

/// `read` must not enter or leave a scope.
#[inline]
fn with_scope<T>(read: impl FnOnce(&Scope) -> T) -> Option<T> {
    // SAFETY: the seat holds the scope, and only `Limited::install` changes either.
    unsafe { SCOPE.get().as_ref() }.map(read)
}

#[inline]
pub(crate) fn word() -> usize {
    WORD.with(|word| word.load(Ordering::Relaxed))
}

fn set_word(is_set: bool) {
    WORD.with(|word| word.store(if is_set { usize::MAX } else { 0 }, Ordering::Relaxed));
}

/// The limits of a thread, or of a task that has not started.
#[derive(Clone, Default)]
pub(crate) struct Limited {
    scope: Option<Arc<Scope>>,
    is_enforced: bool,
}

/// What a thread goes back to when this is dropped.
pub(crate) struct Outer {
    limited: Limited,
    failure: Option<Payload>,
    was_set: bool,
    was_for_all: bool,
    was_panicking: bool,
}

impl Limited {
    pub(super) fn to(scope: Arc<Scope>) -> Limited {
        Limited { scope: Some(scope), is_enforced: true }
    }

    /// The limits of a task that the running code starts.
    #[inline]
    pub(crate) fn inherited() -> Limited {
        enforced().filter(|_| !IS_FOR_ALL.get()).map_or_else(Limited::default, Limited::to)
    }

    /// Runs `call` under these limits alone, with a stop word of its own.
    #[inline]
    pub(crate) fn run<T>(&self, call: impl FnOnce() -> T) -> T {
        let is_same = self.scope.as_ref().map_or(ptr::null(), Arc::as_ptr) == SCOPE.get()
            && self.is_enforced == IS_ENFORCED.get();
        let _outer = (!is_same || word() != 0).then(|| self.clone().enter());
        call()
    }

    pub(super) fn enter(self) -> Outer {
        let (failure, was_for_all) = (FAILURE.with(|it| it.take()), IS_FOR_ALL.take());
        let was_panicking = WAS_PANICKING.replace(self.is_enforced && std::thread::panicking());
        let (limited, was_set) = self.install(false);
        Outer { limited, failure, was_set, was_for_all, was_panicking }
    }

    /// Puts the thread under these limits. Its word is set if they are stopped, or if `is_set`. Gives the former
    /// limits, and whether the word was set.
    fn install(self, is_set: bool) -> (Limited, bool) {
        if self.scope.is_none() && SCOPE.get().is_null() {
            let was_set = word() != 0;
            set_word(is_set);
            return (self, was_set);
        }
        let deadline = self.scope.as_ref().and_then(|scope| scope.deadline());
        let (former, was_set, alarm) = with_seat(|seat| {
            let was_set = word() != 0;
            set_word(is_set);
            SCOPE.set(self.scope.as_ref().map_or(ptr::null(), Arc::as_ptr));
            let scope = mem::replace(&mut seat.scope, self.scope);
            let former = Limited { scope, is_enforced: IS_ENFORCED.replace(self.is_enforced) };
            seat.word = self.is_enforced.then(|| Word(WORD.with(|word| NonNull::from(word))));
            seat.holds = holds::is_awaited();
            seat.grace = seat.grace.filter(|_| seat.holds);
            seat.heed();
            let alarm = deadline.filter(|it| seat.alarm.is_none_or(|alarm| it.0 < alarm));
            seat.alarm = alarm.map(|it| it.0).or(seat.alarm);
            (former, was_set, alarm)
        });
        // A time limit that nothing can keep has run out.
        if alarm.is_some_and(|(deadline, alarm)| !alarm(deadline)) {
            with_seat(|seat| seat.alarm = None);
            trip(Stopped::Time);
        }
        if JANITOR.try_with(|_| ()).is_err() {
            vacate();
        }
        (former, was_set)
    }
}

impl Drop for Outer {
    fn drop(&mut self) {
        let unraised = FAILURE.with(|failure| failure.replace(self.failure.take()));
        IS_FOR_ALL.set(self.was_for_all);
        WAS_PANICKING.set(self.was_panicking);
        let inner = mem::take(&mut self.limited).install(self.was_set);
        // A payload's destructor is the user's code.
        if unraised.is_some() {
            aside(|| drop(unraised));
        }
        drop(inner);
    }
}

fn current() -> Option<Arc<Scope>> {
    let scope = SCOPE.get();
    // SAFETY: the pointer is that of an `Arc` which the seat holds.
    (!scope.is_null()).then(|| unsafe { (*ManuallyDrop::new(Arc::from_raw(scope))).clone() })
}

#[inline]
pub(super) fn enforced() -> Option<Arc<Scope>> {
    IS_ENFORCED.get().then(current).flatten()
}

/// Whether the running code is a destructor during a panic, and so must not unwind.
#[inline]
pub(super) fn is_unwinding() -> bool {
    std::thread::panicking() && !WAS_PANICKING.get()
}

/// Whether the running code can be stopped.
#[inline]
pub(crate) fn is_limited() -> bool {
    IS_ENFORCED.get() && !is_unwinding()
}

#[inline]
pub(super) fn is_enforced() -> bool {
    IS_ENFORCED.get()
}

/// Whether a deadline or a `Cancel` may stop the running code.
pub(crate) fn can_be_interrupted() -> bool {
    is_limited() && with_scope(Scope::can_be_interrupted) == Some(true)
}

/// Whether the thread is in a scope, even one that is not enforced, and whether that is stopped.
pub(super) fn scope_is_stopped() -> Option<bool> {
    with_scope(|scope| scope.reason().is_some())
}

/// Records that Lean code is ending early at `site`, if a stop is why and has no place yet.
#[inline]
pub(crate) fn note(site: Site) {
    site.and_then(|place| with_scope(|scope| scope.note(place)));
}

/// Where the thread's scope was stopped.
pub(super) fn site() -> Site {
    with_scope(Scope::site).flatten()
}

pub(super) fn step_aside() -> Outer {
    Limited { scope: current(), is_enforced: false }.enter()
}

/// Runs `call` where no limit stops it, and with a stop word of its own. Its memory still counts.
#[inline]
pub(crate) fn aside<T>(call: impl FnOnce() -> T) -> T {
    let _outer = (IS_ENFORCED.get() || word() != 0).then(step_aside);
    call()
}

/// Runs `call`, whose memory does not count either.
pub(crate) fn unlimited<T>(call: impl FnOnce() -> T) -> T {
    Limited::default().run(call)
}

/// Runs `call`, whose result all callers will share. So the tasks that it starts are free of this caller's limits.
pub(crate) fn for_all_callers<T>(call: impl FnOnce() -> T) -> T {
    struct Restore(bool);
    impl Drop for Restore {
        fn drop(&mut self) {
            IS_FOR_ALL.set(self.0);
        }
    }

    let _restore = Restore(IS_FOR_ALL.replace(true));
    call()
}

/// Sets the word for a panic that Lean frames must pass on. Only the first is kept.
pub(super) fn fail(payload: Payload) {
    set_word(true);
    let (first, later) = match FAILURE.with(|failure| failure.take()) {
        Some(first) => (first, Some(payload)),
        None => (payload, None),
    };
    FAILURE.with(|failure| failure.set(Some(first)));
    if later.is_some() {
        aside(|| drop(later));
    }
}

/// Why the word is set. Only a stopped scope keeps it set after this.
pub(super) fn take_failure() -> Result<Payload, Stopped> {
    let Some(payload) = FAILURE.with(|failure| failure.take()) else {
        return Err(with_scope(Scope::reason).flatten().unwrap_or(Stopped::Cancelled));
    };
    set_word(false);
    if IS_ENFORCED.get() {
        with_seat(Seat::heed);
    }
    Ok(payload)
}

/// Drops any failure that has not been raised, because another panic has ended the call first.
pub(super) fn forget_failure() {
    if word() != 0
        && let Ok(payload) = take_failure()
    {
        aside(|| drop(payload));
    }
}

/// Counts bytes that the thread takes. True if that puts it over a limit that is enforced.
#[inline]
pub(crate) fn charge(bytes: usize) -> bool {
    with_scope(|scope| scope.count(bytes.cast_signed())).is_some() && is_over_budget()
}

#[inline]
pub(crate) fn credit(bytes: usize) {
    with_scope(|scope| scope.count(bytes.cast_signed().wrapping_neg()));
}

pub(crate) fn is_over_budget() -> bool {
    let slack = if holds::is_awaited() { SLACK } else { 0 };
    is_limited() && with_scope(|scope| scope.over_budget(slack).next().is_some()) == Some(true)
}

#[inline]
pub(crate) fn memory_limit() -> Option<usize> {
    is_limited().then(|| with_scope(Scope::memory_limit)).flatten().flatten()
}

pub(crate) fn time_left() -> Option<Duration> {
    let deadline = is_limited().then(|| with_scope(Scope::deadline)).flatten().flatten()?;
    Some(deadline.0.saturating_duration_since(Instant::now()))
}

/// Stops the scope that is enforced. This thread ends its call at the next poll, with no grace.
#[cold]
pub(crate) fn trip(reason: Stopped) {
    if is_limited() && word() == 0 {
        set_word(true);
        abandon(reason);
    }
}

/// Stops the thread's scope, and so its tasks.
pub(super) fn abandon(reason: Stopped) {
    let Some(scope) = current() else { return };
    scope.stop(reason);
    // The seat and `scope` are two references. Any other is a task's, or that of an inner scope.
    if Arc::strong_count(&scope) > 2 {
        let holds = with_seat(|seat| mem::take(&mut seat.holds));
        seats::sweep_until_done();
        with_seat(|seat| seat.holds = holds);
    }
}

/// Tells sweeps whether the thread holds a mutex or the value of a reference.
#[inline]
pub(super) fn note_holding(holds: bool) {
    if !SCOPE.get().is_null() {
        with_seat(|seat| {
            (seat.holds, seat.grace) = (holds, None);
            seat.heed();
        });
    }
}

/// Runs `wait`, during which a stop raises `signal`.
pub(super) fn waking(signal: &Arc<Signal>, wait: impl FnOnce()) {
    if !is_limited() {
        return wait();
    }
    with_seat(|seat| seat.signal = Some(signal.clone()));
    if word() == 0 {
        wait();
    }
    with_seat(|seat| seat.signal = None);
}
