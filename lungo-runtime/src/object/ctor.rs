//! Constructors: object fields, then `usize` slots, then other scalars, as Lean lays them out.

use super::raw::{HEADER, WORD, tag};
use super::{Obj, Own, Ref};
use crate::heap;

#[inline]
const fn size(words: usize, scalar_bytes: usize) -> usize {
    HEADER + words * WORD + scalar_bytes
}

#[expect(clippy::missing_safety_doc, reason = "stated once, on `Obj`")]
impl Obj {
    /// A constructor with these fields, which it takes over, and room for scalars after them.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn ctor<const N: usize>(
        tag: u8,
        fields: [Obj; N],
        usizes: usize,
        scalar_bytes: usize,
    ) -> Obj {
        const { assert!(N <= u16::MAX as usize) };
        // SAFETY: the fields are written at once, into room made for them.
        unsafe {
            let object = Obj::blank_ctor(tag, N as u16, usizes, scalar_bytes);
            object.body::<[Obj; N]>(0).write(fields);
            object
        }
    }

    /// A constructor whose object fields the caller must set before anything else sees it.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn blank_ctor(tag: u8, objects: u16, usizes: usize, scalar_bytes: usize) -> Obj {
        let used = size(usize::from(objects) + usizes, scalar_bytes);
        let size = used.next_multiple_of(heap::GRAIN);
        let object = Obj::alloc(size, tag, objects);
        if size != used {
            // Padding is zero, so that constructors can be compared and hashed as bytes.
            // SAFETY: this is the last grain of the block, and it is not the header.
            unsafe { object.body::<u64>(size - heap::GRAIN - HEADER).write(0) };
        }
        object
    }

    /// The index of this value's constructor.
    #[inline]
    pub unsafe fn tag(self) -> usize {
        // SAFETY: a live constructor that is not odd has a header.
        if self.is_odd() { self.untag() } else { usize::from(unsafe { self.object_tag() }) }
    }

    /// Changes the constructor of an exclusive object to one of the same layout.
    #[inline]
    pub unsafe fn set_tag(self, tag: u8) {
        // SAFETY: no one else sees an exclusive object, and the new tag describes the same body.
        unsafe { (*self.header()).tag = tag }
    }

    /// How many object fields this constructor has.
    #[inline]
    pub unsafe fn field_count(self) -> usize {
        // SAFETY: a live object has a header, in which this byte never changes.
        usize::from(unsafe { (*self.header()).shape })
    }

    /// Borrows an object field.
    #[inline]
    pub unsafe fn field(self, index: usize) -> Obj {
        // SAFETY: the constructor has this field, and its object fields start the body.
        unsafe { *self.body(index * WORD) }
    }

    /// Overwrites an object field of an exclusive object, without releasing the old value.
    #[inline]
    pub unsafe fn set_field(self, index: usize, value: Obj) {
        // SAFETY: the constructor has this field, and no one else sees an exclusive object.
        unsafe { *self.body(index * WORD) = value }
    }

    /// Reads the scalar `offset` bytes after the first `words` words.
    #[inline]
    pub unsafe fn scalar<T: Copy>(self, words: usize, offset: usize) -> T {
        // SAFETY: the constructor has a `T` there. With 32-bit words, eight bytes can be misaligned.
        unsafe { self.body::<T>(words * WORD + offset).read_unaligned() }
    }

    /// Writes that scalar in an exclusive object.
    #[inline]
    pub unsafe fn set_scalar<T: Copy>(self, words: usize, offset: usize, value: T) {
        // SAFETY: the constructor has room for a `T` there, and no one else sees it.
        unsafe { self.body::<T>(words * WORD + offset).write_unaligned(value) }
    }

    /// All that follows the object fields of a constructor, padding included.
    pub unsafe fn scalar_bytes<'a>(self) -> &'a [u8] {
        // SAFETY: the class, or a large object's prefix, gives the size of the block.
        unsafe {
            let size = match (*self.header()).class {
                heap::LARGE => heap::large::size(self.0.cast()),
                class => usize::from(class) * heap::GRAIN,
            };
            let start = self.field_count() * WORD;
            core::slice::from_raw_parts(self.body(start), size - HEADER - start)
        }
    }

    /// [`Obj::dealloc`] for a constructor whose layout is known.
    #[inline]
    pub unsafe fn dealloc_ctor(self, words: usize, scalar_bytes: usize) {
        let class = heap::class_of(size(words, scalar_bytes));
        // SAFETY: this is the size that it was allocated with.
        unsafe {
            debug_assert_eq!((*self.header()).class, class);
            heap::free(self.0.cast(), class);
        }
    }

    /// Whether this value is a constructor with this tag, so many object fields and this size.
    #[inline]
    pub unsafe fn is_ctor(self, tag: u8, objects: u16, scalar_bytes: usize) -> bool {
        let class = heap::class_of(size(usize::from(objects), scalar_bytes));
        // SAFETY: the header is read only if the value, which is live, is not tagged.
        !self.is_tagged()
            && unsafe {
                let header = self.header();
                ((*header).tag == tag) & ((*header).shape == objects) & ((*header).class == class)
            }
    }

    /// [`Obj::is_ctor`], and any padding after so many scalar bytes is zero, as it is in a new one.
    /// Another type's scalar may lie there, since sizes are rounded up.
    #[inline]
    pub unsafe fn is_padded_ctor(self, tag: u8, objects: u16, scalar_bytes: usize) -> bool {
        let padding = size(usize::from(objects), scalar_bytes).wrapping_neg() % heap::GRAIN;
        // SAFETY: the size class shows that the block has these bytes.
        unsafe {
            self.is_ctor(tag, objects, scalar_bytes)
                && (0..padding).all(|at| self.scalar::<u8>(objects.into(), scalar_bytes + at) == 0)
        }
    }

    /// Frees an exclusive constructor, and releases each field whose bit in `taken` is clear.
    #[inline]
    pub unsafe fn free_except(self, taken: u64) {
        #[inline(never)]
        unsafe fn release_others(object: Obj, taken: u64) {
            // SAFETY: the object is the caller's alone.
            unsafe {
                // `free_tree` frees them in this order. Of a pair, at most one is left.
                let others =
                    (0..object.field_count()).rev().filter(|&at| at >= 64 || taken >> at & 1 == 0);
                others.for_each(|at| object.field(at).dec());
            }
        }
        // SAFETY: the object is the caller's alone, and the fields in `taken` have new owners.
        unsafe {
            match self.field_count() - taken.count_ones() as usize {
                0 => {}
                1 => self.field(taken.trailing_ones() as usize).dec(),
                _ => release_others(self, taken),
            }
            self.dealloc();
        }
    }
}

