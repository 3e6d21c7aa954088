//! Values whose references Rust counts.
//!
//! The parameter `K` is the value's kind: what the holder knows about its layout. Every kind of
//! value can be held as [`Any`]; the way back is an unsafe cast.

use super::Obj;
use core::marker::PhantomData;
use core::mem::ManuallyDrop;

/// The kind of a value about which nothing is known.
pub enum Any {}

/// One counted reference to a live value of kind `K`.
#[repr(transparent)]
pub struct Own<K = Any>(Obj, PhantomData<fn(K) -> K>);

/// A value of kind `K` that someone else keeps alive and unchanged for `'a`.
#[repr(transparent)]
pub struct Ref<'a, K = Any>(Obj, PhantomData<&'a ()>, PhantomData<fn(K) -> K>);

/// An [`Own`] that any thread may use.
#[repr(transparent)]
pub struct Shared<K = Any>(Own<K>);

impl Own {
    /// `box(0)`: also `()`, `none`, `[]`, and whatever Lean erased.
    pub const UNIT: Own = Own::tagged(0);

    /// The tagged scalar `value`, whose top bit is lost.
    #[inline]
    pub const fn tagged(value: usize) -> Own {
        Own(Obj::tagged(value), PhantomData)
    }
}

impl<K> Own<K> {
    /// # Safety
    /// The caller gives up one reference to a live value of kind `K`.
    #[inline]
    pub unsafe fn from_raw(value: Obj) -> Self {
        Own(value, PhantomData)
    }

    /// Hands the reference to the caller.
    #[inline]
    pub fn into_raw(self) -> Obj {
        ManuallyDrop::new(self).0
    }

    /// The word, without giving up the reference.
    #[inline]
    pub fn raw(&self) -> Obj {
        self.0
    }

    /// Lends the value.
    #[inline]
    pub fn lend(&self) -> Ref<'_, K> {
        Ref(self.0, PhantomData, PhantomData)
    }

    /// Forgets the kind.
    #[inline]
    pub fn any(self) -> Own {
        Own(self.into_raw(), PhantomData)
    }

    /// # Safety
    /// The value is of kind `L`.
    #[inline]
    pub unsafe fn cast<L>(self) -> Own<L> {
        Own(self.into_raw(), PhantomData)
    }

    /// Whether this is the only reference to a local object.
    #[inline]
    pub fn is_exclusive(&self) -> bool {
        self.lend().is_exclusive()
    }

    /// Makes the value immortal, and free for any thread to use.
    pub(crate) fn persist(self) -> Shared<K> {
        // SAFETY: the value is live.
        unsafe { self.0.mark_persistent() };
        Shared(self)
    }

    /// Lets other threads use the value. Updates to it then take a slower path.
    #[inline]
    pub fn share(self) -> Shared<K> {
        // SAFETY: the value is live.
        unsafe { self.0.mark_shared() };
        Shared(self)
    }
}

impl<K> Clone for Own<K> {
    #[inline]
    fn clone(&self) -> Self {
        self.lend().to_own()
    }
}

impl<K> Drop for Own<K> {
    #[inline]
    fn drop(&mut self) {
        // SAFETY: this is the reference that we hold.
        unsafe { self.0.dec() }
    }
}

impl<'a, K> Ref<'a, K> {
    /// # Safety
    /// The value is of kind `K`, and stays live and unchanged for `'a`.
    #[inline]
    pub const unsafe fn from_raw(value: Obj) -> Self {
        Ref(value, PhantomData, PhantomData)
    }

    /// The word.
    #[inline]
    pub fn raw(self) -> Obj {
        self.0
    }

    /// Whether this is a local object with one reference.
    #[inline]
    pub fn is_exclusive(self) -> bool {
        // SAFETY: the value is live.
        !self.0.is_tagged() && unsafe { self.0.is_exclusive() }
    }

    /// Whether this object has one reference, be it local or thread-shared.
    #[inline]
    pub(crate) fn is_unique(self) -> bool {
        // SAFETY: the value is live.
        self.is_exclusive() || (!self.0.is_tagged() && unsafe { self.0.is_last_shared() })
    }

    /// A new reference to the value.
    #[inline]
    pub fn to_own(self) -> Own<K> {
        // SAFETY: the value is live.
        unsafe { self.0.inc(1) };
        Own(self.0, PhantomData)
    }

    /// Forgets the kind.
    #[inline]
    pub fn any(self) -> Ref<'a> {
        Ref(self.0, PhantomData, PhantomData)
    }

    /// # Safety
    /// The value is of kind `L`.
    #[inline]
    pub unsafe fn cast<L>(self) -> Ref<'a, L> {
        Ref(self.0, PhantomData, PhantomData)
    }
}

impl<K> Clone for Ref<'_, K> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<K> Copy for Ref<'_, K> {}

// SAFETY: the value and all that it holds are marked, so their counts are atomic or unused.
unsafe impl<K> Send for Shared<K> {}
// SAFETY: a `&Shared` changes nothing but counts, which are atomic or unused.
unsafe impl<K> Sync for Shared<K> {}

impl<K> Shared<K> {
    /// Lends the value.
    #[inline]
    pub fn lend(&self) -> Ref<'_, K> {
        self.0.lend()
    }

    /// The reference, for use on this thread.
    #[inline]
    pub fn into_own(self) -> Own<K> {
        self.0
    }
}

impl<K> Clone for Shared<K> {
    #[inline]
    fn clone(&self) -> Self {
        Shared(self.0.clone())
    }
}
