//! The worker threads. They start as tasks need them, and end when they have been idle a while.
//!
//! A worker that waits for a task is replaced at once, since that task may be in the queue. A worker that waits for a
//! lock is only *stalled*: its replacement would most likely wait for the same lock. It is replaced when the lock has
//! stopped changing hands and its holder may be waiting for the queue.

use super::node::{self, Handle};
use crate::platform::{self, console, fork, lock};
use crate::stop::wait::{self, Attempt, Turn};
use crate::stop::{Caught, holds};
use crate::{heap, message, stack};
use std::cell::Cell;
use std::collections::VecDeque;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, Mutex, MutexGuard};
use std::thread::{self, Thread};
use std::time::{Duration, Instant};
use std::{io, mem};

/// The level above `Task.Priority.max`.
pub(super) const URGENT: u8 = 9;
const IDLE_LIMIT: Duration = Duration::from_secs(5);
/// How often a worker without work yields before it sleeps. Waking it costs as much as many tiny tasks.
const LINGER: usize = 8;
/// How often a stalled worker looks up.
const GLANCE: Duration = Duration::from_millis(2);
/// How long it bears a lock that stays with a holder who is not known to wait, for each that has not.
const PATIENCE: Duration = Duration::from_millis(50);

struct Pool {
    queues: [VecDeque<Handle>; URGENT as usize + 1],
    /// Workers that count against [`size`]: neither asleep nor inside [`blocking`].
    active: usize,
    /// Those of them that have no task and are about to look for one.
    searching: usize,
    /// Those of them that wait for a lock.
    stalled: usize,
    /// Workers that wait for a lock and have been replaced.
    replaced: u32,
    /// Threads of any kind that are inside [`blocking`] and hold something.
    waiting_holders: usize,
    /// Workers that are asleep and have not been called, the latest last.
    asleep: Vec<Thread>,
}

static POOL: Mutex<Pool> = Mutex::new(Pool::new());
/// Whether a queue holds a task, for workers to see without the lock.
static HAS_WORK: AtomicBool = AtomicBool::new(false);

thread_local! {
    /// Whether this thread is an active worker.
    static ACTIVE: Cell<bool> = const { Cell::new(false) };
}

impl Pool {
    const fn new() -> Pool {
        Pool {
            queues: [const { VecDeque::new() }; _],
            active: 0,
            searching: 0,
            stalled: 0,
            replaced: 0,
            waiting_holders: 0,
            asleep: Vec::new(),
        }
    }

    fn has_work(&self) -> bool {
        self.queues.iter().any(|queue| !queue.is_empty())
    }

    /// The next task, unless too many workers are active.
    fn pop(&mut self) -> Option<Handle> {
        let queues = self.queues.iter_mut().rev();
        let node = queues.take_while(|_| self.active <= size()).find_map(VecDeque::pop_front)?;
        if !self.has_work() {
            HAS_WORK.store(false, Ordering::Relaxed);
        }
        Some(node)
    }
}

/// How many workers run at once. Zero means that tasks run on the threads that create them.
pub(super) fn size() -> usize {
    static SIZE: LazyLock<usize> = LazyLock::new(|| {
        let chosen = std::env::var("LEAN_NUM_THREADS").ok().and_then(|text| text.parse().ok());
        chosen.unwrap_or_else(platform::cores)
    });
    if cfg!(target_family = "wasm") { 0 } else { *SIZE }
}

fn start(name: &str, work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    if cfg!(target_family = "wasm") {
        // No task gets here. This keeps `pthread_create` out of the module's imports.
        return Err(io::ErrorKind::Unsupported.into());
    }
    // A child has none of the workers, and must not repeat the parent's tasks.
    fork::keep_across!(MutexGuard<'static, Pool>, lock(&POOL), |mut pool| {
        let fresh = Pool { active: ACTIVE.get().into(), ..Pool::new() };
        mem::forget(mem::replace(&mut *pool, fresh));
        HAS_WORK.store(false, Ordering::Relaxed);
    });
    let mut builder = thread::Builder::new().name(name.into());
    if let Some(size) = stack::thread_size() {
        builder = builder.stack_size(size);
    }
    let started = builder.spawn(|| {
        stack::note_task_thread();
        work();
    });
    started.map(drop)
}

/// Counts a task that `run_main` must wait for, until [`leave`].
fn admit(node: &Handle) {
    node.lend().get().context.run.iter().for_each(|run| run.task_queued());
}

fn leave(node: &Handle) {
    node.lend().get().context.run.iter().for_each(|run| run.task_left());
}

fn serve(node: Handle) {
    // The node was counted against its limits, so it is freed under them too.
    node.lend().get().context.limits.clone().run(move || {
        node::run(&node);
        leave(&node);
        drop(node);
        heap::leave_task(!ACTIVE.get());
    });
}

