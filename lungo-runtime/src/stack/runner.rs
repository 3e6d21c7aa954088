//! How the generated API calls an entry point.

use super::{enter, guarded};
use crate::platform::Site;
use crate::stop;

/// Runs the entry point of this place: on the Lean stack if it `ENTERS`, and else where it is.
pub struct Runner<const ENTERS: bool>(pub Site);

/// Notes a place if it is dropped, which only unwinding does.
struct Unwinding(Site);

impl Drop for Unwinding {
    #[inline]
    fn drop(&mut self) {
        stop::note(self.0);
    }
}

impl<const ENTERS: bool> Runner<ENTERS> {
    /// A stop gets this place if no Lean function has noted one. Those that end in a tail call note none.
    #[inline(always)]
    pub fn run<R>(self, call: impl FnOnce() -> R) -> R {
        let unwinding = Unwinding(self.0);
        let result = if ENTERS { enter(call) } else { guarded(call) };
        core::mem::forget(unwinding);
        result
    }
}
