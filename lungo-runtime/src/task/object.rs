//! What a `Task` object holds.

use super::Task;
use super::node::{Handle, Node, Priority, Step};
use super::pool;
use crate::object::kind::Function;
use crate::object::{Any, External, Opaque, Own, Ref, Shared};
use crate::platform;
use crate::stop::Caught;
use std::mem::{self, ManuallyDrop};
use std::ptr;
use std::sync::atomic::{AtomicPtr, Ordering};

/// A value, or the node that will give it one. Each word is null or a counted reference.
pub struct TaskObject {
    /// Written once. It is shared, unless the task was made with it.
    value: AtomicPtr<()>,
    /// Cleared after that. It is [`LENT`] while a thread counts another reference to it.
    node: AtomicPtr<()>,
}

const LENT: *mut () = ptr::without_provenance_mut(1);

/// In place of the value of a task that panicked.
pub(super) struct Failure(pub(super) Caught);

impl Opaque for Failure {}

/// What a task's function returns: its value, or another task that will have it.
pub(crate) trait Yields {
    const BINDS: bool;
}

impl Yields for Any {
    const BINDS: bool = false;
}

impl Yields for Task {
    const BINDS: bool = true;
}

fn word<K>(value: Own<K>) -> *mut () {
    // SAFETY: an `Own` is a pointer.
    unsafe { mem::transmute::<crate::object::Obj, *mut ()>(value.into_raw()) }
}

/// # Safety
/// `word` is null, or came from [`word`] for this kind and is given up.
unsafe fn value<K>(word: *mut ()) -> Option<Own<K>> {
    // SAFETY: an `Obj` is a pointer that is not null.
    unsafe { mem::transmute::<*mut (), Option<crate::object::Obj>>(word).map(|raw| Own::from_raw(raw)) }
}

// SAFETY: its words are atomic, a node is shared, and it shows its value.
unsafe impl External for TaskObject {
    fn trace(&self, visit: &mut dyn FnMut(Ref<'_>)) {
        self.outcome().into_iter().for_each(visit);
    }

    fn retire(&self) {
        if let Some(node) = self.take_node() {
            node.lend().get().abandon();
        }
    }
}

impl Drop for TaskObject {
    fn drop(&mut self) {
        // SAFETY: this is our reference, and since `retire` no node can write it.
        drop(unsafe { value::<Any>(*self.value.get_mut()) });
    }
}

impl TaskObject {
    pub(crate) fn pure(value: Own) -> Own<Task> {
        Own::external(TaskObject { value: word(value).into(), node: AtomicPtr::default() })
    }

    /// The object for a new node, which must be given to [`TaskObject::await_node`] before it starts.
    pub(super) fn unfinished() -> Own<Task> {
        Own::external(TaskObject { value: AtomicPtr::default(), node: AtomicPtr::default() })
    }

    pub(super) fn await_node(&self, node: Handle) {
        self.node.store(word(node.into_own()), Ordering::Release);
    }

    /// A task that calls `function` on `()`, or on the world if it is an action.
    pub(crate) fn spawn(function: Own<Function<1>>, io: bool, priority: Priority) -> Own<Task> {
        Self::start(Step::spawn(function, io), priority)
    }

    /// A task that calls `function` on the value of `source`, and then on the world if `N` is 2.
    pub(crate) fn after<const N: usize, R: Yields>(
        source: Own<Task>,
        function: Own<Function<N, R>>,
        priority: Priority,
    ) -> Own<Task> {
        Self::start(Step::after(source, function), priority)
    }

    /// Where there are no threads, and in initialisers, a task runs as soon as it can.
    fn start(step: Step, priority: Priority) -> Own<Task> {
        let inline = platform::initializing() || pool::size() == 0;
        let priority = if inline { Priority::Sync } else { priority };
        if priority == Priority::Sync && step.is_ready() {
            return step.perform().map_or_else(|inner| inner, TaskObject::pure);
        }
        Node::start(step, priority)
    }

    /// Gives the task its value. Its node calls this once, and it is the node's last use of the object.
    pub(super) fn fill(&self, value: Shared) -> Option<Handle> {
        self.value.store(word(value.into_own()), Ordering::Release);
        self.take_node()
    }

    /// Puts `new` in place of the node, if there is one.
    fn exchange_node(&self, new: *mut ()) -> Option<Handle> {
        loop {
            let node = self.node.load(Ordering::Acquire);
            if node == LENT {
                std::thread::yield_now();
            } else if node.is_null()
                || self.node.compare_exchange(node, new, Ordering::AcqRel, Ordering::Relaxed).is_ok()
            {
                // SAFETY: the word's reference is ours now.
                return unsafe { value(node) }.map(Own::share);
            }
        }
    }

    fn take_node(&self) -> Option<Handle> {
        self.exchange_node(ptr::null_mut())
    }

    /// The node, until soon after the task has finished.
    pub(super) fn node(&self) -> Option<Handle> {
        let node = self.exchange_node(LENT)?;
        self.node.store(word(node.clone().into_own()), Ordering::Release);
        Some(node)
    }

    /// The value or the [`Failure`], once there is one.
    fn outcome(&self) -> Option<Ref<'_>> {
        // SAFETY: the reference is not released here, and stays in the word while the object lives.
        unsafe {
            let value = ManuallyDrop::new(value::<Any>(self.value.load(Ordering::Acquire))?);
            Some(Ref::from_raw(value.raw()))
        }
    }

    pub(crate) fn is_finished(&self) -> bool {
        self.outcome().is_some()
    }

    /// Whether its work is still to be started.
    pub(crate) fn is_waiting(&self) -> bool {
        self.node().is_some_and(|node| node.lend().get().has_work())
    }

    pub(crate) fn cancel(&self) {
        self.node().inspect(|node| node.lend().get().cancel());
    }

    /// The value, if the task has finished. If it panicked, so does this.
    pub(crate) fn peek(&self) -> Option<Ref<'_>> {
        let outcome = self.outcome()?;
        outcome.downcast::<Failure>().inspect(|failure| failure.get().0.resume());
        Some(outcome)
    }

    /// Waits for the value.
    pub(crate) fn into_value(task: Own<Task>) -> Own {
        task.lend().get().wait().to_own()
    }
}
