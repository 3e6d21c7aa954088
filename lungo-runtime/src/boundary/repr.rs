//! The traits of conversion.

use super::copying::copying;
use crate::object::{Array, Own, Ref};

/// One way to copy a Rust type to and from one Lean type. A Rust type may have several.
///
/// # Safety
/// `encode` gives a valid value of that Lean type, and `encode_all` an array of one for each value.
/// `PLAIN` is true only if the type is as that constant describes.
pub unsafe trait Repr: 'static {
    /// The Rust type.
    type Value;

    /// Whether the Lean value is only data, and the Rust value refers to none of its objects.
    const PLAIN: bool = false;

    /// The Lean value, boxed.
    fn encode(value: &Self::Value) -> Own;

    /// [`Repr::encode`] for each of `values`.
    #[inline]
    fn encode_all(values: &[Self::Value]) -> Own<Array> {
        Own::<Array>::collected(values.iter().map(Self::encode))
    }

    /// The Rust value.
    ///
    /// # Safety
    /// `object` is a boxed value of this Lean type.
    unsafe fn decode(object: Ref<'_>) -> Self::Value;

    /// [`Repr::decode`] for a caller that gives up `object`.
    ///
    /// # Safety
    /// As for `decode`.
    #[inline]
    unsafe fn take(object: Own) -> Self::Value {
        // SAFETY: `object` has the Lean type that `Self` converts.
        let decode = || unsafe { Self::decode(object.lend()) };
        if core::mem::needs_drop::<Self::Value>() {
            copying(object.lend(), 0, decode)
        } else {
            decode()
        }
    }
}

/// A Rust type that can be the argument of a generic Lean function or type.
///
/// It is implemented for the types that `lean_module!` generates, and for their building blocks.
///
/// # Safety
/// Only lungo implements it.
#[diagnostic::on_unimplemented(
    message = "`{Self}` has no counterpart in Lean",
    note = "use a primitive, `Nat`, `Int`, `String`, a generated type, or a `Vec`, `Option`, `Result` or tuple of these"
)]
pub unsafe trait LeanType: Sized + 'static {
    #[doc(hidden)]
    type Repr: Repr<Value = Self>;
}

/// Decodes `object` and releases it, so that a handle which it held alone is unshared.
///
/// # Safety
/// As for [`Repr::decode`].
#[inline]
pub unsafe fn take<R: Repr>(object: Own) -> R::Value {
    // SAFETY: `object` has the Lean type that `R` converts.
    unsafe { R::take(object) }
}
