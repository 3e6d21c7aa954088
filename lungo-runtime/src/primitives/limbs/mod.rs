//! A `Nat` in variables: what generated code uses for a `BitVec` or a `Fin` that is too wide to be tagged.
//!
//! The compiler only guesses how wide a number is. One that does not fit its limbs stays an object, and an
//! operation on it is the ordinary primitive. So each function here is right for every `Nat`.
//!
//! # Safety
//! Each `unsafe` function borrows its operands, which are live. Those of arithmetic are `Nat`s.

#![allow(clippy::missing_safety_doc, reason = "the module states it for all")]

mod digits;
mod divisor;
pub mod quick;
#[cfg(test)]
mod tests;

use super::nat;
use crate::object::{Big, Nat, Number, Obj, Own, Ref, Stoppable, WORDS, tag};
use crate::platform::Site;
use dashu_int::{Sign, Word};
use digits::inlined;
pub use divisor::Divisor;
pub use quick::Digits;

/// A value, which is `digits` if `object` is [`Obj::UNIT`], and else is `object`. It is counted as `object` is.
#[derive(Clone, Copy)]
pub struct Limbs<const N: usize> {
    digits: [u64; N],
    /// It is never another odd word.
    pub object: Obj,
}

impl<const N: usize> Limbs<N> {
    /// What fills a place that is never read.
    pub const ZERO: Self = Limbs { digits: [0; N], object: Obj::UNIT };
    /// The result of a function that has returned early.
    pub const STOPPED: Self = Limbs { digits: [0; N], object: Obj::STOPPED };

    inlined! {
        /// The number with these digits, the lowest first.
        pub fn of(digits: [u64; N]) -> Self {
            Limbs { digits, object: Obj::UNIT }
        }

        /// Gives up the reference.
        pub unsafe fn release(self) {
            if self.object != Obj::UNIT {
                core::hint::cold_path();
                // SAFETY: it is ours.
                unsafe { self.object.dec_number() }
            }
        }

        fn digits(self) -> Option<[u64; N]> {
            if self.object == Obj::UNIT { Some(self.digits) } else { None }
        }

        /// Whether it is in its limbs. This has the name that a word's test has, and so have the next two.
        pub fn is_odd(self) -> bool {
            self.object == Obj::UNIT
        }

        /// Its digits, if it [is in them](Limbs::is_odd).
        pub fn untag(self) -> Digits<N> {
            Digits::of(self.digits)
        }

        /// The inverse of [`Limbs::untag`].
        pub fn tagged(digits: Digits<N>) -> Self {
            Limbs::of(digits.digits)
        }

        /// The same, in other memory. A cold call gets and gives this, so that `self` can stay in registers.
        pub fn apart(self) -> Self {
            Limbs { digits: digits::resize(self.digits).unwrap_or([0; N]), object: self.object }
        }
    }
}

inlined! {
    /// The digits of `object`, if it is a `Nat` of so many. A variable can hold a `Nat` on one path and any value on
    /// another, which must come back from its digits as it was. An `Int` is big sooner than a `Nat`.
    unsafe fn digits_of<const R: usize>(object: Obj) -> Option<[u64; R]> {
        if let Some(natural) = object.natural() {
            return digits::resize([natural]);
        } else if R == 1 && usize::BITS == 64 {
            core::hint::cold_path();
            // SAFETY: it is live.
            return unsafe { seldom_digits_of(object) };
        }
        // SAFETY: it is live.
        unsafe { big_digits(object) }
    }

    unsafe fn big_digits<const R: usize>(object: Obj) -> Option<[u64; R]> {
        // SAFETY: it is a live object, and its tag says what it is.
        let big = unsafe {
            if object.object_tag() != tag::BIG {
                return None;
            }
            Ref::<Big>::from_raw(object)
        };
        let (sign, words) = big.value().as_sign_words();
        if sign == Sign::Negative || words.len() > R * WORDS || (words.len() == 1 && Nat::word(big.value()).is_some()) {
            return None;
        }
        let mut digits = [0; R];
        for place in 0..R * WORDS {
            #[allow(clippy::useless_conversion, reason = "a word may have 32 bits")]
            let word = words.get(place).map_or(0, |&word| u64::from(word));
            digits[place / WORDS] |= word << (place * Word::BITS as usize % 64);
        }
        Some(digits)
    }

    /// A new reference to `value`, in limbs.
    pub unsafe fn load<const R: usize>(value: Obj) -> Limbs<R> {
        // SAFETY: it is live.
        unsafe {
            digits_of(value).map(Limbs::of).unwrap_or_else(|| {
                core::hint::cold_path();
                value.inc_number(1);
                Limbs { digits: [0; R], object: value }
            })
        }
    }

    /// A new reference to `a`, as an object.
    pub unsafe fn store<const A: usize>(a: Limbs<A>) -> Obj {
        let Some(digits) = a.digits() else {
            core::hint::cold_path();
            // SAFETY: it is live.
            unsafe { a.object.inc_number(1) };
            return a.object;
        };
        match digits::resize(digits) {
            Some([low]) if let Some(word) = Obj::of_natural(low) => word,
            _ if A == 1 => seldom_big(a.apart().digits),
            _ => Own::from_digits(digits).into_raw(),
        }
    }

    /// A new reference to `a`, in another number of limbs.
    pub unsafe fn resize<const A: usize, const R: usize>(a: Limbs<A>) -> Limbs<R> {
        match a.digits().and_then(digits::resize) {
            Some(digits) => Limbs::of(digits),
            // SAFETY: it is live.
            None => unsafe { through_object(a.apart()) }.apart(),
        }
    }

    /// A machine number as a `Nat`.
    pub fn extend<const R: usize>(number: u64) -> Limbs<R> {
        let mut digits = [0; R];
        digits[0] = number;
        Limbs::of(digits)
    }

    /// `a` modulo 2^64.
    pub unsafe fn truncate<const A: usize>(a: Limbs<A>) -> u64 {
        // SAFETY: it is a live `Nat`.
        a.digits().map_or_else(|| unsafe { Ref::<Nat>::from_raw(a.object) }.wrapping_u64(), |it| it[0])
    }
}

