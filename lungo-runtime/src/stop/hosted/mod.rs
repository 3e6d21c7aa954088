//! Stops on a target with `std`.

mod failure;
pub(crate) mod holds;
mod scope;
mod seats;
mod thread;
mod timer;
pub(crate) mod wait;

pub(super) use failure::{heed, raise_at};
pub(crate) use failure::{Caught, Cause, catch, last_cause, noting, raise, refuse, refuse_at};
pub use failure::{guarded, shield};
pub(super) use scope::Switch;
pub(crate) use thread::{
    Limited, aside, can_be_interrupted, charge, credit, for_all_callers, is_limited, is_over_budget,
    memory_limit, note, time_left, trip, unlimited, word,
};
pub(super) use timer::Time;
pub(crate) use wait::wait_until;

use super::{Limits, Stopped, StoppedAt};
use failure::Halt;
use scope::Scope;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;

pub(super) fn run<R>(limits: &Limits, call: impl FnOnce() -> R) -> Result<R, StoppedAt> {
    let scope = Arc::new(Scope::new(limits, thread::enforced()));
    let entered = Limited::to(scope).enter();
    let payload = match panic::catch_unwind(AssertUnwindSafe(call)) {
        Ok(result) => return Ok(result),
        Err(payload) => payload,
    };
    // The tasks of a call that has failed are stopped with it.
    let reason = payload.downcast_ref::<Halt>().map(|halt| halt.0);
    thread::abandon(reason.unwrap_or(Stopped::Cancelled));
    let place = thread::site().copied();
    drop(entered);
    crate::platform::console::catch_up();
    Err(StoppedAt { reason: reason.unwrap_or_else(|| panic::resume_unwind(payload)), place })
}
