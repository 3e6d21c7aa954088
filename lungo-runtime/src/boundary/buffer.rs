//! Lean's byte and float arrays, as an extern gets and returns them without a copy.

use super::repr::Repr;
use crate::object::{self, Bytes, Floats, Own, Ref};
use alloc::vec::Vec;
use core::fmt;
use core::ops::{Deref, DerefMut};

/// `u8` or `f64`.
pub trait Element: Copy + 'static {
    type Kind: object::Buffer<Item = Self>;
}

/// A Lean `ByteArray` or `FloatArray` that an extern owns. It dereferences to a mutable slice.
///
/// The first change copies it if Lean has another reference to it. Otherwise an extern can update it
/// and return it with no copy and no allocation.
///
/// ```
/// use lungo_rt::Buffer;
///
/// fn invert(mut bytes: Buffer<u8>) -> Buffer<u8> {
///     bytes.iter_mut().for_each(|byte| *byte = !*byte);
///     bytes
/// }
///
/// let before = Buffer::from(vec![0_u8, 15]);
/// assert_eq!(*invert(before.clone()), [255, 240]);
/// assert_eq!(*before, [0, 15]);
/// ```
pub struct Buffer<T: Element>(Own<T::Kind>);

impl<T: Element> Buffer<T> {
    /// An empty buffer with room for `capacity` items.
    pub fn with_capacity(capacity: usize) -> Self {
        Buffer(Own::with_capacity(capacity))
    }

    /// Appends `items`.
    pub fn extend_from_slice(&mut self, items: &[T]) {
        // SAFETY: any numbers are valid items.
        unsafe { self.0.append_raw(items) }
    }

    /// Keeps at most the first `len` items.
    pub fn truncate(&mut self, len: usize) {
        if len < self.len() {
            self.0.reserve(0);
            // SAFETY: the buffer is now exclusive, and has more items than that.
            unsafe { self.0.set_len(len) }
        }
    }
}

impl<T: Element> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        self.0.lend().items()
    }
}

impl<T: Element> Clone for Buffer<T> {
    fn clone(&self) -> Self {
        Buffer(self.0.clone())
    }
}

impl<T: Element> Default for Buffer<T> {
    fn default() -> Self {
        Self::with_capacity(0)
    }
}

impl<T: Element + fmt::Debug> fmt::Debug for Buffer<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        (**self).fmt(f)
    }
}

impl<T: Element> From<&[T]> for Buffer<T> {
    fn from(items: &[T]) -> Self {
        let mut buffer = Self::with_capacity(items.len());
        buffer.extend_from_slice(items);
        buffer
    }
}

impl<T: Element> From<Vec<T>> for Buffer<T> {
    fn from(items: Vec<T>) -> Self {
        items.as_slice().into()
    }
}

// SAFETY: the object is the value.
unsafe impl<T: Element> Repr for Buffer<T> {
    type Value = Self;

    #[inline]
    fn encode(buffer: &Self) -> Own {
        buffer.0.clone().any()
    }

    #[inline]
    unsafe fn decode(object: Ref<'_>) -> Self {
        // SAFETY: a new reference has the same Lean type as the lent one.
        unsafe { Self::take(object.to_own()) }
    }

    #[inline]
    unsafe fn take(object: Own) -> Self {
        // SAFETY: what this decodes is a buffer of this kind.
        Buffer(unsafe { object.cast() })
    }
}

macro_rules! elements {
    ($($item:ty: $kind:ty),*) => {$(
        impl Element for $item {
            type Kind = $kind;
        }

        impl DerefMut for Buffer<$item> {
            #[inline]
            fn deref_mut(&mut self) -> &mut [$item] {
                self.0.items_mut()
            }
        }
    )*};
}

elements!(u8: Bytes, f64: Floats);
