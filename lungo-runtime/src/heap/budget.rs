//! Counting memory against the limit of the running call.
//!
//! Generated code allocates small objects without a test for failure. So those are never refused: the call is
//! stopped at its next poll. Only a primitive or a conversion asks for much memory at once, and a request beyond the
//! limit is refused before anything is allocated.

use super::small;
use crate::stop::{self, Stopped};

pub(crate) use crate::stop::credit;

/// No constructor or closure is larger.
const NEVER_REFUSED: usize = 1 << 14;

/// Whether the call is over its limit even without the blocks that this thread has freed.
#[cold]
#[inline(never)]
fn is_really_over() -> bool {
    small::flush();
    stop::is_over_budget()
}

/// Counts bytes that have been taken.
#[inline]
pub(crate) fn charge(bytes: usize) {
    if stop::charge(bytes) && is_really_over() {
        stop::trip(Stopped::Memory);
    }
}

/// Counts bytes that are about to be taken. It unwinds if they are many, and do not fit.
#[inline]
pub(crate) fn claim(bytes: usize) {
    if bytes <= NEVER_REFUSED {
        charge(bytes);
    } else if !try_claim(bytes) {
        stop::refuse(Stopped::Memory);
    }
}

/// Unwinds unless so many more bytes fit. It does not count them.
pub(crate) fn admit(bytes: usize) {
    claim(bytes);
    credit(bytes);
}

/// Counts bytes that are about to be taken, if they fit.
#[inline]
pub(crate) fn try_claim(bytes: usize) -> bool {
    let is_over = stop::charge(bytes) && is_really_over();
    if is_over {
        credit(bytes);
    }
    !is_over
}
