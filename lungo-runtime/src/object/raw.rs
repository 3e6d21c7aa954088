//! The word that holds a value, and the header that starts an object.

use crate::heap;
use core::ptr::{self, NonNull};

/// The largest `Nat` that is a tagged scalar.
pub const MAX_SMALL_NAT: usize = usize::MAX >> 1;

/// What an object's body is. Up to [`tag::MAX_CTOR`], it is that constructor's fields.
pub mod tag {
    /// The last constructor that may have fields.
    pub const MAX_CTOR: u8 = 243;
    /// Laid out as a constructor, but changed in place by its primitives: a thunk or an `ST.Ref`.
    pub const CELL: u8 = 244;
    /// A code pointer, then the captured values.
    pub const CLOSURE: u8 = 245;
    /// An `Array`.
    pub const ARRAY: u8 = 246;
    /// A `ByteArray`.
    pub const BYTES: u8 = 247;
    /// A `FloatArray`.
    pub const FLOATS: u8 = 248;
    /// A `String`.
    pub const STRING: u8 = 249;
    /// A `Nat` or an `Int` too large to be tagged.
    pub const BIG: u8 = 250;
    /// A Rust value.
    pub const EXTERNAL: u8 = 251;
    /// An `Array` of unboxed numbers. Only variables hold one, so it is never looked at but to be freed.
    pub const UNBOXED: u8 = 252;
    /// An `Array` of records. The same holds for it.
    pub const RECORDS: u8 = 253;
}

#[repr(C, align(8))]
pub(super) struct Header {
    pub(super) count: i32,
    /// The heap's size class.
    pub(super) class: u8,
    pub(super) tag: u8,
    /// How many object fields a constructor or cell has. For a closure, see [`closure_shape`], and for a
    /// buffer `Buffer::SHAPE`.
    pub(super) shape: u16,
}

/// A closure's [`Header::shape`]: how many values it holds, and how many arguments it still takes.
#[inline]
pub(super) const fn closure_shape(captures: u8, arity: u8) -> u16 {
    u16::from_le_bytes([captures, arity])
}

pub(super) const HEADER: usize = size_of::<Header>();
pub(super) const WORD: usize = size_of::<usize>();

/// A Lean value whose reference count is the holder's business.
///
/// Every unsafe method requires a live value of the kind that the method is about.
#[repr(transparent)]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Obj(pub(super) NonNull<Header>);

impl Obj {
    /// `box(0)`: also `()`, `none`, `[]`, and whatever Lean erased.
    pub const UNIT: Obj = Obj::tagged(0);

    /// The tagged scalar `value`, whose top bit is lost.
    #[inline]
    pub const fn tagged(value: usize) -> Obj {
        Obj::from_bits(value << 1)
    }

    /// The tagged scalar whose word is `bits` with the low bit set.
    #[inline]
    pub const fn from_bits(bits: usize) -> Obj {
        // SAFETY: an odd number is not zero.
        Obj(unsafe { NonNull::new_unchecked(ptr::without_provenance_mut(bits | 1)) })
    }

    /// The tagged scalar whose word is exactly `bits`, unless an object could have that address.
    #[inline]
    pub(super) const fn unless_address(bits: usize) -> Option<Obj> {
        if bits & heap::ZERO_BITS == 0 {
            return None;
        }
        // SAFETY: some bit is set.
        Some(Obj(unsafe { NonNull::new_unchecked(ptr::without_provenance_mut(bits)) }))
    }

    /// The word itself: an address, or a tagged scalar with its tag.
    #[inline]
    pub fn bits(self) -> usize {
        self.0.as_ptr().addr()
    }

    /// Whether this is a tagged scalar.
    #[inline]
    pub fn is_tagged(self) -> bool {
        self.bits() & heap::ZERO_BITS != 0
    }

    /// Whether this is a small `Nat` or `Int`, or a constructor without fields. That is the cheaper test, and two
    /// words can take it at once.
    #[inline]
    pub fn is_odd(self) -> bool {
        self.bits() & 1 == 1
    }

    /// The value of a tagged scalar that [`Obj::tagged`] could have made.
    #[inline]
    pub fn untag(self) -> usize {
        self.bits() >> 1
    }

    /// A local object with one reference and `size` bytes, header included, its body unwritten.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub(super) fn alloc(size: usize, tag: u8, shape: u16) -> Obj {
        let header = heap::alloc(size).cast::<Header>();
        let class = heap::class_of(size);
        // SAFETY: the block is new, aligned and large enough.
        unsafe { header.write(Header { count: 1, class, tag, shape }) };
        Obj(header)
    }

    #[inline]
    pub(super) fn header(self) -> *mut Header {
        self.0.as_ptr()
    }

    /// The address `offset` bytes into the body.
    ///
    /// # Safety
    /// This is an object, and the address is within it or just past it.
    #[inline]
    pub unsafe fn body<T>(self, offset: usize) -> *mut T {
        // SAFETY: the address stays within the object's block, or just past it.
        unsafe { self.0.as_ptr().byte_add(HEADER + offset).cast() }
    }

    /// One of the constants in [`tag`], or a constructor's index.
    ///
    /// # Safety
    /// This is an object.
    #[inline]
    pub unsafe fn object_tag(self) -> u8 {
        // SAFETY: a live object has a header, whose tag changes only while it is exclusive.
        unsafe { (*self.header()).tag }
    }

    /// Frees the memory of this object alone.
    ///
    /// # Safety
    /// This is an object that is not persistent, and nothing uses it again.
    #[inline]
    pub unsafe fn dealloc(self) {
        // SAFETY: the header records the class that the block was allocated with.
        unsafe { heap::free(self.0.cast(), (*self.header()).class) }
    }

    /// [`Obj::dealloc`] for an object whose count may show that it was thread-shared.
    #[inline]
    pub(super) unsafe fn dealloc_any(self) {
        // SAFETY: the object is dead, and its header records the class of its block.
        unsafe {
            if self.is_exclusive() {
                self.dealloc();
            } else {
                heap::free_shared(self.0.cast(), (*self.header()).class);
            }
        }
    }
}
