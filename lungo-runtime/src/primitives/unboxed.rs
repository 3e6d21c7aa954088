//! `Array`s of machine numbers that the compiler keeps unboxed, because it sees all that is done with them.
//!
//! No Lean code names these. Each has the symbol of the primitive that it stands for, after the type of its items.

use super::array::{below, position, proved, size_of, with_hint};
use super::panic::out_of_bounds;
use super::primitives;
use super::words::Small;
use crate::object::{Array, Bytes, Floats, Nat, Own, Ref, Scalar, Stoppable, Unboxed};
use crate::platform::Site;

macro_rules! unboxed {
    ($($item:ident $name:ident $ty:ident;)*) => {$(
        #[doc = concat!("Arrays of `", stringify!($item), "`.")]
        pub mod $name {
            use super::*;

            type Items = Unboxed<$item>;

            /// Symbols are needed only by the test that writes the table of primitives.
            #[cfg(test)]
            macro_rules! symbol {
                ($boxed:literal) => { concat!(stringify!($item), ".", $boxed) };
            }

            primitives! {
                all [Computes, Internal, Unboxes($ty)];

                (symbol!("lean_mk_empty_array_with_capacity")) => #[inline] fn empty(capacity: Ref<'_, Nat>) -> Stoppable<Items> {
                    with_hint(capacity)
                }
                (symbol!("lean_mk_array")) [Stops] => #[inline] fn replicate(len: Ref<'_, Nat>, item: $item) -> Own<Items> {
                    Own::<Items>::repeated(item, len.index())
                }
                (symbol!("boxed")) [Stops, ToOrdinary] => #[inline] fn boxed(array: Ref<'_, Items>) -> Own<Array> {
                    // Equal items share a box, as those of `Array.replicate` do.
                    let mut last: Option<($item, Own)> = None;
                    Own::<Array>::collected(array.items().iter().map(|item| match &last {
                        Some((known, object)) if known.to_ne_bytes() == item.to_ne_bytes() => object.clone(),
                        _ => {
                            let object = item.to_own();
                            if !object.raw().is_tagged() {
                                last = Some((*item, object.clone()));
                            }
                            object
                        }
                    }))
                }
                /// # Safety
                /// The elements have this type.
                (symbol!("unboxed")) [Stops, FromOrdinary] => #[inline] unsafe fn unboxed(array: Ref<'_, Array>) -> Own<Items> {
                    // SAFETY: each element is a boxed item.
                    Own::<Items>::collected(array.items().iter().map(|&item| unsafe { <$item>::unbox(item) }))
                }
                (symbol!("lean_array_get_size")) => #[inline] fn size(array: Ref<'_, Items>) -> Own<Nat> {
                    size_of(array)
                }
                (symbol!("lean_array_size")) => #[inline] fn usize(array: Ref<'_, Items>) -> usize {
                    array.len()
                }
                (symbol!("array.measure")) [Brief] => #[inline] fn measure(array: Ref<'_, Items>) -> usize {
                    array.len()
                }
                (symbol!("lean_array_uget")) [Reaches(1)] => #[inline] unsafe fn uget(array: Ref<'_, Items>, index: usize) -> $item {
                    // SAFETY: Lean has proved the index in bounds.
                    unsafe { *array.items().get_unchecked(index) }
                }
                (symbol!("lean_array_fget")) [Reaches(1)] => #[inline] unsafe fn fget(array: Ref<'_, Items>, index: Ref<'_, Nat>) -> $item {
                    // SAFETY: Lean has proved the index in bounds.
                    unsafe { uget(array, proved(index)) }
                }
                (symbol!("lean_array_get")) [Acts] => #[inline] fn get(site: Site, default: $item, array: Ref<'_, Items>, index: Ref<'_, Nat>) -> $item {
                    match below(index, array.len()) {
                        Some(index) => array.items()[index],
                        None => {
                            out_of_bounds(site);
                            default
                        }
                    }
                }
                (symbol!("lean_array_uset")) => #[inline] unsafe fn uset(array: Own<Items>, index: usize, item: $item) -> Stoppable<Items> {
                    // SAFETY: Lean has proved the index in bounds.
                    unsafe { array.with_unchecked(index, item) }
                }
                (symbol!("lean_array_fset")) => #[inline] unsafe fn fset(array: Own<Items>, index: Ref<'_, Nat>, item: $item) -> Stoppable<Items> {
                    // SAFETY: Lean has proved the index in bounds.
                    unsafe { uset(array, proved(index), item) }
                }
                (symbol!("lean_array_set")) [Acts] => #[inline] fn set(site: Site, array: Own<Items>, index: Ref<'_, Nat>, item: $item) -> Stoppable<Items> {
                    if position(index) >= array.lend().len() {
                        out_of_bounds(site);
                    }
                    array.with(position(index), item)
                }
                (symbol!("lean_array_push")) => #[inline] fn push(array: Own<Items>, item: $item) -> Stoppable<Items> {
                    array.pushed(item)
                }
                (symbol!("lean_array_pop")) => #[inline] fn pop(array: Own<Items>) -> Stoppable<Items> {
                    array.popped()
                }
                (symbol!("lean_array_swap")) => #[inline] fn swap(array: Own<Items>, first: Ref<'_, Nat>, second: Ref<'_, Nat>) -> Stoppable<Items> {
                    array.swapped(position(first), position(second))
                }
            }

            /// Their twins on machine words.
            pub mod words {
                use super::*;

                primitives! {
                    all [Computes, Internal, Brief, Unboxes($ty)];

                    (symbol!("array.size")) [OnWords(concat!(stringify!($item), ".lean_array_get_size"))] =>
                    #[inline] fn size(array: Ref<'_, Items>) -> Small {
                        Small(array.len())
                    }
                    (symbol!("array.has")) => #[inline] fn has(_default: $item, array: Ref<'_, Items>, index: Small) -> bool {
                        index.0 < array.len()
                    }
                    (symbol!("array.get")) [OnWords(concat!(stringify!($item), ".lean_array_get")), If(concat!(stringify!($item), ".array.has")), Reaches(2)] =>
                    #[inline] fn get(_default: $item, array: Ref<'_, Items>, index: Small) -> $item {
                        array.items()[index.0]
                    }
                    (symbol!("array.fget")) [OnWords(concat!(stringify!($item), ".lean_array_fget")), Reaches(1)] =>
                    #[inline] unsafe fn fget(array: Ref<'_, Items>, index: Small) -> $item {
                        // SAFETY: Lean has proved the index in bounds.
                        unsafe { uget(array, index.0) }
                    }
                    (symbol!("array.can_set")) [Acts] => #[inline] fn can_set(array: Ref<'_, Items>, index: Small, _item: $item) -> bool {
                        index.0 < array.len() && array.is_sole()
                    }
                    (symbol!("array.set")) [OnWords(concat!(stringify!($item), ".lean_array_set")), OnWords(concat!(stringify!($item), ".lean_array_fset")), If(concat!(stringify!($item), ".array.can_set")), Reaches(1)] =>
                    #[inline] unsafe fn set(mut array: Own<Items>, index: Small, item: $item) -> Own<Items> {
                        // SAFETY: `can_set` has said that the array is exclusive and has the index.
                        unsafe { array.write(index.0, item) };
                        array
                    }
                    (symbol!("array.can_push")) [Acts] => #[inline] fn can_push(array: Ref<'_, Items>, _item: $item) -> bool {
                        array.has_room()
                    }
                    (symbol!("array.push")) [OnWords(concat!(stringify!($item), ".lean_array_push")), If(concat!(stringify!($item), ".array.can_push"))] =>
                    #[inline] unsafe fn push(mut array: Own<Items>, item: $item) -> Own<Items> {
                        // SAFETY: `can_push` has said that the array is exclusive and has room.
                        unsafe { array.append(item) };
                        array
                    }
                    (symbol!("array.swap")) [OnWords(concat!(stringify!($item), ".lean_array_swap"))] =>
                    #[inline] fn swap(array: Own<Items>, first: Small, second: Small) -> Stoppable<Items> {
                        array.swapped(first.0, second.0)
                    }
                }
            }
        }
    )*};
}

