//! Promises that wait for an operation, and their resolution outside every lock.

use crate::io::{Boxed, Release, IoError};
use crate::object::{Ext, Own, Shared};
use crate::task::Promise;
use std::io;

pub(super) type SharedPromise = Shared<Ext<Promise>>;

/// Promises to let go of, in order, each resolved first if it has a value. This happens on drop,
/// so declare it before the guard of the lock under which it is filled.
#[derive(Default)]
pub struct Outbox(Vec<(SharedPromise, Option<Own>)>);

impl Outbox {
    pub(super) fn resolve(&mut self, promise: SharedPromise, value: Own) {
        self.0.push((promise, Some(value)));
    }

    pub(super) fn release(&mut self, promise: Option<SharedPromise>) {
        self.0.extend(promise.map(|promise| (promise, None)));
    }

    /// Resolves `reply` with an `Except`, whose error has libuv's code and words.
    pub(super) fn answer(&mut self, reply: Reply, result: io::Result<impl Boxed>) {
        self.answer_with(reply, result.map_err(IoError::uv));
    }

    pub(super) fn answer_with(&mut self, reply: Reply, result: Result<impl Boxed, IoError>) {
        let except = match result {
            Ok(value) => Own::ctor(1, [value.boxed()]),
            Err(error) => Own::ctor(0, [reply.release.word(error).lay_out()]),
        };
        self.resolve(reply.promise, except);
    }

    pub(super) fn cancel(&mut self, reply: Option<Reply>) {
        self.release(reply.map(|reply| reply.promise));
    }
}

impl Drop for Outbox {
    fn drop(&mut self) {
        for (promise, value) in self.0.drain(..) {
            if let Some(value) = value {
                promise.lend().get().resolve(value);
            }
        }
    }
}

/// Our reference to an `IO.Promise (Except IO.Error α)`.
pub(super) struct Reply {
    promise: SharedPromise,
    release: &'static Release,
}

impl Reply {
    /// The result of an `IO` action that gives a new promise, if `start` takes it on.
    pub(super) fn start(release: &'static Release, start: impl FnOnce(Reply) -> io::Result<()>) -> Own {
        let promise = Promise::object();
        let started = start(Reply { promise: promise.clone().share(), release });
        super::finish(release, started.map(|()| promise))
    }
}
