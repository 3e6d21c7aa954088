//! Passing a failure between Lean frames, which return early, and Rust frames, which unwind.

use super::holds;
use super::thread::{self, Outer, Payload};
use crate::platform::{FATAL, In, Site, lock};
use crate::stop::{Stopped, UNWINDS};
use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::panic::{self, AssertUnwindSafe};
use std::sync::{Arc, Mutex};

/// What a stop unwinds with, until `Limits::run` catches it.
pub(super) struct Halt(pub(super) Stopped);

/// The message of a failure, which what it has poisoned repeats.
pub(crate) type Cause = Arc<str>;

thread_local! {
    static LAST_CAUSE: Cell<Option<Cause>> = const { Cell::new(None) };
}

fn cause(payload: &Payload) -> Cause {
    let text = payload.downcast_ref::<String>().map(String::as_str);
    let text = text.or(payload.downcast_ref::<&str>().copied());
    text.or(payload.downcast_ref::<Halt>().map(|halt| halt.0.message())).unwrap_or("Box<dyn Any>").into()
}

/// The message of the latest failure that has ended Lean code on this thread.
pub(crate) fn last_cause() -> Option<Cause> {
    let read = |last: &Cell<Option<Cause>>| last.take().inspect(|cause| last.set(Some(cause.clone())));
    LAST_CAUSE.try_with(read).ok().flatten()
}

/// Unwinds, for the reason that the stop word is set.
#[cold]
#[inline(never)]
pub(crate) fn raise() -> ! {
    raise_at(None)
}

/// [`raise`]. Where panics do not unwind, the message of a stop names `site`.
#[cold]
#[inline(never)]
pub(in crate::stop) fn raise_at(site: Site) -> ! {
    let payload = thread::take_failure().unwrap_or_else(|reason| {
        if UNWINDS { Box::new(Halt(reason)) } else { panic!("{reason}{}", In(site)) }
    });
    let _ = LAST_CAUSE.try_with(|last| last.set(Some(cause(&payload))));
    panic::resume_unwind(payload)
}

/// [`raise`] from Rust code, unless that is a destructor during a panic.
#[cold]
#[inline(never)]
pub(in crate::stop) fn heed() {
    if !thread::is_unwinding() {
        raise();
    }
}

/// Stops the call at once if it is under limits, and otherwise returns.
#[cold]
pub(crate) fn refuse(reason: Stopped) {
    refuse_at(None, reason);
}

/// [`refuse`], with a place for [`raise_at`].
#[cold]
pub(crate) fn refuse_at(site: Site, reason: Stopped) {
    if thread::is_limited() {
        thread::trip(reason);
        raise_at(site);
    }
}

/// Runs Rust code for Lean code. If it gives `None`, the stop word is set, and the caller must return early.
#[inline]
pub fn shield<T>(call: impl FnOnce() -> T) -> Option<T> {
    #[cold]
    #[inline(never)]
    fn keep(payload: Payload) {
        thread::fail(payload);
    }

    if UNWINDS { panic::catch_unwind(AssertUnwindSafe(call)).map_err(keep).ok() } else { Some(call()) }
}

/// Runs Lean code for Rust code, which might catch a panic and carry on.
///
/// If the Lean code returns early, its result is dropped, so `call` must give one that can be. Then this unwinds,
/// and poisons what the call still holds. A call that returns means to keep that.
#[inline]
pub fn guarded<R>(call: impl FnOnce() -> R) -> R {
    let _admitted = Admitted(ManuallyDrop::new(if thread::is_enforced() { admit() } else { None }));
    holds::ending(|| {
        let result = call();
        if thread::word() != 0 {
            raise();
        }
        result
    })
}

/// Stops a call that starts too late. One that a destructor makes during a panic steps aside from the limits.
#[cold]
#[inline(never)]
fn admit() -> Option<Box<Outer>> {
    crate::stop::check();
    thread::is_unwinding().then(|| Box::new(thread::step_aside()))
}

/// The result of [`admit`]. Rust's own drop code for it is not inlined, and would cost each call a call.
struct Admitted(ManuallyDrop<Option<Box<Outer>>>);

impl Drop for Admitted {
    #[inline(always)]
    fn drop(&mut self) {
        #[cold]
        #[inline(never)]
        fn leave(_: Box<Outer>) {}

        if let Some(outer) = self.0.take() {
            leave(outer);
        }
    }
}

/// Runs `call`. If it panics, `note` learns why before the panic goes on.
pub(crate) fn noting<T>(call: impl FnOnce() -> T, note: impl FnOnce(Cause)) -> T {
    panic::catch_unwind(AssertUnwindSafe(call)).unwrap_or_else(|payload| {
        note(cause(&payload));
        panic::resume_unwind(payload)
    })
}

/// A panic or a stop that has been caught, and is kept for everyone whom it concerns.
#[derive(Clone)]
pub(crate) struct Caught(Arc<(Cause, Option<Stopped>, Mutex<Option<Payload>>)>);

pub(crate) fn catch<T>(call: impl FnOnce() -> T) -> Result<T, Caught> {
    panic::catch_unwind(AssertUnwindSafe(|| holds::ending(call))).map_err(Caught::new)
}

impl Caught {
    pub(crate) fn new(payload: Payload) -> Caught {
        let stop = payload.downcast_ref::<Halt>().map(|halt| halt.0);
        Caught(Arc::new((cause(&payload), stop, Mutex::new(Some(payload)))))
    }

    pub(crate) fn message(&self) -> &str {
        &self.0.0
    }

    /// Whether it came from [`fatal`](crate::platform::fatal).
    pub(crate) fn is_fatal(&self) -> bool {
        self.message().starts_with(FATAL)
    }

    /// Panics again: the first time with the original payload, later with its message. A stop stays a stop under
    /// limits, and is a panic elsewhere.
    pub(crate) fn resume(&self) -> ! {
        let (message, stop, payload) = &*self.0;
        match stop {
            Some(reason) if thread::is_limited() => panic::resume_unwind(Box::new(Halt(*reason))),
            Some(_) => panic!("{message}; this task was started under `Limits`"),
            None => {
                let payload = lock(payload).take();
                panic::resume_unwind(payload.unwrap_or_else(|| Box::new(message.to_string())))
            }
        }
    }
}
