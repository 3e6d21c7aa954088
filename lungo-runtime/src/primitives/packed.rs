//! `ByteArray` and `FloatArray`, whose items are unboxed.

use super::array::{below, position, proved, size_of, with_hint};
use super::primitives;
use crate::object::kind::{Items, Slice, Unboxes};
use crate::object::{Array, Bytes, Floats, Nat, Own, Ref, Scalar, Stoppable};

macro_rules! packed {
    ($name:ident: $kind:ident of $item:ty, [$($empty:tt)*] [$($packs:tt)*] [$($unpacks:tt)*], $($more:tt)*) => {
        #[doc = concat!("Arrays of `", stringify!($item), "`.")]
        pub mod $name {
            use super::*;

            /// Symbols are needed only by the test that writes the table of primitives.
            #[cfg(test)]
            macro_rules! symbol {
                ($operation:ident) => { concat!("lean_", stringify!($name), "_", stringify!($operation)) };
            }

            primitives! {
                all [Computes];

                (concat!("lean_mk_empty_", stringify!($name))) [$($empty)*] => #[inline] fn empty(capacity: Ref<'_, Nat>) -> Stoppable<$kind> {
                    with_hint(capacity)
                }

                (symbol!(size)) => #[inline] fn size(array: Ref<'_, $kind>) -> Own<Nat> {
                    size_of(array)
                }

                (symbol!(mk)) [Stops $($packs)*] => fn of_boxed(boxed: Ref<'_, Items<Unboxes<$item>>>) -> Own<$kind> {
                    Own::<$kind>::collected(boxed.elements().iter().map(|item| item.unbox()))
                }

                (symbol!(data)) [Stops $($unpacks)*] => fn to_boxed(array: Ref<'_, $kind>) -> Own<Array> {
                    Own::<Array>::collected(array.items().iter().map(|item| item.to_own()))
                }

                (concat!(stringify!($name), ".replicate"))
                [Internal, Stops, Combines("lean_mk_array", concat!("lean_", stringify!($name), "_mk"))] =>
                fn replicate(len: Ref<'_, Nat>, item: Ref<'_, Unboxes<$item>>) -> Own<$kind> {
                    Own::<$kind>::repeated(item.unbox(), len.index())
                }

                (symbol!(push)) => #[inline] fn push(array: Own<$kind>, item: $item) -> Stoppable<$kind> {
                    array.pushed(item)
                }

                /// # Safety
                /// Lean has proved `index` in bounds.
                (symbol!(uget)) [Reaches(1)] => #[inline] unsafe fn uget(array: Ref<'_, $kind>, index: usize) -> $item {
                    // SAFETY: Lean has proved the index in bounds.
                    unsafe { *array.items().get_unchecked(index) }
                }

                /// # Safety
                /// Lean has proved `index` in bounds.
                (symbol!(fget)) [Reaches(1)] => #[inline] unsafe fn fget(array: Ref<'_, $kind>, index: Ref<'_, Nat>) -> $item {
                    // SAFETY: Lean has proved the index in bounds.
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
                (symbol!(uset)) => #[inline] unsafe fn uset(array: Own<$kind>, index: usize, item: $item) -> Stoppable<$kind> {
                    // SAFETY: Lean has proved the index in bounds.
                    unsafe { array.with_unchecked(index, item) }
                }

                /// # Safety
                /// Lean has proved `index` in bounds.
                (symbol!(fset)) => #[inline] unsafe fn fset(array: Own<$kind>, index: Ref<'_, Nat>, item: $item) -> Stoppable<$kind> {
                    // SAFETY: Lean has proved the index in bounds.
                    unsafe { uset(array, proved(index), item) }
                }

                (symbol!(set)) => #[inline] fn set(array: Own<$kind>, index: Ref<'_, Nat>, item: $item) -> Stoppable<$kind> {
                    array.with(position(index), item)
                }

                $($more)*
            }
        }
    };
}

packed! { float_array: Floats of f64, [] [] [], }

packed! { byte_array: Bytes of u8, [Folds(EmptyBytes)] [, Folds(PackBytes)] [, Unpacks],
    "byte_array.element" [Internal, Acts] => #[inline] fn element(site: crate::platform::Site, default: Ref<'_>, array: Ref<'_, Bytes>, index: Ref<'_, Nat>) -> Own {
        match below(index, array.len()) {
            Some(index) => array.items()[index].to_own(),
            None => {
                super::super::panic::out_of_bounds(site);
                default.to_own()
            }
        }
    }

    "lean_sarray_dec_eq" => #[inline] fn eq(a: Ref<'_, Bytes>, b: Ref<'_, Bytes>) -> bool {
        a.items() == b.items()
    }

    "lean_byteslice_beq" => fn slices_eq(a: Ref<'_, Slice<Bytes>>, b: Ref<'_, Slice<Bytes>>) -> bool {
        a.items() == b.items()
    }

    /// `array ++ array.extract from (from + len)`.
    "byte_array.append_own" [Internal] => #[inline] fn append_own(array: Own<Bytes>, from: Ref<'_, Nat>, len: Ref<'_, Nat>) -> Stoppable<Bytes> {
        let end = array.lend().len();
        let from = from.index().min(end);
        array.with_own_part(from..from + len.index().min(end - from))
    }

    "lean_byte_array_copy_slice" [Stops, Folds(CopyBytes)] => fn copy_slice(
        source: Ref<'_, Bytes>,
        from: Ref<'_, Nat>,
        mut target: Own<Bytes>,
        to: Ref<'_, Nat>,
        len: Ref<'_, Nat>,
        _exact: bool,
    ) -> Own<Bytes> {
        let rest = source.items().get(from.index()..).unwrap_or_default();
        let copied = &rest[..len.index().min(rest.len())];
        // This is `extract`.
        if target.lend().capacity() == 0 && !copied.is_empty() {
            return Own::<Bytes>::from_slice(copied);
        }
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
