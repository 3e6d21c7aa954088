//! The limits that a user sets.

use super::{Stopped, StoppedAt, kind};
use core::fmt;

/// Bounds on the time and memory of Lean calls, for input that cannot be trusted.
///
/// ```
/// # mod policy { pub fn evaluate(_: &str) -> bool { true } }
/// use lungo_rt::{Cancel, Limits};
/// use std::time::Duration;
///
/// let cancel = Cancel::new();
/// let limits = Limits::new().time(Duration::from_millis(20)).memory(64 << 20).cancel(&cancel);
/// match limits.run(|| policy::evaluate("request")) {
///     Ok(decision) => println!("{decision}"),
///     Err(stopped) => eprintln!("{stopped}"),
/// }
/// ```
#[derive(Clone, Debug, Default)]
#[must_use = "limits apply only inside `run`"]
pub struct Limits {
    #[cfg_attr(target_os = "none", expect(dead_code, reason = "there is no clock"))]
    pub(super) time: Option<kind::Time>,
    pub(super) memory: Option<usize>,
    pub(super) cancel: Option<Cancel>,
}

impl Limits {
    /// No limit yet. Even so, [`Limits::run`] gives an error where the stack or the system's memory runs out.
    pub const fn new() -> Limits {
        Limits { time: None, memory: None, cancel: None }
    }

    /// Allows each [`run`](Limits::run) so much time by the clock, waits included.
    ///
    /// A thread keeps the time. It starts with the first such run, and ends a second after the last deadline.
    #[cfg(not(any(target_os = "none", target_family = "wasm")))]
    pub fn time(self, time: core::time::Duration) -> Limits {
        Limits { time: Some(kind::Time::new(time)), ..self }
    }

    /// Allows each [`run`](Limits::run) to hold so many more bytes than at its start: Lean's objects, its
    /// stack, and a result while that is converted. One number may take an eighth of this.
    pub fn memory(self, bytes: usize) -> Limits {
        Limits { memory: Some(bytes), ..self }
    }

    /// Lets `cancel`, in place of any earlier one, stop each [`run`](Limits::run).
    pub fn cancel(self, cancel: &Cancel) -> Limits {
        Limits { cancel: Some(cancel.clone()), ..self }
    }

    /// Runs `call`, and ends it early if Lean code in it meets a limit.
    ///
    /// The limits cover each Lean call, its conversions, and the tasks that it starts, even those that outlive
    /// this run. Inside another run, the limits of both apply. Rust code is not interrupted.
    ///
    /// A stop releases all that Lean code held, and then unwinds `call` as a panic would, but prints nothing.
    /// Lean's `try` cannot catch it. Where panics do not unwind, as under `panic = "abort"`, a stop is a panic.
    ///
    /// As during any panic, a destructor in `call` must not panic in turn. So it must not wait for a task that `call`
    /// started, which is stopped too, nor lock a Lean mutex that the stop may have poisoned.
    ///
    /// # Errors
    /// The limit that was met first.
    pub fn run<R>(&self, call: impl FnOnce() -> R) -> Result<R, Stopped> {
        kind::run(self, call).map_err(|stopped| stopped.reason)
    }

    /// [`run`](Limits::run), with an error that also names the Lean definition that was running.
    ///
    /// # Errors
    /// The limit that was met first, and where.
    pub fn run_with_place<R>(&self, call: impl FnOnce() -> R) -> Result<R, StoppedAt> {
        kind::run(self, call)
    }
}

/// Stops the calls whose [`Limits`] have it. Its clones do the same, from any thread.
#[derive(Clone, Default)]
pub struct Cancel(pub(super) kind::Switch);

impl Cancel {
    /// One that has not been used.
    pub fn new() -> Cancel {
        Cancel::default()
    }

    /// Stops the calls that are running under it, and all later ones.
    ///
    /// It does not wait for them to end. But a call that holds a Lean mutex is given up to 10 ms to unlock it.
    pub fn cancel(&self) {
        self.0.turn_on();
    }

    /// Whether it has been used.
    pub fn is_cancelled(&self) -> bool {
        self.0.is_on()
    }
}

impl fmt::Debug for Cancel {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Cancel").field("cancelled", &self.is_cancelled()).finish()
    }
}
