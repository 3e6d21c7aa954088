//! What an action returns.

use super::repr::Repr;
use crate::IoError;
use crate::object::{Own, Ref};
use core::marker::PhantomData;

/// A `Result` as the outcome of an `EIO` action.
pub struct Outcome<R, E>(PhantomData<(R, E)>);

/// An [`IoError`] as an `IO.Error`.
pub enum AsIoError {}

// SAFETY: unlike in `Except`, success is constructor 0. Each constructor has one field.
unsafe impl<R: Repr, E: Repr> Repr for Outcome<R, E> {
    type Value = Result<R::Value, E::Value>;
    const PLAIN: bool = R::PLAIN && E::PLAIN;

    #[inline]
    fn encode(outcome: &Self::Value) -> Own {
        match outcome {
            Ok(value) => Own::ctor(0, [R::encode(value)]),
            Err(error) => Own::ctor(1, [E::encode(error)]),
        }
    }

    #[inline]
    unsafe fn decode(object: Ref<'_>) -> Self::Value {
        // SAFETY: the object is such an outcome.
        unsafe {
            let field = object.field(0);
            if object.tag() == 0 { Ok(R::decode(field)) } else { Err(E::decode(field)) }
        }
    }
}

// SAFETY: `IoError` keeps to the layout of `IO.Error`.
unsafe impl Repr for AsIoError {
    type Value = IoError;
    const PLAIN: bool = true;

    fn encode(error: &IoError) -> Own {
        error.lay_out()
    }

    unsafe fn decode(object: Ref<'_>) -> IoError {
        // SAFETY: what this decodes is an `IO.Error`.
        unsafe { IoError::from_lean(object) }
    }
}
