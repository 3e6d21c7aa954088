//! Lean's updates of buffers, which take the buffer and give it back.
//!
//! Each tests for an exclusive buffer inline and leaves all else to a cold function, which takes its
//! arguments by value. So the caller holds nothing that unwinding would have to release. The cold function runs under
//! `stop::shield`, since it may run out of memory.

use super::buffer::Plain;
use super::{Array, Buffer, Bytes, Obj, Own, Ref, Stoppable};
use crate::stop;
use core::mem::{ManuallyDrop, MaybeUninit};
use core::ops::Range;

impl<B: Buffer> Ref<'_, B> {
    /// [`Ref::is_exclusive`] without the test for a tag.
    #[inline]
    pub(crate) fn is_sole(self) -> bool {
        // SAFETY: a buffer is an object.
        unsafe { self.raw().is_exclusive() }
    }

    /// Whether its owner may call [`Own::append`].
    #[inline]
    pub(crate) fn has_room(self) -> bool {
        self.is_sole() && self.len() < self.capacity()
    }
}

impl<B: Buffer> Own<B> {
    /// # Safety
    /// The items make a valid value, and hold no references.
    #[inline]
    unsafe fn filled(items: impl ExactSizeIterator<Item = B::Item>) -> Self {
        let (room, mut len) = (items.len(), 0);
        let mut buffer = Self::with_capacity(room);
        // SAFETY: the new buffer has so many slots, and its length covers those that are written.
        unsafe {
            let slots = core::slice::from_raw_parts_mut(B::data(buffer.raw()).cast(), room);
            slots
                .iter_mut()
                .zip(items)
                .for_each(|(slot, item)| (*slot, len) = (MaybeUninit::new(item), len + 1));
            buffer.set_len(len);
        }
        buffer
    }

    /// A buffer of `len` times `item`, filled in pieces with a poll between them. `added` is told of each.
    ///
    /// # Safety
    /// The buffer is a valid value after each call of `added`.
    #[inline]
    unsafe fn replicated(item: B::Item, len: usize, added: impl Fn(u16)) -> Self {
        let mut buffer = Self::with_capacity(len);
        for done in (0..len).step_by(u16::MAX.into()) {
            stop::check();
            let count = u16::try_from(len - done).unwrap_or(u16::MAX);
            // SAFETY: the new buffer has room, and its length covers the slots that are written.
            unsafe {
                let slots = B::data(buffer.raw()).add(done).cast();
                core::slice::from_raw_parts_mut(slots, count.into()).fill(MaybeUninit::new(item));
                added(count);
                buffer.set_len(done + usize::from(count));
            }
        }
        buffer
    }

    /// Puts `item` in the place of another, which is not released.
    ///
    /// # Safety
    /// The buffer is exclusive and has this index, and stays a valid value.
    #[inline]
    pub(crate) unsafe fn write(&mut self, index: usize, item: B::Item) {
        // SAFETY: the slot is within the length, and no one else sees it.
        unsafe { B::data(self.raw()).add(index).write(item) }
    }

    /// # Safety
    /// The buffer is exclusive and has room, and stays a valid value.
    #[inline]
    pub(crate) unsafe fn append(&mut self, item: B::Item) {
        let len = self.lend().len();
        // SAFETY: the slot is within the capacity, and is written before the length covers it.
        unsafe {
            B::data(self.raw()).add(len).write(item);
            self.set_len(len + 1);
        }
    }
}

impl Own<Array> {
    /// An array of these elements, whose making may unwind.
    #[inline]
    pub(crate) fn collected(elements: impl ExactSizeIterator<Item = Own>) -> Self {
        /// Sets the length at the end, so that the loop can keep it in a register.
        struct Filling(Obj, usize);
        impl Drop for Filling {
            #[inline]
            fn drop(&mut self) {
                // SAFETY: the array is exclusive, and so many elements are written.
                unsafe { *self.0.buffer_len() = self.1 }
            }
        }

        let room = elements.len();
        let array = Self::with_capacity(room);
        let mut filling = Filling(array.raw(), 0);
        for element in elements.take(room) {
            // Only an object takes memory, or much time.
            if !element.raw().is_tagged() {
                stop::check();
            }
            // SAFETY: the array has room, and takes over the reference.
            unsafe { Array::data(filling.0).add(filling.1).write(element.into_raw()) };
            filling.1 += 1;
        }
        drop(filling);
        array
    }

