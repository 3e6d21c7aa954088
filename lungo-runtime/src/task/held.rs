//! The locks that the running call has taken.
//!
//! A Rust panic skips Lean's `finally`. Releasing these in its place keeps other threads, and later
//! calls, from waiting for ever.

use super::locks::{BaseMutex, RecursiveMutex, SharedMutex};
use crate::object::{Own, Ref};
use std::cell::{Cell, RefCell};

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Hold {
    Exclusive,
    Reading,
}

thread_local! {
    static HELD: RefCell<Vec<(Own, Hold)>> = const { RefCell::new(Vec::new()) };
    /// The length of [`HELD`], where it is cheap to read.
    static COUNT: Cell<usize> = const { Cell::new(0) };
}

/// Late in a thread's exit nothing is recorded.
fn edit<T>(change: impl FnOnce(&mut Vec<(Own, Hold)>) -> T) -> Option<T> {
    let edited = HELD.try_with(|held| {
        let mut held = held.borrow_mut();
        let result = change(&mut held);
        COUNT.set(held.len());
        result
    });
    edited.ok()
}

pub(crate) fn add(lock: Ref<'_>, hold: Hold) {
    edit(|held| held.push((lock.to_own(), hold)));
}

pub(crate) fn remove(lock: Ref<'_>) {
    edit(|held| {
        held.iter().rposition(|other| other.0.raw() == lock.raw()).map(|at| held.remove(at))
    });
}

/// Where a call begins.
#[derive(Clone, Copy)]
pub(crate) struct Mark(usize);

impl Mark {
    #[inline]
    pub(crate) fn new() -> Mark {
        Mark(COUNT.get())
    }

    /// The call has returned, so it means to keep what it holds.
    #[inline]
    pub(crate) fn keep(self) {
        if COUNT.get() > self.0 {
            self.forget();
        }
    }

    #[cold]
    fn forget(self) {
        edit(|held| held.truncate(self.0));
    }

    /// The call is unwinding.
    #[cold]
    pub(crate) fn release(self) {
        for (lock, hold) in edit(|held| held.split_off(self.0.min(held.len()))).unwrap_or_default()
        {
            let lock = lock.lend();
            if let Some(mutex) = lock.downcast::<BaseMutex>() {
                mutex.get().unlock();
            } else if let Some(mutex) = lock.downcast::<RecursiveMutex>() {
                mutex.get().unlock();
            } else if let Some(mutex) = lock.downcast::<SharedMutex>() {
                mutex.get().unlock(hold == Hold::Exclusive);
            }
        }
    }
}