impl Own {
    /// A constructor without scalar fields. With no field at all it is a tagged scalar.
    #[inline]
    pub fn ctor<const N: usize>(tag: u8, fields: [Own; N]) -> Own {
        if N == 0 { Own::tagged(usize::from(tag)) } else { Own::ctor_with(tag, fields, &[]) }
    }

    /// A constructor whose scalar area, `usize` slots included, holds `scalars`.
    #[inline]
    pub fn ctor_with<const N: usize>(tag: u8, fields: [Own; N], scalars: &[u8]) -> Own {
        assert!(tag <= tag::CELL);
        // SAFETY: the tag is one with this layout, and the object takes over the fields.
        unsafe {
            let object = Obj::ctor(tag, fields.map(Own::into_raw), 0, scalars.len());
            object.body::<u8>(N * WORD).copy_from_nonoverlapping(scalars.as_ptr(), scalars.len());
            Own::from_raw(object)
        }
    }

    /// [`Obj::ctor`] for fields whose making may unwind.
    ///
    /// # Safety
    /// As for that.
    #[cfg_attr(debug_assertions, inline)]
    #[cfg_attr(not(debug_assertions), inline(always))]
    pub unsafe fn build<const N: usize>(
        tag: u8,
        fields: [Own; N],
        usizes: usize,
        scalar_bytes: usize,
    ) -> Own {
        let fields = core::mem::ManuallyDrop::new(fields);
        // SAFETY: an `Own` is an `Obj`, and the object takes over the fields.
        unsafe {
            Own::from_raw(Obj::ctor::<N>(tag, *(&raw const fields).cast(), usizes, scalar_bytes))
        }
    }

    /// The object fields of a constructor: moved out if it is exclusive, else counted again.
    ///
    /// # Safety
    /// This is a constructor with exactly `N` object fields, and is not tagged.
    #[inline]
    pub unsafe fn into_fields<const N: usize>(self) -> [Own; N] {
        let object = self.into_raw();
        // SAFETY: the body is `N` fields, and `take` gives a counted reference to each.
        unsafe { object.take::<N>(object.body(0)).map(|field| Own::from_raw(field)) }
    }
}

impl Obj {
    /// Trades a reference to this object for references to the `N` values at `slots`, which are all
    /// that it holds.
    #[inline]
    pub(super) unsafe fn take<const N: usize>(self, slots: *const [Obj; N]) -> [Obj; N] {
        // SAFETY: an exclusive object's references pass to the caller with its memory freed.
        unsafe {
            let values = *slots;
            if self.is_exclusive() {
                self.dealloc();
            } else {
                values.iter().for_each(|value| value.inc(1));
                self.dec_object();
            }
            values
        }
    }
}

impl<'a> Ref<'a> {
    /// The index of this value's constructor.
    #[inline]
    pub fn tag(self) -> usize {
        // SAFETY: the value is live, and every object has a tag.
        unsafe { self.raw().tag() }
    }

    /// Borrows an object field.
    ///
    /// # Safety
    /// This is a constructor with such a field, and `K` is its kind.
    #[inline]
    pub unsafe fn field<K>(self, index: usize) -> Ref<'a, K> {
        // SAFETY: a field lives as long as its constructor.
        unsafe { Ref::from_raw(self.raw().field(index)) }
    }

    /// The elements of a `List`.
    ///
    /// # Safety
    /// This is a list of values of kind `K`.
    pub unsafe fn list<K>(self) -> impl Iterator<Item = Ref<'a, K>> + Clone {
        let cons = |list: Ref<'a>| (!list.raw().is_odd()).then_some(list);
        // SAFETY: a list that is not tagged has a head and a tail.
        unsafe {
            core::iter::successors(cons(self), move |cell| cons(cell.field(1)))
                .map(|cell| cell.field(0))
        }
    }
}

impl Own {
    /// A `List` of these elements.
    pub fn list(elements: impl DoubleEndedIterator<Item = Own>) -> Own {
        elements.rfold(Own::UNIT, |tail, head| {
            crate::stop::check();
            Own::ctor(1, [head, tail])
        })
    }

    /// An `Option`.
    #[inline]
    pub fn option(value: Option<Own>) -> Own {
        value.map_or(Own::UNIT, |value| Own::ctor(1, [value]))
    }
}
