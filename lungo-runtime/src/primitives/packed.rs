//! `ByteArray` and `FloatArray`, whose items are unboxed.

use super::array::{append, below, exclusive, has_room, proved, size_of, with_hint};
use super::primitives;
use crate::object::{Array, Buffer, Bytes, Floats, Nat, Own, Ref, Scalar};

macro_rules! packed {
    ($name:ident: $kind:ident of $item:ty, $($more:tt)*) => {
        #[doc = concat!("Arrays of `", stringify!($item), "`.")]
        pub mod $name {
            use super::*;

            /// Only the table of primitives evaluates a symbol.
            #[cfg(test)]
            macro_rules! symbol {
                ($operation:ident) => { concat!("lean_", stringify!($name), "_", stringify!($operation)) };
            }

            #[cold]
            #[inline(never)]
            fn push_slow(mut array: Own<$kind>, item: $item) -> Own<$kind> {
                array.extend_from_slice(&[item]);
                array
            }

            #[cold]
            #[inline(never)]
            fn set_slow(mut array: Own<$kind>, index: usize, item: $item) -> Own<$kind> {
                array.items_mut()[index] = item;
                array
            }

            primitives! {
                all [Computes];

                (concat!("lean_mk_empty_", stringify!($name))) => #[inline] fn empty(capacity: Ref<'_, Nat>) -> Own<$kind> {
                    with_hint(capacity)
                }

                (symbol!(size)) => #[inline] fn size(array: Ref<'_, $kind>) -> Own<Nat> {
                    size_of(array)
                }

                /// # Safety
                /// The elements are boxed items.
                (symbol!(mk)) => unsafe fn of_boxed(boxed: Ref<'_, Array>) -> Own<$kind> {
                    let mut array = Own::<$kind>::with_capacity(boxed.len());
                    // SAFETY: as required, and the new array has room.
                    boxed.items().iter().for_each(|&item| unsafe { append(&mut array, <$item>::unbox(item)) });
                    array
                }

                (symbol!(data)) => fn to_boxed(array: Ref<'_, $kind>) -> Own<Array> {
                    array.items().iter().map(|item| item.to_own()).collect()
                }

                (symbol!(push)) => #[inline] fn push(mut array: Own<$kind>, item: $item) -> Own<$kind> {
                    if !has_room(&array) {
                        return push_slow(array, item);
                    }
                    // SAFETY: it has room.
                    unsafe { append(&mut array, item) };
                    array
                }

                /// # Safety
                /// Lean has proved `index` in bounds.
                (symbol!(uget)) => #[inline] unsafe fn uget(array: Ref<'_, $kind>, index: usize) -> $item {
                    // SAFETY: as required.
                    unsafe { *array.items().get_unchecked(index) }
                }

                /// # Safety
                /// Lean has proved `index` in bounds.
                (symbol!(fget)) => #[inline] unsafe fn fget(array: Ref<'_, $kind>, index: Ref<'_, Nat>) -> $item {
                    // SAFETY: as required.
                    unsafe { uget(array, proved(index)) }
                }

                (symbol!(get)) => #[inline] fn get(array: Ref<'_, $kind>, index: Ref<'_, Nat>) -> $item {
                    match below(index, array.len()) {
                        Some(index) => array.items()[index],
                        None => <$item>::default(),
                    }
                }

                /// # Safety
                /// Lean has proved `index` in bounds.
                (symbol!(uset)) => #[inline] unsafe fn uset(array: Own<$kind>, index: usize, item: $item) -> Own<$kind> {
                    if !exclusive(&array) {
                        return set_slow(array, index, item);
                    }
                    // SAFETY: as required, and the array is ours alone.
                    unsafe { $kind::data(array.raw()).add(index).write(item) };
                    array
                }

                /// # Safety
                /// Lean has proved `index` in bounds.
                (symbol!(fset)) => #[inline] unsafe fn fset(array: Own<$kind>, index: Ref<'_, Nat>, item: $item) -> Own<$kind> {
                    // SAFETY: as required.
                    unsafe { uset(array, proved(index), item) }
                }

                (symbol!(set)) => #[inline] fn set(array: Own<$kind>, index: Ref<'_, Nat>, item: $item) -> Own<$kind> {
                    match below(index, array.lend().len()) {
                        // SAFETY: it is in bounds.
                        Some(index) => unsafe { uset(array, index, item) },
                        None => array,
                    }
                }

                $($more)*
            }
        }
    };
}

packed! { float_array: Floats of f64, }

packed! { byte_array: Bytes of u8,
    "lean_sarray_dec_eq" => #[inline] fn eq(a: Ref<'_, Bytes>, b: Ref<'_, Bytes>) -> bool {
        a.items() == b.items()
    }

    /// # Safety
    /// Both are `ByteSlice`s.
    "lean_byteslice_beq" => unsafe fn slices_eq(a: Ref<'_>, b: Ref<'_>) -> bool {
        // SAFETY: as required.
        unsafe { slice::<Bytes>(a) == slice::<Bytes>(b) }
    }

    "lean_byte_array_copy_slice" => fn copy_slice(
        source: Ref<'_, Bytes>,
        from: Ref<'_, Nat>,
        mut target: Own<Bytes>,
        to: Ref<'_, Nat>,
        len: Ref<'_, Nat>,
        _exact: bool,
    ) -> Own<Bytes> {
        let rest = source.items().get(from.index()..).unwrap_or_default();
        let copied = &rest[..len.index().min(rest.len())];
        let to = to.index().min(target.lend().len());
        let (inside, beyond) = copied.split_at(copied.len().min(target.lend().len() - to));
        if !beyond.is_empty() {
            target.extend_from_slice(beyond);
        }
        if !inside.is_empty() {
            target.items_mut()[to..][..inside.len()].copy_from_slice(inside);
        }
        target
    }
}

/// What a `ByteSlice` or a `String.Slice` spans.
///
/// # Safety
/// The fields of `slice` are a buffer of kind `B`, a start and an end.
#[inline]
pub(super) unsafe fn slice<B: Buffer>(slice: Ref<'_>) -> &[B::Item] {
    // SAFETY: as required.
    let (buffer, start, end) = unsafe { (slice.field::<B>(0), slice.field(1), slice.field(2)) };
    &buffer.items()[proved(start)..proved(end)]
}
