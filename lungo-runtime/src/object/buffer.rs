//! Growable sequences: a length, a capacity, then the items.

use super::raw::{HEADER, WORD, tag};
use super::{Obj, Own, Ref};
use crate::heap::{self, large, out_of_memory};
use core::slice;

/// The least room that a buffer has once it has grown.
const FIRST_BYTES: usize = 32;

/// A kind of object that is a sequence.
///
/// # Safety
/// Objects with `TAG` have this layout, and [`Buffer::retain`] adds the references that an item holds.
pub unsafe trait Buffer: Sized {
    /// What it holds.
    type Item: Copy;
    /// Its tag.
    const TAG: u8;
    /// Where in the body its items start.
    const START: usize = 2 * WORD;
    /// What its header says of its items, for whoever frees it.
    const SHAPE: u16 = 0;

    /// Adds a reference to all that `item` refers to.
    ///
    /// # Safety
    /// The item is live.
    #[inline]
    unsafe fn retain(_item: Self::Item) {}

    /// The address of the first item.
    ///
    /// # Safety
    /// `buffer` is a live object of this kind.
    #[inline]
    unsafe fn data(buffer: Obj) -> *mut Self::Item {
        // SAFETY: the items of this kind begin at `START`, which is within the object or just past it.
        unsafe { buffer.body(Self::START) }
    }
}

/// The kind of an `Array`.
pub enum Array {}
/// The kind of a `ByteArray`.
pub enum Bytes {}
/// The kind of a `FloatArray`.
pub enum Floats {}
/// The kind of an `Array` whose items the compiler keeps unboxed.
pub struct Unboxed<T>(core::marker::PhantomData<T>);

// SAFETY: this file makes every object with one of these three tags.
unsafe impl Buffer for Array {
    type Item = Obj;
    const TAG: u8 = tag::ARRAY;

    #[inline]
    unsafe fn retain(item: Obj) {
        // SAFETY: the item is live.
        unsafe { item.inc(1) }
    }
}
// SAFETY: this file and `statics` make every object with this tag, from bytes.
unsafe impl Buffer for Bytes {
    type Item = u8;
    const TAG: u8 = tag::BYTES;
}
// SAFETY: this file and `statics` make every object with this tag, from floats.
unsafe impl Buffer for Floats {
    type Item = f64;
    const TAG: u8 = tag::FLOATS;
}
// SAFETY: the compiler's checker shows that each array with this tag is used at one type of item.
unsafe impl<T: super::Scalar> Buffer for Unboxed<T> {
    type Item = T;
    const TAG: u8 = tag::UNBOXED;
}

/// A [`Buffer`] of numbers.
///
/// # Safety
/// Any items make a valid value.
pub unsafe trait Plain: Buffer {}

// SAFETY: any bytes are a `ByteArray`.
unsafe impl Plain for Bytes {}
// SAFETY: any floats are a `FloatArray`.
unsafe impl Plain for Floats {}
// SAFETY: its items are machine numbers.
unsafe impl<T: super::Scalar> Plain for Unboxed<T> {}

impl Obj {
    #[inline]
    pub(super) unsafe fn buffer_len(self) -> *mut usize {
        // SAFETY: the caller has a buffer.
        unsafe { self.body(0) }
    }

    #[inline]
    pub(super) unsafe fn buffer_capacity(self) -> *mut usize {
        // SAFETY: the caller has a buffer.
        unsafe { self.body(WORD) }
    }
}

/// The size of a buffer with room for `capacity` items, and the capacity that this really gives.
#[inline]
fn measure<B: Buffer>(capacity: usize) -> (usize, usize) {
    let (start, item) = (HEADER + B::START, size_of::<B::Item>());
    if capacity > (isize::MAX as usize - start - heap::GRAIN) / item {
        out_of_memory();
    }
    let size = (start + capacity * item).next_multiple_of(heap::GRAIN);
    (size, (size - start) / item)
}

impl<'a, B: Buffer> Ref<'a, B> {
    /// The number of items.
    #[inline]
    pub fn len(self) -> usize {
        // SAFETY: the kind says that it is a buffer, whose size fits an `isize`.
        unsafe {
            let len = *self.raw().buffer_len();
            core::hint::assert_unchecked(len <= isize::MAX as usize / size_of::<B::Item>());
            len
        }
    }

    /// Whether there is no item.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// How many items there is room for.
    #[inline]
    pub fn capacity(self) -> usize {
        // SAFETY: the kind says that it is a buffer.
        unsafe { *self.raw().buffer_capacity() }
    }

    /// The items.
    #[inline]
    pub fn items(self) -> &'a [B::Item] {
        // SAFETY: so many are written, and a lent value does not change.
        unsafe { slice::from_raw_parts(B::data(self.raw()), self.len()) }
    }
}

