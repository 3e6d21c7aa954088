//! Lean's updates of buffers, which take the buffer and give it back.
//!
//! Each tests for an exclusive buffer inline and leaves all else to a cold twin, which takes its
//! arguments by value. So the caller holds nothing that unwinding would have to release.

use super::{Array, Buffer, Bytes, Floats, Obj, Own, Ref};
use core::mem::{ManuallyDrop, MaybeUninit};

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
    /// The items make a valid value: an array takes over the references.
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
    /// An array of these elements.
    #[inline]
    pub(crate) fn collected(elements: impl ExactSizeIterator<Item = Own>) -> Self {
        // SAFETY: it takes over each reference.
        unsafe { Self::filled(elements.map(Own::into_raw)) }
    }

    /// An array of `len` times `value`.
    #[inline]
    pub(crate) fn repeated(value: Ref<'_>, len: usize) -> Self {
        let mut array = Self::with_capacity(len);
        // SAFETY: the new array has room, and gets one reference for each slot.
        unsafe {
            let slots = core::slice::from_raw_parts_mut(Array::data(array.raw()).cast(), len);
            slots.fill(MaybeUninit::new(value.raw()));
            for done in (0..len).step_by(u16::MAX.into()) {
                value.raw().inc(u16::try_from(len - done).unwrap_or(u16::MAX));
            }
            array.set_len(len);
        }
        array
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
    pub(crate) fn pushed(mut self, value: Own) -> Self {
        #[cold]
        #[inline(never)]
        fn slow(mut array: Own<Array>, value: Own) -> Own<Array> {
            array.push(value);
            array
        }

        if !self.lend().has_room() {
            return slow(self, value);
        }
        // SAFETY: it has room, and takes over the reference.
        unsafe { self.append(value.into_raw()) };
        self
    }

    #[inline]
    pub(crate) fn popped(mut self) -> Self {
        #[cold]
        #[inline(never)]
        fn slow(mut array: Own<Array>) -> Own<Array> {
            array.pop();
            array
        }

        match self.lend().items().split_last() {
            Some((&last, rest)) if self.lend().is_sole() => {
                let len = rest.len();
                // SAFETY: the array is exclusive, and its reference to `last` is released once.
                unsafe {
                    self.set_len(len);
                    self.releasing(last)
                }
            }
            _ => slow(self),
        }
    }

    /// The array with `value` at `index`, or else what `outside` makes of the two.
    #[inline]
    pub(crate) fn with(self, index: usize, value: Own, outside: fn(Self, Own) -> Self) -> Self {
        match index < self.lend().len() {
            // SAFETY: it is in bounds.
            true => unsafe { self.with_unchecked(index, value) },
            false => outside(self, value),
        }
    }

    /// # Safety
    /// `index` is in bounds.
    #[inline]
    pub(crate) unsafe fn with_unchecked(self, index: usize, value: Own) -> Self {
        #[cold]
        #[inline(never)]
        unsafe fn slow(mut array: Own<Array>, index: usize, value: Own) -> Own<Array> {
            // SAFETY: the index is in bounds.
            unsafe { array.replace(index, value) };
            array
        }

        // SAFETY: the index is in bounds, and only an exclusive array is written.
        unsafe {
            if !self.lend().is_sole() {
                return slow(self, index, value);
            }
            self.overwritten(index, value)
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

    /// The array with two elements exchanged, if it has both.
    #[inline]
    pub(crate) fn swapped(self, first: usize, second: usize) -> Self {
        let len = self.lend().len();
        if first < len && second < len {
            // SAFETY: both are in bounds.
            unsafe { self.swapped_unchecked(first, second) }
        } else {
            self
        }
    }

    /// # Safety
    /// Both indices are in bounds.
    #[inline]
    pub(crate) unsafe fn swapped_unchecked(self, first: usize, second: usize) -> Self {
        #[cold]
        #[inline(never)]
        unsafe fn slow(mut array: Own<Array>, first: usize, second: usize) -> Own<Array> {
            // SAFETY: the indices are in bounds.
            unsafe { array.swap(first, second) };
            array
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
        self
    }
}

macro_rules! packed {
    ($($kind:ident of $item:ty),*) => {$(
        impl Own<$kind> {
            /// A buffer of these items.
            #[inline]
            pub(crate) fn collected(items: impl ExactSizeIterator<Item = $item>) -> Self {
                // SAFETY: any items are valid.
                unsafe { Self::filled(items) }
            }

            #[inline]
            pub(crate) fn pushed(mut self, item: $item) -> Self {
                #[cold]
                #[inline(never)]
                fn slow(mut buffer: Own<$kind>, item: $item) -> Own<$kind> {
                    buffer.extend_from_slice(&[item]);
                    buffer
                }

                if !self.lend().has_room() {
                    return slow(self, item);
                }
                // SAFETY: it has room.
                unsafe { self.append(item) };
                self
            }

            /// The buffer with `item` at `index`, if it has that.
            #[inline]
            pub(crate) fn with(self, index: usize, item: $item) -> Self {
                // SAFETY: it is in bounds.
                if index < self.lend().len() { unsafe { self.with_unchecked(index, item) } } else { self }
            }

            /// # Safety
            /// `index` is in bounds.
            #[inline]
            pub(crate) unsafe fn with_unchecked(mut self, index: usize, item: $item) -> Self {
                #[cold]
                #[inline(never)]
                fn slow(mut buffer: Own<$kind>, index: usize, item: $item) -> Own<$kind> {
                    buffer.items_mut()[index] = item;
                    buffer
                }

                if !self.lend().is_sole() {
                    return slow(self, index, item);
                }
                // SAFETY: the index is in bounds, and the buffer is ours alone.
                unsafe { self.write(index, item) };
                self
            }
        }
    )*};
}

packed!(Bytes of u8, Floats of f64);