    /// An array of `len` times `value`.
    #[inline]
    pub(crate) fn repeated(value: Ref<'_>, len: usize) -> Self {
        // SAFETY: the value gets one reference for each slot.
        unsafe { Self::replicated(value.raw(), len, |count| value.raw().inc(count)) }
    }

    /// Releases `removed` and returns the array, which leaks if a destructor panics.
    ///
    /// # Safety
    /// The caller gives up `removed`.
    #[inline]
    unsafe fn releasing(self, removed: Obj) -> Self {
        let array = ManuallyDrop::new(self);
        // SAFETY: the reference is ours.
        unsafe { removed.dec() };
        ManuallyDrop::into_inner(array)
    }

    #[inline]
    pub(crate) fn pushed(mut self, value: Own) -> Stoppable<Array> {
        #[cold]
        #[inline(never)]
        fn slow(mut array: Own<Array>, value: Own) -> Stoppable<Array> {
            Stoppable::shield(move || {
                array.push(value);
                array
            })
        }

        if !self.lend().has_room() {
            return slow(self, value);
        }
        // SAFETY: it has room, and takes over the reference.
        unsafe { self.append(value.into_raw()) };
        self.into()
    }

    #[inline]
    pub(crate) fn popped(mut self) -> Stoppable<Array> {
        #[cold]
        #[inline(never)]
        fn slow(mut array: Own<Array>) -> Stoppable<Array> {
            Stoppable::shield(move || {
                array.pop();
                array
            })
        }

        match self.lend().items().split_last() {
            Some((&last, rest)) if self.lend().is_sole() => {
                let len = rest.len();
                // SAFETY: the array is exclusive, and its reference to `last` is released once.
                unsafe {
                    self.set_len(len);
                    self.releasing(last).into()
                }
            }
            _ => slow(self),
        }
    }

    /// The array with `value` at `index`, or else what `outside` makes of the two.
    #[inline]
    pub(crate) fn with(
        self,
        index: usize,
        value: Own,
        outside: impl FnOnce(Self, Own) -> Self,
    ) -> Stoppable<Array> {
        match index < self.lend().len() {
            // SAFETY: it is in bounds.
            true => unsafe { self.with_unchecked(index, value) },
            false => outside(self, value).into(),
        }
    }

    /// # Safety
    /// `index` is in bounds.
    #[inline]
    pub(crate) unsafe fn with_unchecked(self, index: usize, value: Own) -> Stoppable<Array> {
        #[cold]
        #[inline(never)]
        unsafe fn slow(mut array: Own<Array>, index: usize, value: Own) -> Stoppable<Array> {
            Stoppable::shield(move || {
                // SAFETY: the index is in bounds.
                unsafe { array.replace(index, value) };
                array
            })
        }

        // SAFETY: the index is in bounds, and only an exclusive array is written.
        unsafe {
            if !self.lend().is_sole() {
                return slow(self, index, value);
            }
            self.overwritten(index, value).into()
        }
    }

    /// # Safety
    /// The array is exclusive, and `index` is in bounds.
    #[inline]
    pub(crate) unsafe fn overwritten(self, index: usize, value: Own) -> Self {
        // SAFETY: no one else sees the slot, and the array gives up what was there.
        unsafe {
            let old = Array::data(self.raw()).add(index).replace(value.into_raw());
            self.releasing(old)
        }
    }

    /// [`Own::overwritten`], for a new constructor that likely takes the place of one with its layout. That is freed in
    /// line, since LLVM knows the layout.
    ///
    /// # Safety
    /// The array is exclusive, and `index` is in bounds.
    #[inline]
    pub(crate) unsafe fn renewed(mut self, index: usize, value: Own) -> Self {
        // SAFETY: no one else sees the slot, and the array gives up what was there. Freeing that releases nothing.
        unsafe {
            let old = *Array::data(self.raw()).add(index);
            if !old.is_last_flat_like(value.raw()) {
                return self.overwritten(index, value);
            }
            self.write(index, value.into_raw());
            old.dealloc();
        }
        self
    }

    /// The array with two elements exchanged, if it has both.
    #[inline]
    pub(crate) fn swapped(self, first: usize, second: usize) -> Stoppable<Array> {
        let len = self.lend().len();
        if first < len && second < len {
            // SAFETY: both are in bounds.
            unsafe { self.swapped_unchecked(first, second) }
        } else {
            self.into()
        }
    }

