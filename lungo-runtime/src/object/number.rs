//! `Nat` and `Int`: a tagged word, unsigned or signed, if the value fits one, and else a [`Big`].
//!
//! A tagged number has one of two forms. A *small* number is an odd word. A `Nat` that needs every bit of the word is
//! held as a boxed integer is (`scalar`), so that a `BitVec 64` seldom needs an object. A value that fits either form
//! is never a [`Big`], so two numbers of different forms are never equal.

use super::scalar::{integer_of, word_of};
use super::{Big, MAX_SMALL_NAT, Obj, Own, Ref};
use alloc::borrow::Cow;
use dashu_int::ops::Abs;
use dashu_int::{IBig, Sign, Word};

/// The kind of a `Nat`.
pub enum Nat {}
/// The kind of an `Int`.
pub enum Int {}

/// [`Nat`] or [`Int`].
pub trait Number: Sized {
    /// The machine integer that a tagged value unpacks to.
    type Small: Copy + Into<IBig> + for<'a> TryFrom<&'a IBig>;

    /// The odd word for `value`, if it is small.
    fn pack(value: Self::Small) -> Option<Obj>;
    /// The word of `value`, unless that needs an object.
    #[inline]
    fn word(value: &IBig) -> Option<Obj> {
        Self::pack(value.try_into().ok()?)
    }
    /// The value of an odd word.
    fn unpack(word: Obj) -> Self::Small;
}

impl Number for Nat {
    type Small = usize;

    #[inline]
    fn pack(value: usize) -> Option<Obj> {
        if value <= MAX_SMALL_NAT { Some(Obj::tagged(value)) } else { None }
    }

    #[inline]
    fn word(value: &IBig) -> Option<Obj> {
        Obj::of_natural(usize::try_from(value).ok()? as u64)
    }

    #[inline]
    fn unpack(word: Obj) -> usize {
        word.untag()
    }
}

impl Number for Int {
    type Small = isize;

    #[inline]
    fn pack(value: isize) -> Option<Obj> {
        value.checked_add(value).map(|doubled| Obj::from_bits(doubled as usize))
    }

    #[inline]
    fn unpack(word: Obj) -> isize {
        word.bits() as isize >> 1
    }
}

impl Obj {
    /// The word of a `Nat`, unless that needs an object.
    #[inline]
    pub(crate) const fn of_natural(value: u64) -> Option<Obj> {
        Obj::unless_address(word_of(value))
    }

    /// The inverse of [`Obj::of_natural`].
    #[inline]
    pub(crate) fn natural(self) -> Option<u64> {
        if self.is_tagged() { Some(integer_of(self) as u64) } else { None }
    }
}

impl<N: Number> Own<N> {
    /// The number whose tagged word is `bits` with the low bit set.
    #[inline]
    pub fn from_word(bits: usize) -> Self {
        // SAFETY: every tagged word is a number.
        unsafe { Own::from_raw(Obj::from_bits(bits)) }
    }

    /// `value` in its one form. For a `Nat` it must not be negative.
    #[inline(never)]
    pub fn normalized(value: IBig) -> Self {
        let word = N::word(&value).unwrap_or_else(|| Own::from_big(value).into_raw());
        // SAFETY: it is big only if it does not fit.
        unsafe { Own::from_raw(word) }
    }

    /// Changes a big number in place, or gives it back if it is tagged, shared or of a fixed size.
    #[inline]
    pub fn update(self, change: impl FnOnce(&mut IBig)) -> Result<Self, Self> {
        // SAFETY: a number that is an object is big, and it stays so only if it does not fit.
        unsafe {
            if !self.is_exclusive() || self.lend().cast::<Big>().holds_digits() {
                return Err(self);
            }
            let mut big = self.cast::<Big>();
            big.change(change);
            Ok(N::word(big.lend().value()).map_or_else(|| big.cast(), |word| Own::from_raw(word)))
        }
    }
}