impl<B: Buffer> Own<B> {
    /// An empty, exclusive buffer.
    #[inline]
    pub fn with_capacity(capacity: usize) -> Self {
        let (size, capacity) = measure::<B>(capacity);
        let buffer = Obj::alloc(size, B::TAG, B::SHAPE);
        // SAFETY: this writes all that comes before the items.
        unsafe {
            buffer.body::<u8>(0).write_bytes(0, B::START);
            *buffer.buffer_capacity() = capacity;
            Own::from_raw(buffer)
        }
    }

    /// Makes this the only reference to a local buffer with room for `extra` more items.
    /// It copies the buffer only if it must.
    #[inline]
    pub fn reserve(&mut self, extra: usize) {
        // SAFETY: a buffer is an object. The slow path takes the reference only if it returns.
        unsafe {
            if !self.raw().is_exclusive() || self.lend().capacity() - self.lend().len() < extra {
                core::ptr::write(self, Own::from_raw(Self::reserve_slow(self.raw(), extra)));
            }
        }
    }

    #[cold]
    #[inline(never)]
    unsafe fn reserve_slow(old: Obj, extra: usize) -> Obj {
        // SAFETY: the caller owns a reference to `old`, which moves to the result. A last shared
        // reference is as good as a local one: the object may point to shared ones either way.
        unsafe {
            let (len, capacity) = (*old.buffer_len(), *old.buffer_capacity());
            let needed = len.checked_add(extra).unwrap_or_else(|| out_of_memory());
            if old.is_last_shared() {
                old.set_count(1);
                heap::note_adopted();
            }
            let sole = old.is_exclusive();
            if sole && needed <= capacity {
                return old;
            }
            let wanted = match extra {
                0 => len,
                _ if needed <= capacity => capacity.min(needed.saturating_mul(2)),
                _ => needed.max(len.saturating_mul(2)).max(FIRST_BYTES / size_of::<B::Item>()),
            };
            if sole && (*old.header()).class == heap::LARGE {
                let (size, capacity) = measure::<B>(wanted);
                let new = Obj(large::grow(old.0.cast(), size).cast());
                *new.buffer_capacity() = capacity;
                return new;
            }
            let new = Self::with_capacity(wanted).into_raw();
            *new.buffer_len() = len;
            let rest = B::START - 2 * WORD + len * size_of::<B::Item>();
            new.body::<u8>(2 * WORD).copy_from_nonoverlapping(old.body(2 * WORD), rest);
            if sole {
                old.dealloc();
            } else {
                if matches!(B::TAG, tag::ARRAY | tag::RECORDS) {
                    Ref::<B>::from_raw(new).items().iter().for_each(|&item| B::retain(item));
                }
                old.dec_object();
            }
            new
        }
    }

    /// Appends items as they are.
    ///
    /// # Safety
    /// The result is a valid value of this kind: an array takes over the references.
    #[inline]
    pub unsafe fn append_raw(&mut self, items: &[B::Item]) {
        self.reserve(items.len());
        // SAFETY: the buffer is exclusive, so `items` is elsewhere, and it has room.
        unsafe {
            let len = self.raw().buffer_len();
            B::data(self.raw()).add(*len).copy_from_nonoverlapping(items.as_ptr(), items.len());
            *len += items.len();
        }
    }

    /// # Safety
    /// The buffer is exclusive, and its first `len` items are written and make a valid value.
    #[inline]
    pub unsafe fn set_len(&mut self, len: usize) {
        // SAFETY: no one else sees an exclusive buffer, and the items up to `len` are written.
        unsafe { *self.raw().buffer_len() = len }
    }
}

impl<B: Plain> Own<B> {
    /// A buffer with a copy of `items`.
    #[inline]
    pub fn from_slice(items: &[B::Item]) -> Self {
        let mut buffer = Self::with_capacity(items.len());
        buffer.extend_from_slice(items);
        buffer
    }

    /// Appends `items`, in place if the buffer is not shared.
    #[inline]
    pub fn extend_from_slice(&mut self, items: &[B::Item]) {
        // SAFETY: any items are valid.
        unsafe { self.append_raw(items) }
    }

    /// The items, copied first if the buffer is shared.
    #[inline]
    pub fn items_mut(&mut self) -> &mut [B::Item] {
        self.reserve(0);
        // SAFETY: the buffer is exclusive.
        unsafe { slice::from_raw_parts_mut(B::data(self.raw()), self.lend().len()) }
    }
}

