//! `Array`.

use super::panic::out_of_bounds;
use super::{nat, primitives};
use crate::object::kind::List;
use crate::object::{Array, Buffer, Nat, Obj, Own, Ref, Stoppable, tag};
use crate::platform::Site;

/// A capacity is only a hint. Beyond so many items, or so many words of larger ones, the buffer is left to grow.
const MAX_CAPACITY_HINT: usize = 1 << 26;

#[inline]
pub(super) fn with_hint<B: Buffer>(capacity: Ref<'_, Nat>) -> Stoppable<B> {
    #[inline(never)]
    fn large<B: Buffer>(capacity: usize) -> Stoppable<B> {
        let most = MAX_CAPACITY_HINT
            / core::mem::size_of::<B::Item>().div_ceil(core::mem::size_of::<Obj>());
        Stoppable::shield(|| Own::with_capacity(capacity.min(most)))
    }

    match capacity.index() {
        few @ ..=32 => Own::with_capacity(few).into(),
        many => large(many),
    }
}

/// Whether `value` is an object with this tag.
///
/// # Safety
/// The value is live.
#[inline]
pub(super) unsafe fn has_tag(value: Obj, tag: u8) -> bool {
    // SAFETY: what is not tagged has a header.
    !value.is_tagged() && unsafe { value.object_tag() } == tag
}

/// The value of an index that Lean has proved in bounds, and so small.
#[inline]
pub(super) fn proved(index: Ref<'_, Nat>) -> usize {
    index.raw().untag()
}

/// The value of an index, or more than any length if it is big.
#[inline]
pub(super) fn position(index: Ref<'_, Nat>) -> usize {
    // This moves the tag to the top and inverts it.
    (index.raw().bits() ^ 1).rotate_right(1)
}

/// `index`, if it is below `len`.
#[inline]
pub(super) fn below(index: Ref<'_, Nat>, len: usize) -> Option<usize> {
    let index = position(index);
    if index < len { Some(index) } else { None }
}

/// The length of a buffer. It is at most `isize::MAX`, which is the largest small `Nat`.
#[inline]
pub(super) fn size_of<B: Buffer>(buffer: Ref<'_, B>) -> Own<Nat> {
    nat::small(buffer.len())
}

#[cold]
#[inline(never)]
fn set_out_of_bounds(site: Site, array: Own<Array>, _value: Own) -> Own<Array> {
    out_of_bounds(site);
    array
}