#[cold]
#[inline(never)]
unsafe fn seldom_digits_of<const R: usize>(object: Obj) -> Option<[u64; R]> {
    // SAFETY: it is a live object.
    unsafe { big_digits(object) }
}

#[cold]
#[inline(never)]
fn seldom_big<const A: usize>(digits: [u64; A]) -> Obj {
    Own::from_digits(digits).into_raw()
}

/// [`load`], but it takes over `value`, which may be [`Obj::STOPPED`].
unsafe fn take<const R: usize>(value: Obj) -> Limbs<R> {
    if value.is_stopped() {
        return Limbs::STOPPED;
    }
    // SAFETY: any other word is a value, whose reference is ours.
    unsafe {
        let result = load(value);
        value.dec();
        result
    }
}

#[cold]
#[inline(never)]
unsafe fn through_object<const A: usize, const R: usize>(a: Limbs<A>) -> Limbs<R> {
    // SAFETY: it is live, and `store` gives a reference.
    unsafe { take(store(a)) }
}

/// Has the ordinary `primitive` do the work.
#[cold]
#[inline(never)]
unsafe fn on_objects<const A: usize, const B: usize, T>(
    a: Limbs<A>,
    b: Limbs<B>,
    primitive: &dyn Fn(Obj, Obj) -> T,
) -> T {
    // SAFETY: they are live `Nat`s, which the primitive borrows.
    unsafe {
        let (a, b) = (store(a), store(b));
        let result = primitive(a, b);
        a.dec();
        b.dec();
        result
    }
}

#[cold]
#[inline(never)]
unsafe fn result<const R: usize>(value: Stoppable) -> Limbs<R> {
    // SAFETY: the caller passes on what a primitive gave.
    unsafe { take(value.word(&mut false)) }
}

macro_rules! operations {
    ($($name:ident $(at $site:ident)?: $primitive:path;)*) => {inlined! {$(
        /// What the primitive of this name gives. It may be [`Limbs::STOPPED`].
        pub unsafe fn $name<const A: usize, const B: usize, const R: usize>($($site: Site,)? a: Limbs<A>, b: Limbs<B>) -> Limbs<R> {
            if let (Some(a), Some(b)) = (a.digits(), b.digits())
                && let Some(digits) = digits::$name(a, b)
            {
                return Limbs::of(digits);
            }
            core::hint::cold_path();
            // SAFETY: they are live `Nat`s.
            unsafe { result(on_objects(a.apart(), b.apart(), &move |a, b| $primitive($($site,)? a, b))) }.apart()
        }
    )*}};
}

operations! {
    add: nat::binary::raw::add;
    sub: nat::binary::raw::sub;
    mul: nat::binary::raw::mul;
    div: nat::binary::raw::div;
    rem: nat::binary::raw::rem;
    and: nat::binary::raw::and;
    or: nat::binary::raw::or;
    xor: nat::binary::raw::xor;
    shl at site: nat::binary::raw::shl;
    shr: nat::binary::raw::shr;
    pow at site: nat::raw::pow;
}

macro_rules! comparisons {
    ($($name:ident)*) => {inlined! {$(
        /// What the primitive of this name gives.
        pub unsafe fn $name<const A: usize, const B: usize>(a: Limbs<A>, b: Limbs<B>) -> u8 {
            match (a.digits(), b.digits()) {
                (Some(a), Some(b)) => digits::$name(a, b).into(),
                // SAFETY: they are live `Nat`s.
                _ => unsafe { on_objects(a.apart(), b.apart(), &|a, b| nat::raw::$name(a, b)) },
            }
        }
    )*}};
}

comparisons!(eq lt le);

/// The same functions for code that is seldom run, where a call takes less room and less time to compile.
pub mod seldom {
    use super::{Limbs, Obj, Site};

    macro_rules! apart {
        ($([$($name:ident)*] $generics:tt $params:tt $result:ty;)*) => {$($(apart!(@one $name $generics $params $result);)*)*};
        (@one $name:ident [$($size:ident)*] ($($param:ident: $ty:ty),*) $result:ty) => {
            #[doc = concat!("[`", stringify!($name), "`](super::", stringify!($name), ").")]
            #[cold]
            #[inline(never)]
            pub unsafe fn $name<$(const $size: usize),*>($($param: $ty),*) -> $result {
                // SAFETY: the caller vouches for the same.
                unsafe { super::$name($($param),*) }
            }
        };
    }

    apart! {
        [add sub mul div rem and or xor shr] [A B R] (a: Limbs<A>, b: Limbs<B>) Limbs<R>;
        [shl pow] [A B R] (site: Site, a: Limbs<A>, b: Limbs<B>) Limbs<R>;
        [eq lt le] [A B] (a: Limbs<A>, b: Limbs<B>) u8;
        [load] [R] (value: Obj) Limbs<R>;
        [store] [A] (a: Limbs<A>) Obj;
        [resize] [A R] (a: Limbs<A>) Limbs<R>;
    }
}
