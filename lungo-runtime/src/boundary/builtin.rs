//! Numbers, text, options, results and tuples. Each is the [`Repr`] of its own kind.

use super::copying::copying;
use super::repr::{LeanType, Repr};
use crate::object::{self, Array, Buffer, Own, Ref, Scalar, Str, box_words, digit_bytes};
use crate::{Int, Nat};
use alloc::borrow::ToOwned;
use alloc::boxed::Box;
use alloc::string::String;

macro_rules! leaves {
    ($($ty:ty: |$value:pat_param| $encode:expr, |$object:pat_param| $decode:expr $(, $more:item)?;)*) => {$(
        // SAFETY: each row below boxes as Lean's compiler does.
        unsafe impl Repr for $ty {
            type Value = $ty;
            const PLAIN: bool = true;

            #[inline]
            fn encode($value: &$ty) -> Own {
                $encode
            }

            #[inline]
            #[allow(unused_unsafe, reason = "some rows read only a tag")]
            unsafe fn decode($object: Ref<'_>) -> $ty {
                // SAFETY: the object has the type that this row encodes.
                unsafe { $decode }
            }

            $($more)?
        }

        // SAFETY: it stands for the Lean type of the same meaning.
        unsafe impl LeanType for $ty {
            type Repr = $ty;
        }
    )*};
}

macro_rules! numbers {
    ($($number:ident as $stored:ident $(by $all:ident)?),*) => {
        leaves! {$(
            $number: |&value| (value as $stored).to_own(), |object| $stored::unbox(object.raw()) as $number
            $(,
                #[inline]
                fn encode_all(values: &[$number]) -> Own<Array> {
                    let mut array = Own::<Array>::with_capacity(values.len());
                    // SAFETY: the array is exclusive and has room, and each slot is written.
                    unsafe {
                        let slots = core::slice::from_raw_parts_mut(Array::data(array.raw()).cast(), values.len());
                        $all(values, |value| value as u64, slots);
                        array.set_len(values.len());
                    }
                    array
                }
            )?;
        )*}
    };
}

numbers!(u8 as u8, u16 as u16, u32 as u32, u64 as u64 by box_words, usize as usize, f32 as f32, f64 as f64);
numbers!(i8 as u8, i16 as u16, i32 as u32, i64 as u64 by box_words, isize as usize);

/// Runs `convert` on a `Nat` or an `Int`.
///
/// # Safety
/// `value` is a `Nat` or an `Int`.
#[inline]
unsafe fn number<T>(value: Ref<'_>, convert: impl FnOnce() -> T) -> T {
    if !value.raw().is_tagged() {
        // SAFETY: a number that is not tagged is big.
        copying(value, digit_bytes(unsafe { value.cast::<object::Big>() }.value()), || ());
    }
    convert()
}

leaves! {
    (): |_| Own::UNIT, |_| ();
    bool: |&value| Own::tagged(usize::from(value)), |object| object.raw().untag() != 0;
    char: |&value| u32::from(value).to_own(), |object| char::from_u32(u32::unbox(object.raw())).unwrap_or_default();
    String: |value| Own::<Str>::from_text(value).any(), |object| copying(object, object.cast::<Str>().len(), || object.cast::<Str>().as_str().to_owned());
    Nat: |value| value.to_lean(), |object| number(object, || Nat::from_lean(object));
    Int: |value| value.to_lean(), |object| number(object, || Int::from_lean(object));
}

// SAFETY: a `Box` is only where a Rust type recurses. Lean sees what is in it.
unsafe impl<R: Repr> Repr for Box<R> {
    type Value = Box<R::Value>;
    const PLAIN: bool = R::PLAIN;

    #[inline]
    fn encode(value: &Self::Value) -> Own {
        R::encode(value)
    }

    #[inline]
    unsafe fn decode(object: Ref<'_>) -> Self::Value {
        // SAFETY: a `Box<R>` stands for the same Lean type as `R`.
        copying(object, size_of::<R::Value>(), || Box::new(unsafe { R::decode(object) }))
    }
}

// SAFETY: `none` is constructor 0 and `some` is constructor 1.
unsafe impl<R: Repr> Repr for Option<R> {
    type Value = Option<R::Value>;
    const PLAIN: bool = R::PLAIN;

    #[inline]
    fn encode(value: &Self::Value) -> Own {
        Own::option(value.as_ref().map(R::encode))
    }

