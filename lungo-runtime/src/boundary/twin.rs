//! The uncounted copy that a [`Shared`](super::Shared) value gets when threads would contend for its reference counts.
//!
//! The value may be replaced at any time, so the copy is made only when it costs no more than sharing
//! the value and reading it have cost already.

use crate::object::{Ext, Frozen, Opaque, Own, Ref, Shared, Unfit};
use crate::platform::atomic::{AtomicUsize, Ordering::Relaxed};
use crate::platform::thread_token;
use crate::stop::{self, Once};

/// Copying so many objects costs about as much as one read loses to contention.
const OBJECTS_PER_READ: usize = 4;
/// An object that was just shared pays for its own copy, and for a few links to others.
const OBJECTS_PER_SHARED: usize = 4;

/// What a handle knows of its copy. Its clones know the same.
#[derive(Clone)]
pub(super) struct Twin(Shared<Ext<State>>);

struct State {
    /// The copy, or that there can be none.
    frozen: Once<Option<Frozen>>,
    /// How many objects sharing the value visited.
    shared: usize,
    /// The token of the first thread to read it, or zero.
    reader: AtomicUsize,
    /// How many reads there have been since a second thread came.
    reads: AtomicUsize,
    /// At how many reads to try next, or `usize::MAX` while a thread is trying.
    due: AtomicUsize,
}

impl Opaque for State {}

impl Twin {
    pub(super) fn new(shared: usize) -> Twin {
        let [reader, reads, due] = [0, 0, 1].map(AtomicUsize::new);
        Twin(Own::external(State { frozen: Once::new(), shared, reader, reads, due }).share())
    }

    /// Notes a read of `value`, which is the same at each call, and gives the copy if there is one.
    #[inline]
    pub(super) fn read(&self, value: Ref<'_>) -> Option<&Frozen> {
        let state = self.0.lend().get();
        state.frozen.get().or_else(|| state.consider(value))?.as_ref()
    }
}

impl State {
    #[inline(never)]
    fn consider(&self, value: Ref<'_>) -> Option<&Option<Frozen>> {
        if self.reads.load(Relaxed) == 0 {
            match self.reader.load(Relaxed) {
                0 => {
                    self.reader.store(thread_token(), Relaxed);
                    return None;
                }
                first if first == thread_token() => return None,
                _ => {}
            }
        }
        let (reads, due) =
            (self.reads.fetch_add(1, Relaxed).saturating_add(1), self.due.load(Relaxed));
        if reads < due || self.due.compare_exchange(due, usize::MAX, Relaxed, Relaxed).is_err() {
            return None;
        }
        let earned = self.shared.saturating_mul(OBJECTS_PER_SHARED);
        let budget = reads.saturating_mul(OBJECTS_PER_READ).saturating_add(earned);
        match stop::unlimited(|| Frozen::of(value, budget)) {
            Err(Unfit::TooLarge) => {
                // Each try has twice the budget of the last, so that all cost no more than twice one.
                self.due.store(reads.saturating_mul(2).saturating_add(self.shared), Relaxed);
                None
            }
            outcome => self.frozen.get_or_init(|| outcome.ok()),
        }
    }
}