    /// # Safety
    /// Both indices are in bounds.
    #[inline]
    pub(crate) unsafe fn swapped_unchecked(self, first: usize, second: usize) -> Stoppable<Array> {
        #[cold]
        #[inline(never)]
        unsafe fn slow(mut array: Own<Array>, first: usize, second: usize) -> Stoppable<Array> {
            Stoppable::shield(move || {
                // SAFETY: the indices are in bounds.
                unsafe { array.swap(first, second) };
                array
            })
        }

        // SAFETY: the indices are in bounds, and only an exclusive array is written.
        unsafe {
            if !self.lend().is_sole() {
                return slow(self, first, second);
            }
            let data = Array::data(self.raw());
            let (a, b) = (*data.add(first), *data.add(second));
            (*data.add(first), *data.add(second)) = (b, a);
        }
        self.into()
    }
}

impl<B: Plain> Own<B> {
    /// A buffer of these items.
    #[inline]
    pub(crate) fn collected(items: impl ExactSizeIterator<Item = B::Item>) -> Self {
        // SAFETY: any items are valid.
        unsafe { Self::filled(items) }
    }

    /// A buffer of `len` times `item`.
    #[inline]
    pub(crate) fn repeated(item: B::Item, len: usize) -> Self {
        // SAFETY: any items are valid.
        unsafe { Self::replicated(item, len, |_| ()) }
    }

    /// What `change` makes of a buffer that is shared or full.
    #[cold]
    #[inline(never)]
    fn changed(mut self, change: impl FnOnce(&mut Self)) -> Stoppable<B> {
        Stoppable::shield(move || {
            change(&mut self);
            self
        })
    }

    #[inline]
    pub(crate) fn pushed(mut self, item: B::Item) -> Stoppable<B> {
        if !self.lend().has_room() {
            return self.changed(move |buffer| buffer.extend_from_slice(&[item]));
        }
        // SAFETY: it has room.
        unsafe { self.append(item) };
        self.into()
    }

    #[inline]
    pub(crate) fn popped(mut self) -> Stoppable<B> {
        let shorten = |buffer: &mut Self| {
            let len = buffer.items_mut().len().saturating_sub(1);
            // SAFETY: `items_mut` has made it exclusive.
            unsafe { buffer.set_len(len) }
        };
        if !self.lend().is_sole() {
            return self.changed(shorten);
        }
        shorten(&mut self);
        self.into()
    }

    /// The buffer with `item` at `index`, if it has that.
    #[inline]
    pub(crate) fn with(self, index: usize, item: B::Item) -> Stoppable<B> {
        if index < self.lend().len() {
            // SAFETY: it is in bounds.
            unsafe { self.with_unchecked(index, item) }
        } else {
            self.into()
        }
    }

    /// # Safety
    /// `index` is in bounds.
    #[inline]
    pub(crate) unsafe fn with_unchecked(mut self, index: usize, item: B::Item) -> Stoppable<B> {
        if !self.lend().is_sole() {
            return self.changed(move |buffer| buffer.items_mut()[index] = item);
        }
        // SAFETY: the index is in bounds, and the buffer is ours alone.
        unsafe { self.write(index, item) };
        self.into()
    }

    /// The buffer with two items exchanged, if it has both.
    #[inline]
    pub(crate) fn swapped(mut self, first: usize, second: usize) -> Stoppable<B> {
        if first.max(second) < self.lend().len() {
            if !self.lend().is_sole() {
                return self.changed(move |buffer| buffer.items_mut().swap(first, second));
            }
            self.items_mut().swap(first, second);
        }
        self.into()
    }
}

impl Own<Bytes> {
    /// The buffer with a copy of some of its bytes appended. It has all of `part`.
    #[inline]
    pub(crate) fn with_own_part(mut self, part: Range<usize>) -> Stoppable<Bytes> {
        /// A short part is copied as so many bytes, which takes no call and no loop.
        const SHORT: usize = 32;

        #[inline(never)]
        fn other(mut buffer: Own<Bytes>, part: Range<usize>) -> Stoppable<Bytes> {
            Stoppable::shield(move || {
                buffer.extend_from_within(part);
                buffer
            })
        }

        let (len, count) = (self.lend().len(), self.lend().items()[part.clone()].len());
        if count > SHORT || !self.lend().is_sole() || self.lend().capacity() - len < SHORT {
            return other(self, part);
        }
        // SAFETY: the buffer is exclusive, and both runs of `SHORT` bytes start within its length, so they end within
        // its capacity. `copy` allows them to overlap and to be unwritten. The new length covers only the part.
        unsafe {
            let data = Bytes::data(self.raw());
            data.add(len).copy_from(data.add(part.start), SHORT);
            self.set_len(len + count);
        }
        self.into()
    }
}
