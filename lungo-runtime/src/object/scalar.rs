//! Boxing numbers, for the places where Lean wants a value of any type.
//!
//! Unlike Lean's own runtime, we keep a number in the word wherever the word cannot be mistaken for an address.
//! An integer `n` is `2n + 1`, like a `Nat`, and a set top bit moves round to clear the low bit. So only
//! multiples of four in the upper half of the range are allocated: an eighth of all numbers, or one in 2,048 where
//! addresses have 48 bits.

use super::{Obj, Own};
use crate::heap::ZERO_BITS;
use core::mem::MaybeUninit;

/// A number that Lean keeps unboxed where it knows the type.
pub trait Scalar: Copy {
    /// A new reference to the boxed number. Equal bits always box in the same form.
    fn boxed(self) -> Obj;

    /// Reads a boxed number, without releasing it.
    ///
    /// # Safety
    /// `value` is live, and is `box(0)` or came from [`Scalar::boxed`] of this type.
    unsafe fn unbox(value: Obj) -> Self;

    /// [`Scalar::boxed`], counted.
    #[inline]
    fn to_own(self) -> Own {
        // SAFETY: `boxed` gives a new reference.
        unsafe { Own::from_raw(self.boxed()) }
    }
}

#[inline(never)]
fn allocated(bits: u64) -> Obj {
    // SAFETY: the constructor has room for the scalar and no field to set.
    unsafe {
        let object = Obj::blank_ctor(0, 0, 0, size_of::<u64>());
        object.set_scalar(0, 0, bits);
        object
    }
}

/// What an integer is in the word, or zero if it is too large for one.
#[inline]
pub(super) const fn word_of(integer: u64) -> usize {
    if integer <= usize::MAX as u64 { (integer as usize).rotate_left(1) ^ 1 } else { 0 }
}

/// The inverse of [`word_of`].
#[inline]
pub(super) fn integer_of(word: Obj) -> usize {
    (word.bits() ^ 1).rotate_right(1)
}

/// Boxes each of `values`, as a `u64`, into the slot at the same index.
///
/// Which of them need an object is often as good as random, so that is found without a branch.
#[inline]
pub(crate) fn box_words<T: Copy>(
    values: &[T],
    bits: impl Fn(T) -> u64,
    slots: &mut [MaybeUninit<Obj>],
) {
    let ((chunks, rest), (slots, last)) = (values.as_chunks::<64>(), slots.as_chunks_mut::<64>());
    for (values, slots) in chunks.iter().zip(slots) {
        // SAFETY: a slot is a word, and one that is no value is replaced below.
        let words = unsafe {
            let words = slots.as_mut_ptr().cast::<usize>();
            (0..64).for_each(|index| words.add(index).write(word_of(bits(values[index]))));
            &*words.cast()
        };
        let mut unfinished = addresses_among(words);
        while unfinished != 0 {
            let index = unfinished.trailing_zeros() as usize;
            slots[index].write(allocated(bits(values[index])));
            unfinished &= unfinished - 1;
        }
    }
    for (&value, slot) in rest.iter().zip(last) {
        slot.write(bits(value).boxed());
    }
}

/// A bit for each of `words` that could be the address of an object, the first lowest.
#[inline]
pub(super) fn addresses_among(words: &[usize; 64]) -> u64 {
    core::cfg_select! {
        // LLVM does not find this, and one word at a time takes three times as long.
        // SAFETY: the target has SSE2, and each load is of two of the words.
        all(target_arch = "x86_64", target_feature = "sse2", target_pointer_width = "64") => unsafe {
            use core::arch::x86_64::*;
            let four = |at: usize| {
                let pair = |at: usize| _mm_loadu_ps(words.as_ptr().add(at).cast());
                let low = _mm_shuffle_ps::<0b10_00_10_00>(pair(at), pair(at + 2));
                let high = _mm_shuffle_ps::<0b11_01_11_01>(pair(at), pair(at + 2));
                let masked = |half, by: usize| {
                    _mm_and_si128(_mm_castps_si128(half), _mm_set1_epi32((ZERO_BITS >> by) as i32))
                };
                _mm_or_si128(masked(low, 0), masked(high, 32))
            };
            let eight = |at: usize| _mm_packs_epi32(four(at), four(at + 4));
            let sixteen = |at: usize| {
                let tags = _mm_packs_epi16(eight(at), eight(at + 8));
                (_mm_movemask_epi8(_mm_cmpeq_epi8(tags, _mm_setzero_si128())) as u64) << at
            };
            sixteen(0) | sixteen(16) | sixteen(32) | sixteen(48)
        },
        _ => words.iter().rfold(0, |bits, word| 2 * bits + u64::from(word & ZERO_BITS == 0)),
    }
}

macro_rules! integers {
    ($($integer:ty)*) => {$(
        impl Scalar for $integer {
            #[inline]
            fn boxed(self) -> Obj {
                if Self::BITS < usize::BITS {
                    return Obj::tagged(self as usize);
                }
                Obj::unless_address(word_of(self as u64)).unwrap_or_else(|| {
                    core::hint::cold_path();
                    allocated(self as u64)
                })
            }

            #[inline]
            unsafe fn unbox(value: Obj) -> Self {
                if Self::BITS < usize::BITS {
                    value.untag() as Self
                } else if value.is_tagged() {
                    integer_of(value) as Self
                } else {
                    core::hint::cold_path();
                    // SAFETY: `allocated` made it.
                    unsafe { value.scalar::<u64>(0, 0) as Self }
                }
            }
        }
    )*};
}

integers!(u8 u16 u32 u64 usize);

impl Scalar for f32 {
    #[inline]
    fn boxed(self) -> Obj {
        self.to_bits().boxed()
    }

    #[inline]
    unsafe fn unbox(value: Obj) -> Self {
        // SAFETY: a boxed `f32` is the boxed `u32` of its bits.
        f32::from_bits(unsafe { u32::unbox(value) })
    }
}

/// Added to a float's bits, this leaves one of the top three set, except for numbers from -2^257 down
/// to -2^769. Rotating makes those bits the tag, so no other float loses anything.
const FLOAT_BIAS: u64 = 768 << 52;
const FLOAT_ROTATION: u32 = 3;

/// What the float with these bits is in the word, or zero if words are too narrow.
#[inline]
pub(super) const fn float_word_of(bits: u64) -> usize {
    let word = bits.wrapping_add(FLOAT_BIAS).rotate_left(FLOAT_ROTATION);
    if usize::BITS == u64::BITS { word as usize } else { 0 }
}

impl Scalar for f64 {
    #[inline]
    fn boxed(self) -> Obj {
        Obj::unless_address(float_word_of(self.to_bits())).unwrap_or_else(|| {
            core::hint::cold_path();
            allocated(self.to_bits())
        })
    }

    #[inline]
    unsafe fn unbox(value: Obj) -> Self {
        f64::from_bits(if value.is_tagged() {
            (value.bits() as u64).rotate_right(FLOAT_ROTATION).wrapping_sub(FLOAT_BIAS)
        } else {
            core::hint::cold_path();
            // SAFETY: `allocated` made it.
            unsafe { value.scalar(0, 0) }
        })
    }
}
