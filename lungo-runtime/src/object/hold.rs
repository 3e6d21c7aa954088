//! Objects that a call holds, and that a Rust panic must let go of.

use super::{Obj, Own, Ref};
use crate::platform::holds;
use core::mem;
use core::ptr::NonNull;

/// A kind of object that one thread can keep others waiting for.
pub(crate) trait Holdable: Sized {
    /// Lets go, in place of the Lean code that a panic has skipped.
    fn abandon(held: Ref<'_, Self>);
}

/// Notes that the running call holds `object`. The record keeps it alive.
pub(crate) fn note_held<K: Holdable>(object: Ref<'_, K>) {
    unsafe fn end<K: Holdable>(object: *mut (), unwinding: bool) {
        // SAFETY: this is the record's reference.
        let object = unsafe { Own::<K>::from_raw(Obj(NonNull::new_unchecked(object.cast()))) };
        if unwinding {
            K::abandon(object.lend());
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
