//! The life of one task: waiting for its source, queued, running, finished.

use super::context::Context;
use super::pool;
use super::wait::Ticket;
use crate::io::lock;
use crate::object::{Closure, Ext, External, Own, Ref, Shared};
use crate::stack;
use crate::unwind::{self, Caught};
use std::cell::UnsafeCell;
use std::mem;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex};
use std::task::Waker;

/// Where a task runs.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Priority {
    /// In the pool, before the tasks with a lower number.
    Pool(u8),
    /// On a thread of its own.
    Dedicated,
    /// On the thread that finishes its source.
    Sync,
}

/// What a task does: it applies a function, to the value of another task if it has a source.
pub(crate) struct Step {
    pub(crate) function: Own<Closure>,
    pub(crate) source: Option<Own<Ext<TaskObject>>>,
    /// Whether the function is a `BaseIO` action, which runs even if no one wants its result.
    pub(crate) io: bool,
    /// Whether the function returns another task, whose value is the result.
    pub(crate) binds: bool,
}

/// What a `Task` object holds.
pub struct TaskObject(pub(super) Content);

pub(super) enum Content {
    Pure(Own),
    Node(Arc<Node>),
}

// SAFETY: a node is `Send + Sync`, and a pure task shows its value.
unsafe impl External for TaskObject {
    fn trace(&self, visit: &mut dyn FnMut(Ref<'_>)) {
        if let Content::Pure(value) = &self.0 {
            visit(value.lend());
        }
    }
}

type Outcome = Result<Shared, Caught>;

pub(super) struct Node {
    pub(super) context: Context,
    finished: AtomicBool,
    /// Written under the lock before `finished` is set, read through the `Task` object after that,
    /// and emptied with the object, so that the value does not outlive it.
    outcome: UnsafeCell<Option<Outcome>>,
    state: Mutex<State>,
    /// Whether it runs even once its object is dropped.
    keep_alive: bool,
}

// SAFETY: see `outcome`; all that a node holds is marked as shared.
unsafe impl Sync for Node {}

#[derive(Default)]
struct State {
    /// `None` while it runs, and for a promise.
    work: Option<Work>,
    /// Whether its object has been dropped.
    abandoned: bool,
    dependents: Vec<Arc<Node>>,
    wakers: Vec<(Ticket, Waker)>,
}

enum Work {
    Apply {
        function: Shared<Closure>,
        source: Option<Shared<Ext<TaskObject>>>,
        binds: bool,
    },
    /// The second half of a bind.
    Forward(Shared<Ext<TaskObject>>),
}

enum Progress {
    Done(Shared),
    Follows(Shared<Ext<TaskObject>>),
}

/// # Safety
/// As for [`TaskObject::start`].
unsafe fn apply(function: Own<Closure>, source: Option<Own<Ext<TaskObject>>>, io: bool) -> Own {
    // SAFETY: as required. Without a source the one argument is `()` or the world.
    unsafe {
        match source.map(TaskObject::into_value) {
            None => function.apply([Own::UNIT]),
            Some(value) if io => function.apply([value, Own::UNIT]),
            Some(value) => function.apply([value]),
        }
    }
}

impl TaskObject {
    pub(crate) fn pure(value: Own) -> Own<Ext<TaskObject>> {
        Own::external(TaskObject(Content::Pure(value)))
    }

    /// Creates a task. Where there are no threads, and in initialisers, it runs as soon as it can.
    ///
    /// # Safety
    /// The function has the type that the step says.
    pub(crate) unsafe fn start(step: Step, priority: Priority) -> Own<Ext<TaskObject>> {
        let Step { function, source, io, binds } = step;
        let inline = crate::program::initializing() || pool::size() == 0;
        let priority = if inline { Priority::Sync } else { priority };
        if priority == Priority::Sync && source.iter().all(|task| task.lend().get().is_finished()) {
            // SAFETY: as required.
            unsafe {
                let result = apply(function, source, io);
                return if binds { result.cast() } else { TaskObject::pure(result) };
            }
        }
        let after = source.as_ref().and_then(|task| task.lend().get().node().cloned());
        let work =
            Work::Apply { function: function.share(), source: source.map(Own::share), binds };
        let node = Node::new(Some(work), priority, io);
        let task = node.object();
        node.run_after(after.as_deref());
        task
    }

    pub(super) fn node(&self) -> Option<&Arc<Node>> {
        let Content::Node(node) = &self.0 else { return None };
        Some(node)
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.node().is_none_or(|node| node.is_finished())
    }

    /// Whether its work is still to be started.
    pub(crate) fn is_waiting(&self) -> bool {
        self.node().is_some_and(|node| lock(&node.state).work.is_some())
    }

    pub(crate) fn cancel(&self) {
        if let Some(node) = self.node() {
            node.context.canceled.store(true, Ordering::Release);
        }
    }

    /// The value, if the task has finished. If it panicked, so does this.
    pub(crate) fn peek(&self) -> Option<Ref<'_>> {
        match &self.0 {
            Content::Pure(value) => Some(value.lend()),
            Content::Node(node) if !node.is_finished() => None,
            // SAFETY: see `Node::outcome`.
            Content::Node(node) => match unsafe { (*node.outcome.get()).as_ref()? } {
                Ok(value) => Some(value.lend()),
                Err(panic) => panic.resume(),
            },
        }
    }

    /// Waits for the value.
    pub(crate) fn into_value(task: Own<Ext<TaskObject>>) -> Own {
        task.lend().get().wait().to_own()
    }
}

