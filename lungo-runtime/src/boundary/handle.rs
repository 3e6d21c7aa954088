//! Typed references to Lean objects, and sharing them between threads.

use super::repr::LeanType;
use super::twin::Twin;
use crate::object::{Frozen, Own, Ref};
use crate::platform::SEES_THREADS;
use crate::stop::{self, Cause};
use core::fmt;
use core::marker::PhantomData;
use core::ops::Deref;
use core::panic::{RefUnwindSafe, UnwindSafe};

/// A typed reference to an object on Lean's heap.
///
/// Cloning one costs the same at any size. A handle belongs to the thread that made it; put it in a
/// [`Shared`] to let other threads use it.
///
/// # Safety
/// Only lungo implements it.
pub unsafe trait Handle: LeanType + Clone {
    #[doc(hidden)]
    #[inline]
    fn object(&self) -> Ref<'_> {
        self.held().object.lend()
    }

    #[doc(hidden)]
    fn into_object(self) -> Own;

    /// Its one field.
    #[doc(hidden)]
    fn held(&self) -> &Held;

    /// Readies it for readers on several threads, after sharing it changed so many objects.
    #[doc(hidden)]
    fn ready_for_threads(&mut self, objects: usize);
}

/// What a handle holds, whatever its type.
#[derive(Clone)]
pub struct Held {
    object: Own,
    /// Only a handle that has been shared has one.
    twin: Option<Twin>,
}

impl Held {
    #[inline]
    fn frozen(&self) -> Option<&Frozen> {
        self.twin.as_ref()?.read(self.object.lend())
    }
}

/// The object of `handle`, for a call that only reads it. This may be a copy that is not counted.
///
/// # Safety
/// If `transient`, no reference to any part of the result outlives the borrow.
#[inline]
pub unsafe fn read(handle: &impl Handle, transient: bool) -> Ref<'_> {
    match transient.then(|| handle.held().frozen()).flatten() {
        // SAFETY: `transient` says that no reference to the frozen copy outlives this borrow.
        Some(frozen) => unsafe { frozen.lend() },
        None => handle.object(),
    }
}

/// Whether the value of `handle` is known to be only data.
#[inline]
pub fn is_inert(handle: &impl Handle) -> bool {
    handle.held().frozen().is_some()
}

/// The one field of a handle: an object of the Lean type that `T` names.
///
/// Code beside an expansion can reach that field, so only its type keeps two handles apart.
pub struct Object<T>(Held, Settle, PhantomData<fn(T) -> T>);

/// No type has this trait. It is what rustc asks for when a handle would go to another thread.
#[diagnostic::on_unimplemented(
    message = "a Lean handle belongs to the thread that made it",
    note = "to send it, or to hold it across `.await`, put it in a `lungo_rt::Shared`"
)]
pub trait InShared: Sealed {}

mod sealed {
    pub trait Sealed {}
}
use sealed::Sealed;

// SAFETY: the condition never holds.
unsafe impl<T> Send for Object<T> where Object<T>: InShared {}
// SAFETY: the condition never holds.
unsafe impl<T> Sync for Object<T> where Object<T>: InShared {}

/// Dropped after Lean objects, this lets the heap return what they freed.
pub struct Settle;

impl Drop for Settle {
    #[inline]
    fn drop(&mut self) {
        crate::heap::settle();
    }
}

impl<T> Object<T> {
    /// # Safety
    /// `object` has the Lean type that `T` names.
    #[inline]
    pub unsafe fn new(object: Own) -> Self {
        Object(Held { object, twin: None }, Settle, PhantomData)
    }

    /// Lends the object.
    #[inline]
    pub fn lend(&self) -> Ref<'_> {
        self.0.object.lend()
    }

    /// For [`Handle::held`].
    #[inline]
    pub fn held(&self) -> &Held {
        &self.0
    }

    /// For [`Handle::ready_for_threads`].
    pub fn ready_for_threads(&mut self, objects: usize) {
        self.0.twin.get_or_insert_with(|| Twin::new(objects));
    }

    /// Gives up the object.
    #[inline]
    pub fn into_own(self) -> Own {
        core::mem::forget(self.1);
        self.0.object
    }
}

impl<T> Clone for Object<T> {
    #[inline]
    fn clone(&self) -> Self {
        Object(self.0.clone(), Settle, PhantomData)
    }
}

// A Lean value that Rust still holds is never changed, whatever call unwinds.
impl<T> UnwindSafe for Object<T> {}
impl<T> RefUnwindSafe for Object<T> {}

/// A [`Handle`] that any thread may use: it is `Send` and `Sync`.
///
/// It dereferences to the handle. To keep changing state in a server, put it in a `Mutex` and call
/// [`Shared::update`], which works in place as long as no clone is alive.
///
/// Once several threads have read one value for long enough to pay for it, they get a copy that they can
/// read without slowing each other. That copy is freed with the value.
#[derive(Clone)]
pub struct Shared<T: Handle>(Result<T, Option<Cause>>);

