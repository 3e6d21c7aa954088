//! A few threads for calls that block. They last only while there is work.

use super::reply::{Outbox, Reply};
use crate::io::{Boxed, Release, IoError};
use crate::platform::lock;
use crate::object::Own;
use std::collections::VecDeque;
use std::sync::Mutex;
use std::thread;

/// As many as libuv has.
const MOST: usize = 4;

struct Queue {
    jobs: VecDeque<Box<dyn FnOnce() + Send>>,
    threads: usize,
}

static QUEUE: Mutex<Queue> = Mutex::new(Queue { jobs: VecDeque::new(), threads: 0 });

/// The result of an `IO` action that promises what `job` gives.
pub(super) fn promise<T: Boxed>(
    release: &'static Release,
    job: impl FnOnce() -> Result<T, IoError> + Send + 'static,
) -> Own {
    Reply::start(release, |reply| {
        let mut queue = lock(&QUEUE);
        if queue.threads < MOST {
            thread::Builder::new().name("lean-blocking".into()).spawn(work)?;
            queue.threads += 1;
        }
        queue.jobs.push_back(Box::new(|| Outbox::default().answer_with(reply, job())));
        Ok(())
    })
}

fn work() {
    let mut queue = lock(&QUEUE);
    while let Some(job) = queue.jobs.pop_front() {
        drop(queue);
        job();
        queue = lock(&QUEUE);
    }
    queue.threads -= 1;
}
