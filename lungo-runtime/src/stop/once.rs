//! A cell that is written once.

use super::{holds, wait_until};
use crate::platform::atomic::{AtomicUsize, Ordering};
use crate::platform::thread_token;
use core::cell::UnsafeCell;
use core::mem::{self, MaybeUninit};

const EMPTY: usize = 0;
const READY: usize = 1;

pub(crate) struct Once<T> {
    /// [`EMPTY`], [`READY`], or the [`thread_token`] of the one caller that may write `value`.
    state: AtomicUsize,
    value: UnsafeCell<MaybeUninit<T>>,
}

// SAFETY: the value is written before `READY` is released, and only read after that is acquired.
unsafe impl<T: Send + Sync> Sync for Once<T> {}

impl<T> Drop for Once<T> {
    fn drop(&mut self) {
        if *self.state.get_mut() == READY {
            // SAFETY: it was written before it became ready.
            unsafe { self.value.get_mut().assume_init_drop() }
        }
    }
}

impl<T> Once<T> {
    pub(crate) const fn new() -> Self {
        Once { state: AtomicUsize::new(EMPTY), value: UnsafeCell::new(MaybeUninit::uninit()) }
    }

    #[inline]
    pub(crate) fn get(&self) -> Option<&T> {
        let ready = self.state.load(Ordering::Acquire) == READY;
        // SAFETY: it was written before it became ready, and does not change.
        ready.then(|| unsafe { (*self.value.get()).assume_init_ref() })
    }

    /// The value, which one caller makes while other threads wait. A caller that cannot be told from
    /// that one would wait for itself, and gets `None`. If `make` panics, the next caller tries.
    pub(crate) fn get_or_init(&self, make: impl FnOnce() -> T) -> Option<&T> {
        struct Claim<'a>(&'a AtomicUsize);
        impl Drop for Claim<'_> {
            fn drop(&mut self) {
                self.0.store(EMPTY, Ordering::Release);
            }
        }

        let us = thread_token();
        while let Err(other) =
            self.state.compare_exchange(EMPTY, us, Ordering::Acquire, Ordering::Relaxed)
        {
            if other == READY || other == us {
                return self.get();
            }
            wait_until(|| self.state.load(Ordering::Relaxed) != other);
        }
        let claim = Claim(&self.state);
        let value = holds::holding(make);
        // SAFETY: the state is our token, so no one else reads or writes the value.
        unsafe { (*self.value.get()).write(value) };
        mem::forget(claim);
        self.state.store(READY, Ordering::Release);
        self.get()
    }
}
