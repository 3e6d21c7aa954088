//! Blocking a thread until a task finishes.

use super::context::{heed_panics, with_current};
use super::pool::blocking;
use super::{Priority, TaskObject, node};
use crate::message::report;
use crate::object::Ref;
use crate::stop::{self, wait::Signal};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::Arc;
use std::task::Waker;

/// Names one waiter, so that it can leave the tasks that it no longer waits for.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Ticket(usize);

impl Ticket {
    pub(crate) fn new() -> Ticket {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        Ticket(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// The value of the first of `tasks` that has finished, once there is one.
pub(crate) fn wait_any<'a>(tasks: impl Iterator<Item = &'a TaskObject> + Clone) -> Ref<'a> {
    loop {
        if let Some(value) = tasks.clone().find_map(TaskObject::peek) {
            return value;
        }
        stop::check();
        if cfg!(target_family = "wasm") {
            panic!("Lean code waits for a promise, and this target has no thread to resolve it");
        }
        let signal = Arc::new(Signal::default());
        heed_panics(|| signal.clone().into());
        let ticket = Ticket::new();
        if tasks.clone().all(|task| task.watch(ticket, signal.clone().into())) {
            blocking(|| signal.wait(None));
        }
        tasks.clone().for_each(|task| task.unwatch(ticket));
    }
}

impl TaskObject {
    /// Has `waker` woken when the task finishes, instead of any that `ticket` named before.
    /// False if it has finished already.
    pub(crate) fn watch(&self, ticket: Ticket, waker: Waker) -> bool {
        self.node().inspect(node::expect).is_some_and(|node| node.lend().get().watch(ticket, waker))
    }

    pub(crate) fn unwatch(&self, ticket: Ticket) {
        self.node().inspect(|node| node.lend().get().unwatch(ticket));
    }

    /// The value, once the task has finished. If it panicked, so does this.
    pub(crate) fn wait(&self) -> Ref<'_> {
        let in_sync_task = || with_current(|task| task.priority) == Some(Some(Priority::Sync));
        if !self.is_finished() && in_sync_task() {
            report(None, "`Task.get` called from a `(sync := true)` task");
        }
        wait_any(std::iter::once(self))
    }
}
