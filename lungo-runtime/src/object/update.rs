//! Lean's updates of buffers, which take the buffer and give it back.
//!
//! Each tests for an exclusive buffer inline and leaves all else to a cold twin, which takes its
//! arguments by value. So the caller holds nothing that unwinding would have to release.

use super::{Array, Buffer, Bytes, Floats, Obj, Own, Ref};
use core::mem::{ManuallyDrop, MaybeUninit};

impl<B: Buffer> Own<B> {
    /// [`Own::is_exclusive`] without the test for a tag.
    #[inline]
    pub(crate) fn is_sole(&self) -> bool {
        // SAFETY: a buffer is an object.
        unsafe { self.raw().is_exclusive() }
    }

    /// Whether [`Own::append`] may be called.
    #[inline]
    pub(super) fn has_room(&self) -> bool {
        self.is_sole() && self.lend().len() < self.lend().capacity()
    }

    /// # Safety
    /// The buffer is exclusive and has room, and stays a valid value.
    #[inline]
    pub(super) unsafe fn append(&mut self, item: B::Item) {
        let len = self.lend().len();
        // SAFETY: the slot is within the capacity, and is written before the length covers it.
        unsafe {
            B::data(self.raw()).add(len).write(item);
            self.set_len(len + 1);
        }
    }
}

impl Own<Array> {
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

        if !self.has_room() {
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
            Some((&last, rest)) if self.is_sole() => {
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
            if !self.is_sole() {
                return slow(self, index, value);
            }
            let old = Array::data(self.raw()).add(index).replace(value.into_raw());
            self.releasing(old)
        }
    }

    /// The array with two elements exchanged, if it has both.
    #[inline]
    pub(crate) fn swapped(self, first: usize, second: usize) -> Self {
        let len = self.lend().len();
        // SAFETY: both are in bounds.
        if first < len && second < len {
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
            if !self.is_sole() {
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
            /// A buffer with what `convert` makes of each of `sources`.
            #[inline]
            pub(crate) fn mapped<T: Copy>(sources: &[T], convert: impl Fn(T) -> $item) -> Self {
                let mut buffer = Self::with_capacity(sources.len());
                // SAFETY: the new buffer has room for all.
                sources.iter().for_each(|&source| unsafe { buffer.append(convert(source)) });
                buffer
            }

            #[inline]
            pub(crate) fn pushed(mut self, item: $item) -> Self {
                #[cold]
                #[inline(never)]
                fn slow(mut buffer: Own<$kind>, item: $item) -> Own<$kind> {
                    buffer.extend_from_slice(&[item]);
                    buffer
                }

                if !self.has_room() {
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
            pub(crate) unsafe fn with_unchecked(self, index: usize, item: $item) -> Self {
                #[cold]
                #[inline(never)]
                fn slow(mut buffer: Own<$kind>, index: usize, item: $item) -> Own<$kind> {
                    buffer.items_mut()[index] = item;
                    buffer
                }

                if !self.is_sole() {
                    return slow(self, index, item);
                }
                // SAFETY: the index is in bounds, and the buffer is ours alone.
                unsafe { $kind::data(self.raw()).add(index).write(item) };
                self
            }
        }
    )*};
}

packed!(Bytes of u8, Floats of f64);