// SAFETY: a handle is only its object, and every object that this reaches is counted atomically.
unsafe impl<T: Handle> Send for Shared<T> {}
// SAFETY: all counts are atomic, and no method of a handle changes its object through `&self`.
unsafe impl<T: Handle> Sync for Shared<T> {}

#[cold]
fn lost(cause: &Option<Cause>) -> ! {
    panic!(
        "this `Shared` lost its value to a panic in `update`: {}",
        cause.as_deref().unwrap_or_default()
    )
}

impl<T: Handle> Shared<T> {
    /// Shares `handle`. This visits each object in it that is not yet shared.
    pub fn new(mut handle: T) -> Self {
        // SAFETY: the handle keeps its object alive.
        let shared = unsafe { handle.object().raw().mark_shared() };
        if SEES_THREADS {
            handle.ready_for_threads(shared);
        }
        Shared(Ok(handle))
    }

    /// Replaces the value by what `change` makes of it.
    ///
    /// # Panics
    /// If `change` panics or is stopped the value is lost, and each later use of this `Shared` panics with a message
    /// that names that failure.
    pub fn update(&mut self, change: impl FnOnce(T) -> T) {
        let _ = &**self;
        // A call that is stopped already would lose the value for nothing.
        stop::check();
        let handle = Shared(core::mem::replace(&mut self.0, Err(None))).into_inner();
        *self = Shared::new(stop::noting(|| change(handle), |cause| self.0 = Err(Some(cause))));
    }

    /// The handle, for use on this thread.
    ///
    /// # Panics
    /// If an earlier [`Shared::update`] panicked.
    pub fn into_inner(self) -> T {
        self.0.unwrap_or_else(|cause| lost(&cause))
    }
}

impl<T: Handle> Deref for Shared<T> {
    type Target = T;

    fn deref(&self) -> &T {
        self.0.as_ref().unwrap_or_else(|cause| lost(cause))
    }
}

impl<T: Handle> From<T> for Shared<T> {
    fn from(handle: T) -> Self {
        Shared::new(handle)
    }
}

impl<T: Handle + fmt::Debug> fmt::Debug for Shared<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0
            .iter()
            .fold(&mut f.debug_tuple("Shared"), |tuple, handle| tuple.field(handle))
            .finish()
    }
}

/// Implements the traits of a handle for a tuple struct whose one field is an [`Object`].
///
/// With `debug` and a name, `Debug` shows just that name.
///
/// The struct must stand for one Lean type, and no other struct may have a field of the same type.
#[doc(hidden)]
#[macro_export]
macro_rules! __handle {
    (debug $name:expr, impl[$($generics:tt)*] $ty:ty) => {
        $crate::__handle!(impl[$($generics)*] $ty);

        impl<$($generics)*> ::core::fmt::Debug for $ty {
            fn fmt(&self, f: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
                f.debug_struct($name).finish_non_exhaustive()
            }
        }
    };
    (impl[$($generics:tt)*] $ty:ty) => {
        // SAFETY: the object is the value.
        unsafe impl<$($generics)*> $crate::__private::boundary::Repr for $ty {
            type Value = Self;

            #[inline]
            fn encode(value: &Self) -> $crate::__private::Own {
                value.0.lend().to_own()
            }

            #[inline]
            unsafe fn decode(object: $crate::__private::Ref<'_>) -> Self {
                // SAFETY: what this decodes has the handle's Lean type.
                Self(unsafe { $crate::__private::boundary::Object::new(object.to_own()) })
            }

            #[inline]
            unsafe fn take(object: $crate::__private::Own) -> Self {
                // SAFETY: what this decodes has the handle's Lean type.
                Self(unsafe { $crate::__private::boundary::Object::new(object) })
            }
        }

        // SAFETY: this macro's condition.
        unsafe impl<$($generics)*> $crate::LeanType for $ty {
            type Repr = Self;
        }

        // SAFETY: it holds nothing but the object.
        unsafe impl<$($generics)*> $crate::Handle for $ty {
            #[inline]
            fn held(&self) -> &$crate::__private::boundary::Held {
                self.0.held()
            }

            fn ready_for_threads(&mut self, objects: usize) {
                self.0.ready_for_threads(objects)
            }

            #[inline]
            fn into_object(self) -> $crate::__private::Own {
                self.0.into_own()
            }
        }

        impl<$($generics)*> ::core::clone::Clone for $ty {
            #[inline]
            fn clone(&self) -> Self {
                Self(::core::clone::Clone::clone(&self.0))
            }
        }
    };
}
