//! Limits without an operating system.
//!
//! Nothing tells callers apart here, so a limit covers all Lean code that runs while it is in force. Panics do not
//! unwind, so a stop is a panic, and nothing that a call holds is recorded.

use super::{Limits, Stopped, StoppedAt};
use crate::platform::atomic::{AtomicIsize, AtomicUsize, Ordering, fence};
use crate::platform::{In, Site};
use alloc::boxed::Box;
use core::ptr::NonNull;

/// How many runs in force have been cancelled.
static CANCELLED: AtomicUsize = AtomicUsize::new(0);
/// The bytes that Lean's objects have taken while a memory limit was in force, and the most that they may.
static USED: AtomicIsize = AtomicIsize::new(0);
static CEILING: AtomicIsize = AtomicIsize::new(isize::MAX);

/// No time limit can be set.
#[derive(Clone, Debug)]
pub(super) enum Time {}

/// What the clones of a `Cancel` share. Some of these targets have no `Arc`.
pub(super) struct Switch(NonNull<Shared>);

struct Shared {
    clones: AtomicUsize,
    /// Twice the number of runs under it, and one more once it is on.
    state: AtomicUsize,
}

// SAFETY: it gives access only to atomics, which the last clone frees.
unsafe impl Send for Switch {}
// SAFETY: as for `Send`.
unsafe impl Sync for Switch {}

impl Switch {
    fn shared(&self) -> &Shared {
        // SAFETY: it lives as long as any clone.
        unsafe { self.0.as_ref() }
    }

    pub(super) fn turn_on(&self) {
        let before = self.shared().state.fetch_or(1, Ordering::SeqCst);
        if before & 1 == 0 {
            CANCELLED.fetch_add(before / 2, Ordering::SeqCst);
        }
    }

    pub(super) fn is_on(&self) -> bool {
        self.shared().state.load(Ordering::SeqCst) & 1 == 1
    }
}

impl Default for Switch {
    fn default() -> Switch {
        let shared = Shared { clones: AtomicUsize::new(1), state: AtomicUsize::new(0) };
        Switch(Box::leak(Box::new(shared)).into())
    }
}

impl Clone for Switch {
    fn clone(&self) -> Switch {
        let before = self.shared().clones.fetch_add(1, Ordering::Relaxed);
        assert!(before < usize::MAX / 2, "a `Cancel` has too many clones");
        Switch(self.0)
    }
}

impl Drop for Switch {
    fn drop(&mut self) {
        if self.shared().clones.fetch_sub(1, Ordering::Release) == 1 {
            fence(Ordering::Acquire);
            // SAFETY: this was the last clone.
            drop(unsafe { Box::from_raw(self.0.as_ptr()) });
        }
    }
}

pub(super) fn run<R>(limits: &Limits, call: impl FnOnce() -> R) -> Result<R, StoppedAt> {
    let ceiling = |bytes| USED.load(Ordering::Relaxed).saturating_add_unsigned(bytes);
    let outer = limits.memory.map(|bytes| CEILING.fetch_min(ceiling(bytes), Ordering::Relaxed));
    let state = limits.cancel.as_ref().map(|cancel| &cancel.0.shared().state);
    state.inspect(|it| _ = CANCELLED.fetch_add(it.fetch_add(2, Ordering::SeqCst) & 1, Ordering::SeqCst));
    let result = call();
    state.inspect(|it| _ = CANCELLED.fetch_sub(it.fetch_sub(2, Ordering::SeqCst) & 1, Ordering::SeqCst));
    outer.inspect(|&outer| CEILING.store(outer, Ordering::Relaxed));
    Ok(result)
}

#[inline]
pub(crate) fn word() -> usize {
    if CANCELLED.load(Ordering::Relaxed) == 0 { 0 } else { usize::MAX }
}

#[cold]
pub(crate) fn raise() -> ! {
    raise_at(None)
}

#[cold]
pub(super) fn raise_at(site: Site) -> ! {
    panic!("{}{}", Stopped::Cancelled.message(), In(site))
}

/// No function returns early.
#[inline]
pub(crate) fn note(_site: Site) {}

pub(super) use raise as heed;

#[inline]
fn is_metered() -> bool {
    CEILING.load(Ordering::Relaxed) != isize::MAX
}

#[inline]
pub(crate) fn charge(bytes: usize) -> bool {
    is_metered() && {
        USED.fetch_add(bytes.cast_signed(), Ordering::Relaxed);
        is_over_budget()
    }
}

#[inline]
pub(crate) fn credit(bytes: usize) {
    if is_metered() {
        USED.fetch_sub(bytes.cast_signed(), Ordering::Relaxed);
    }
}

#[inline]
pub(crate) fn is_over_budget() -> bool {
    USED.load(Ordering::Relaxed) > CEILING.load(Ordering::Relaxed)
}

/// What is left stands in for the limit.
#[inline]
pub(crate) fn memory_limit() -> Option<usize> {
    let left = || CEILING.load(Ordering::Relaxed).saturating_sub(USED.load(Ordering::Relaxed));
    is_metered().then(|| left().max(0).cast_unsigned())
}

#[inline]
pub(crate) fn time_left() -> Option<core::time::Duration> {
    None
}

#[inline]
pub(crate) fn can_be_interrupted() -> bool {
    false
}

#[inline]
pub(crate) fn is_limited() -> bool {
    false
}

#[inline]
pub(crate) fn refuse(reason: Stopped) {
    refuse_at(None, reason);
}

#[inline]
pub(crate) fn refuse_at(site: Site, reason: Stopped) {
    if is_metered() {
        panic!("{}{}", reason.message(), In(site))
    }
}

pub(crate) use refuse as trip;

/// No panic is ever caught.
pub(crate) enum Caught {}

impl Caught {
    pub(crate) fn message(&self) -> &str {
        match *self {}
    }

    pub(crate) fn resume(&self) -> ! {
        match *self {}
    }
}

/// No failure leaves anything behind to name it.
pub(crate) type Cause = &'static str;

pub(crate) fn last_cause() -> Option<Cause> {
    None
}

#[inline]
pub(crate) fn catch<T>(call: impl FnOnce() -> T) -> Result<T, Caught> {
    Ok(call())
}

#[inline]
pub(crate) fn noting<T>(call: impl FnOnce() -> T, _note: impl FnOnce(Cause)) -> T {
    call()
}

/// Runs Rust code for Lean code.
#[inline]
pub fn shield<T>(call: impl FnOnce() -> T) -> Option<T> {
    Some(call())
}

/// Runs Lean code for Rust code.
#[inline]
pub fn guarded<R>(call: impl FnOnce() -> R) -> R {
    super::check();
    call()
}

#[inline]
pub(crate) fn aside<T>(call: impl FnOnce() -> T) -> T {
    call()
}

pub(crate) use {aside as for_all_callers, aside as unlimited};

pub(crate) fn wait_until(ready: impl Fn() -> bool) {
    while !ready() {
        core::hint::spin_loop();
    }
}

pub(crate) mod holds {
    /// # Safety
    /// `end` may be called once on `object`.
    pub(crate) unsafe fn add(object: *mut (), end: unsafe fn(*mut (), bool)) {
        // SAFETY: `end` may be called once, and this is not for a panic.
        unsafe { end(object, false) }
    }

    pub(crate) fn remove(_object: *mut ()) -> bool {
        false
    }

    pub(crate) use super::aside as holding;
}
