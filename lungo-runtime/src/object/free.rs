//! Freeing an object and all that only it holds, in constant stack.

use super::raw::tag;
use super::{Array, Buffer, Obj, big, external};
use crate::heap;
use std::mem::MaybeUninit;

/// How many dead objects can wait on the stack. It exceeds the fields of any constructor.
const ROOM: usize = 320;
/// How many elements of a dead array are released at a time.
const CHUNK: usize = 32;

impl Obj {
    /// Releases a reference to an object whose count is 1 or negative.
    #[inline(never)]
    pub(super) unsafe fn dec_slow(self) {
        // SAFETY: as required; the object is freed only with its last reference.
        unsafe {
            if self.count() == 1 || release_shared(self) {
                free_tree(self);
            }
        }
    }

    /// The slots that hold this object's references, unless it is an external.
    #[inline]
    pub(super) unsafe fn children(self) -> (*mut Obj, usize) {
        // SAFETY: the tag says what the body is.
        unsafe {
            match self.object_tag() {
                ..=tag::CELL => (self.body(0), self.field_count()),
                tag::CLOSURE => (self.captures(), self.field_count()),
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
    // SAFETY: as in `release`.
    let last = unsafe { object.dec_shared() };
    if last {
        heap::note_freed_shared(1);
    }
    last
}

/// Frees `root`, whose last reference the caller gives up.
///
/// It looks at all the fields of an object before it frees any, so that their cache misses overlap.
#[inline(always)]
unsafe fn free_tree(root: Obj) {
    let mut dead = [const { MaybeUninit::<Obj>::uninit() }; ROOM];
    let (mut object, mut waiting, mut freed) = (root, 0, 0);
    // Those for which there was no room. Only a deep value that also branches has any.
    let mut spilled = Vec::new();
    // SAFETY: `object`, the first `waiting` of `dead` and the spilled are dead and ours alone. What
    // they hold is still counted. Room is made before anything is added to `dead`.
    unsafe {
        loop {
            let mut unfinished = false;
            let (slots, len) = match object.object_tag() {
                ..=tag::CELL => (object.body::<Obj>(0), object.field_count()),
                tag::ARRAY if *object.buffer_len() > CHUNK => {
                    unfinished = true;
                    (split_chunk(object), CHUNK)
                }
                tag::BIG => {
                    big::drop_value(object);
                    (object.body(0), 0)
                }
                _ => object.children(),
            };
            if waiting + len >= ROOM {
                spill(&dead[..waiting], &mut spilled);
                waiting = 0;
            }
            if unfinished {
                dead.get_unchecked_mut(waiting).write(object);
                waiting += 1;
            }
            let mut visit = |index: usize| {
                let child = *slots.add(index);
                if release(child) {
                    dead.get_unchecked_mut(waiting).write(child);
                    waiting += 1;
                }
            };
            // The last field was most likely made last, so taking it next walks steadily down through
            // memory. But a list's tail waits for its head, or the heads would pile up.
            if len == 2 {
                visit(1);
                visit(0);
            } else {
                (0..len).for_each(visit);
            }
            if object.object_tag() == tag::EXTERNAL {
                external::free(object);
            } else if !unfinished {
                object.dealloc();
            }
            freed += 1;
            if freed == heap::SORT_AFTER {
                heap::note_freed(std::mem::take(&mut freed));
            }
            object = match waiting.checked_sub(1) {
                Some(top) => {
                    waiting = top;
                    dead.get_unchecked(top).assume_init()
                }
                None if let Some(next) = spilled.pop() => next,
                None => return heap::note_freed(freed),
            };
        }
    }
}

/// Shortens a dead array of more than a chunk, and gives the last chunk that it lost. Any others
/// that it lost held only tagged values.
#[inline(never)]
unsafe fn split_chunk(array: Obj) -> *mut Obj {
    // SAFETY: the array is the caller's alone, and each chunk is within its length.
    unsafe {
        let mut len = *array.buffer_len();
        loop {
            len -= CHUNK;
            let chunk = Array::data(array).add(len);
            let tags =
                (*chunk.cast::<[Obj; CHUNK]>()).iter().fold(1, |tags, value| tags & value.bits());
            if tags == 0 || len <= CHUNK {
                *array.buffer_len() = len;
                return chunk;
            }
        }
    }
}

/// # Safety
/// All of `dead` is written.
#[cold]
#[inline(never)]
unsafe fn spill(dead: &[MaybeUninit<Obj>], spilled: &mut Vec<Obj>) {
    // SAFETY: as required.
    spilled.extend_from_slice(unsafe { dead.assume_init_ref() });
}
