//! What `Nat` and `Int` share: the split into a path for tagged words and one for the rest.

use crate::object::{Number, Ref};
use core::cmp::Ordering;
use dashu_int::ops::BitTest;
use dashu_int::{IBig, Sign};

/// The words of two numbers, tags included, if both are tagged.
#[inline]
pub(super) fn words<N: Number>(a: Ref<'_, N>, b: Ref<'_, N>) -> Option<(usize, usize)> {
    let (a, b) = (a.raw(), b.raw());
    if !a.is_odd() || !b.is_odd() {
        // Without this, the test is merged with the next one into code that is longer than both.
        core::hint::cold_path();
        return None;
    }
    Some((a.bits(), b.bits()))
}

#[inline]
pub(super) fn equal<N: Number>(a: Ref<'_, N>, b: Ref<'_, N>) -> bool {
    let either_tagged = (a.raw().bits() | b.raw().bits()) & 1 == 1;
    if either_tagged { a.raw() == b.raw() } else { compare(a, b).is_eq() }
}

#[cold]
#[inline(never)]
pub(super) fn compare<N: Number>(a: Ref<'_, N>, b: Ref<'_, N>) -> Ordering {
    a.wide().cmp(&b.wide())
}

/// `a / b`, if both are positive and their leading bits decide it. A short quotient of long numbers
/// then costs nothing like their length.
pub(super) fn short_quotient(a: &IBig, b: &IBig) -> Option<IBig> {
    /// With so many bits to spare, the two bounds differ only if `b` nearly divides `a`.
    const GUARD: usize = 64;
    if a.sign() == Sign::Negative || b.sign() == Sign::Negative {
        return None;
    }
    let kept = a.bit_len().saturating_sub(b.bit_len()) + GUARD;
    let dropped = b.bit_len().checked_sub(kept).filter(|&dropped| dropped > 4 * kept)?;
    let (a, b) = (a >> dropped, b >> dropped);
    let low = &a / (&b + 1);
    (low == (a + 1) / b).then_some(low)
}

/// The quotient as Rust has it, unless that is left to the library.
pub(super) fn quotient(a: &IBig, b: &IBig) -> Option<IBig> {
    short_quotient(a, b).or_else(|| Some(super::long::truncated(a, b)?.0))
}

/// Declares binary operations on one kind of number, each from three formulas:
///
/// - on two tagged words, giving the result's word (the tag may be left out) or `None`;
/// - on two `&IBig`;
/// - the same in place, on a `&mut IBig`.
///
/// One that can fail says `at site`, and then its last two formulas have that `Site`.
///
/// Each operation has two symbols. `<symbol>.own` takes over its first operand, and reuses its memory.
macro_rules! operations {
    ($kind:ident: $(
        $symbol:literal $(| $alias:literal)? $([$($fact:tt)*])? => $name:ident, $own:ident |$a:ident, $b:ident| $(at $site:ident)? {
            $small:expr, $big:expr, $in_place:expr $(,)?
        }
    )*) => {
        $(mod $name {
            use super::*;

            #[inline]
            pub(super) fn small(a: Ref<'_, $kind>, b: Ref<'_, $kind>) -> Option<usize> {
                let ($a, $b) = words(a, b)?;
                $small
            }

            #[inline(never)]
            fn fresh($($site: Site,)? a: Ref<'_, $kind>, b: Ref<'_, $kind>) -> Own<$kind> {
                let ($a, $b) = (&*a.wide(), &*b.wide());
                Own::normalized($big)
            }

            #[cold]
            #[inline(never)]
            pub(super) fn big($($site: Site,)? a: Ref<'_, $kind>, b: Ref<'_, $kind>) -> Stoppable<$kind> {
                Stoppable::shield(|| fresh($($site,)? a, b))
            }

            #[cold]
            #[inline(never)]
            pub(super) fn in_place($($site: Site,)? a: Own<$kind>, b: Ref<'_, $kind>) -> Stoppable<$kind> {
                Stoppable::shield(|| {
                    // In `x + x`, the reference given up may be the one that `b` is lent from.
                    let updated = if a.raw() == b.raw() {
                        Err(a)
                    } else {
                        let $b = &*b.wide();
                        a.update(|$a| $in_place)
                    };
                    updated.unwrap_or_else(|a| fresh($($site,)? a.lend(), b))
                })
            }
        })*

        /// The binary operations.
        pub mod binary {
            use super::*;

            primitives! {
                all [Computes];

            $(
                $symbol $(| $alias)? [InPlace(concat!($symbol, ".own")) $(, $($fact)*)?] => #[inline] fn $name($($site: Site,)? a: Ref<'_, $kind>, b: Ref<'_, $kind>) -> Stoppable<$kind> {
                    match super::$name::small(a, b) {
                        Some(word) => Own::from_word(word).into(),
                        None => super::$name::big($($site,)? a, b),
                    }
                }

                (concat!($symbol, ".own")) [Internal] => #[inline] fn $own($($site: Site,)? a: Own<$kind>, b: Ref<'_, $kind>) -> Stoppable<$kind> {
                    let a = core::mem::ManuallyDrop::new(a);
                    match super::$name::small(a.lend(), b) {
                        Some(word) => Own::from_word(word).into(),
                        None => super::$name::in_place($($site,)? core::mem::ManuallyDrop::into_inner(a), b),
                    }
                }
            )*}
        }
    };
}

pub(super) use operations;
