//! Rust values on Lean's heap: tasks, file handles, mutexes, the host's closures.

use super::raw::{HEADER, tag};
use super::{Obj, Own, Ref};
use crate::heap::GRAIN;
use crate::platform::{SEES_THREADS, per_thread};
use crate::stop;
use alloc::boxed::Box;
use alloc::vec::Vec;
use core::any::TypeId;
use core::marker::PhantomData;
use core::ptr;

/// A Rust value that Lean code can hold.
///
/// # Safety
/// Once [`External::trace`] has shown its unmarked Lean values and they have been marked, the value
/// may be used and dropped on any thread.
pub unsafe trait External: 'static {
    /// Shows each Lean value that this holds other than as a [`Shared`](super::Shared).
    /// It is called only while the object is local.
    fn trace(&self, _visit: &mut dyn FnMut(Ref<'_>)) {}

    /// Called just before it is dropped, to end any access that does not go through the object.
    fn retire(&self) {}
}

/// An [`External`] that needs no marking.
pub trait Opaque: Send + Sync + 'static {}

// SAFETY: any thread may use and drop what is `Send + Sync`.
unsafe impl<T: Opaque> External for T {}

/// The kind of an object that holds a `T`.
pub struct Ext<T>(PhantomData<T>);

type Visit<'a> = &'a mut dyn FnMut(Ref<'_>);

/// What is known of an external's type. The body is a reference to this, and a grain on, the value.
struct Class {
    id: TypeId,
    trace: unsafe fn(Obj, Visit<'_>),
    destroy: unsafe fn(Obj),
}

impl Class {
    /// # Safety
    /// `object` is an external whose memory is not yet freed.
    #[inline]
    unsafe fn of(object: Obj) -> &'static Class {
        // SAFETY: `Own::external` wrote it there.
        unsafe { *object.body(0) }
    }

    const fn new<T: External>() -> Class {
        Class {
            id: TypeId::of::<T>(),
            // SAFETY: it is called on live objects of this class.
            trace: |object, visit| unsafe { (*object.body::<T>(GRAIN)).trace(visit) },
            // SAFETY: it is called once, on a dead object of this class.
            destroy: |object| unsafe {
                let value = object.body::<T>(GRAIN);
                (*value).retire();
                value.drop_in_place();
                object.dealloc_any();
            },
        }
    }
}

impl<T: External> Own<Ext<T>> {
    /// Moves `value` to Lean's heap, where it stays at one address.
    #[inline]
    pub fn external(value: T) -> Self {
        const { assert!(align_of::<T>() <= GRAIN, "box an over-aligned external") };
        let object = Obj::alloc(HEADER + GRAIN + size_of::<T>(), tag::EXTERNAL, 0);
        // SAFETY: the object has room for both.
        unsafe {
            object.body::<&'static Class>(0).write(const { &Class::new::<T>() });
            object.body::<T>(GRAIN).write(value);
            Own::from_raw(object)
        }
    }
}

impl<'a, T: External> Ref<'a, Ext<T>> {
    /// The value.
    #[inline]
    pub fn get(self) -> &'a T {
        // SAFETY: the kind says what is there.
        unsafe { &*self.raw().body(GRAIN) }
    }
}

impl<'a> Ref<'a> {
    /// This value as an external that holds a `T`, if it is one.
    #[inline]
    pub fn downcast<T: External>(self) -> Option<Ref<'a, Ext<T>>> {
        let object = self.raw();
        // SAFETY: the tag and then the type are checked before they are relied on.
        unsafe {
            let external = !object.is_tagged() && object.object_tag() == tag::EXTERNAL;
            (external && Class::of(object).id == TypeId::of::<T>()).then(|| self.cast())
        }
    }
}

/// # Safety
/// `object` is a live external that no other thread can reach.
pub(super) unsafe fn trace(object: Obj, visit: &mut dyn FnMut(Obj)) {
    // SAFETY: the class is the object's own.
    unsafe { (Class::of(object).trace)(object, &mut |child| visit(child.raw())) }
}

/// [`DOOMED`] while an external is being dropped and none waits.
const NONE_YET: usize = 1;

per_thread! {
    /// While an external is being dropped, a `Box<Vec<Obj>>` of the others that this has killed. They
    /// wait their turn, so that a long chain of them needs no more stack than one.
    static DOOMED;
}

fn doomed() -> Option<*mut Vec<Obj>> {
    (DOOMED.get() > NONE_YET).then(|| ptr::with_exposed_provenance_mut(DOOMED.get()))
}

/// # Safety
/// `object` is a dead external.
#[inline(never)]
pub(super) unsafe fn free(object: Obj) {
    /// Ends the turn, even if a destructor panics. Those still waiting then leak.
    struct Turn;
    impl Drop for Turn {
        fn drop(&mut self) {
            // SAFETY: the word owns the box, and is cleared at once.
            drop(doomed().map(|list| unsafe { Box::from_raw(list) }));
            DOOMED.set(0);
        }
    }

    // SAFETY: dead objects are ours alone, and each is destroyed once, after it leaves the list. The
    // list is this thread's, and is not borrowed during a destructor.
    unsafe {
        if !SEES_THREADS {
            return (Class::of(object).destroy)(object);
        }
        if DOOMED.get() != 0 {
            let list = doomed().unwrap_or_else(|| Box::into_raw(Box::default()));
            DOOMED.set(list.expose_provenance());
            return (*list).push(object);
        }
        DOOMED.set(NONE_YET);
        let _turn = Turn;
        let mut next = Some(object);
        // A destructor may run Lean code, even while Lean frames are returning early.
        stop::aside(|| {
            while let Some(object) = next {
                (Class::of(object).destroy)(object);
                next = doomed().and_then(|list| (*list).pop());
            }
        });
    }
}
