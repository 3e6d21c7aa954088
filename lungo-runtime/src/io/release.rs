//! What differs between Lean's releases in what a primitive does. A primitive that only some of them
//! have needs nothing here: the others never call it.

/// The release of Lean that compiled a program.
pub struct Release {
    #[cfg_attr(target_os = "none", expect(dead_code))]
    minor: u32,
}

impl Release {
    /// Lean 4.`minor`, or any of its patch releases. One that we do not know behaves as the nearest.
    pub const fn new(minor: u32) -> Release {
        Release { minor }
    }
}

#[cfg(all(feature = "net", unix))]
impl Release {
    /// Whether a repeating timer with no period ticks every millisecond, and not just once.
    pub(crate) fn keeps_ticking(&self) -> bool {
        self.minor >= 36
    }

    /// Whether a signal's listener outlasts `cancel`, keeps a signal that nobody waits for, and
    /// reports Lean's number for it rather than the system's.
    pub(crate) fn keeps_signals(&self) -> bool {
        self.minor >= 36
    }

    /// Whether accepting on a socket that does not listen is an error, rather than a wait for ever.
    pub(crate) fn checks_listening(&self) -> bool {
        self.minor >= 36
    }
}

crate::platform::hosted! {
    use super::{Boxed, IoError, result};
    use crate::object::Own;

    impl Release {
        /// The result of an `IO` action whose error may be the system's.
        pub(crate) fn result(&self, outcome: Result<impl Boxed, impl Into<IoError>>) -> Own {
            result(outcome.map_err(|error| self.word(error.into())))
        }

        /// The result of the `IO` action `action`, in which `?` works.
        pub(crate) fn attempt<T: Boxed>(&self, action: impl FnOnce() -> Result<T, IoError>) -> Own {
            self.result(action())
        }

        /// `error` as this release reports it. Until 4.33, an error from libuv has the negated `errno`
        /// and libuv's words, and any other has `errno` and the C library's. Later, all are alike.
        pub(crate) fn word(&self, error: IoError) -> IoError {
            if self.minor >= 34 { error.unified() } else { error }
        }
    }
}
