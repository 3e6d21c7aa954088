//! Persistent objects that rustc lays out at compile time.

use super::Obj;
use super::raw::{Header, tag};
use crate::heap;
use core::ptr::NonNull;

const fn header(tag: u8, fields: usize, arity: u8, size: usize) -> Header {
    assert!(fields <= u8::MAX as usize);
    Header { count: 0, class: heap::class_of(size), arity, fields: fields as u8, tag }
}

/// A small constructor with `N` object fields, no `usize` slot and `B` bytes of other scalars.
#[repr(C)]
pub struct StaticCtor<const N: usize, const B: usize = 0> {
    header: Header,
    fields: [Obj; N],
    scalars: [u8; B],
    padding: [u8; heap::GRAIN],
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
// SAFETY: as above.
unsafe impl<const N: usize> Sync for StaticClosure<N> {}
// SAFETY: as above.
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
