//! Rust values on Lean's heap: tasks, file handles, mutexes, the host's closures.

use super::raw::{HEADER, WORD, tag};
use super::{Obj, Own, Ref};
use std::any::Any;
use std::cell::Cell;
use std::marker::PhantomData;

/// A Rust value that Lean code can hold.
///
/// # Safety
/// Once [`External::trace`] has shown its unmarked Lean values and they have been marked, the value
/// may be used and dropped on any thread. A `Send + Sync` type meets this with the default method.
pub unsafe trait External: Any {
    /// Shows each Lean value that this holds other than as a [`Shared`](super::Shared).
    /// It is called only while the object is local.
    fn trace(&self, _visit: &mut dyn FnMut(Ref<'_>)) {}
}

/// The kind of an object that holds a `T`.
pub struct Ext<T>(PhantomData<T>);

#[repr(C)]
struct Body {
    /// The next object in [`DOOMED`].
    next: Option<Obj>,
    value: *mut dyn External,
}

/// Where the value is, after a [`Body`].
const VALUE: usize = (3 * WORD).next_multiple_of(crate::heap::GRAIN);

impl<T: External> Own<Ext<T>> {
    /// Moves `value` to Lean's heap.
    pub fn external(value: T) -> Self {
        const { assert!(align_of::<T>() <= crate::heap::GRAIN, "box an over-aligned external") };
        let object = Obj::alloc(HEADER + VALUE + size_of::<T>(), tag::EXTERNAL, 0, 0);
        // SAFETY: the object has room for both, and never moves.
        unsafe {
            let place = object.body::<T>(VALUE);
            place.write(value);
            object.body::<Body>(0).write(Body { next: None, value: place });
            Own::from_raw(object)
        }
    }
}

impl<'a, T: External> Ref<'a, Ext<T>> {
    /// The value.
    #[inline]
    pub fn get(self) -> &'a T {
        // SAFETY: the kind says what is there.
        unsafe { &*self.raw().body(VALUE) }
    }
}

impl<'a> Ref<'a> {
    /// This value as an external that holds a `T`, if it is one.
    pub fn downcast<T: External>(self) -> Option<Ref<'a, Ext<T>>> {
        let object = self.raw();
        // SAFETY: the tag and then the type are checked before they are relied on.
        unsafe {
            let external = !object.is_tagged() && object.object_tag() == tag::EXTERNAL;
            (external && <dyn Any>::is::<T>(&*(*object.body::<Body>(0)).value)).then(|| self.cast())
        }
    }
}

/// # Safety
/// `object` is a live external that no other thread can reach.
pub(super) unsafe fn trace(object: Obj, visit: &mut dyn FnMut(Obj)) {
    // SAFETY: as required.
    unsafe { (*(*object.body::<Body>(0)).value).trace(&mut |child| visit(child.raw())) }
}

thread_local! {
    /// While an external is being dropped, the others that this has killed. They wait their turn, so
    /// that a long chain of them needs no more stack than one.
    static DOOMED: Cell<Option<Option<Obj>>> = const { Cell::new(None) };
}

/// # Safety
/// `object` is a dead external.
#[inline(never)]
pub(super) unsafe fn free(object: Obj) {
    /// Ends the turn, even if a destructor panics. Those still waiting then leak.
    struct Turn;
    impl Drop for Turn {
        fn drop(&mut self) {
            DOOMED.set(None);
        }
    }

    let waiting = DOOMED.replace(Some(Some(object)));
    // SAFETY: dead objects are ours alone, and each is dropped once, after it leaves the list.
    unsafe {
        (*object.body::<Body>(0)).next = waiting.flatten();
        if waiting.is_some() {
            return;
        }
        let _turn = Turn;
        while let Some(Some(object)) = DOOMED.get() {
            let Body { next, value } = object.body::<Body>(0).read();
            DOOMED.set(Some(next));
            value.drop_in_place();
            object.dealloc_any();
        }
    }
}
