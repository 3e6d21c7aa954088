//! Handles to Lean closures, and Lean closures made from Rust's.

use super::handle::Object;
use super::outcome::{AsIoError, Outcome};
use super::repr::{LeanType, Repr, take};
use crate::IoError;
use crate::object::{Closure, Own};
use core::marker::PhantomData;

/// Marks a function that returns `IO A`. In Rust that is `Result<A, IoError>`.
#[derive(Clone, Copy, Debug)]
pub struct Io<A>(PhantomData<A>);

/// Marks a function that returns `EIO E A`. In Rust that is `Result<A, E>`.
#[derive(Clone, Copy, Debug)]
pub struct Eio<A, E>(PhantomData<(A, E)>);

/// Marks a function that returns `BaseIO A`. In Rust that is `A`.
#[derive(Clone, Copy, Debug)]
pub struct BaseIo<A>(PhantomData<A>);

/// What a Lean function returns: any [`LeanType`] if it is pure, or else an [`Action`].
///
/// # Safety
/// Only lungo implements it.
pub unsafe trait Output: 'static {
    /// What a call gives in Rust.
    type Value;
    #[doc(hidden)]
    type Repr: Repr<Value = Self::Value>;
    /// Whether the function takes the world token after its arguments.
    #[doc(hidden)]
    const WORLD: bool = true;
}

/// [`Io`], [`Eio`] or [`BaseIo`].
///
/// # Safety
/// Only lungo implements it.
#[diagnostic::on_unimplemented(
    message = "Lean's proofs assume that a function to `{Self}` is pure",
    note = "make it with the unsafe `pure` instead of `new`"
)]
pub unsafe trait Action: Output {}

// SAFETY: a pure function returns the value itself.
unsafe impl<A: LeanType> Output for A {
    type Value = A;
    type Repr = A::Repr;
    const WORLD: bool = false;
}

// SAFETY: `IO` is `EIO IO.Error`.
unsafe impl<A: LeanType> Output for Io<A> {
    type Value = Result<A, IoError>;
    type Repr = Outcome<A::Repr, AsIoError>;
}

// SAFETY: that is what `Outcome` is.
unsafe impl<A: LeanType, E: LeanType> Output for Eio<A, E> {
    type Value = Result<A, E>;
    type Repr = Outcome<A::Repr, E::Repr>;
}

// SAFETY: an action that cannot fail returns the value itself.
unsafe impl<A: LeanType> Output for BaseIo<A> {
    type Value = A;
    type Repr = A::Repr;
}

// SAFETY: it takes the world token.
unsafe impl<A: LeanType> Action for Io<A> {}
// SAFETY: it takes the world token.
unsafe impl<A: LeanType, E: LeanType> Action for Eio<A, E> {}
// SAFETY: it takes the world token.
unsafe impl<A: LeanType> Action for BaseIo<A> {}

macro_rules! functions {
    ($($name:ident $arity:literal ($($A:ident $a:ident)*))*) => {$(
        #[doc = concat!("A [`Handle`](crate::Handle) to a Lean function of ", $arity, " arguments.")]
        ///
        /// `R` is its result, or one of [`Io`], [`Eio`] and [`BaseIo`] around that.
        pub struct $name<$($A,)* R>(Object<($name<$(functions!(@unit $A),)* ()>, $($A,)* R)>);

        crate::__handle!(debug stringify!($name), impl[$($A: LeanType,)* R: Output] $name<$($A,)* R>);

        impl<$($A: LeanType,)* R: Output> $name<$($A,)* R> {
            /// Calls the function.
            #[allow(clippy::too_many_arguments, reason = "they are the function's own")]
            pub fn call(&self, $($a: $A),*) -> R::Value {
                let function = self.0.lend().to_own();
                // Each block moves its argument, so that a handle is released before the call.
                $(let $a = $A::Repr::encode(&{ $a });)*
                // SAFETY: the type of this handle is the type of the function.
                unsafe {
                    let function = function.cast::<Closure>();
                    take::<R::Repr>(match R::WORLD {
                        true => function.apply([$($a,)* Own::UNIT]),
                        false => function.apply([$($a),*]),
                    })
                }
            }

            /// Lets Lean call `function`, which it may keep and may call from any of its tasks.
            pub fn new(function: impl Fn($($A),*) -> R::Value + Send + Sync + 'static) -> Self
            where
                R: Action,
            {
                let closure = Own::<Closure>::from_fn(move |[$($a,)* _]: [Own; $arity + 1]| {
                    // SAFETY: Lean passes arguments of the function's types.
                    R::Repr::encode(&function($(unsafe { take::<$A::Repr>($a) }),*))
                });
                // SAFETY: the closure has the type of this handle.
                unsafe { take::<Self>(closure.any()) }
            }
        }

        functions!(@pure $name $arity ($($A $a)*));
    )*};
    (@unit $A:ident) => { () };
    (@pure $name:ident $arity:literal ()) => {};
    (@pure $name:ident $arity:literal ($($A:ident $a:ident)+)) => {
        impl<$($A: LeanType,)* R: LeanType> $name<$($A,)* R> {
            /// Lets Lean call `function` as a pure function.
            ///
            /// # Safety
            /// Given equal arguments, `function` must always return equal results, or panic. Lean's
            /// proofs assume this, and its code drops bounds checks on the strength of them.
            pub unsafe fn pure(function: impl Fn($($A),*) -> R + Send + Sync + 'static) -> Self {
                let closure = Own::<Closure>::from_fn(move |[$($a),*]: [Own; $arity]| {
                    // SAFETY: Lean passes arguments of the function's types.
                    R::Repr::encode(&function($(unsafe { take::<$A::Repr>($a) }),*))
                });
                // SAFETY: the closure has the type of this handle.
                unsafe { take::<Self>(closure.any()) }
            }
        }
    };
}

functions! {
    Fn0 0 ()
    Fn1 1 (A a)
    Fn2 2 (A a B b)
    Fn3 3 (A a B b C c)
    Fn4 4 (A a B b C c D d)
    Fn5 5 (A a B b C c D d E e)
    Fn6 6 (A a B b C c D d E e F f)
    Fn7 7 (A a B b C c D d E e F f G g)
    Fn8 8 (A a B b C c D d E e F f G g H h)
}

/// Stands in the user's `unsafe` block for the promise that an extern is pure, and that a generic one
/// keeps nothing whose type has a type parameter in it.
///
/// # Safety
/// The extern beside it keeps that promise.
#[inline]
pub const unsafe fn promise_purity() {}
