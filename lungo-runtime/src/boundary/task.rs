//! Lean's `Task α` for Rust code.

use super::handle::Settle;
use super::repr::{LeanType, Repr};
use crate::object::{Ext, Own, Ref, Shared};
use crate::task::{TaskObject, Ticket};
use std::fmt;
use std::marker::PhantomData;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::pin::Pin;
use std::task::{Context, Poll};

/// A Lean `Task`. Any thread may [`wait`](Task::wait) for it, and any executor may `.await` it.
///
/// Lean's own threads do the work, whether or not anyone waits. Dropping the last reference to a
/// pure task that has not started abandons it; an `IO` task runs regardless.
///
/// ```
/// let task = lungo_rt::Task::ready(&7u32);
/// assert!(task.is_finished());
/// assert_eq!(task.wait(), 7);
/// ```
///
/// # Panics
/// If the task, or one that it depends on, ended in a Rust panic, then waiting resumes that panic.
pub struct Task<T> {
    object: Shared<Ext<TaskObject>>,
    _settle: Settle,
    /// Set by the first poll.
    ticket: Option<Ticket>,
    value: PhantomData<fn(T) -> T>,
}

impl<T> Task<T> {
    fn new(object: Own<Ext<TaskObject>>) -> Self {
        Task { object: object.share(), _settle: Settle, ticket: None, value: PhantomData }
    }

    fn get(&self) -> &TaskObject {
        self.object.lend().get()
    }

    /// Whether waiting would return at once.
    pub fn is_finished(&self) -> bool {
        self.get().is_finished()
    }

    /// Lean's `IO.cancel`: a request, which the task sees if it calls `IO.checkCanceled`.
    pub fn cancel(&self) {
        self.get().cancel();
    }
}

impl<T: LeanType> Task<T> {
    /// Lean's `Task.pure`: a task that has finished with `value`.
    pub fn ready(value: &T) -> Self {
        Task::new(TaskObject::pure(T::Repr::encode(value)))
    }

    /// Blocks this thread until the task has finished, and returns its value.
    pub fn wait(&self) -> T {
        // SAFETY: the task's value has the Lean type of `T`.
        unsafe { T::Repr::decode(self.get().wait()) }
    }
}

impl<T: LeanType> Future for Task<T> {
    type Output = T;

    fn poll(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<T> {
        let ticket = *self.ticket.get_or_insert_with(Ticket::new);
        let pending = self.get().watch(ticket, context.waker().clone());
        if pending { Poll::Pending } else { Poll::Ready(self.wait()) }
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.ticket.inspect(|&ticket| self.get().unwatch(ticket));
    }
}

impl<T> Clone for Task<T> {
    fn clone(&self) -> Self {
        Task { object: self.object.clone(), _settle: Settle, ticket: None, value: PhantomData }
    }
}

impl<T> fmt::Debug for Task<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Task").field("finished", &self.is_finished()).finish_non_exhaustive()
    }
}

impl<T> Unpin for Task<T> {}
impl<T> UnwindSafe for Task<T> {}
impl<T> RefUnwindSafe for Task<T> {}

// SAFETY: the object is a `Task` whose value has the Lean type of `T`.
unsafe impl<T: LeanType> Repr for Task<T> {
    type Value = Self;

    fn encode(task: &Self) -> Own {
        task.object.lend().to_own().any()
    }

    unsafe fn decode(object: Ref<'_>) -> Self {
        // SAFETY: what this decodes is a `Task` of the Lean type that `A` stands for.
        Task::new(unsafe { object.cast() }.to_own())
    }
}

// SAFETY: it stands for `Task α` alone.
unsafe impl<T: LeanType> LeanType for Task<T> {
    type Repr = Self;
}
