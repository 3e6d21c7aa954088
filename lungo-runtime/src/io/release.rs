//! What differs between Lean's releases.

/// How the Lean that compiled a program behaves, where releases differ in what the runtime does.
pub struct Release {
    /// Whether an error that native Lean gets from libuv has the negated `errno` as its code.
    pub negates_codes: bool,
}

crate::platform::hosted! {
    use super::{Boxed, IoError, result};
    use crate::object::Own;

    impl Release {
        /// The result of an `IO` action whose error may be libuv's.
        pub(crate) fn result(&self, outcome: Result<impl Boxed, impl Into<IoError>>) -> Own {
            result(outcome.map_err(|error| self.word(error.into())))
        }

        /// The result of the `IO` action `action`, in which `?` works.
        pub(crate) fn attempt<T: Boxed>(&self, action: impl FnOnce() -> Result<T, IoError>) -> Own {
            self.result(action())
        }

        /// `error` as this release reports it.
        pub(crate) fn word(&self, error: IoError) -> IoError {
            if self.negates_codes { error } else { error.with_plain_code() }
        }
    }
}
