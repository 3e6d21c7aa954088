//! What can be passed where a function takes a large value by reference.

use super::kept::Kept;
use super::repr::{LeanType, Repr};
use super::sequence::{ArrayOf, AsBytes, AsFloats, ByteArray, FloatArray, List};
use crate::object::{Own, Str};
use alloc::borrow::{Cow, ToOwned};
use alloc::boxed::Box;
use alloc::rc::Rc;
use alloc::string::String;
use alloc::vec::Vec;
use core::any::TypeId;
use core::{cell, slice};

/// A type that can be [`Kept`]: `String`, `Vec`, or a plain type that `lean_module!` generates.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be kept",
    note = "`Kept` takes a string, a vector, or a generated plain type; share a handle with `Shared`"
)]
pub trait Keep: LeanType {
    #[doc(hidden)]
    type Borrowed: ?Sized;

    #[doc(hidden)]
    fn keep(value: &Self::Borrowed) -> Kept<Self>;

    /// A `Kept<Self>` in the clothes of a generated type, which can have methods.
    #[doc(hidden)]
    type Methods;

    #[doc(hidden)]
    fn methods(kept: &Kept<Self>) -> &Self::Methods;
}

/// What can stand for a `T` that a generated function reads.
///
/// That is a `T` or a [`Kept<T>`], a slice or an array for a vector, and a `str` for a string. Each may be
/// behind references, smart pointers and lock guards of the standard library. For another type that
/// dereferences to one of these, write `&*value`.
#[diagnostic::on_unimplemented(
    message = "`{Self}` cannot be passed as `{T}`",
    note = "pass a reference to the value or to a `Kept` of it; through another pointer type, write `&*value`"
)]
pub trait Lend<T: Keep> {
    #[doc(hidden)]
    fn loan(&self) -> Loan<'_, T>;
}

/// An argument, with the pointers around it gone.
pub enum Loan<'a, T: Keep> {
    /// It has yet to be converted.
    Rust(&'a T::Borrowed),
    /// It has been.
    Kept(&'a Kept<T>),
}

/// `value` as the Lean type that `R` encodes: by `encode`, unless it is kept.
///
/// # Safety
/// If `transient`, no reference to any part of the result outlives the borrow of `value`.
#[inline]
pub unsafe fn lend<R: Repr<Value: Keep>>(
    value: &(impl Lend<R::Value> + ?Sized),
    transient: bool,
    encode: impl FnOnce(&<R::Value as Keep>::Borrowed) -> Own,
) -> Own {
    match value.loan() {
        Loan::Rust(value) => encode(value),
        // SAFETY: the result is `transient` only if no reference to it outlives the loan.
        Loan::Kept(kept) => unsafe { kept.object::<R>(transient) },
    }
}

/// [`Keep::keep`] for a type that is borrowed as itself.
pub fn keep<T: LeanType>(value: &T) -> Kept<T> {
    // SAFETY: `T::Repr` made it.
    unsafe { Kept::adopt::<T::Repr>(T::Repr::encode(value)) }
}

/// Implements [`Keep`] and [`Lend`] for a generated plain type. `$methods` is a transparent wrapper of its
/// `Kept`.
#[doc(hidden)]
#[macro_export]
macro_rules! __keep {
    (impl[$($generics:tt)*] $ty:ty, $methods:ty) => {
        impl<$($generics)*> $crate::Keep for $ty {
            type Borrowed = Self;
            type Methods = $methods;

            #[inline]
            fn methods(kept: &$crate::Kept<Self>) -> &$methods {
                // SAFETY: this macro's condition.
                unsafe { &*::core::ptr::from_ref(kept).cast() }
            }

            fn keep(value: &Self) -> $crate::Kept<Self> {
                $crate::__private::boundary::keep(value)
            }
        }

        impl<$($generics)*> $crate::Lend<$ty> for $ty {
            #[inline]
            fn loan(&self) -> $crate::__private::boundary::Loan<'_, Self> {
                $crate::__private::boundary::Loan::Rust(self)
            }
        }
    };
}

