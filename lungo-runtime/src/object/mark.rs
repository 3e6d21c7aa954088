//! Turning a value, with all that it holds, into a shared or a persistent one.

use super::count::{CROWDED, PINNED, WRAPPED};
use super::raw::tag;
use super::{Obj, external};
use crate::platform::atomic::Ordering;
use alloc::vec::Vec;

/// How far other threads' late updates can move a pinned count.
const DRIFT: u32 = CROWDED.abs_diff(PINNED) / 2;

impl Obj {
    /// Lets other threads hold references to this value. Gives the number of objects that it changed.
    ///
    /// # Safety
    /// The value is live.
    #[inline]
    pub unsafe fn mark_shared(self) -> usize {
        // SAFETY: a live value that is not tagged has a count, and all that it holds is live.
        unsafe {
            if !self.is_tagged() && is_unmarked(self.count()) { walk(self, share) } else { 0 }
        }
    }

    /// Makes this value immortal and free for any thread to use.
    ///
    /// # Safety
    /// The value is live.
    pub unsafe fn mark_persistent(self) {
        // SAFETY: the value is live, and so is all that it holds.
        unsafe { walk(self, persist) };
    }
}

#[inline]
fn is_unmarked(count: i32) -> bool {
    !(WRAPPED..=0).contains(&count)
}

/// Shares one object. True if its children need the same.
unsafe fn share(object: Obj) -> bool {
    // SAFETY: an unmarked object is local, so we may store its count.
    unsafe {
        let count = object.count();
        if count > 0 && -count > CROWDED {
            object.set_count(-count);
            return true;
        }
        if is_unmarked(count) {
            object.mark_persistent();
        }
        false
    }
}

/// Makes one object persistent. True if its children need the same.
unsafe fn persist(object: Obj) -> bool {
    // SAFETY: an unmarked object is local, so we may store its count and read its cells.
    unsafe {
        let count = object.count();
        if count == 0 || count.abs_diff(PINNED) < DRIFT {
            return false;
        }
        // What a cell or an external holds can be replaced, and is then released.
        let mutable = matches!(object.object_tag(), tag::CELL | tag::EXTERNAL);
        if is_unmarked(count) {
            object.set_count(0);
            if mutable {
                for_each_child(object, &mut |child| _ = child.mark_shared());
            }
        } else {
            object.atomic_count().store(PINNED, Ordering::Relaxed);
        }
        !mutable
    }
}

unsafe fn for_each_child(object: Obj, visit: &mut impl FnMut(Obj)) {
    // SAFETY: the caller may read the object's slots.
    unsafe {
        if object.object_tag() == tag::EXTERNAL {
            external::trace(object, visit);
        } else {
            let (slots, len) = object.children();
            (0..len).for_each(|index| visit(*slots.add(index)));
        }
    }
}

/// Calls `mark` on `root`, and on the children of each object for which `mark` returns true. Returns the number of such
/// objects.
#[inline(never)]
unsafe fn walk(root: Obj, mark: unsafe fn(Obj) -> bool) -> usize {
    // SAFETY: all that a live value holds is live.
    unsafe {
        let mut next = (!root.is_tagged() && mark(root)).then_some(root);
        let (mut later, mut marked) = (Vec::new(), 0);
        while let Some(object) = next.take().or_else(|| later.pop()) {
            marked += 1;
            for_each_child(object, &mut |child| {
                if !child.is_tagged() && mark(child) {
                    later.extend(next.replace(child));
                }
            });
        }
        marked
    }
}
