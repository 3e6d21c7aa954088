//! `Array`.
//!
//! An update tests for an exclusive array inline and leaves all else to a cold twin, which takes
//! its arguments by value. So the caller holds nothing that unwinding would have to release.

use super::panic::out_of_bounds;
use super::{nat, primitives};
use crate::object::{Array, Buffer, Nat, Obj, Own, Ref};

/// A capacity is only a hint. One above this is left for the buffer to grow to.
const MAX_CAPACITY_HINT: usize = 1 << 26;

#[inline]
pub(super) fn with_hint<B: Buffer>(capacity: Ref<'_, Nat>) -> Own<B> {
    Own::with_capacity(capacity.index().min(MAX_CAPACITY_HINT))
}

/// The value of an index that Lean has proved in bounds, and so small.
#[inline]
pub(super) fn proved(index: Ref<'_, Nat>) -> usize {
    index.raw().untag()
}

/// `index`, if it is below `len`.
#[inline]
pub(super) fn below(index: Ref<'_, Nat>, len: usize) -> Option<usize> {
    // This moves the tag to the top and inverts it, so that a big index exceeds every length.
    let index = (index.raw().bits() ^ 1).rotate_right(1);
    if index < len { Some(index) } else { None }
}

/// The length of a buffer. It is at most `isize::MAX`, which is the largest small `Nat`.
#[inline]
pub(super) fn size_of<B: Buffer>(buffer: Ref<'_, B>) -> Own<Nat> {
    nat::small(buffer.len())
}

/// Whether this is the only reference to a local buffer.
#[inline]
pub(super) fn exclusive<B: Buffer>(buffer: &Own<B>) -> bool {
    // SAFETY: a buffer is an object.
    unsafe { buffer.raw().is_exclusive() }
}

/// Appends `item` without a check.
///
/// # Safety
/// The buffer is exclusive and has room, and stays a valid value.
#[inline]
pub(super) unsafe fn append<B: Buffer>(buffer: &mut Own<B>, item: B::Item) {
    let len = buffer.lend().len();
    // SAFETY: as required.
    unsafe {
        B::data(buffer.raw()).add(len).write(item);
        buffer.set_len(len + 1);
    }
}

/// Whether [`append`] may be called.
#[inline]
pub(super) fn has_room<B: Buffer>(buffer: &Own<B>) -> bool {
    exclusive(buffer) && buffer.lend().len() < buffer.lend().capacity()
}

/// Releases `removed` and returns `array`, which leaks if a destructor panics.
#[inline]
fn releasing(array: Own<Array>, removed: Obj) -> Own<Array> {
    let array = std::mem::ManuallyDrop::new(array);
    // SAFETY: the callers took this reference out of the array.
    unsafe { removed.dec() };
    std::mem::ManuallyDrop::into_inner(array)
}

#[cold]
#[inline(never)]
fn push_slow(mut array: Own<Array>, value: Own) -> Own<Array> {
    array.push(value);
    array
}

#[cold]
#[inline(never)]
fn pop_slow(mut array: Own<Array>) -> Own<Array> {
    array.pop();
    array
}

#[cold]
#[inline(never)]
unsafe fn set_slow(mut array: Own<Array>, index: usize, value: Own) -> Own<Array> {
    // SAFETY: the index is in bounds.
    unsafe { array.replace(index, value) };
    array
}

#[cold]
#[inline(never)]
unsafe fn swap_slow(mut array: Own<Array>, first: usize, second: usize) -> Own<Array> {
    // SAFETY: the indices are in bounds.
    unsafe { array.swap(first, second) };
    array
}

#[cold]
#[inline(never)]
fn set_out_of_bounds(array: Own<Array>, _value: Own) -> Own<Array> {
    out_of_bounds();
    array
}

/// # Safety
/// Both indices are in bounds.
#[inline]
unsafe fn exchange(array: Own<Array>, first: usize, second: usize) -> Own<Array> {
    // SAFETY: as required.
    unsafe {
        if !exclusive(&array) {
            return swap_slow(array, first, second);
        }
        let data = Array::data(array.raw());
        let (a, b) = (*data.add(first), *data.add(second));
        (*data.add(first), *data.add(second)) = (b, a);
    }
    array
}

