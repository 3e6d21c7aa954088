//! Freeing an object and everything that only that object refers to, in constant stack.

use super::raw::tag;
use super::scalar::addresses_among;
use super::{Array, Buffer, Obj, Ref, big, external, record};
use crate::heap;
use alloc::vec::Vec;
use core::mem::MaybeUninit;

/// No closure has more, and a constructor that does is freed on a path of its own.
const MAX_FIELDS: usize = u8::MAX as usize;
/// How many dead objects can wait on the stack.
const ROOM: usize = MAX_FIELDS + 192;
/// How many elements of a dead array are released at a time.
const CHUNK: usize = u64::BITS as usize;
/// The longest array that is searched for objects before it is freed, in the hope that it has none.
const SHORT: usize = 32;

impl Obj {
    /// Releases a reference to an object whose count is 1 or negative.
    #[inline(never)]
    pub(super) unsafe fn dec_slow(self) {
        // SAFETY: the caller gives up a reference, and the object is freed only with its last.
        unsafe {
            if self.count() != 1 {
                self.dec_shared_and_free();
            } else if self.is_plain_buffer() || self.is_flat() && heap::note_freed_quietly() {
                self.dealloc();
            } else if self.object_tag() == tag::BIG {
                big::free(self);
            } else {
                free_tree(self);
            }
        }
    }

    /// Apart from `dec_slow`, so that that needs no stack frame.
    #[inline(never)]
    unsafe fn dec_shared_and_free(self) {
        // SAFETY: the count is negative, and the object is freed only with its last reference.
        unsafe {
            if self.dec_shared() {
                free_tree(self);
            }
        }
    }

    /// Whether this object is a `ByteArray`, a `FloatArray`, a `String` or an unboxed `Array`.
    #[inline]
    unsafe fn is_plain_buffer(self) -> bool {
        // SAFETY: the object has a header until its memory is freed.
        let tag = unsafe { self.object_tag() };
        matches!(tag, tag::BYTES | tag::FLOATS | tag::STRING | tag::UNBOXED)
    }

    /// Whether this object is a constructor with a few fields or a short array, and holds no object. Such are the usual
    /// elements of a table, and vectors of numbers.
    #[inline]
    unsafe fn is_flat(self) -> bool {
        // SAFETY: the object has a header, and its tag says what the body is.
        unsafe {
            match self.object_tag() {
                ..=tag::CELL => {
                    let count = self.field_count();
                    count <= 4 && (0..count).all(|at| self.field(at).is_tagged())
                }
                tag::ARRAY if *self.buffer_len() <= SHORT => {
                    let items = Ref::<Array>::from_raw(self).items();
                    // Most numbers are odd words, and that test needs no branch for each.
                    items.iter().fold(1, |odd, item| odd & item.bits()) == 1
                        || items.iter().all(|item| item.is_tagged())
                }
                _ => false,
            }
        }
    }

    /// Whether this value is an exclusive constructor with the header of `other`, and holds no object.
    #[inline]
    pub(super) unsafe fn is_last_flat_like(self, other: Obj) -> bool {
        // SAFETY: both values are live, and those that are not tagged have headers.
        unsafe {
            let layout = |it: Obj| ((*it.header()).class, it.object_tag(), (*it.header()).shape);
            !self.is_tagged()
                && !other.is_tagged()
                && other.object_tag() <= tag::MAX_CTOR
                && layout(self) == layout(other)
                && self.is_exclusive()
                && (0..other.field_count()).all(|at| self.field(at).is_tagged())
        }
    }

    /// The slots that hold this object's references, unless it is an external.
    #[inline]
    pub(super) unsafe fn children(self) -> (*mut Obj, usize) {
        // SAFETY: the tag says what the body is.
        unsafe {
            match self.object_tag() {
                ..=tag::CELL => (self.body(0), self.field_count()),
                tag::CLOSURE => (self.captures(), self.capture_count()),
                tag::ARRAY => (Array::data(self), *self.buffer_len()),
                _ => (self.body(0), 0),
            }
        }
    }
}

/// Releases one reference. True if it was the last, and the caller must free the object.
#[inline(always)]
unsafe fn release(value: Obj) -> bool {
    // SAFETY: the caller owns a reference.
    !value.is_tagged()
        && unsafe {
            let count = value.count();
            if count > 1 {
                value.set_count(count - 1);
            }
            count == 1 || count < 0 && release_shared(value)
        }
}

#[cold]
#[inline(never)]
unsafe fn release_shared(object: Obj) -> bool {
    // SAFETY: `release` gives up a reference to an object whose count is negative.
    unsafe { object.dec_shared() }
}

/// Objects that are dead and ours alone. What they hold is still counted.
///
/// Its user keeps the count of the `near` ones, so that it can stay in a register.
struct Dead {
    near: [MaybeUninit<Obj>; ROOM],
    /// Those for which there was no room. Only a deep value that also branches has any.
    spilled: Vec<Obj>,
}

impl Dead {
    /// Releases `value`, and adds it if that was its last reference.
    ///
    /// # Safety
    /// The caller gives up `value`, and `waiting` is less than [`ROOM`].
    #[inline(always)]
    unsafe fn release(&mut self, waiting: &mut usize, value: Obj) {
        // SAFETY: the reference is ours to release, and `waiting` is an index of `near`.
        unsafe {
            if release(value) {
                self.near.get_unchecked_mut(*waiting).write(value);
                *waiting += 1;
            }
        }
    }

