//! Persistent objects that rustc lays out at compile time.

use super::Obj;
use super::big::{self, HOLDS_DIGITS, WORDS};
use super::raw::{Header, closure_shape, tag};
use super::scalar::{float_word_of, word_of};
use crate::heap;
use core::mem::ManuallyDrop;
use core::ptr::NonNull;
use dashu_int::{IBig, Word};

const fn header(tag: u8, fields: usize, arity: u8, size: usize) -> Header {
    assert!(fields <= u8::MAX as usize);
    Header { count: 0, class: heap::class_of(size), tag, shape: closure_shape(fields as u8, arity) }
}

/// A small constructor with `N` object fields, no `usize` slot and `B` bytes of other scalars.
#[repr(C)]
pub struct StaticCtor<const N: usize, const B: usize = 0> {
    header: Header,
    fields: [Obj; N],
    scalars: [u8; B],
    padding: [u8; heap::GRAIN],
}

/// The box of a 64-bit number, for the targets and values that need one.
#[repr(C)]
pub struct StaticBox {
    header: Header,
    bits: u64,
}

/// A `Nat`, for the targets and values that need an object.
#[repr(C)]
pub struct StaticNat {
    header: Header,
    value: ManuallyDrop<IBig>,
    /// The value, if it has one digit.
    only: Option<u64>,
}

/// A closure with `N` captures.
#[repr(C)]
pub struct StaticClosure<const N: usize> {
    header: Header,
    code: *const (),
    captures: [Obj; N],
}

/// An array of `N` elements.
#[repr(C)]
pub struct StaticArray<const N: usize> {
    header: Header,
    len: usize,
    capacity: usize,
    elements: [Obj; N],
}

/// A `ByteArray` of `N` bytes.
#[repr(C)]
pub struct StaticBytes<const N: usize> {
    header: Header,
    len: usize,
    capacity: usize,
    bytes: [u8; N],
}

/// A string of `N` bytes.
#[repr(C)]
pub struct StaticStr<const N: usize> {
    header: Header,
    len: usize,
    capacity: usize,
    chars: usize,
    bytes: [u8; N],
}

impl<const N: usize, const B: usize> StaticCtor<N, B> {
    /// # Safety
    /// The fields are tagged or static, `tag` is a constructor's, and the whole is not large.
    pub const unsafe fn new(tag: u8, fields: [Obj; N], scalars: [u8; B]) -> Self {
        let header = header(tag, N, 0, core::mem::offset_of!(Self, padding));
        Self { header, fields, scalars, padding: [0; heap::GRAIN] }
    }
}

impl StaticBox {
    /// The box of the number with these bits.
    pub const fn new(bits: u64) -> Self {
        Self { header: header(0, 0, 0, size_of::<Self>()), bits }
    }

    /// A box for each of `numbers`.
    pub const fn all<const N: usize>(numbers: [u64; N]) -> [Self; N] {
        let (mut boxes, mut index) = ([const { Self::new(0) }; N], 0);
        while index < N {
            boxes[index].bits = numbers[index];
            index += 1;
        }
        boxes
    }

    /// What [`Scalar::boxed`](super::Scalar::boxed) makes of the integer.
    pub const fn integer(&'static self) -> Obj {
        self.unless(word_of(self.bits))
    }

    /// What it makes of the `f64`.
    pub const fn float(&'static self) -> Obj {
        self.unless(float_word_of(self.bits))
    }

    const fn unless(&'static self, word: usize) -> Obj {
        match Obj::unless_address(word) {
            Some(word) => word,
            // SAFETY: it is laid out as an allocated box is, and is never written or freed.
            None => unsafe { Obj::from_static((&raw const *self).cast()) },
        }
    }
}

impl StaticNat {
    /// What [`StaticNat::new`] wants for these digits, the lowest first.
    pub const fn words<const N: usize>(digits: [u64; N]) -> ([[Word; WORDS]; N], Option<u64>) {
        (big::words_of(digits), if N == 1 { Some(digits[0]) } else { None })
    }

    /// The number with these words.
    pub const fn new<const N: usize>(
        (words, only): &'static ([[Word; WORDS]; N], Option<u64>),
    ) -> Self {
        let header = Header { shape: HOLDS_DIGITS, ..header(tag::BIG, 0, 0, 0) };
        // SAFETY: nothing changes or drops it.
        let value = ManuallyDrop::new(unsafe { big::view(words.as_flattened()) });
        Self { header, value, only: *only }
    }

    /// Its word.
    pub const fn word(&'static self) -> Obj {
        match self.only {
            Some(only) if let Some(word) = Obj::of_natural(only) => word,
            // SAFETY: it is laid out as a big number is, and is never written or freed.
            _ => unsafe { Obj::from_static((&raw const *self).cast()) },
        }
    }
}

impl<const N: usize> StaticClosure<N> {
    /// # Safety
    /// The captures are tagged or static, and `code` is as [`Obj::closure`] requires.
    pub const unsafe fn new(code: *const (), arity: u8, captures: [Obj; N]) -> Self {
        Self { header: header(tag::CLOSURE, N, arity, 0), code, captures }
    }
}

impl<const N: usize> StaticArray<N> {
    /// # Safety
    /// The elements are tagged or static.
    pub const unsafe fn new(elements: [Obj; N]) -> Self {
        Self { header: header(tag::ARRAY, 0, 0, 0), len: N, capacity: N, elements }
    }

    /// An array of these integers.
    pub const fn of_integers(boxes: &'static [StaticBox; N]) -> Self {
        let (mut elements, mut index) = ([Obj::UNIT; N], 0);
        while index < N {
            elements[index] = boxes[index].integer();
            index += 1;
        }
        // SAFETY: each is tagged or static.
        unsafe { Self::new(elements) }
    }
}

impl<const N: usize> StaticBytes<N> {
    /// An array of these bytes.
    pub const fn new(bytes: [u8; N]) -> Self {
        Self { header: header(tag::BYTES, 0, 0, 0), len: N, capacity: N, bytes }
    }
}

impl<const N: usize> StaticStr<N> {
    /// # Safety
    /// `bytes` is UTF-8 for `chars` characters.
    pub const unsafe fn new(bytes: [u8; N], chars: usize) -> Self {
        Self { header: header(tag::STRING, 0, 0, 0), len: N, capacity: N, chars, bytes }
    }
}

// SAFETY: persistent objects are never written, and hold only their like.
unsafe impl<const N: usize, const B: usize> Sync for StaticCtor<N, B> {}
// SAFETY: a static closure is never written, and captures only persistent values.
unsafe impl<const N: usize> Sync for StaticClosure<N> {}
// SAFETY: a static array is never written, and holds only persistent values.
unsafe impl<const N: usize> Sync for StaticArray<N> {}

impl Obj {
    /// # Safety
    /// `object` points to a `static` of one of this module's types.
    #[inline]
    pub const unsafe fn from_static(object: *const ()) -> Obj {
        // SAFETY: the address of a static is not null.
        Obj(unsafe { NonNull::new_unchecked(object.cast_mut().cast()) })
    }
}