unboxed! {
    u8 of_u8 U8;
    u16 of_u16 U16;
    u32 of_u32 U32;
    u64 of_u64 U64;
    f32 of_f32 F32;
    f64 of_f64 F64;
}

primitives! {
    all [Computes, Internal, Stops];

    "u8.lean_byte_array_mk" [Unboxes(U8), ToOrdinary, Converts("lean_byte_array_mk")] => #[inline] fn to_bytes(array: Ref<'_, Unboxed<u8>>) -> Own<Bytes> {
        Own::<Bytes>::from_slice(array.items())
    }
    "u8.lean_byte_array_data" [Unboxes(U8), FromOrdinary, Converts("lean_byte_array_data")] => #[inline] fn of_bytes(bytes: Ref<'_, Bytes>) -> Own<Unboxed<u8>> {
        Own::<Unboxed<u8>>::from_slice(bytes.items())
    }
    "f64.lean_float_array_mk" [Unboxes(F64), ToOrdinary, Converts("lean_float_array_mk")] => #[inline] fn to_floats(array: Ref<'_, Unboxed<f64>>) -> Own<Floats> {
        Own::<Floats>::from_slice(array.items())
    }
    "f64.lean_float_array_data" [Unboxes(F64), FromOrdinary, Converts("lean_float_array_data")] => #[inline] fn of_floats(floats: Ref<'_, Floats>) -> Own<Unboxed<f64>> {
        Own::<Unboxed<f64>>::from_slice(floats.items())
    }
}
