//! What the running call holds, and other threads may be waiting for: locks, and references whose value
//! it has taken.
//!
//! A Rust panic skips Lean's `finally`. Letting go of these in its place keeps other threads, and later
//! calls, from waiting for ever.

use std::cell::{Cell, RefCell};

/// An object, and what ends the record of it. That is told whether the call is unwinding.
struct Hold(*mut (), unsafe fn(*mut (), bool));

thread_local! {
    static HELD: RefCell<Vec<Hold>> = const { RefCell::new(Vec::new()) };
    /// The length of [`HELD`], where it is cheap to read.
    static COUNT: Cell<usize> = const { Cell::new(0) };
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

/// Records `object` until it is removed, or else until the running call ends and calls `end`.
///
/// # Safety
/// `end` may be called once on `object`, on this thread.
pub(crate) unsafe fn add(object: *mut (), end: unsafe fn(*mut (), bool)) {
    if edit(|held| held.push(Hold(object, end))).is_none() {
        // SAFETY: nothing was recorded, so this is the one call.
        unsafe { end(object, false) }
    }
}

/// Strikes out the latest record of `object`, without ending it. False if there is none.
pub(crate) fn remove(object: *mut ()) -> bool {
    let strike = |held: &mut Vec<Hold>| {
        held.iter().rposition(|hold| hold.0 == object).map(|at| held.remove(at))
    };
    edit(strike).flatten().is_some()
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

/// Whether another thread may be waiting for something that this one holds.
pub(crate) fn any() -> bool {
    COUNT.get() != 0 || COMPUTING.get() != 0
}

#[cold]
fn end_from(first: usize, unwinding: bool) {
    let ended = edit(|held| held.split_off(first.min(held.len())));
    for Hold(object, end) in ended.unwrap_or_default() {
        // SAFETY: `add` was promised one call, and the record is gone.
        unsafe { end(object, unwinding) }
    }
}

/// Runs Lean code for Rust code, which might catch a panic and carry on. If `call` unwinds, this lets
/// go of what it holds. If it returns, it means to keep that.
#[inline]
pub fn guarded<R>(call: impl FnOnce() -> R) -> R {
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