    /// [`Dead::release`] for more values than there may be room for.
    ///
    /// # Safety
    /// The caller gives up the `len` values at `slots`.
    #[cold]
    #[inline(never)]
    unsafe fn release_many(&mut self, slots: *const Obj, len: usize) {
        // SAFETY: each slot holds a reference that is ours to release.
        unsafe { self.spilled.extend((0..len).map(|at| *slots.add(at)).filter(|&it| release(it))) }
    }

    /// # Safety
    /// The first `waiting` near ones are written, and the caller goes on with none.
    #[cold]
    #[inline(never)]
    unsafe fn spill(&mut self, waiting: usize) {
        // SAFETY: `release` has written the first `waiting` of them.
        self.spilled.extend_from_slice(unsafe { self.near[..waiting].assume_init_ref() });
    }
}

/// Frees `root`, whose last reference the caller gives up.
///
/// It looks at all the fields of an object before it frees any, so that their cache misses overlap.
#[inline(never)]
unsafe fn free_tree(root: Obj) {
    let mut dead = Dead { near: [const { MaybeUninit::uninit() }; ROOM], spilled: Vec::new() };
    let (mut object, mut waiting, mut unsorted) = (root, 0, heap::SORT_AFTER);
    // SAFETY: `object` is dead too. Each round starts with room for the fields of any object.
    unsafe {
        loop {
            if object.object_tag() <= tag::CELL {
                let (slots, len) = (object.body::<Obj>(0), object.field_count());
                // The last field was most likely made last, so taking it next walks steadily down
                // through memory. But a list's tail waits for its head, or the heads would pile up.
                // Generated code releases fields in the same order, by the compiler's `release_order`.
                if len == 2 {
                    dead.release(&mut waiting, *slots.add(1));
                    dead.release(&mut waiting, *slots);
                } else if (3..=MAX_FIELDS).contains(&len) {
                    (0..3).for_each(|index| dead.release(&mut waiting, *slots.add(index)));
                    (3..len).for_each(|index| dead.release(&mut waiting, *slots.add(index)));
                } else if len == 1 {
                    dead.release(&mut waiting, *slots);
                } else if len != 0 {
                    dead.release_many(slots, len);
                }
                object.dealloc_any();
            } else if object.is_plain_buffer() {
                object.dealloc_any();
            } else {
                waiting = free_other(object, &mut dead, waiting);
            }
            unsorted -= 1;
            if unsorted == 0 {
                unsorted = heap::SORT_AFTER;
                heap::note_freed(unsorted);
            }
            // One comparison finds both that none wait and that too many do.
            if waiting.wrapping_sub(1) < ROOM - MAX_FIELDS {
                waiting -= 1;
                object = dead.near.get_unchecked(waiting).assume_init();
                continue;
            }
            if waiting != 0 {
                dead.spill(core::mem::take(&mut waiting));
            }
            let Some(next) = dead.spilled.pop() else {
                return heap::note_freed(heap::SORT_AFTER - unsorted);
            };
            object = next;
        }
    }
}

/// One round of [`free_tree`] for a closure, an array, a big number or an external. Gives the new
/// value of `waiting`.
#[inline(never)]
unsafe fn free_other(object: Obj, dead: &mut Dead, mut waiting: usize) -> usize {
    // SAFETY: the object is dead and ours. A chunk and its array take less room than `MAX_FIELDS`.
    unsafe {
        match object.object_tag() {
            tag::EXTERNAL => external::free(object),
            tag::RECORDS => record::free(object),
            tag::BIG => {
                big::drop_value(object);
                object.dealloc_any();
            }
            tag::ARRAY if *object.buffer_len() > CHUNK => {
                dead.near[waiting].write(object);
                waiting += 1;
                let (chunk, mut objects) = split_chunk(object);
                let mut boxes = 0;
                while objects != 0 {
                    let item = *chunk.add(objects.trailing_zeros() as usize);
                    objects &= objects - 1;
                    // A boxed word holds nothing, so it need not wait its turn.
                    if item.is_exclusive() && item.is_ctor(0, 0, size_of::<u64>()) {
                        item.dealloc_ctor(0, size_of::<u64>());
                        boxes += 1;
                    } else {
                        dead.release(&mut waiting, item);
                    }
                }
                heap::note_freed(boxes);
            }
            _ => {
                let (slots, len) = object.children();
                (0..len).for_each(|index| dead.release(&mut waiting, *slots.add(index)));
                object.dealloc_any();
            }
        }
    }
    waiting
}

/// Shortens a dead array of more than a chunk. Gives the last chunk that it lost, and a bit for each
/// object there. Any others that it lost held only tagged values.
///
/// Which elements are objects is often too random for a branch on each, as in a hash table.
#[inline]
unsafe fn split_chunk(array: Obj) -> (*mut Obj, u64) {
    // SAFETY: the array is the caller's alone, and each chunk is within its length.
    unsafe {
        let mut len = *array.buffer_len();
        loop {
            len -= CHUNK;
            let chunk = Array::data(array).add(len);
            let objects = addresses_among(&*chunk.cast());
            if objects != 0 || len <= CHUNK {
                *array.buffer_len() = len;
                return (chunk, objects);
            }
        }
    }
}