    #[inline]
    unsafe fn decode(object: Ref<'_>) -> Self::Value {
        // SAFETY: `some` has one field.
        if object.tag() == 0 { None } else { Some(unsafe { R::decode(object.field(0)) }) }
    }

    #[inline]
    unsafe fn take(object: Own) -> Self::Value {
        if object.lend().tag() == 0 {
            return None;
        }
        // SAFETY: `some` has one field.
        unsafe {
            let [value] = object.into_fields();
            Some(R::take(value))
        }
    }
}

// SAFETY: it stands for `Option`.
unsafe impl<A: LeanType> LeanType for Option<A> {
    type Repr = Option<A::Repr>;
}

// SAFETY: `Except.error` is constructor 0 and `Except.ok` is constructor 1.
unsafe impl<R: Repr, E: Repr> Repr for Result<R, E> {
    type Value = Result<R::Value, E::Value>;
    const PLAIN: bool = R::PLAIN && E::PLAIN;

    #[inline]
    fn encode(value: &Self::Value) -> Own {
        match value {
            Err(error) => Own::ctor(0, [E::encode(error)]),
            Ok(value) => Own::ctor(1, [R::encode(value)]),
        }
    }

    #[inline]
    unsafe fn decode(object: Ref<'_>) -> Self::Value {
        // SAFETY: each constructor has one field.
        unsafe {
            let field = object.field(0);
            if object.tag() == 0 { Err(E::decode(field)) } else { Ok(R::decode(field)) }
        }
    }

    #[inline]
    unsafe fn take(object: Own) -> Self::Value {
        // SAFETY: each constructor has one field.
        unsafe {
            let (tag, [field]) = (object.lend().tag(), object.into_fields());
            if tag == 0 { Err(E::take(field)) } else { Ok(R::take(field)) }
        }
    }
}

// SAFETY: it stands for `Except`.
unsafe impl<A: LeanType, E: LeanType> LeanType for Result<A, E> {
    type Repr = Result<A::Repr, E::Repr>;
}

macro_rules! tuples {
    ($Last:ident $last:ident) => {};
    ($First:ident $first:ident $($Rest:ident $rest:ident)+) => {
        // SAFETY: `α × β × γ` is `α × (β × γ)`, and a pair is constructor 0.
        unsafe impl<$First: Repr, $($Rest: Repr),+> Repr for ($First, $($Rest),+) {
            type Value = ($First::Value, $($Rest::Value),+);
            const PLAIN: bool = $First::PLAIN $(&& $Rest::PLAIN)+;

            #[inline]
            fn encode(($first, $($rest),+): &Self::Value) -> Own {
                tuples!(@encode $First $first $($Rest $rest)+)
            }

            #[inline]
            unsafe fn decode(object: Ref<'_>) -> Self::Value {
                // SAFETY: each pair has two fields.
                unsafe {
                    tuples!(@split object $first $($rest)+);
                    ($First::decode($first), $($Rest::decode($rest)),+)
                }
            }

            #[inline]
            unsafe fn take(object: Own) -> Self::Value {
                // SAFETY: each pair has two fields.
                unsafe {
                    tuples!(@take object $first $($rest)+);
                    ($First::take($first), $($Rest::take($rest)),+)
                }
            }
        }

        // SAFETY: it stands for the product.
        unsafe impl<$First: LeanType, $($Rest: LeanType),+> LeanType for ($First, $($Rest),+) {
            type Repr = ($First::Repr, $($Rest::Repr),+);
        }

        tuples!($($Rest $rest)+);
    };
    (@encode $Last:ident $last:ident) => { $Last::encode($last) };
    (@encode $First:ident $first:ident $($rest:ident)+) => {
        Own::ctor(0, [$First::encode($first), tuples!(@encode $($rest)+)])
    };
    (@take $object:ident $last:ident) => { let $last = $object; };
    (@take $object:ident $first:ident $($rest:ident)+) => {
        let [$first, tail] = $object.into_fields();
        tuples!(@take tail $($rest)+);
    };
    (@split $object:ident $last:ident) => { let $last = $object; };
    (@split $object:ident $first:ident $($rest:ident)+) => {
        let ($first, tail): (Ref<'_>, Ref<'_>) = ($object.field(0), $object.field(1));
        tuples!(@split tail $($rest)+);
    };
}

tuples!(A a B b C c D d E e F f G g H h I i J j K k L l);
