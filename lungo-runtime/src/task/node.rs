//! The life of one task: waiting for its source, queued, running, finished.

use super::context::Context;
use super::object::{Failure, Yields};
use super::wait::Ticket;
use super::{Task, TaskObject, pool};
use crate::object::kind::Function;
use crate::object::{Closure, Ext, Opaque, Own, Shared};
use crate::platform::{fork, lock};
use crate::stop::{self, Caught};
use std::ptr::NonNull;
use std::sync::Mutex;
use std::sync::atomic::Ordering;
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

/// The type of a step's function.
#[derive(Clone, Copy, Default)]
struct Shape {
    /// Whether it is a `BaseIO` action, which runs even if no one wants its result.
    io: bool,
    /// Whether it returns another task, whose value is the result.
    binds: bool,
}

/// What a task does: it applies a function, to the value of another task if it has a source. The second
/// half of a bind has no function.
pub(super) struct Step {
    function: Option<Own<Closure>>,
    source: Option<Own<Task>>,
    shape: Shape,
}

impl Step {
    pub(super) fn spawn(function: Own<Function<1>>, io: bool) -> Step {
        Step { function: Some(function.closure()), source: None, shape: Shape { io, binds: false } }
    }

    pub(super) fn after<const N: usize, R: Yields>(
        source: Own<Task>,
        function: Own<Function<N, R>>,
    ) -> Step {
        const { assert!(N == 1 || N == 2) };
        let shape = Shape { io: N == 2, binds: R::BINDS };
        Step { function: Some(function.closure()), source: Some(source), shape }
    }

    pub(super) fn is_ready(&self) -> bool {
        self.source.iter().all(|source| source.lend().get().is_finished())
    }

    /// The task's value, or else the task that will have it.
    pub(super) fn perform(self) -> Result<Own, Own<Task>> {
        let value = self.source.map(TaskObject::into_value);
        let Some(function) = self.function else { return Ok(value.unwrap_or(Own::UNIT)) };
        // SAFETY: the two constructors give a function the shape and the source that its kind says.
        unsafe {
            let result = match value {
                None => function.apply([Own::UNIT]),
                Some(value) if self.shape.io => function.apply([value, Own::UNIT]),
                Some(value) => function.apply([value]),
            };
            if self.shape.binds { Err(result.cast()) } else { Ok(result) }
        }
    }
}

/// A task that has not finished.
pub(super) struct Node {
    pub(super) context: Context,
    state: Mutex<State>,
}

impl Opaque for Node {}

pub(super) type Handle = Shared<Ext<Node>>;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    /// For its source, or as a promise.
    Waiting,
    Queued,
    Running,
    Finished,
}

struct State {
    phase: Phase,
    shape: Shape,
    /// The [`fork::generation`] in which it was queued.
    generation: u16,
    /// Its `Task` object, until that is dropped or has its value.
    object: Option<Attached>,
    /// These two are its [`Step`], and are taken when it runs.
    function: Option<Shared<Closure>>,
    source: Option<Shared<Task>>,
    waiters: Option<Box<Waiters>>,
}

/// An external does not move, and this one calls [`Node::abandon`] before it goes, unless it was filled.
struct Attached(NonNull<TaskObject>);

// SAFETY: it is used only to fill in the object's atomic words.
unsafe impl Send for Attached {}

#[derive(Default)]
struct Waiters {
    dependents: Vec<Handle>,
    wakers: Vec<(Ticket, Waker)>,
}

/// What is left to do after a task has finished. A stack of these takes the place of recursion.
enum Sequel {
    Start(Handle),
    Wake(Waker),
}

impl State {
    /// Whether anyone still cares what it does.
    fn is_wanted(&self) -> bool {
        self.object.is_some() || self.shape.io
    }

    fn has_work(&self) -> bool {
        self.function.is_some() || self.source.is_some()
    }

    fn take_step(&mut self) -> Step {
        let (function, source) = (self.function.take(), self.source.take());
        let (function, source) = (function.map(Shared::into_own), source.map(Shared::into_own));
        Step { function, source, shape: self.shape }
    }
}

