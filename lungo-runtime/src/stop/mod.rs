//! How a call ends early: at a limit, or by a failure such as a stack overflow or a Rust panic.
//!
//! Each thread has a *stop word*. Generated code *polls* it at each iteration of a loop and before it recurses.
//! When the word is set, the function releases all that it holds and returns at once, and so does each caller.
//! Rust frames are left by unwinding. Two functions convert between the two ways:
//!
//! - [`guarded`] runs Lean code for Rust code. If that has returned early, it unwinds.
//! - [`shield`] runs Rust code for Lean code. If that unwinds, it keeps the panic and sets the word.
//!
//! A function that returns early gives no real result. So memory safety rests on one invariant: **the word is
//! set from the first early return until `guarded` has seen it.** Only destructors run meanwhile, and they run
//! [`aside`], where they have a separate stop word.
//!
//! Each function that returns early [notes](note) its place, and a stop keeps the first. So a stop knows where it
//! was, though running code records nothing.
//!
//! Where panics do not unwind, nothing can return to [`Limits::run`]. There a stop is a panic, and no function
//! returns early.

mod limits;
mod once;
mod reason;

core::cfg_select! {
    target_os = "none" => {
        mod bare;
        use bare as kind;
    }
    _ => {
        mod hosted;
        use hosted as kind;
    }
}

pub use kind::*;
pub use limits::{Cancel, Limits};
pub(crate) use once::Once;
pub use reason::{Stopped, StoppedAt};

use crate::platform::Site;

/// Whether functions can return early.
pub(crate) const UNWINDS: bool = cfg!(all(panic = "unwind", not(target_os = "none")));

/// The poll at a turn of a loop: whether the function must return early.
#[cfg_attr(not(unoptimised), inline)]
pub fn is_due(site: Site) -> bool {
    if word() == 0 {
        return false;
    }
    core::hint::cold_path();
    if UNWINDS { true } else { raise_at(site) }
}

/// The poll after a call that gives no object: whether that may have returned early.
#[cfg_attr(not(unoptimised), inline)]
pub fn has_begun() -> bool {
    UNWINDS && is_due(None)
}

/// The poll of Rust code, which unwinds.
#[inline]
pub(crate) fn check() {
    if word() != 0 {
        heed();
    }
}