impl<'a, N: Number> Ref<'a, N> {
    /// The value, if it is small.
    #[inline]
    pub fn small(self) -> Option<N::Small> {
        if self.raw().is_odd() { Some(N::unpack(self.raw())) } else { None }
    }

    /// The value, whatever its size. This does not allocate.
    #[inline]
    pub fn wide(self) -> Cow<'a, IBig> {
        match (self.small(), self.raw().natural()) {
            (Some(small), _) => Cow::Owned(small.into()),
            (None, Some(natural)) => Cow::Owned(natural.into()),
            // SAFETY: a number that is not tagged is big.
            (None, None) => Cow::Borrowed(unsafe { self.cast::<Big>() }.value()),
        }
    }
}

/// The low 64 bits of a big number, in two's complement.
#[cold]
#[inline(never)]
fn low_bits(big: Ref<'_, Big>) -> u64 {
    let (sign, words) = big.value().as_sign_words();
    let shifts = (0..u64::BITS).step_by(Word::BITS as usize);
    #[allow(clippy::useless_conversion, reason = "a word may have 32 bits")]
    let low: u64 = words.iter().zip(shifts).map(|(&word, shift)| u64::from(word) << shift).sum();
    if sign == Sign::Negative { low.wrapping_neg() } else { low }
}

impl Own<Nat> {
    /// The same number as an `Int`.
    pub(crate) fn into_int(self) -> Own<Int> {
        match self.raw().natural() {
            Some(natural) => Own::normalized(natural.into()),
            // SAFETY: a big `Nat` is too large for a small `Int`.
            None => unsafe { self.cast() },
        }
    }
}

impl Ref<'_, Nat> {
    /// The number 1.
    // SAFETY: a tagged word is a number, and lives for ever.
    pub(crate) const ONE: Self = unsafe { Ref::from_raw(Obj::tagged(1)) };

    /// The value as an index or a count: `usize::MAX`, which no buffer reaches, if it is not small.
    #[inline]
    pub fn index(self) -> usize {
        self.small().unwrap_or(usize::MAX)
    }

    /// The value modulo 2^64.
    #[inline]
    pub fn wrapping_u64(self) -> u64 {
        match self.raw().natural() {
            Some(natural) => natural,
            // SAFETY: a number that is not tagged is big.
            None => low_bits(unsafe { self.cast() }),
        }
    }
}

impl Ref<'_, Int> {
    /// The absolute value.
    pub(crate) fn magnitude(self) -> Own<Nat> {
        let value = self.wide();
        if value.sign() == Sign::Positive && usize::try_from(&*value).is_err() {
            // SAFETY: it is positive, and too large for a word.
            return unsafe { self.cast() }.to_own();
        }
        Own::normalized((&*value).abs())
    }

    /// The value modulo 2^64.
    #[inline]
    pub fn wrapping_i64(self) -> i64 {
        match self.small() {
            Some(small) => small as i64,
            // SAFETY: a number that is not tagged is big.
            None => low_bits(unsafe { self.cast() }) as i64,
        }
    }
}

macro_rules! from_integers {
    ($($kind:ident through $widest:ty: $($integer:ty)*;)*) => {$(
        impl Own<$kind> {
            #[cold]
            #[inline(never)]
            fn spilled(value: $widest) -> Self {
                Self::normalized(value.into())
            }
        }

        $(impl From<$integer> for Own<$kind> {
            #[inline]
            #[allow(clippy::unnecessary_fallible_conversions, clippy::useless_conversion)]
            fn from(value: $integer) -> Self {
                match value.try_into().ok().and_then($kind::pack) {
                    Some(word) => Self::from_word(word.bits()),
                    None => Self::spilled(value as $widest),
                }
            }
        })*
    )*};
}

from_integers! {
    Nat through u64: u8 u16 u32 u64 usize;
    Int through i64: i8 i16 i32 i64 isize;
}
