//! The worker threads. They start as tasks need them, and end when they have been idle a while.

use super::node::Node;
use crate::io::lock;
use crate::unwind::Caught;
use std::cell::Cell;
use std::collections::VecDeque;
use std::sync::{Arc, Condvar, LazyLock, Mutex, MutexGuard, PoisonError};
use std::time::Duration;
use std::{io, thread};

/// `Task.Priority.max`, and one.
const LEVELS: usize = 9;
const IDLE_LIMIT: Duration = Duration::from_secs(5);

struct Pool {
    queues: [VecDeque<Arc<Node>>; LEVELS],
    /// Workers that count against [`size`]: neither asleep nor inside [`blocking`].
    active: usize,
    /// Workers that are asleep and have not been called.
    asleep: usize,
    /// Calls that no sleeping worker has answered yet. Each already counts as active.
    calls: usize,
}

static POOL: Mutex<Pool> = Mutex::new(Pool {
    queues: [const { VecDeque::new() }; LEVELS],
    active: 0,
    asleep: 0,
    calls: 0,
});
static CALLED: Condvar = Condvar::new();

thread_local! {
    /// Whether this thread is an active worker.
    static ACTIVE: Cell<bool> = const { Cell::new(false) };
}

/// How many workers run at once. Zero means that tasks run on the threads that create them.
pub(super) fn size() -> usize {
    static SIZE: LazyLock<usize> = LazyLock::new(|| {
        let chosen = std::env::var("LEAN_NUM_THREADS").ok().and_then(|text| text.parse().ok());
        chosen.unwrap_or_else(|| thread::available_parallelism().map_or(1, usize::from))
    });
    if cfg!(target_family = "wasm") { 0 } else { *SIZE }
}

fn start(name: &str, work: impl FnOnce() + Send + 'static) -> io::Result<()> {
    if cfg!(target_family = "wasm") {
        // No task gets here. This keeps `pthread_create` out of the module's imports.
        return Err(io::ErrorKind::Unsupported.into());
    }
    let started = thread::Builder::new().name(name.into()).spawn(|| {
        crate::stack::note_task_thread();
        work();
    });
    started.map(drop)
}

/// Runs a task that `run_main` may be waiting for.
fn serve(node: Arc<Node>, perform: impl FnOnce(Arc<Node>)) {
    let run = node.context.run.clone();
    perform(node);
    run.iter().for_each(|run| run.task_left());
}

fn refuse(node: Arc<Node>, error: &io::Error) {
    let message = format!("cannot start a thread for a Lean task: {error}");
    serve(node, |node| node.fail(Caught::new(Box::new(message))));
}

pub(super) fn dedicate(node: Arc<Node>) {
    node.context.run.iter().for_each(|run| run.task_queued());
    let own = node.clone();
    let started = start("lean-task", || serve(own, Node::run));
    if let Err(error) = started {
        refuse(node, &error);
    }
}

pub(super) fn enqueue(node: Arc<Node>, level: u8) {
    node.context.run.iter().for_each(|run| run.task_queued());
    let mut pool = lock(&POOL);
    pool.queues[usize::from(level)].push_back(node);
    staff(pool);
}

/// Sets one more worker going, if there is work for it and room.
fn staff(mut pool: MutexGuard<'_, Pool>) {
    if pool.active >= size() || pool.queues.iter().all(VecDeque::is_empty) {
        return;
    }
    pool.active += 1;
    if pool.asleep > 0 {
        pool.asleep -= 1;
        pool.calls += 1;
        drop(pool);
        return CALLED.notify_one();
    }
    drop(pool);
    if let Err(error) = start("lean-worker", work) {
        let mut pool = lock(&POOL);
        pool.active -= 1;
        if pool.active == 0 {
            let stranded: Vec<_> = pool.queues.iter_mut().flat_map(std::mem::take).collect();
            drop(pool);
            stranded.into_iter().for_each(|node| refuse(node, &error));
        }
    }
}

fn work() {
    ACTIVE.set(true);
    let mut pool = lock(&POOL);
    loop {
        if pool.active <= size()
            && let Some(node) = pool.queues.iter_mut().rev().find_map(VecDeque::pop_front)
        {
            drop(pool);
            serve(node, Node::run);
            // A task that panicked, or was careless, must not redirect the next one's output.
            crate::primitives::stream::restore();
            pool = lock(&POOL);
            continue;
        }
        pool.active -= 1;
        pool.asleep += 1;
        let woken = CALLED.wait_timeout_while(pool, IDLE_LIMIT, |pool| pool.calls == 0);
        pool = woken.unwrap_or_else(PoisonError::into_inner).0;
        if pool.calls == 0 {
            pool.asleep -= 1;
            pool.queues.iter_mut().for_each(VecDeque::shrink_to_fit);
            return ACTIVE.set(false);
        }
        pool.calls -= 1;
    }
}

/// Runs `wait`, which sleeps until other tasks have done something. If this thread is a worker,
/// another takes its place meanwhile, so that the pool cannot fill up with waiters.
pub(crate) fn blocking<T>(wait: impl FnOnce() -> T) -> T {
    struct Return;
    impl Drop for Return {
        fn drop(&mut self) {
            lock(&POOL).active += 1;
            ACTIVE.set(true);
        }
    }

    crate::io::stdout::catch_up();
    if !ACTIVE.replace(false) {
        return wait();
    }
    let mut pool = lock(&POOL);
    pool.active -= 1;
    staff(pool);
    let _return = Return;
    wait()
}