impl Drop for TaskObject {
    fn drop(&mut self) {
        let Some(node) = self.node() else { return };
        let mut state = lock(&node.state);
        state.abandoned = true;
        // SAFETY: we hold the lock, and no one reads without the object.
        let outcome = unsafe { (*node.outcome.get()).take() };
        let work = state.work.take_if(|_| !node.keep_alive);
        drop(state);
        if !node.keep_alive {
            self.cancel();
        }
        drop((outcome, work));
    }
}

impl Node {
    fn new(work: Option<Work>, priority: Priority, keep_alive: bool) -> Arc<Node> {
        Arc::new(Node {
            context: Context::child(priority),
            finished: AtomicBool::new(false),
            outcome: UnsafeCell::new(None),
            state: Mutex::new(State { work, ..State::default() }),
            keep_alive,
        })
    }

    /// A task that only [`Node::finish`] ends.
    pub(super) fn promised() -> Own<Ext<TaskObject>> {
        Node::new(None, Priority::Sync, false).object()
    }

    /// To be called once for each node.
    fn object(self: &Arc<Node>) -> Own<Ext<TaskObject>> {
        Own::external(TaskObject(Content::Node(self.clone())))
    }

    pub(super) fn is_finished(&self) -> bool {
        self.finished.load(Ordering::Acquire)
    }

    /// Schedules this task once `source` has finished.
    fn run_after(self: Arc<Node>, source: Option<&Node>) {
        if let Some(source) = source.filter(|source| !source.is_finished()) {
            let mut state = lock(&source.state);
            if !source.is_finished() {
                // A promise that lives long must not gather the tasks that were given up. No one
                // else holds those, and they hold no Lean value.
                if state.dependents.len() == state.dependents.capacity() {
                    state.dependents.retain(|node| node.keep_alive || Arc::strong_count(node) > 1);
                    let len = state.dependents.len();
                    state.dependents.reserve(len);
                }
                return state.dependents.push(self);
            }
        }
        self.schedule();
    }

    fn schedule(self: Arc<Node>) {
        match self.context.priority {
            Some(Priority::Pool(level)) => pool::enqueue(self, level),
            Some(Priority::Dedicated) => pool::dedicate(self),
            _ => self.run(),
        }
    }

    /// Does the work on this thread, unless it was given up. A panic becomes the outcome.
    pub(super) fn run(self: Arc<Node>) {
        let Some(work) = lock(&self.state).work.take() else { return };
        let perform = || match work {
            Work::Forward(inner) => {
                Progress::Done(TaskObject::into_value(inner.into_own()).share())
            }
            // SAFETY: as `TaskObject::start` required.
            Work::Apply { function, source, binds } => unsafe {
                let source = source.map(Shared::into_own);
                let result = apply(function.into_own(), source, self.keep_alive);
                if binds {
                    Progress::Follows(result.cast().share())
                } else {
                    Progress::Done(result.share())
                }
            },
        };
        // Dependents may run here too, and so they need the stack as well.
        let proceed = || {
            self.context.enter(perform).map(|progress| match progress {
                Progress::Done(value) => self.finish(value),
                Progress::Follows(inner) => self.clone().forward(inner),
            })
        };
        if let Err(panic) = unwind::catch(|| stack::enter(proceed)).flatten() {
            self.fail(panic);
        }
    }

    fn forward(self: Arc<Node>, inner: Shared<Ext<TaskObject>>) {
        let after = inner.lend().get().node().cloned();
        let mut state = lock(&self.state);
        if self.keep_alive || !state.abandoned {
            state.work = Some(Work::Forward(inner));
            drop(state);
            self.run_after(after.as_deref());
        }
    }

    /// Ends this task with a panic, and all that depend on it, however long the chain.
    pub(super) fn fail(self: Arc<Node>, panic: Caught) {
        let mut doomed = vec![self];
        while let Some(node) = doomed.pop() {
            let work = lock(&node.state).work.take();
            node.context.run.iter().for_each(|run| run.task_panicked(&panic));
            let (dependents, wakers) = node.settle(Err(panic.clone()));
            wakers.into_iter().for_each(|(_, waker)| waker.wake());
            doomed.extend(dependents);
            drop(work);
        }
    }

    /// Gives the task its value, unless it has one, and starts what waited for that.
    pub(super) fn finish(&self, value: Shared) {
        let (dependents, wakers) = self.settle(Ok(value));
        let canceled = self.context.canceled.load(Ordering::Acquire);
        // Native Lean starts the newest first.
        for dependent in dependents.into_iter().rev() {
            if canceled {
                dependent.context.canceled.store(true, Ordering::Release);
            }
            dependent.schedule();
        }
        wakers.into_iter().for_each(|(_, waker)| waker.wake());
    }

    fn settle(&self, outcome: Outcome) -> (Vec<Arc<Node>>, Vec<(Ticket, Waker)>) {
        let mut state = lock(&self.state);
        if !self.is_finished() && !state.abandoned {
            // SAFETY: we hold the lock, and no one reads before `finished` is set.
            unsafe { *self.outcome.get() = Some(outcome) };
        }
        self.finished.store(true, Ordering::Release);
        let waiting = (mem::take(&mut state.dependents), mem::take(&mut state.wakers));
        drop(state);
        waiting
    }

    /// Has `waker` woken when the task finishes, instead of any that `ticket` named before.
    /// False if it has finished already.
    pub(super) fn watch(&self, ticket: Ticket, waker: Waker) -> bool {
        self.unwatch(ticket);
        let mut state = lock(&self.state);
        let pending = !self.is_finished();
        if pending {
            state.wakers.push((ticket, waker));
        }
        pending
    }

    pub(super) fn unwatch(&self, ticket: Ticket) {
        let mut state = lock(&self.state);
        let index = state.wakers.iter().position(|other| other.0 == ticket);
        let removed = index.map(|index| state.wakers.swap_remove(index));
        drop((state, removed));
    }
}
