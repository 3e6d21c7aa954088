//! `Array`.

use super::primitives;
use crate::object::{Array, Own, Ref};

primitives! {
    "lean_array_push" => #[inline] fn push(mut array: Own<Array>, value: Own) -> Own<Array> {
        array.push(value);
        array
    }

    /// # Safety
    /// Lean has proved `index` in bounds.
    "lean_array_uget_borrowed" => #[inline] unsafe fn uget_borrowed<'a>(array: Ref<'a, Array>, index: usize) -> Ref<'a> {
        // SAFETY: as required.
        unsafe { *array.elements().get_unchecked(index) }
    }
}
