//! Freeing an object and all that only it holds, in constant stack and without allocating.

use super::raw::tag;
use super::{Array, Buffer, Obj, big, external};
use crate::heap;

/// The dead objects that still hold references, innermost first.
///
/// An object joins once it has released its first child. Its first slot then links to the next
/// object, and the word of its body or header that [`cursor`] names says where to go on.
type Pending = Option<Obj>;

impl Obj {
    /// Releases a reference to an object whose count is 1 or negative.
    #[inline(never)]
    pub(super) unsafe fn dec_slow(self) {
        // SAFETY: as required; the object is freed only with its last reference.
        unsafe {
            if self.count() == 1 {
                heap::note_freed(free_tree(self));
            } else {
                self.dec_slow_shared();
            }
        }
    }

    #[cold]
    #[inline(never)]
    unsafe fn dec_slow_shared(self) {
        // SAFETY: as in `dec_slow`.
        unsafe {
            if self.dec_shared() {
                let freed = free_tree(self);
                heap::note_freed(freed);
                heap::note_freed_shared(freed);
            }
        }
    }

    /// The slots that hold this object's references, unless it is an external.
    #[inline]
    pub(super) unsafe fn children(self) -> (*mut Obj, usize) {
        // SAFETY: the tag says what the body is.
        unsafe {
            let fields = usize::from((*self.header()).fields);
            match self.object_tag() {
                ..=tag::CELL => (self.body(0), fields),
                tag::CLOSURE => (self.captures(), fields),
                tag::ARRAY => (Array::data(self), *self.buffer_len()),
                _ => (self.body(0), 0),
            }
        }
    }
}

/// Releases one reference. True if it was the last, and the caller must free the object.
#[inline(always)]
unsafe fn release(value: Obj, shared: &mut usize) -> bool {
    if value.is_tagged() {
        return false;
    }
    // SAFETY: the caller owns a reference.
    unsafe {
        match value.count() {
            1 => true,
            count @ 2.. => {
                value.set_count(count - 1);
                false
            }
            0 => false,
            _ => {
                std::hint::cold_path();
                let last = value.dec_shared();
                *shared += usize::from(last);
                last
            }
        }
    }
}

/// Where a pending object keeps the index of its next child: a word that the dead do not need.
#[inline(always)]
unsafe fn cursor(object: Obj, store: Option<usize>) -> usize {
    // SAFETY: the object is dead and ours. Only an array has more children than a count can number.
    unsafe {
        if object.object_tag() == tag::ARRAY {
            store.inspect(|&next| *object.buffer_capacity() = next);
            *object.buffer_capacity()
        } else {
            store.inspect(|&next| object.set_count(next as i32));
            (*object.header()).count as usize
        }
    }
}

/// Frees `root`, whose last reference the caller gives up. Returns how many objects that freed.
#[inline(always)]
unsafe fn free_tree(root: Obj) -> usize {
    let (mut object, mut next) = (root, 0);
    let mut pending: Pending = None;
    let (mut freed, mut shared) = (1, 0);
    // SAFETY: `object` and the pending ones are dead and ours alone. Their children from `next`,
    // or from their cursor, on are still counted.
    unsafe {
        'objects: loop {
            let (slots, len) = object.children();
            while next < len {
                let child = *slots.add(next);
                next += 1;
                if release(child, &mut shared) {
                    if next == len {
                        object.dealloc();
                    } else {
                        cursor(object, Some(next));
                        slots.cast::<Pending>().write(pending.replace(object));
                    }
                    (object, next, freed) = (child, 0, freed + 1);
                    continue 'objects;
                }
            }
            match object.object_tag() {
                tag::BIG => big::free(object),
                tag::EXTERNAL => external::free(object),
                _ => object.dealloc(),
            }
            let Some(parent) = pending else { break };
            pending = parent.children().0.cast::<Pending>().read();
            (object, next) = (parent, cursor(parent, None));
        }
    }
    if shared != 0 {
        heap::note_freed_shared(shared);
    }
    freed
}
