//! Lean's four sequences, all of which are a `Vec` in Rust.

use super::copying::{copying, spend};
use super::repr::{LeanType, Repr};
use crate::object::{Array, Bytes, Floats, Own, Ref};
use alloc::vec::Vec;
use core::marker::PhantomData;
use core::ops::{Deref, DerefMut};

/// A `Vec` as an `Array`.
pub struct ArrayOf<R>(PhantomData<R>);
/// A `Vec` as a `List`.
pub struct ListOf<R>(PhantomData<R>);
/// A `Vec<u8>` as a `ByteArray`.
pub enum AsBytes {}
/// A `Vec<f64>` as a `FloatArray`.
pub enum AsFloats {}

impl<R: Repr> ArrayOf<R> {
    /// [`Repr::encode`] from a slice.
    #[inline]
    pub fn from_slice(items: &[R::Value]) -> Own {
        R::encode_all(items).any()
    }
}

impl<R: Repr> ListOf<R> {
    /// [`Repr::encode`] from a slice.
    pub fn from_slice(items: &[R::Value]) -> Own {
        Own::list(items.iter().map(R::encode))
    }
}

impl AsBytes {
    /// [`Repr::encode`] from a slice.
    #[inline]
    pub fn from_slice(items: &[u8]) -> Own {
        Own::<Bytes>::from_slice(items).any()
    }
}

impl AsFloats {
    /// [`Repr::encode`] from a slice.
    #[inline]
    pub fn from_slice(items: &[f64]) -> Own {
        Own::<Floats>::from_slice(items).any()
    }
}

macro_rules! sequences {
    ($($repr:ident $(<$R:ident>)? of $item:ty: |$object:ident| $decode:expr;)*) => {$(
        // SAFETY: `from_slice` builds this kind of sequence.
        unsafe impl $(<$R: Repr>)? Repr for $repr $(<$R>)? {
            type Value = Vec<$item>;
            const PLAIN: bool = true $(&& $R::PLAIN)?;

            #[inline]
            fn encode(items: &Self::Value) -> Own {
                Self::from_slice(items)
            }

            #[inline]
            unsafe fn decode($object: Ref<'_>) -> Self::Value {
                // SAFETY: the object is this kind of sequence.
                unsafe { $decode }
            }
        }
    )*};
}

/// Runs `convert` on the `items` of `object`, each of which becomes a `T`.
#[inline]
fn each<I, T>(object: Ref<'_>, items: &[I], convert: impl FnOnce(&[I]) -> Vec<T>) -> Vec<T> {
    copying(object, items.len().saturating_mul(size_of::<T>()), || convert(items))
}

sequences! {
    ArrayOf<R> of R::Value: |object| {
        each(object, object.cast::<Array>().elements(), |items| items.iter().map(|item| R::decode(*item)).collect())
    };
    ListOf<R> of R::Value: |object| copying(object, 0, || {
        // The vector doubles as it grows.
        object.list().inspect(|_| spend(2 * size_of::<R::Value>())).map(|item| R::decode(item)).collect()
    });
    AsBytes of u8: |object| each(object, object.cast::<Bytes>().items(), <[u8]>::to_vec);
    AsFloats of f64: |object| each(object, object.cast::<Floats>().items(), <[f64]>::to_vec);
}

// SAFETY: of the four, a bare `Vec` stands for `Array`.
unsafe impl<A: LeanType> LeanType for Vec<A> {
    type Repr = ArrayOf<A::Repr>;
}

macro_rules! newtypes {
    ($($(#[$attr:meta])* $name:ident $(<$A:ident>)? ($item:ty) as $repr:ty;)*) => {$(
        $(#[$attr])*
        ///
        /// It appears only among the type arguments of handles, where a bare `Vec` means an `Array`.
        #[derive(Clone, Debug, PartialEq, PartialOrd)]
        pub struct $name $(<$A>)? (pub Vec<$item>);

        impl $(<$A>)? Default for $name $(<$A>)? {
            fn default() -> Self {
                Self(Vec::new())
            }
        }

        impl $(<$A>)? Deref for $name $(<$A>)? {
            type Target = Vec<$item>;

            fn deref(&self) -> &Vec<$item> {
                &self.0
            }
        }

        impl $(<$A>)? DerefMut for $name $(<$A>)? {
            fn deref_mut(&mut self) -> &mut Vec<$item> {
                &mut self.0
            }
        }

        impl $(<$A>)? From<Vec<$item>> for $name $(<$A>)? {
            fn from(items: Vec<$item>) -> Self {
                Self(items)
            }
        }

        // SAFETY: it is encoded as the `Vec` in it.
        unsafe impl $(<$A: LeanType>)? Repr for $name $(<$A>)? {
            type Value = Self;
            const PLAIN: bool = <$repr>::PLAIN;

            fn encode(value: &Self) -> Own {
                <$repr>::encode(value)
            }

            unsafe fn decode(object: Ref<'_>) -> Self {
                // SAFETY: the newtype stands for the same Lean type as its representation.
                Self(unsafe { <$repr>::decode(object) })
            }
        }

        // SAFETY: it stands for the Lean type of the same name.
        unsafe impl $(<$A: LeanType>)? LeanType for $name $(<$A>)? {
            type Repr = Self;
        }
    )*};
}

newtypes! {
    /// A `Vec` that is a `List` in Lean.
    #[derive(Eq, Ord, Hash)]
    List<A>(A) as ListOf<A::Repr>;
    /// A `Vec<u8>` that is a `ByteArray` in Lean.
    #[derive(Eq, Ord, Hash)]
    ByteArray(u8) as AsBytes;
    /// A `Vec<f64>` that is a `FloatArray` in Lean.
    FloatArray(f64) as AsFloats;
}
