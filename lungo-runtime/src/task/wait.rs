//! Blocking a thread until a task finishes.

use super::context::{heed_panics, with_current};
use super::{Priority, TaskObject, blocking};
use crate::io::lock;
use crate::object::Ref;
use crate::primitives::panic::report;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Condvar, Mutex};
use std::task::Wake;

/// Names one waiter, so that it can leave the tasks that it no longer waits for.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Ticket(u64);

impl Ticket {
    pub(super) fn new() -> Ticket {
        static NEXT: AtomicU64 = AtomicU64::new(0);
        Ticket(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

#[derive(Default)]
struct Signal {
    raised: Mutex<bool>,
    changed: Condvar,
}

impl Wake for Signal {
    fn wake(self: Arc<Self>) {
        *lock(&self.raised) = true;
        self.changed.notify_one();
    }
}

/// The value of the first of `tasks` that has finished, once there is one.
pub(crate) fn wait_any<'a>(tasks: impl Iterator<Item = &'a TaskObject> + Clone) -> Ref<'a> {
    loop {
        if let Some(value) = tasks.clone().find_map(TaskObject::peek) {
            return value;
        }
        if cfg!(target_family = "wasm") {
            panic!("Lean code waits for a promise, and this target has no thread to resolve it");
        }
        let signal = Arc::new(Signal::default());
        heed_panics(|| signal.clone().into());
        let ticket = Ticket::new();
        let nodes = tasks.clone().filter_map(TaskObject::node);
        if nodes.clone().all(|node| node.watch(ticket, signal.clone().into())) {
            blocking(|| drop(signal.changed.wait_while(lock(&signal.raised), |raised| !*raised)));
        }
        nodes.filter(|node| !node.is_finished()).for_each(|node| node.unwatch(ticket));
    }
}

impl TaskObject {
    /// The value, once the task has finished. If it panicked, so does this.
    pub(crate) fn wait(&self) -> Ref<'_> {
        let in_sync_task = || with_current(|task| task.priority) == Some(Some(Priority::Sync));
        if !self.is_finished() && in_sync_task() {
            report("`Task.get` called from a `(sync := true)` task");
        }
        wait_any(std::iter::once(self))
    }
}