impl Node {
    /// A node and its object. One that is `ready` counts as queued, and must be dispatched.
    fn create(step: Step, priority: Priority, ready: bool) -> (Handle, Own<Task>) {
        let task = TaskObject::unfinished();
        let state = Mutex::new(State {
            phase: if ready { Phase::Queued } else { Phase::Waiting },
            shape: step.shape,
            generation: fork::generation(),
            object: Some(Attached(task.lend().get().into())),
            function: step.function.map(Own::share),
            source: step.source.map(Own::share),
            waiters: None,
        });
        let node = Own::external(Node { context: Context::child(priority), state });
        // It is counted while it is still local, which needs no atomic.
        let (ours, objects) = (node.clone().share(), node.share());
        task.lend().get().await_node(objects);
        (ours, task)
    }

    pub(super) fn start(step: Step, priority: Priority) -> Own<Task> {
        let after = step.source.as_ref().and_then(|source| source.lend().get().node());
        let (node, task) = Node::create(step, priority, after.is_none());
        let mut sequels = Vec::new();
        match after {
            None => dispatch(node, &mut sequels),
            after => sequels.extend(enlist(node, after).map(Sequel::Start)),
        }
        proceed(sequels);
        task
    }

    /// A task that only [`Node::resolve`] ends.
    pub(super) fn promised() -> Own<Task> {
        let step = Step { function: None, source: None, shape: Shape::default() };
        Node::create(step, Priority::Sync, false).1
    }

    /// Its object is being dropped. Those who waited for it held that, so they have given up too.
    pub(super) fn abandon(&self) {
        let mut state = lock(&self.state);
        state.object = None;
        let unwanted = (!state.is_wanted()).then(|| state.take_step());
        let waiters = state.waiters.take();
        drop(state);
        unwanted.inspect(|_| self.cancel());
        drop(waiters);
    }

    pub(super) fn has_work(&self) -> bool {
        lock(&self.state).has_work()
    }

    pub(super) fn cancel(&self) {
        self.context.canceled.store(true, Ordering::Release);
    }

    /// Gives the task its value, unless it has one, and starts what waited for that.
    pub(super) fn resolve(&self, value: Shared) {
        let mut sequels = Vec::new();
        self.finish(value, &mut sequels);
        proceed(sequels);
    }

    fn finish(&self, value: Shared, sequels: &mut Vec<Sequel>) {
        let Some(waiters) = self.settle(value) else { return };
        if self.context.canceled.load(Ordering::Acquire) {
            waiters.dependents.iter().for_each(|dependent| dependent.lend().get().cancel());
        }
        // Native Lean starts the newest first, and wakes those who wait after that.
        sequels.extend(waiters.wakers.into_iter().map(|(_, waker)| Sequel::Wake(waker)));
        sequels.extend(waiters.dependents.into_iter().map(Sequel::Start));
    }

    fn settle(&self, value: Shared) -> Option<Box<Waiters>> {
        let mut state = lock(&self.state);
        state.phase = Phase::Finished;
        let _released = match state.object.take() {
            // SAFETY: the object cannot go before it has our lock, or has been filled.
            Some(object) => Ok(unsafe { object.0.as_ref() }.fill(value)),
            None => Err(value),
        };
        let waiters = state.waiters.take();
        drop(state);
        waiters
    }

    /// Has `waker` woken when the task finishes, instead of any that `ticket` named before.
    /// False if it has finished already.
    pub(super) fn watch(&self, ticket: Ticket, waker: Waker) -> bool {
        self.unwatch(ticket);
        let mut state = lock(&self.state);
        let pending = state.phase != Phase::Finished;
        if pending {
            state.waiters.get_or_insert_default().wakers.push((ticket, waker));
        }
        pending
    }

    pub(super) fn unwatch(&self, ticket: Ticket) {
        let mut state = lock(&self.state);
        let removed = state.waiters.as_mut().and_then(|waiters| {
            let index = waiters.wakers.iter().position(|other| other.0 == ticket)?;
            Some(waiters.wakers.swap_remove(index))
        });
        drop((state, removed));
    }
}

/// Has `node` started once `source` has finished, or gives it back if that is so already.
fn enlist(node: Handle, source: Option<Handle>) -> Option<Handle> {
    let Some(source) = source else { return Some(node) };
    let mut given_up = Vec::new();
    let mut state = lock(&source.lend().get().state);
    if state.phase == Phase::Finished {
        return Some(node);
    }
    let dependents = &mut state.waiters.get_or_insert_default().dependents;
    // A promise that lives long must not gather the tasks that were given up.
    if dependents.len() == dependents.capacity() {
        let is_given_up = |other: &mut Handle| {
            other.lend().get().state.try_lock().is_ok_and(|other| !other.is_wanted())
        };
        given_up.extend(dependents.extract_if(.., is_given_up));
        dependents.reserve_exact(dependents.len().max(1));
    }
    dependents.push(node);
    None
}