primitives! {
    all [Computes];

    "lean_mk_empty_array_with_capacity" [Folds(EmptyArray)] => #[inline] fn empty(capacity: Ref<'_, Nat>) -> Own<Array> {
        with_hint(capacity)
    }

    "lean_mk_array" => fn replicate(len: Ref<'_, Nat>, value: Ref<'_>) -> Own<Array> {
        let (len, value) = (len.index(), value.raw());
        let mut array = Own::<Array>::with_capacity(len);
        // SAFETY: the new array has room, and gets one reference for each slot.
        unsafe {
            std::slice::from_raw_parts_mut(Array::data(array.raw()).cast(), len).fill(std::mem::MaybeUninit::new(value));
            for done in (0..len).step_by(u16::MAX.into()) {
                value.inc(u16::try_from(len - done).unwrap_or(u16::MAX));
            }
            array.set_len(len);
        }
        array
    }

    "lean_array_get_size" => #[inline] fn size(array: Ref<'_, Array>) -> Own<Nat> {
        size_of(array)
    }

    /// Also of a `ByteArray` or a `FloatArray`, whose length is in the same place.
    "lean_array_size" | "lean_sarray_size" => #[inline] fn usize(array: Ref<'_, crate::object::Bytes>) -> usize {
        array.len()
    }

    /// # Safety
    /// Lean has proved `index` in bounds.
    "lean_array_uget_borrowed" [Lends(0)] => #[inline] unsafe fn uget_borrowed<'a>(array: Ref<'a, Array>, index: usize) -> Ref<'a> {
        // SAFETY: as required.
        unsafe { *array.elements().get_unchecked(index) }
    }

    /// # Safety
    /// Lean has proved `index` in bounds.
    "lean_array_uget" => #[inline] unsafe fn uget(array: Ref<'_, Array>, index: usize) -> Own {
        // SAFETY: as required.
        unsafe { uget_borrowed(array, index) }.to_own()
    }

    /// # Safety
    /// Lean has proved `index` in bounds.
    "lean_array_fget_borrowed" [Lends(0)] => #[inline] unsafe fn fget_borrowed<'a>(array: Ref<'a, Array>, index: Ref<'_, Nat>) -> Ref<'a> {
        // SAFETY: as required.
        unsafe { uget_borrowed(array, proved(index)) }
    }

    /// # Safety
    /// Lean has proved `index` in bounds.
    "lean_array_fget" => #[inline] unsafe fn fget(array: Ref<'_, Array>, index: Ref<'_, Nat>) -> Own {
        // SAFETY: as required.
        unsafe { uget(array, proved(index)) }
    }

    "lean_array_get_borrowed" [Acts, Lends(1)] => #[inline] fn get_borrowed<'a>(default: Ref<'a>, array: Ref<'a, Array>, index: Ref<'_, Nat>) -> Ref<'a> {
        match below(index, array.len()) {
            Some(index) => array.elements()[index],
            None => missing(default),
        }
    }

    "lean_array_get" [Acts] => #[inline] fn get(default: Ref<'_>, array: Ref<'_, Array>, index: Ref<'_, Nat>) -> Own {
        match below(index, array.len()) {
            Some(index) => array.elements()[index].to_own(),
            None => {
                out_of_bounds();
                default.to_own()
            }
        }
    }

    /// # Safety
    /// Lean has proved `index` in bounds.
    "lean_array_uset" => #[inline] unsafe fn uset(array: Own<Array>, index: usize, value: Own) -> Own<Array> {
        // SAFETY: as required.
        unsafe {
            if !exclusive(&array) {
                return set_slow(array, index, value);
            }
            let old = Array::data(array.raw()).add(index).replace(value.into_raw());
            releasing(array, old)
        }
    }

    /// # Safety
    /// Lean has proved `index` in bounds.
    "lean_array_fset" => #[inline] unsafe fn fset(array: Own<Array>, index: Ref<'_, Nat>, value: Own) -> Own<Array> {
        // SAFETY: as required.
        unsafe { uset(array, proved(index), value) }
    }

    "lean_array_set" [Acts] => #[inline] fn set(array: Own<Array>, index: Ref<'_, Nat>, value: Own) -> Own<Array> {
        match below(index, array.lend().len()) {
            // SAFETY: it is in bounds.
            Some(index) => unsafe { uset(array, index, value) },
            None => set_out_of_bounds(array, value),
        }
    }

    /// # Safety
    /// Lean has proved both indices in bounds.
    "lean_array_fswap" => #[inline] unsafe fn fswap(array: Own<Array>, first: Ref<'_, Nat>, second: Ref<'_, Nat>) -> Own<Array> {
        // SAFETY: as required.
        unsafe { exchange(array, proved(first), proved(second)) }
    }

    "lean_array_swap" => #[inline] fn swap(array: Own<Array>, first: Ref<'_, Nat>, second: Ref<'_, Nat>) -> Own<Array> {
        let len = array.lend().len();
        match (below(first, len), below(second, len)) {
            // SAFETY: both are in bounds.
            (Some(first), Some(second)) => unsafe { exchange(array, first, second) },
            _ => array,
        }
    }

    "lean_array_push" [Folds(ArrayPush)] => #[inline] fn push(mut array: Own<Array>, value: Own) -> Own<Array> {
        if !has_room(&array) {
            return push_slow(array, value);
        }
        // SAFETY: it has room, and takes over the reference.
        unsafe { append(&mut array, value.into_raw()) };
        array
    }

    "lean_array_pop" => #[inline] fn pop(mut array: Own<Array>) -> Own<Array> {
        match array.lend().items().split_last() {
            Some((&last, rest)) if exclusive(&array) => {
                let len = rest.len();
                // SAFETY: the array is exclusive, and its reference to `last` is released once.
                unsafe { array.set_len(len) };
                releasing(array, last)
            }
            _ => pop_slow(array),
        }
    }

    "lean_array_to_list" => fn to_list(mut array: Own<Array>) -> Own {
        if !exclusive(&array) {
            return Own::list(array.lend().elements().iter().map(|element| element.to_own()));
        }
        let mut list = Own::UNIT;
        while let Some(last) = array.pop() {
            list = Own::ctor(1, [last, list]);
        }
        list
    }

    /// # Safety
    /// `list` is a `List`.
    "lean_array_mk" => unsafe fn of_list(list: Ref<'_>) -> Own<Array> {
        // SAFETY: as required.
        let elements = unsafe { list.list() };
        let mut array = Own::<Array>::with_capacity(elements.clone().count());
        elements.for_each(|element| array.push(element.to_own()));
        array
    }
}

/// Lean takes a borrowed element to live as long as the array, and may release the default sooner.
/// So, as in native Lean, the default is given one more reference, which is never released.
#[cold]
#[inline(never)]
fn missing(default: Ref<'_>) -> Ref<'_> {
    out_of_bounds();
    std::mem::forget(default.to_own());
    default
}
