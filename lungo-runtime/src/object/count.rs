//! Reference counts.
//!
//! | Count | Meaning |
//! |---|---|
//! | positive | *local*: so many references, all on one thread; changed with plain stores |
//! | zero | *persistent*: never changed, never freed; may be in read-only memory |
//! | -1 down to [`CROWDED`] | *shared*: minus so many references; changed atomically |
//! | around [`PINNED`] | persistent, but once shared: a late update by another thread does no harm |
//! | below [`WRAPPED`] | local, and counted past `i32::MAX` |
//!
//! An object whose count leaves its range becomes persistent, so an overflowing count never frees an object that is
//! still in use.
//!
//! Counts are read with relaxed loads, since the reader does not yet know whether the object is
//! shared. As in `Arc`, adding a shared reference is relaxed, and removing one is acquire-release,
//! so that whoever sees the last reference also sees what other threads did through theirs.

use super::Obj;
use crate::platform::atomic::{AtomicI32, Ordering};

pub(super) const CROWDED: i32 = -(1 << 30);
pub(super) const PINNED: i32 = CROWDED - (1 << 29);
pub(super) const WRAPPED: i32 = i32::MIN + (1 << 20);

#[expect(clippy::missing_safety_doc, reason = "stated once, on `Obj`")]
impl Obj {
    #[inline]
    pub(super) unsafe fn atomic_count<'a>(self) -> &'a AtomicI32 {
        // SAFETY: a live object has an aligned count. Plain stores reach only local ones.
        unsafe { AtomicI32::from_ptr(&raw mut (*self.header()).count) }
    }

    #[inline]
    pub(super) unsafe fn count(self) -> i32 {
        // SAFETY: a live object has a count, which other threads change only atomically.
        unsafe { self.atomic_count().load(Ordering::Relaxed) }
    }

    /// Only for an object that no other thread can reach.
    #[inline]
    pub(super) unsafe fn set_count(self, count: i32) {
        // SAFETY: no other thread reaches the object, so a plain store cannot race.
        unsafe { (*self.header()).count = count }
    }

    /// Whether the caller's reference to this object is the only one, and the object is local.
    #[inline]
    pub unsafe fn is_exclusive(self) -> bool {
        // SAFETY: the caller's reference keeps the object live.
        unsafe { self.count() == 1 }
    }

    /// Whether no other thread can reach this object.
    #[inline]
    pub unsafe fn is_local(self) -> bool {
        // SAFETY: the caller's reference keeps the object live.
        unsafe { self.count() > 0 }
    }

    /// False for a constructor only if it and its fields are all persistent, so that none needs counting.
    #[inline]
    pub unsafe fn is_counted(self) -> bool {
        // SAFETY: the caller's reference keeps the object live.
        unsafe { self.count() != 0 }
    }

    /// Whether this object is thread-shared, and yet the caller's reference is the only one.
    #[inline]
    pub(super) unsafe fn is_last_shared(self) -> bool {
        // SAFETY: the caller's reference keeps the object live.
        unsafe { self.count() == -1 && self.atomic_count().load(Ordering::Acquire) == -1 }
    }

    /// Adds `n` references to this object.
    #[inline]
    pub unsafe fn inc_object(self, n: u16) {
        // SAFETY: the object is live, and a positive count means that it is local.
        unsafe {
            let count = self.count();
            if count > 0 {
                self.set_count(count.wrapping_add(i32::from(n)));
            } else if count != 0 {
                self.inc_shared(n);
            }
        }
    }

    /// Adds `n` references to this value.
    #[inline]
    pub unsafe fn inc(self, n: u16) {
        if !self.is_tagged() {
            // SAFETY: a live value that is not tagged is a live object.
            unsafe { self.inc_object(n) }
        }
    }

    /// Releases one reference to this object.
    #[inline]
    pub unsafe fn dec_object(self) {
        // SAFETY: the caller gives up a reference, and a positive count means that the object is local.
        unsafe {
            let count = self.count();
            if count > 1 {
                self.set_count(count - 1);
            } else if count != 0 {
                self.dec_slow();
            }
        }
    }

    /// Releases one reference to this value.
    #[inline]
    pub unsafe fn dec(self) {
        if !self.is_tagged() {
            // SAFETY: a value that is not tagged is an object, and the caller gives up its reference.
            unsafe { self.dec_object() }
        }
    }

    /// [`Obj::inc`] in less code, for a value that is most likely a small number.
    #[inline]
    pub unsafe fn inc_number(self, n: u16) {
        #[cold]
        #[inline(never)]
        unsafe fn other(value: Obj, n: u16) {
            // SAFETY: `inc_number` passes on a live value.
            unsafe { value.inc(n) }
        }
        if !self.is_odd() {
            // SAFETY: the value is live, and an odd word has no count.
            unsafe { other(self, n) }
        }
    }

    /// The same for [`Obj::dec`].
    #[inline]
    pub unsafe fn dec_number(self) {
        #[cold]
        #[inline(never)]
        unsafe fn other(value: Obj) {
            // SAFETY: `dec_number` passes on its caller's reference.
            unsafe { value.dec() }
        }
        if !self.is_odd() {
            // SAFETY: the caller gives up its reference, and an odd word has no count.
            unsafe { other(self) }
        }
    }

    #[cold]
    #[inline(never)]
    unsafe fn inc_shared(self, n: u16) {
        // SAFETY: the object is live, and its count is changed atomically or pinned.
        unsafe {
            if self.count() > CROWDED {
                self.atomic_count().fetch_sub(i32::from(n), Ordering::Relaxed);
            } else {
                self.mark_persistent();
            }
        }
    }

    /// Releases one reference to an object whose count is negative. True if it was the last.
    pub(super) unsafe fn dec_shared(self) -> bool {
        // SAFETY: the object lives until our reference goes. Whoever holds the last need not tell anyone.
        unsafe {
            self.is_last_shared()
                || self.count() > CROWDED
                    && self.atomic_count().fetch_add(1, Ordering::AcqRel) == -1
        }
    }
}