fn refuse(node: Handle, error: &io::Error) {
    let message = format!("cannot start a thread for a Lean task: {error}");
    node::fail(node.clone(), &Caught::new(Box::new(message)));
    leave(&node);
}

pub(super) fn dedicate(node: Handle) {
    admit(&node);
    let own = node.clone();
    if let Err(error) = start("lean-task", || serve(own)) {
        refuse(node, &error);
    }
}

pub(super) fn enqueue(node: Handle, level: u8) {
    admit(&node);
    let mut pool = lock(&POOL);
    pool.queues[usize::from(level)].push_back(node);
    HAS_WORK.store(true, Ordering::Relaxed);
    staff(pool);
}

/// Sets one more worker going, if there is work for it and room, and none is on its way. Each worker
/// that finds a task does the same.
fn staff(mut pool: MutexGuard<'_, Pool>) {
    if pool.searching > 0 || pool.active >= size() || !pool.has_work() {
        return;
    }
    pool.active += 1;
    pool.searching += 1;
    let sleeper = pool.asleep.pop();
    drop(pool);
    if let Some(sleeper) = sleeper {
        return sleeper.unpark();
    }
    if let Err(error) = start("lean-worker", work) {
        let mut pool = lock(&POOL);
        pool.active -= 1;
        pool.searching -= 1;
        if pool.active == 0 {
            let stranded: Vec<_> = pool.queues.iter_mut().flat_map(mem::take).collect();
            drop(pool);
            stranded.into_iter().for_each(|node| refuse(node, &error));
        }
    }
}

fn work() {
    ACTIVE.set(true);
    wait::CONTEND.set(stall);
    loop {
        let mut pool = lock(&POOL);
        pool.searching -= 1;
        let mut found = false;
        while let Some(node) = pool.pop() {
            found = true;
            staff(pool);
            serve(node);
            // A task that panicked, or was careless, must not redirect the next one's output.
            message::redirect::restore();
            pool = lock(&POOL);
        }
        if found && pool.searching == 0 {
            pool.searching += 1;
            drop(pool);
            heap::settle();
            let idle = |_: &usize| !HAS_WORK.load(Ordering::Relaxed);
            (0..LINGER).take_while(idle).for_each(|_| thread::yield_now());
        } else if !sleep(pool) {
            return ACTIVE.set(false);
        }
    }
}

/// Whether this worker was called before it had been idle too long. Then it counts as searching.
fn sleep(mut pool: MutexGuard<'_, Pool>) -> bool {
    let (us, start) = (thread::current(), Instant::now());
    pool.active -= 1;
    pool.asleep.push(us.clone());
    drop(pool);
    heap::settle();
    loop {
        thread::park_timeout(IDLE_LIMIT.saturating_sub(start.elapsed()));
        let mut pool = lock(&POOL);
        let Some(place) = pool.asleep.iter().position(|other| other.id() == us.id()) else {
            return true;
        };
        if start.elapsed() >= IDLE_LIMIT {
            pool.asleep.remove(place);
            pool.queues.iter_mut().for_each(VecDeque::shrink_to_fit);
            return false;
        }
    }
}

/// How a worker waits for a lock.
fn stall(attempt: Attempt<'_>) {
    if !ACTIVE.get() {
        return wait::persist(attempt);
    }
    if attempt(GLANCE) == Turn::Ours {
        return;
    }
    lock(&POOL).stalled += 1;
    let mut since = Instant::now();
    loop {
        let turn = attempt(GLANCE);
        let mut pool = lock(&POOL);
        let starved = pool.waiting_holders > 0 && pool.stalled >= pool.active
            || since.elapsed() >= PATIENCE * (pool.replaced + 1);
        match turn {
            Turn::Ours => return pool.stalled -= 1,
            Turn::Passed => since = Instant::now(),
            Turn::Held if starved && pool.has_work() => {
                pool.stalled -= 1;
                pool.replaced += 1;
                break;
            }
            Turn::Held => {}
        }
    }
    blocking(|| wait::persist(attempt));
    lock(&POOL).replaced -= 1;
}

/// Runs `wait`, which sleeps until other tasks have done something, and does not panic. If this thread is a worker,
/// another takes its place meanwhile, so that the pool cannot fill up with waiters.
pub(super) fn blocking(wait: impl FnOnce()) {
    console::catch_up();
    let (worker, holder) = (ACTIVE.replace(false), holds::any());
    if !worker && !holder {
        return wait();
    }
    let mut pool = lock(&POOL);
    pool.active -= usize::from(worker);
    pool.waiting_holders += usize::from(holder);
    staff(pool);
    wait();
    let mut pool = lock(&POOL);
    pool.active += usize::from(worker);
    pool.waiting_holders -= usize::from(holder);
    ACTIVE.set(worker);
}
