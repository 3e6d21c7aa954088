//! The object that holds a `Nat` or an `Int` too large to be tagged.

use super::raw::{HEADER, tag};
use super::{Obj, Own, Ref};
use crate::heap::budget;
use dashu_int::IBig;

/// The kind of a big number.
pub enum Big {}

const _: () = assert!(align_of::<IBig>() <= crate::heap::GRAIN);

/// About how many bytes the digits of `value` take outside it.
#[inline]
pub(crate) fn digit_bytes(value: &IBig) -> usize {
    let words = value.as_sign_words().1;
    if words.len() > 2 { size_of_val(words) } else { 0 }
}

impl Own<Big> {
    /// An object that holds `value`, however small that is.
    #[inline]
    pub fn from_big(value: IBig) -> Self {
        budget::charge(digit_bytes(&value));
        let object = Obj::alloc(HEADER + size_of::<IBig>(), tag::BIG, 0);
        // SAFETY: the body has room for it.
        unsafe {
            object.body::<IBig>(0).write(value);
            Own::from_raw(object)
        }
    }

    /// Changes the number in place, unless it is shared.
    #[inline]
    pub(super) fn change(&mut self, change: impl FnOnce(&mut IBig)) {
        if self.is_exclusive() {
            // SAFETY: no one else can see an exclusive object.
            let value = unsafe { &mut *self.raw().body(0) };
            let before = digit_bytes(value);
            change(value);
            budget::credit(before);
            budget::charge(digit_bytes(value));
        }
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
    budget::credit(digit_bytes(&unsafe { object.body::<IBig>(0).read() }));
}
