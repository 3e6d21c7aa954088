//! `BitVec w` and `Fin n`, which Lean keeps as a `Nat`.

use super::repr::{LeanType, Repr};
use crate::object::{Own, Ref};
use crate::{BitVec, Digits, Fin, Nat};
use core::marker::PhantomData;

/// An unsigned integer as the `BitVec` of its width.
pub struct AsBits<T>(PhantomData<T>);

/// # Safety
/// `object` is a `Nat`.
#[inline]
unsafe fn narrow<T: TryFrom<Nat>>(object: Ref<'_>) -> T {
    // SAFETY: the object is a `Nat`, of whatever size.
    let value = unsafe { Nat::from_lean(object) };
    value.try_into().unwrap_or_else(|_| panic!("Lean gave a number that its type rules out"))
}

// SAFETY: every `T` is below two to the power of its width.
unsafe impl<T: Copy + Into<Nat> + TryFrom<Nat> + 'static> Repr for AsBits<T> {
    type Value = T;
    const PLAIN: bool = true;

    #[inline]
    fn encode(value: &T) -> Own {
        (*value).into().to_lean()
    }

    #[inline]
    unsafe fn decode(object: Ref<'_>) -> T {
        // SAFETY: a `BitVec` is a `Nat`.
        unsafe { narrow(object) }
    }
}

// SAFETY: it stands for `BitVec 128`. Each narrower integer stands for Lean's own of that width.
unsafe impl LeanType for u128 {
    type Repr = AsBits<u128>;
}

macro_rules! bounded {
    ($($name:ident<$P:ident: $kind:ty>)*) => {$(
        // SAFETY: its private field is in range, which is all that the Lean type asks of the `Nat`.
        unsafe impl<const $P: $kind, S: Digits> Repr for $name<$P, S> {
            type Value = Self;
            const PLAIN: bool = true;

            #[inline]
            fn encode(value: &Self) -> Own {
                value.get().into().to_lean()
            }

            #[inline]
            unsafe fn decode(object: Ref<'_>) -> Self {
                // SAFETY: the Lean type is a `Nat` and a proof.
                unsafe { narrow(object) }
            }
        }

        // SAFETY: it stands for the Lean type of the same name and bound.
        unsafe impl<const $P: $kind, S: Digits> LeanType for $name<$P, S> {
            type Repr = Self;
        }
    )*};
}

bounded!(BitVec<W: u32> Fin<N: u128>);
