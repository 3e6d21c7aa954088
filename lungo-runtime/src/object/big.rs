//! The object that holds a `Nat` or an `Int` too large to be tagged.
//!
//! Its digits are either allocated by dashu, or stored in the object itself, after the `IBig` that points to them. In
//! the second case the `IBig` is never changed or dropped.

use super::raw::{HEADER, tag};
use super::{Obj, Own, Ref};
use crate::heap::budget;
use dashu_int::{IBig, Sign, Word};

/// The kind of a big number.
pub enum Big {}

const _: () = assert!(align_of::<IBig>() <= crate::heap::GRAIN);

/// How many of the library's words make 64 bits.
pub(crate) const WORDS: usize = 8 / size_of::<Word>();
/// The shape of an object that holds its digits.
pub(super) const HOLDS_DIGITS: u16 = 1;

/// The library's words for these digits, the lowest first.
#[inline]
pub(super) const fn words_of<const N: usize>(digits: [u64; N]) -> [[Word; WORDS]; N] {
    let (mut words, mut at) = ([[0; WORDS]; N], 0);
    while at < N * WORDS {
        let bit = at * Word::BITS as usize;
        words.as_flattened_mut()[at] = (digits[bit / 64] >> (bit % 64)) as Word;
        at += 1;
    }
    words
}

/// The number that has these words, the lowest first, and may point to them.
///
/// # Safety
/// It is never changed or dropped, and is not used once `words` is gone.
#[inline]
pub(super) const unsafe fn view(mut words: &'static [Word]) -> IBig {
    while let [lower @ .., 0] = words {
        words = lower;
    }
    // SAFETY: that is what the library asks, and the top word is not zero.
    unsafe { IBig::from_static_words(Sign::Positive, words) }
}

/// About how many bytes the digits of `value` take outside it.
#[inline]
pub(crate) fn digit_bytes(value: &IBig) -> usize {
    let words = value.as_sign_words().1;
    if words.len() > 2 { size_of_val(words) } else { 0 }
}

impl Own<Big> {
    /// An object that holds `value`, however small that is.
    #[cfg_attr(unoptimised, inline)]
    #[cfg_attr(not(unoptimised), inline(always))]
    pub fn from_big(value: IBig) -> Self {
        budget::charge(digit_bytes(&value));
        let object = Obj::alloc(HEADER + size_of::<IBig>(), tag::BIG, 0);
        // SAFETY: the body has room for it.
        unsafe {
            object.body::<IBig>(0).write(value);
            Own::from_raw(object)
        }
    }

    /// An object that holds these digits itself, however small their number is.
    #[inline]
    pub(crate) fn from_digits<const N: usize>(digits: [u64; N]) -> Self {
        let object =
            Obj::alloc(HEADER + size_of::<IBig>() + size_of_val(&digits), tag::BIG, HOLDS_DIGITS);
        // SAFETY: the body has room for both, and does not move. Its shape keeps the number from being changed or dropped.
        unsafe {
            let words = object.body::<[[Word; WORDS]; N]>(size_of::<IBig>());
            words.write(words_of(digits));
            object.body::<IBig>(0).write(view((*words).as_flattened()));
            Own::from_raw(object)
        }
    }

    /// Changes the number in place, unless it is shared or holds its digits.
    #[inline]
    pub(super) fn change(&mut self, change: impl FnOnce(&mut IBig)) {
        if self.is_exclusive() && !self.lend().holds_digits() {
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
    #[inline]
    pub(super) fn holds_digits(self) -> bool {
        // SAFETY: it is a live object.
        unsafe { (*self.raw().header()).shape == HOLDS_DIGITS }
    }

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
pub(super) unsafe fn free(object: Obj) {
    // SAFETY: nothing uses it again.
    unsafe {
        drop_value(object);
        object.dealloc();
    }
}

/// # Safety
/// `object` is a dead big number.
#[inline]
pub(super) unsafe fn drop_value(object: Obj) {
    // SAFETY: there is an `IBig`, which nothing reads once the object is dead.
    unsafe {
        if (*object.header()).shape != HOLDS_DIGITS {
            budget::credit(digit_bytes(&object.body::<IBig>(0).read()));
        }
    }
}
