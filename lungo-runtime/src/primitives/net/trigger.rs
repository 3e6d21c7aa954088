//! The states of a timer or a signal listener. Lean documents the same states for both.

use super::reply::{Outbox, SharedPromise};
use crate::object::{Ext, Own};
use crate::task::Promise;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Phase {
    Initial,
    Running,
    Finished,
}

pub(super) struct Trigger {
    pub(super) repeating: bool,
    pub(super) phase: Phase,
    /// What `next` gave last, unless that was cancelled.
    promise: Option<SharedPromise>,
}

impl Trigger {
    pub(super) fn new(repeating: bool) -> Trigger {
        Trigger { repeating, phase: Phase::Initial, promise: None }
    }

    /// Starts if it has not, and promises the next firing.
    pub(super) fn next(&mut self) -> Own<Ext<Promise>> {
        if self.phase == Phase::Initial {
            self.phase = Phase::Running;
        }
        if self.phase == Phase::Running {
            self.promise.take_if(|promise| promise.lend().get().is_resolved());
            self.promise.get_or_insert_with(|| Promise::object().share());
        }
        self.promise.clone().map_or_else(Promise::object, SharedPromise::into_own)
    }

    /// Whether `next` has given a promise that is yet to be resolved.
    pub(super) fn is_awaited(&self) -> bool {
        self.promise.as_ref().is_some_and(|promise| !promise.lend().get().is_resolved())
    }

    pub(super) fn fire(&mut self, value: Own, outbox: &mut Outbox) {
        if let Some(promise) = &self.promise {
            outbox.resolve(promise.clone(), value);
        }
        if !self.repeating {
            self.phase = Phase::Finished;
        }
    }

    pub(super) fn cancel(&mut self, outbox: &mut Outbox) {
        if self.phase == Phase::Running {
            self.forget(outbox);
            if !self.repeating {
                self.phase = Phase::Initial;
            }
        }
    }

    /// Drops the promise, and goes on running.
    pub(super) fn forget(&mut self, outbox: &mut Outbox) {
        outbox.release(self.promise.take());
    }

    pub(super) fn stop(&mut self, outbox: &mut Outbox) {
        self.forget(outbox);
        if self.phase == Phase::Running {
            self.phase = Phase::Finished;
        }
    }
}
