//! On whose behalf a thread is running Lean code: a task, a `main`, or the host.

use super::Priority;
use crate::message::Scope;
use crate::platform::{TELL_MAIN, lock};
use crate::stop::{self, Caught, Limited};
use std::cell::Cell;
use std::ptr;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Condvar, Mutex};
use std::task::Waker;

/// What running code can learn about its task.
pub(super) struct Context {
    pub(super) canceled: AtomicBool,
    /// `None` for `main` itself, which is no task.
    pub(super) priority: Option<Priority>,
    pub(super) run: Option<Arc<Run>>,
    /// Where its Lean panics go: where those of its creator did.
    panics: Scope,
    pub(super) limits: Limited,
}

/// One call of `run_main`, with the tasks that descend from it. Those of the host are left alone.
#[derive(Default)]
pub(super) struct Run {
    /// How many of its tasks are queued or running.
    busy: AtomicUsize,
    /// Whether `main` has returned.
    ending: AtomicBool,
    /// The first panic in one of its tasks.
    panic: Mutex<Option<Caught>>,
    changed: Condvar,
    /// Wakes `main` from its latest wait for a task.
    waker: Mutex<Option<Waker>>,
}

thread_local! {
    static CURRENT: Cell<*const Context> = const { Cell::new(ptr::null()) };
    /// `IO.getNumHeartbeats`. Each task starts at zero.
    pub(crate) static HEARTBEATS: Cell<u64> = const { Cell::new(0) };
}

pub(super) fn with_current<T>(read: impl FnOnce(&Context) -> T) -> Option<T> {
    // SAFETY: `Context::enter` removes the pointer before its borrow ends.
    unsafe { CURRENT.get().as_ref() }.map(read)
}

impl Context {
    /// The context of a task that the running code creates.
    pub(super) fn child(priority: Priority) -> Context {
        let run = with_current(|context| context.run.clone()).flatten();
        Context {
            canceled: AtomicBool::new(false),
            priority: Some(priority),
            run,
            panics: Scope::current(),
            limits: Limited::inherited(),
        }
    }

    pub(super) fn enter<T>(&self, call: impl FnOnce() -> T) -> Result<T, Caught> {
        let (outer, heartbeats) = (CURRENT.replace(self), HEARTBEATS.take());
        let outer_main = TELL_MAIN.replace(self.run.is_some().then_some(end_run));
        let outcome = self.limits.run(|| self.panics.clone().run(|| stop::catch(call)));
        TELL_MAIN.set(outer_main);
        CURRENT.set(outer);
        HEARTBEATS.set(heartbeats);
        outcome
    }
}

/// Notes a fatal message before anything is released, since natively no code would see that happen.
fn end_run(message: &str) {
    let panic = Caught::new(Box::new(message.to_owned()));
    with_current(|context| context.run.iter().for_each(|run| run.task_panicked(&panic)));
}

impl Run {
    /// What would have ended a native process by now.
    pub(super) fn fatal(&self) -> Option<Caught> {
        lock(&self.panic).clone().filter(Caught::is_fatal)
    }

    pub(super) fn task_queued(&self) {
        self.busy.fetch_add(1, Ordering::SeqCst);
    }

    pub(super) fn task_left(&self) {
        if self.busy.fetch_sub(1, Ordering::SeqCst) == 1 && self.ending.load(Ordering::SeqCst) {
            drop(lock(&self.panic));
            self.changed.notify_all();
        }
    }

    pub(super) fn task_panicked(&self, panic: &Caught) {
        lock(&self.panic).get_or_insert_with(|| panic.clone());
        self.changed.notify_all();
        lock(&self.waker).take().into_iter().for_each(Waker::wake);
    }
}

/// If `main` is about to wait, has any panic of its tasks end that wait: the task that panicked may
/// be the one that was to resolve a promise.
pub(super) fn heed_panics(waker: impl FnOnce() -> Waker) {
    with_current(|context| {
        if let (None, Some(run)) = (context.priority, &context.run) {
            *lock(&run.waker) = Some(waker());
            let panic = lock(&run.panic).clone();
            panic.inspect(|panic| panic.resume());
        }
    });
}

/// `IO.checkCanceled`.
pub(crate) fn canceled() -> bool {
    let canceled = with_current(|context| {
        let ending = context.run.as_ref().is_some_and(|run| run.ending.load(Ordering::Relaxed));
        ending || context.canceled.load(Ordering::Acquire)
    });
    canceled.unwrap_or(false)
}

/// Whether the running code descends from a `main` that has not returned.
pub(crate) fn main_is_running() -> bool {
    let running = |run: &Arc<Run>| !run.ending.load(Ordering::Relaxed);
    with_current(|context| context.run.as_ref().is_some_and(running)).unwrap_or(false)
}

/// Runs `main`, then cancels its tasks and waits for those that can run. A panic in any of them
/// would have ended a native process, so it ends the wait and is the outcome.
pub(crate) fn run_as_main<T>(main: impl FnOnce() -> T) -> Result<T, Caught> {
    let run = Arc::new(Run::default());
    let context = Context {
        canceled: AtomicBool::new(false),
        priority: None,
        run: Some(run.clone()),
        panics: Scope::current(),
        limits: Limited::inherited(),
    };
    let outcome = context.enter(main);
    run.ending.store(true, Ordering::SeqCst);
    let value = outcome.map_err(|own| run.fatal().unwrap_or(own))?;
    let waiting = |panic: &mut Option<_>| panic.is_none() && run.busy.load(Ordering::SeqCst) != 0;
    let panic = run.changed.wait_while(lock(&run.panic), waiting).ok().and_then(|p| p.clone());
    panic.map_or(Ok(value), Err)
}
