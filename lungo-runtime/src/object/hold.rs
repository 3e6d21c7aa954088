//! Objects that a call holds, and must let go of if it ends early.

use super::{Obj, Own, Ref};
use crate::stop::{self, Cause, holds};
use core::mem;
use core::ptr::NonNull;

/// A kind of object that one thread can keep others waiting for.
pub(crate) trait Holdable: Sized {
    /// Lets go, in place of the Lean code that a failure has skipped, and poisons it with the `cause`.
    fn abandon(held: Ref<'_, Self>, cause: Cause);
}

/// Notes that the running call holds `object`. The record keeps it alive.
///
/// A stop that comes after this waits a little for the call to let go. The caller should look for one that came before.
pub(crate) fn note_held<K: Holdable>(object: Ref<'_, K>) {
    unsafe fn end<K: Holdable>(object: *mut (), unwinding: bool) {
        // SAFETY: this is the record's reference.
        let object = unsafe { Own::<K>::from_raw(Obj(NonNull::new_unchecked(object.cast()))) };
        if unwinding {
            K::abandon(object.lend(), stop::last_cause().unwrap_or_else(|| "a Rust panic".into()));
        }
    }

    // SAFETY: `end` releases the reference that is made here.
    unsafe { holds::add(object.to_own().into_raw().header().cast(), end::<K>) }
}

/// Notes that it has let go. False if it was not known to hold `object`.
pub(crate) fn note_released<K: Holdable>(object: Ref<'_, K>) -> bool {
    let known = holds::remove(object.raw().header().cast());
    if known {
        // SAFETY: the record is gone, and this was its reference.
        mem::drop(unsafe { Own::<K>::from_raw(object.raw()) });
    }
    known
}