impl Keep for String {
    type Borrowed = str;
    type Methods = ();

    fn methods(_: &Kept<Self>) -> &() {
        &()
    }

    fn keep(text: &str) -> Kept<String> {
        // SAFETY: it is a `String`.
        unsafe { Kept::adopt::<String>(Own::<Str>::from_text(text).any()) }
    }
}

impl<A: LeanType> Keep for Vec<A> {
    type Borrowed = [A];
    type Methods = ();

    fn methods(_: &Kept<Self>) -> &() {
        &()
    }

    /// No function has yet said which sequence it wants, so this is the likeliest.
    fn keep(items: &[A]) -> Kept<Self> {
        /// `items` as the sequence `R` that `encode` makes, if they are of its type.
        unsafe fn packed<A: 'static, B: 'static, R: Repr<Value = Vec<B>>>(
            items: &[A],
            encode: fn(&[B]) -> Own,
        ) -> Option<Kept<Vec<A>>> {
            // SAFETY: the two types are one, and the caller says that `encode` is `R`'s.
            (TypeId::of::<A>() == TypeId::of::<B>()).then(|| unsafe {
                let items = slice::from_raw_parts(items.as_ptr().cast(), items.len());
                core::mem::transmute::<Kept<Vec<B>>, Kept<Vec<A>>>(Kept::adopt::<R>(encode(items)))
            })
        }

        // SAFETY: each sequence is made by its own `from_slice`.
        unsafe {
            packed::<A, u8, AsBytes>(items, AsBytes::from_slice)
                .or_else(|| packed::<A, f64, AsFloats>(items, AsFloats::from_slice))
                .unwrap_or_else(|| {
                    Kept::adopt::<ArrayOf<A::Repr>>(ArrayOf::<A::Repr>::from_slice(items))
                })
        }
    }
}

impl<T: Keep> Lend<T> for Kept<T> {
    #[inline]
    fn loan(&self) -> Loan<'_, T> {
        Loan::Kept(self)
    }
}

macro_rules! values {
    ($([$($generics:tt)*] $ty:ty => $owned:ty;)*) => {$(
        impl<$($generics)*> Lend<$owned> for $ty {
            #[inline]
            fn loan(&self) -> Loan<'_, $owned> {
                Loan::Rust(&self[..])
            }
        }
    )*};
}

values! {
    [] str => String;
    [] String => String;
    [A: LeanType] [A] => Vec<A>;
    [A: LeanType, const N: usize] [A; N] => Vec<A>;
    [A: LeanType] Vec<A> => Vec<A>;
    [A: LeanType] List<A> => Vec<A>;
    [] ByteArray => Vec<u8>;
    [] FloatArray => Vec<f64>;
}

macro_rules! pointers {
    ($($ty:ty $(where [$($bound:tt)*])?;)*) => {$(
        impl<T: Keep, P: Lend<T> + ?Sized> Lend<T> for $ty $(where $($bound)*)? {
            #[inline]
            fn loan(&self) -> Loan<'_, T> {
                P::loan(self)
            }
        }
    )*};
}

pointers! {
    &P;
    &mut P;
    Box<P>;
    Rc<P>;
    Cow<'_, P> where [P: ToOwned];
    cell::Ref<'_, P>;
    cell::RefMut<'_, P>;
    cell::LazyCell<P> where [P: Sized];
}

#[cfg(target_has_atomic = "ptr")]
pointers! { alloc::sync::Arc<P>; }

crate::platform::hosted! {
    pointers! {
        std::sync::LazyLock<P> where [P: Sized];
        std::sync::MutexGuard<'_, P>;
        std::sync::RwLockReadGuard<'_, P>;
        std::sync::RwLockWriteGuard<'_, P>;
    }
}