impl Own<Bytes> {
    /// Appends a copy of some of its bytes, in place if the buffer is not shared.
    #[inline]
    pub(crate) fn extend_from_within(&mut self, part: core::ops::Range<usize>) {
        let (len, count) = (self.lend().len(), self.lend().items()[part.clone()].len());
        if count > 0 {
            self.reserve(count);
            // SAFETY: the buffer is exclusive and has room, and the part lies before its end.
            unsafe {
                let data = Bytes::data(self.raw());
                data.add(len).copy_from_nonoverlapping(data.add(part.start), count);
                self.set_len(len + count);
            }
        }
    }
}

impl<'a> Ref<'a, Array> {
    /// The elements.
    #[inline]
    pub fn elements(self) -> &'a [Ref<'a>] {
        // SAFETY: a `Ref` is an `Obj`, and the array keeps its elements alive.
        unsafe { slice::from_raw_parts(Array::data(self.raw()).cast(), self.len()) }
    }
}

impl Own<Array> {
    /// Makes room for `extra` more elements and lets the caller store `value`, or only move or remove
    /// elements if there is none.
    #[inline]
    fn prepare(&mut self, extra: usize, value: Obj) {
        // SAFETY: `prepare_slow` takes over our reference, and its result replaces ours undropped.
        unsafe {
            if !self.raw().is_exclusive() || self.lend().capacity() - self.lend().len() < extra {
                core::ptr::write(self, Own::from_raw(Self::prepare_slow(self.raw(), extra, value)));
            }
        }
    }

    /// Sharing an array again visits every element. So a large one that is updated through its only
    /// reference stays shared, until it has been updated often enough to pay for that visit.
    #[cold]
    #[inline(never)]
    unsafe fn prepare_slow(array: Obj, extra: usize, value: Obj) -> Obj {
        // SAFETY: no other thread can reach the array, and what goes into it is marked first.
        unsafe {
            let (len, capacity) = (*array.buffer_len(), *array.buffer_capacity());
            if (*array.header()).class == heap::LARGE && array.is_last_shared() {
                let updates = large::tally(array.0.cast());
                *updates += 1;
                if *updates < len / 8 && capacity - len >= extra {
                    value.mark_shared();
                    return array;
                }
                *updates = 0;
            }
            Self::reserve_slow(array, extra)
        }
    }

    /// Appends an element, in place if the array is not shared.
    #[inline]
    pub fn push(&mut self, value: Own) {
        self.prepare(1, value.raw());
        // SAFETY: the array is ours alone and has room.
        unsafe {
            let len = self.raw().buffer_len();
            let index = *len;
            *len = index + 1;
            Array::data(self.raw()).add(index).write(value.into_raw());
        }
    }

    /// Removes the last element, in place if the array is not shared.
    #[inline]
    pub fn pop(&mut self) -> Option<Own> {
        let last = self.lend().len().checked_sub(1)?;
        self.prepare(0, Obj::UNIT);
        // SAFETY: the array is ours alone, and gives up its reference to the element.
        unsafe {
            *self.raw().buffer_len() = last;
            Some(Own::from_raw(*Array::data(self.raw()).add(last)))
        }
    }

    /// Exchanges an element for `value`, in place if the array is not shared.
    ///
    /// # Safety
    /// `index` is in bounds.
    #[inline]
    pub unsafe fn replace(&mut self, index: usize, value: Own) -> Own {
        self.prepare(0, value.raw());
        // SAFETY: the array is ours alone.
        unsafe { Own::from_raw(Array::data(self.raw()).add(index).replace(value.into_raw())) }
    }

    /// Exchanges two elements, in place if the array is not shared.
    ///
    /// # Safety
    /// Both indices are in bounds.
    #[inline]
    pub unsafe fn swap(&mut self, first: usize, second: usize) {
        self.prepare(0, Obj::UNIT);
        // SAFETY: the array is ours alone.
        unsafe { Array::data(self.raw()).add(first).swap(Array::data(self.raw()).add(second)) }
    }
}

impl Obj {
    /// An array of just these elements.
    ///
    /// # Safety
    /// The caller gives up a reference to each.
    #[inline]
    pub unsafe fn array<const N: usize>(elements: [Obj; N]) -> Obj {
        const {
            assert!(HEADER + Array::START + N * WORD <= heap::MAX_SMALL, "a large one could unwind")
        };
        let array = Own::<Array>::with_capacity(N.max(FIRST_BYTES / WORD)).into_raw();
        // SAFETY: it is new and has room.
        unsafe {
            Array::data(array).cast::<[Obj; N]>().write(elements);
            *array.buffer_len() = N;
        }
        array
    }
}

impl FromIterator<Own> for Own<Array> {
    fn from_iter<I: IntoIterator<Item = Own>>(elements: I) -> Self {
        let elements = elements.into_iter();
        let mut array = Self::with_capacity(elements.size_hint().0);
        elements.for_each(|element| array.push(element));
        array
    }
}
