//! Slices of machine numbers as unboxed arrays, for the entry points that take and give those.

use super::copying::copying;
use crate::object::{Own, Scalar, Unboxed};
use alloc::vec::Vec;

/// A Rust type that an `Array` can hold unboxed.
///
/// # Safety
/// It has the layout of `Raw`, and its bits are those that Lean has for the same value.
pub unsafe trait Item: Copy {
    /// The machine number that Lean holds it as.
    type Raw: Scalar;

    /// The value for which Lean has `raw`.
    fn of(raw: Self::Raw) -> Self;
}

macro_rules! items {
    ($($item:ty, $ty:ty: |$raw:ident| $value:expr;)*) => {$(
        // SAFETY: the two have one size and alignment. Lean has a signed number in two's complement, a `Bool` as 0 or 1,
        // and a `Char` as its code point.
        unsafe impl Item for $item {
            type Raw = $ty;

            #[inline]
            fn of($raw: $ty) -> Self {
                $value
            }
        }
    )*};
}

items! {
    u8, u8: |raw| raw;
    u16, u16: |raw| raw;
    u32, u32: |raw| raw;
    u64, u64: |raw| raw;
    i8, u8: |raw| raw.cast_signed();
    i16, u16: |raw| raw.cast_signed();
    i32, u32: |raw| raw.cast_signed();
    i64, u64: |raw| raw.cast_signed();
    f32, f32: |raw| raw;
    f64, f64: |raw| raw;
    bool, u8: |raw| raw != 0;
    char, u32: |raw| char::from_u32(raw).unwrap_or_default();
}

/// An unboxed array with a copy of `items`. Only an entry point that takes one may be given it.
#[inline]
pub fn pack<T: Item>(items: &[T]) -> Own {
    // SAFETY: an item has the layout of its machine number, and no padding.
    let raw = unsafe { core::slice::from_raw_parts(items.as_ptr().cast::<T::Raw>(), items.len()) };
    Own::<Unboxed<T::Raw>>::from_slice(raw).any()
}

/// The items of `array`.
///
/// # Safety
/// It is an unboxed array of `T`'s machine numbers.
#[inline]
pub unsafe fn unpack<T: Item>(array: Own) -> Vec<T> {
    // SAFETY: the caller vouches for its kind.
    let raw = unsafe { array.lend().cast::<Unboxed<T::Raw>>() }.items();
    copying(array.lend(), size_of_val(raw), || raw.iter().copied().map(T::of).collect())
}
