//! What the running call has begun and must end: locks, references whose value it has taken, and redirections.
//!
//! A call that ends early skips Lean's `finally`. The runtime ends these instead, which keeps other threads, and later
//! calls, from waiting for ever.

use super::thread;
use std::cell::{Cell, RefCell};

struct Hold {
    object: *mut (),
    /// Ends the record. It is told whether the call is unwinding.
    end: unsafe fn(*mut (), bool),
    /// Whether other threads may wait for it.
    is_awaited: bool,
}

thread_local! {
    static HELD: RefCell<Vec<Hold>> = const { RefCell::new(Vec::new()) };
    /// The length of [`HELD`], and how many of those are awaited, where they are cheap to read.
    static COUNT: Cell<usize> = const { Cell::new(0) };
    static AWAITED: Cell<usize> = const { Cell::new(0) };
    /// How many calls of [`holding`] this thread is in.
    static COMPUTING: Cell<usize> = const { Cell::new(0) };
}

/// Late in a thread's exit nothing is recorded.
fn edit<T>(change: impl FnOnce(&mut Vec<Hold>) -> T) -> Option<T> {
    let edited = HELD.try_with(|held| {
        let mut held = held.borrow_mut();
        let result = change(&mut held);
        COUNT.set(held.len());
        result
    });
    edited.ok()
}

fn note_gone(hold: &Hold) {
    if hold.is_awaited && AWAITED.replace(AWAITED.get() - 1) == 1 {
        thread::note_holding(false);
    }
}

unsafe fn record(hold: Hold) {
    let Hold { object, end, is_awaited } = hold;
    if edit(|held| held.push(hold)).is_none() {
        // SAFETY: nothing was recorded, so this is the one call.
        unsafe { end(object, false) }
    } else if is_awaited && AWAITED.replace(AWAITED.get() + 1) == 0 {
        thread::note_holding(true);
    }
}

/// Records `object`, which other threads may wait for, until it is removed, or else until the running call ends
/// and calls `end`.
///
/// # Safety
/// `end` may be called once on `object`, on this thread.
pub(crate) unsafe fn add(object: *mut (), end: unsafe fn(*mut (), bool)) {
    // SAFETY: the caller allows the call.
    unsafe { record(Hold { object, end, is_awaited: true }) }
}

/// Has `end` called when the running call ends, and told whether that is unwinding.
pub(crate) fn at_end(end: fn(bool)) {
    unsafe fn call(end: *mut (), unwinding: bool) {
        // SAFETY: it is the function that was cast below.
        unsafe { std::mem::transmute::<*mut (), fn(bool)>(end)(unwinding) }
    }

    // SAFETY: `call` may be called on that function at any time.
    unsafe { record(Hold { object: end as *mut (), end: call, is_awaited: false }) }
}

/// Strikes out the latest record of `object`, without ending it. False if there is none.
pub(crate) fn remove(object: *mut ()) -> bool {
    let strike = |held: &mut Vec<Hold>| {
        held.iter().rposition(|hold| hold.object == object).map(|at| held.remove(at))
    };
    edit(strike).flatten().inspect(note_gone).is_some()
}

/// Runs `call`, for whose result other threads may be waiting.
pub(crate) fn holding<T>(call: impl FnOnce() -> T) -> T {
    struct Outer(usize);
    impl Drop for Outer {
        fn drop(&mut self) {
            COMPUTING.set(self.0);
        }
    }

    let _outer = Outer(COMPUTING.replace(COMPUTING.get() + 1));
    call()
}

/// Whether this thread holds a lock or the value of a reference.
pub(super) fn is_awaited() -> bool {
    AWAITED.get() != 0
}

/// Whether another thread may be waiting for something that this one holds or computes.
pub(crate) fn any() -> bool {
    is_awaited() || COMPUTING.get() != 0
}

#[cold]
fn end_from(first: usize, unwinding: bool) {
    if unwinding {
        thread::forget_failure();
    }
    let ended = edit(|held| held.split_off(first.min(held.len())));
    for hold in ended.unwrap_or_default().into_iter().rev() {
        note_gone(&hold);
        // SAFETY: `record` was promised one call, and the record is gone.
        unsafe { (hold.end)(hold.object, unwinding) }
    }
}

/// Runs `call`, and then ends the records that it has left.
#[inline]
pub(super) fn ending<R>(call: impl FnOnce() -> R) -> R {
    struct Unwinding(usize);
    impl Drop for Unwinding {
        fn drop(&mut self) {
            end_from(self.0, true);
        }
    }

    let unwinding = Unwinding(COUNT.get());
    let result = call();
    let first = std::mem::ManuallyDrop::new(unwinding).0;
    if COUNT.get() > first {
        end_from(first, false);
    }
    result
}