primitives! {
    all [Computes];

    "lean_mk_empty_array_with_capacity" [Folds(EmptyArray), OnItems("lean_mk_empty_array_with_capacity"), OnRecords("empty")] => #[inline] fn empty(capacity: Ref<'_, Nat>) -> Stoppable<Array> {
        with_hint(capacity)
    }

    "lean_mk_array" [Stops, Folds(Replicate), OnItems("lean_mk_array"), OnRecords("replicate")] => fn replicate(len: Ref<'_, Nat>, value: Ref<'_>) -> Own<Array> {
        Own::<Array>::repeated(value, len.index())
    }

    "lean_array_get_size" [Folds(ArraySize), OnBytes("lean_byte_array_size"), OnItems("lean_array_get_size"), OnRecords("size")] => #[inline] fn size(array: Ref<'_, Array>) -> Own<Nat> {
        size_of(array)
    }

    /// Also of a `ByteArray` or a `FloatArray`, whose length is in the same place.
    "lean_array_size" | "lean_sarray_size" [OnBytes("lean_sarray_size"), Folds(ArraySize), OnItems("lean_array_size"), OnRecords("usize")] => #[inline] fn usize(array: Ref<'_, crate::object::Bytes>) -> usize {
        array.len()
    }

    /// # Safety
    /// Lean has proved `index` in bounds.
    "lean_array_uget_borrowed" [Borrows("lean_array_uget"), Lends(0), Reaches(1), OnBytes("lean_byte_array_uget"), Folds(ArrayGet), OnItems("lean_array_uget"), OnRecords("uget_borrowed")] => #[inline] unsafe fn uget_borrowed<'a>(array: Ref<'a, Array>, index: usize) -> Ref<'a> {
        // SAFETY: Lean has proved the index in bounds.
        unsafe { *array.elements().get_unchecked(index) }
    }

    /// # Safety
    /// Lean has proved `index` in bounds.
    "lean_array_uget" [Reaches(1), OnBytes("lean_byte_array_uget"), Folds(ArrayGet), OnItems("lean_array_uget"), OnRecords("uget")] => #[inline] unsafe fn uget(array: Ref<'_, Array>, index: usize) -> Own {
        // SAFETY: Lean has proved the index in bounds.
        unsafe { uget_borrowed(array, index) }.to_own()
    }

    /// # Safety
    /// Lean has proved `index` in bounds.
    "lean_array_fget_borrowed" [Borrows("lean_array_fget"), Lends(0), Reaches(1), Folds(ArrayGet), OnBytes("lean_byte_array_fget"), OnItems("lean_array_fget"), OnRecords("fget_borrowed")] => #[inline] unsafe fn fget_borrowed<'a>(array: Ref<'a, Array>, index: Ref<'_, Nat>) -> Ref<'a> {
        // SAFETY: Lean has proved the index in bounds.
        unsafe { uget_borrowed(array, proved(index)) }
    }

    /// # Safety
    /// Lean has proved `index` in bounds.
    "lean_array_fget" [Reaches(1), Folds(ArrayGet), OnBytes("lean_byte_array_fget"), OnItems("lean_array_fget"), OnRecords("fget")] => #[inline] unsafe fn fget(array: Ref<'_, Array>, index: Ref<'_, Nat>) -> Own {
        // SAFETY: Lean has proved the index in bounds.
        unsafe { uget(array, proved(index)) }
    }

    /// The length of `value`, or 0 if it is not an array.
    "array.measure" [Internal, Brief, Folds(ArraySize), OnItems("array.measure"), OnRecords("measure")] => #[inline] fn measure(value: Ref<'_>) -> usize {
        // SAFETY: the value is live, and its tag says what the body is.
        unsafe { if has_tag(value.raw(), tag::ARRAY) { value.cast::<Array>().len() } else { 0 } }
    }

    /// The element, or `box(0)` if there is none.
    "array.peek" [Internal, Brief, Folds(ArrayGet)] => #[inline] fn peek(array: Ref<'_, Array>, index: usize) -> Own {
        array.elements().get(index).map_or(Own::UNIT, |element| element.to_own())
    }

    "lean_array_get_borrowed" [Acts, Lends(1), Folds(ArrayGet), OnBytes("byte_array.element"), OnItems("lean_array_get"), OnRecords("get_borrowed")] => #[inline] fn get_borrowed<'a>(site: Site, default: Ref<'a>, array: Ref<'a, Array>, index: Ref<'_, Nat>) -> Ref<'a> {
        match below(index, array.len()) {
            Some(index) => array.elements()[index],
            None => missing(site, default),
        }
    }

    "lean_array_get" [Acts, Folds(ArrayGet), OnBytes("byte_array.element"), OnItems("lean_array_get"), OnRecords("get")] => #[inline] fn get(site: Site, default: Ref<'_>, array: Ref<'_, Array>, index: Ref<'_, Nat>) -> Own {
        match below(index, array.len()) {
            Some(index) => array.elements()[index].to_own(),
            None => {
                out_of_bounds(site);
                default.to_own()
            }
        }
    }

    /// # Safety
    /// Lean has proved `index` in bounds.
    "lean_array_uset" [Overwrites, Releases, Folds(ArraySet), OnItems("lean_array_uset"), OnRecords("uset")] => #[inline] unsafe fn uset(array: Own<Array>, index: usize, value: Own) -> Stoppable<Array> {
        // SAFETY: Lean has proved the index in bounds.
        unsafe { array.with_unchecked(index, value) }
    }

    /// # Safety
    /// Lean has proved `index` in bounds.
    "lean_array_fset" [Overwrites, Releases, Folds(ArraySet), OnItems("lean_array_fset"), OnRecords("fset")] => #[inline] unsafe fn fset(array: Own<Array>, index: Ref<'_, Nat>, value: Own) -> Stoppable<Array> {
        // SAFETY: Lean has proved the index in bounds.
        unsafe { uset(array, proved(index), value) }
    }

    "lean_array_set" [Acts, Releases, Folds(ArraySet), OnItems("lean_array_set"), OnRecords("set")] => #[inline] fn set(site: Site, array: Own<Array>, index: Ref<'_, Nat>, value: Own) -> Stoppable<Array> {
        array.with(position(index), value, |array, value| set_out_of_bounds(site, array, value))
    }

    /// # Safety
    /// Lean has proved both indices in bounds.
    "lean_array_fswap" [Folds(ArraySwap), OnItems("lean_array_swap"), OnRecords("swap")] => #[inline] unsafe fn fswap(array: Own<Array>, first: Ref<'_, Nat>, second: Ref<'_, Nat>) -> Stoppable<Array> {
        // SAFETY: Lean has proved the index in bounds.
        unsafe { array.swapped_unchecked(proved(first), proved(second)) }
    }

    "lean_array_swap" [Folds(ArraySwap), OnItems("lean_array_swap"), OnRecords("swap")] => #[inline] fn swap(array: Own<Array>, first: Ref<'_, Nat>, second: Ref<'_, Nat>) -> Stoppable<Array> {
        array.swapped(position(first), position(second))
    }

    "lean_array_push" [Folds(ArrayPush), OnItems("lean_array_push"), OnRecords("push")] => #[inline] fn push(array: Own<Array>, value: Own) -> Stoppable<Array> {
        array.pushed(value)
    }

    "lean_array_pop" [Releases, OnItems("lean_array_pop"), OnRecords("pop")] => #[inline] fn pop(array: Own<Array>) -> Stoppable<Array> {
        array.popped()
    }

    "lean_array_to_list" [Stops, Folds(ListOfArray)] => fn to_list(mut array: Own<Array>) -> Own {
        if !array.lend().is_sole() {
            return Own::list(array.lend().elements().iter().map(|element| element.to_own()));
        }
        let mut list = Own::UNIT;
        while let Some(last) = array.pop() {
            crate::stop::check();
            list = Own::ctor(1, [last, list]);
        }
        list
    }

    "lean_array_mk" [Stops, Folds(ArrayOfList)] => fn of_list(list: Ref<'_, List>) -> Own<Array> {
        let elements = list.iter();
        let mut array = Own::<Array>::with_capacity(elements.clone().count());
        elements.for_each(|element| array.push(element.to_own()));
        array
    }
}

/// Lean takes a borrowed element to live as long as the array, and may release the default sooner.
/// So, as in native Lean, the default is given one more reference, which is never released.
#[cold]
#[inline(never)]
fn missing(site: Site, default: Ref<'_>) -> Ref<'_> {
    out_of_bounds(site);
    core::mem::forget(default.to_own());
    default
}
