//! The object that holds a `Nat` or an `Int` too large to be tagged.

use super::raw::{HEADER, tag};
use super::{Obj, Own, Ref};
use dashu_int::IBig;

/// The kind of a big number.
pub enum Big {}

const _: () = assert!(align_of::<IBig>() <= crate::heap::GRAIN);

impl Own<Big> {
    /// An object that holds `value`, however small that is.
    #[inline]
    pub fn from_big(value: IBig) -> Self {
        let object = Obj::alloc(HEADER + size_of::<IBig>(), tag::BIG, 0);
        // SAFETY: the body has room for it.
        unsafe {
            object.body::<IBig>(0).write(value);
            Own::from_raw(object)
        }
    }

    /// The number, to be changed in place, unless it is shared.
    #[inline]
    pub fn value_mut(&mut self) -> Option<&mut IBig> {
        // SAFETY: no one else can see an exclusive object.
        self.is_exclusive().then(|| unsafe { &mut *self.raw().body(0) })
    }
}

impl<'a> Ref<'a, Big> {
    /// The number.
    #[inline]
    pub fn value(self) -> &'a IBig {
        // SAFETY: the kind says what the body is, and a lent value does not change.
        unsafe { &*self.raw().body(0) }
    }
}

/// # Safety
/// `object` is a dead big number.
#[inline(never)]
pub(super) unsafe fn drop_value(object: Obj) {
    // SAFETY: `from_big` wrote an `IBig` there, which nothing reads once the object is dead.
    unsafe { object.body::<IBig>(0).drop_in_place() }
}
