//! Lean's instances, as rustc picks them.

use core::marker::PhantomData;

use crate::object::Own;

/// The instance of the class that `Self` stands for, at the type `T` and the tuple of further types `Rest`.
///
/// # Safety
/// `dictionary` gives the instance that Lean's search gives for those types.
#[diagnostic::on_unimplemented(
    message = "`{T}` has no impl of the Lean class that `{Self}` stands for",
    label = "Lean has no such instance, or lungo has made no impl of it",
    note = "`cargo lungo inspect` lists the instances that are left out, each with its cause",
    note = "if Lean has the instance, name this type in the module, as in `abbrev Row := Nat × String`, and dump again",
    note = "if the class comes from `with`, Rust's orphan rule allows an impl only for this invocation's types: put the class under `except`"
)]
pub unsafe trait Instance<T, Rest> {
    /// Whether the invocations that this one takes types from mean the same instance.
    const AGREED: bool = true;

    /// It fails to compile if the instance must not be used. Unlike a function's, it is evaluated only at a use.
    const USABLE: () = ();

    /// The instance, boxed.
    fn dictionary() -> Own;
}

/// [`Instance`] as a bound on the type, which the trait of a class can have as its supertrait.
///
/// # Safety
/// As for [`Instance`].
#[expect(missing_docs, reason = "as those of `Instance`")]
pub unsafe trait Has<Class, Rest> {
    const AGREED: bool;

    fn dictionary() -> Own;
}

// SAFETY: it is that instance.
unsafe impl<T, Class: Instance<T, Rest>, Rest> Has<Class, Rest> for T {
    const AGREED: bool = Class::AGREED;

    #[inline]
    fn dictionary() -> Own {
        let () = Class::USABLE;
        Class::dictionary()
    }
}

/// Asks rustc whether a closed type has an instance, without an error if it has none.
pub struct Lookup<T, Class, Rest>(PhantomData<(T, Class, Rest)>);

impl<T: Has<Class, Rest>, Class, Rest> Lookup<T, Class, Rest> {
    /// [`Instance::AGREED`] of the instance.
    pub const AGREED: Option<bool> = Some(T::AGREED);
}

/// What a [`Lookup`] gives where its own constant does not apply.
pub trait Lacking {
    /// There is no instance.
    const AGREED: Option<bool> = None;
}

impl<T, Class, Rest> Lacking for Lookup<T, Class, Rest> {}