/// Works off the sequels, last first, with those that they add.
#[inline]
fn proceed(mut sequels: Vec<Sequel>) {
    while let Some(sequel) = sequels.pop() {
        match sequel {
            Sequel::Wake(waker) => waker.wake(),
            Sequel::Start(node) => {
                let mut state = lock(&node.lend().get().state);
                (state.phase, state.generation) = (Phase::Queued, fork::generation());
                drop(state);
                dispatch(node, &mut sequels);
            }
        }
    }
}

/// Hands a queued task to whoever runs it.
fn dispatch(node: Handle, sequels: &mut Vec<Sequel>) {
    match node.lend().get().context.priority {
        Some(Priority::Pool(level)) => pool::enqueue(node, level),
        Some(Priority::Dedicated) => pool::dedicate(node),
        _ => perform(&node, sequels),
    }
}

/// Runs a queued task on this thread, and then the tasks that follow it at once.
pub(super) fn run(node: &Handle) {
    let mut sequels = Vec::new();
    perform(node, &mut sequels);
    proceed(sequels);
}

/// Does the work, unless it was given up or another has done it. A panic becomes the outcome.
fn perform(handle: &Handle, sequels: &mut Vec<Sequel>) {
    let node = handle.lend().get();
    let mut state = lock(&node.state);
    if state.phase != Phase::Queued || !state.has_work() {
        return;
    }
    state.phase = Phase::Running;
    let step = state.take_step();
    drop(state);
    // What no one wants is dropped here, and that can panic too.
    let outcome = stop::catch(|| {
        node.context.enter(|| step.perform()).map(|progress| match progress {
            Ok(value) => node.finish(value.share(), sequels),
            Err(inner) => sequels.extend(forward(handle, inner.share()).map(Sequel::Start)),
        })
    });
    if let Err(panic) = outcome.flatten() {
        fail(handle.clone(), &panic);
    }
}

/// Has a bind go on with the task that its function returned. It is given back if it can do so now.
fn forward(node: &Handle, inner: Shared<Task>) -> Option<Handle> {
    let after = inner.lend().get().node();
    let mut state = lock(&node.lend().get().state);
    if !state.is_wanted() {
        drop(state);
        return None;
    }
    (state.phase, state.source) = (Phase::Waiting, Some(inner));
    drop(state);
    enlist(node.clone(), after)
}

/// Ends a task with a panic, and all that depend on it.
pub(super) fn fail(node: Handle, panic: &Caught) {
    let failure = Own::external(Failure(panic.clone())).any().share();
    let mut doomed = vec![node];
    while let Some(node) = doomed.pop() {
        let node = node.lend().get();
        let step = lock(&node.state).take_step();
        node.context.run.iter().for_each(|run| run.task_panicked(panic));
        if let Some(waiters) = node.settle(failure.clone()) {
            waiters.wakers.into_iter().for_each(|(_, waker)| waker.wake());
            doomed.extend(waiters.dependents);
        }
        drop(step);
    }
}

/// Prepares to wait for `node`. If others wait for this thread meanwhile, the task that must run first
/// goes to the front of the queue. If that one was left behind by a fork, it fails.
pub(super) fn expect(node: &Handle) {
    let urgent = stop::holds::any();
    if !urgent && fork::generation() == 0 {
        return;
    }
    let mut first = node.clone();
    let (phase, generation) = loop {
        let state = lock(&first.lend().get().state);
        let (stage, source) = ((state.phase, state.generation), state.source.clone());
        drop(state);
        match source.and_then(|source| source.lend().get().node()) {
            Some(earlier) => first = earlier,
            None => break stage,
        }
    };
    let pooled = matches!(first.lend().get().context.priority, Some(Priority::Pool(_)));
    match phase {
        Phase::Queued | Phase::Running if generation != fork::generation() => {
            let reason = "this Lean task was started before `fork`, and runs in the parent alone";
            fail(first, &Caught::new(Box::new(reason)));
        }
        Phase::Queued if urgent && pooled => pool::enqueue(first, pool::URGENT),
        _ => {}
    }
}
