//! What only externs see: Rust values inside `opaque` Lean types, and values of unknown types.

use super::buffer::{Buffer, Element};
use super::handle::{Handle, Object};
use super::repr::take;
use crate::object::{self, Own};
use alloc::boxed::Box;
use core::cell::UnsafeCell;

/// The value in an object. The box lets it have any alignment.
struct Held<T>(Box<UnsafeCell<T>>);

// SAFETY: the cell is written only through the one reference to its object.
unsafe impl<T: Sync> Sync for Held<T> {}

impl<T: Send + Sync + 'static> object::Opaque for Held<T> {}

fn cell<T: Send + Sync + 'static>(handle: &impl Handle) -> &UnsafeCell<T> {
    let held = handle.object().downcast::<Held<T>>();
    &held.expect("this value of an opaque Lean type was not made from this Rust type").get().0
}

/// A [`Handle`] for an `opaque` Lean type that holds a Rust `T`, by the option `opaque`.
///
/// `From<T>` makes one. The `T` is dropped with the last reference to it, in Lean or in Rust and on any
/// thread. Its methods panic on a value that Lean made by an unsafe cast.
///
/// # Safety
/// Only lungo implements it.
pub unsafe trait Opaque<T: Send + Sync + 'static>: Handle + From<T> {
    /// The Rust value.
    #[inline]
    fn value(&self) -> &T {
        // SAFETY: the value is changed only through a `&mut` to the only handle.
        unsafe { &*cell(self).get() }
    }

    /// The Rust value, if nothing else refers to it.
    #[inline]
    fn value_mut(&mut self) -> Option<&mut T> {
        // SAFETY: this is the only reference, and it is borrowed for as long as the result.
        self.object().is_unique().then(|| unsafe { &mut *cell(self).get() })
    }

    /// The Rust value, cloned first if something else refers to it.
    #[inline]
    fn make_mut(&mut self) -> &mut T
    where
        T: Clone,
    {
        if !self.object().is_unique() {
            *self = self.value().clone().into();
        }
        // SAFETY: the object has one reference now, and `&mut self` is the one way to it.
        unsafe { &mut *cell(self).get() }
    }
}

/// A new handle that holds `value`.
pub fn hold<H: Opaque<T>, T: Send + Sync + 'static>(value: T) -> H {
    // SAFETY: Lean's code cannot look inside a value of an opaque type.
    unsafe { take::<H::Repr>(Own::external(Held(Box::new(UnsafeCell::new(value)))).any()) }
}

/// A type in which the Rust function for an extern may take a `T`.
#[diagnostic::on_unimplemented(
    message = "this extern cannot take `{Self}` where Lean passes `{T}`",
    note = "take that, or a reference to what is in it"
)]
pub trait Accept<'a, T> {
    /// `offer` is `Some`.
    fn accept(offer: &'a mut Option<T>) -> Self;
}

impl<T> Accept<'_, T> for T {
    #[inline]
    fn accept(offer: &mut Option<T>) -> T {
        offer.take().unwrap()
    }
}

impl<'a, T> Accept<'a, T> for &'a T {
    #[inline]
    fn accept(offer: &'a mut Option<T>) -> Self {
        offer.as_ref().unwrap()
    }
}

impl<'a, T: Element> Accept<'a, Buffer<T>> for &'a [T] {
    #[inline]
    fn accept(offer: &'a mut Option<Buffer<T>>) -> Self {
        offer.as_ref().unwrap()
    }
}

/// Implements [`Opaque`] for the handle of a type that Lean declares `opaque`.
#[doc(hidden)]
#[macro_export]
macro_rules! __opaque {
    ($held:ty, impl[$($generics:tt)*] $ty:ty) => {
        // SAFETY: this macro's condition.
        unsafe impl<$($generics)*> $crate::Opaque<$held> for $ty {}

        impl<$($generics)*> ::core::convert::From<$held> for $ty {
            #[inline]
            fn from(value: $held) -> Self {
                $crate::__private::boundary::hold(value)
            }
        }

        impl<'a, $($generics)*> $crate::__private::boundary::Accept<'a, $ty> for &'a $held {
            #[inline]
            fn accept(offer: &'a mut ::core::option::Option<$ty>) -> Self {
                $crate::Opaque::value(offer.as_ref().unwrap())
            }
        }
    };
}

/// A value of the type parameter `N` of an extern. The user's function sees only a type parameter.
pub struct Abstract<const N: u32>(Object<Self>);

crate::__handle!(debug "Abstract", impl[const N: u32] Abstract<N>);
