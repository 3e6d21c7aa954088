//! What a function gives when it returns early, and how it releases what it holds. See `stop`.

use super::{Obj, Own};
use crate::heap::GRAIN;
use crate::platform::Site;
use crate::stop::{self, UNWINDS};
use core::marker::PhantomData;
use core::ptr::{self, NonNull};

impl Obj {
    /// The result of a function that has returned early. It is no value, and nothing may be done with it but to
    /// test for it or return it. Whoever makes one has the stop word set.
    // SAFETY: it is not zero. It is not tagged either, and no object lies in the first page.
    pub const STOPPED: Obj =
        Obj(unsafe { NonNull::new_unchecked(ptr::without_provenance_mut(GRAIN)) });

    /// The poll after a call that gives an object.
    #[cfg_attr(not(unoptimised), inline)]
    pub fn is_stopped(self) -> bool {
        UNWINDS && self.bits() == GRAIN && {
            core::hint::cold_path();
            true
        }
    }

    /// The result of Lean code, or in place of [`Obj::STOPPED`] something that `guarded` can drop.
    #[inline]
    pub fn or_unit(self) -> Obj {
        if self.is_stopped() { Obj::UNIT } else { self }
    }
}

macro_rules! leave {
    ($($name:ident($($held:ident)*))*) => {$(
        /// Notes where the call was, releases these, and gives [`Obj::STOPPED`].
        ///
        /// # Safety
        /// The caller gives up a reference to each, and the stop word is set.
        #[cold]
        #[inline(never)]
        pub unsafe fn $name($($held: Obj,)* site: Site) -> Obj {
            stop::note(site);
            // SAFETY: the references are ours.
            $(unsafe { $held.dec() };)*
            Obj::STOPPED
        }
    )*};
}

leave! {
    leave0() leave1(a) leave2(a b) leave3(a b c) leave4(a b c d) leave5(a b c d e)
}

/// Frees the memory that a function was about to reuse, if it got any.
///
/// # Safety
/// It is tagged, or an exclusive object whose fields have been released.
#[cold]
#[inline(never)]
pub unsafe fn free_token(token: Obj) {
    if !token.is_tagged() {
        // SAFETY: nothing else refers to it.
        unsafe { token.dealloc() }
    }
}

/// An [`Own`] or else [`Obj::STOPPED`]: the result of a primitive that shields only its slow path.
#[must_use]
pub struct Stoppable<K = super::Any> {
    value: Obj,
    /// On the quick path this is a constant, so rustc leaves no poll there.
    is_stopped: bool,
    kind: PhantomData<Own<K>>,
}

impl<K> Stoppable<K> {
    /// Runs `slow`, which may unwind.
    #[inline]
    pub(crate) fn shield(slow: impl FnOnce() -> Own<K>) -> Self {
        let stopped = Stoppable { value: Obj::STOPPED, is_stopped: true, kind: PhantomData };
        stop::shield(slow).map_or(stopped, Self::from)
    }

    /// Applies `change` to the value, if there is one.
    #[inline]
    pub(crate) fn map(self, change: impl FnOnce(Own<K>) -> Own<K>) -> Self {
        // SAFETY: any other word is the reference that it was made from.
        if self.is_stopped { self } else { change(unsafe { Own::from_raw(self.value) }).into() }
    }

    /// Forgets its kind.
    #[inline]
    pub(crate) fn any(self) -> Stoppable {
        Stoppable { value: self.value, is_stopped: self.is_stopped, kind: PhantomData }
    }

    /// The value, for Rust code. If there is none, this unwinds.
    #[inline]
    pub(crate) fn unwind(self) -> Own<K> {
        if self.is_stopped {
            stop::raise();
        }
        // SAFETY: any other word is the reference that it was made from.
        unsafe { Own::from_raw(self.value) }
    }
}

impl Stoppable {
    /// Hands the word to generated code, and tells it whether that is [`Obj::STOPPED`].
    #[cfg_attr(not(unoptimised), inline)]
    pub fn word(self, is_stopped: &mut bool) -> Obj {
        *is_stopped = UNWINDS && self.is_stopped;
        self.value
    }
}

impl<K> From<Own<K>> for Stoppable<K> {
    #[inline]
    fn from(value: Own<K>) -> Self {
        Stoppable { value: value.into_raw(), is_stopped: false, kind: PhantomData }
    }
}
