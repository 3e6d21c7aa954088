//! How a primitive is declared: its symbol, signature, ownership and body in one place.

use crate::io::Release;
use crate::object::{Obj, Own, Ref, Stoppable, Value, shielded};
use crate::platform::Site;

/// A type that a primitive can take.
pub trait Input {
    /// What generated code passes.
    type Raw;

    /// # Safety
    /// `raw` is a valid value of this type, lent or given up as the type says.
    unsafe fn from_raw(raw: Self::Raw) -> Self;
}

/// A type that a primitive can return.
pub trait Output {
    /// What generated code receives.
    type Raw;

    /// Hands the value to generated code.
    fn into_raw(self) -> Self::Raw;
}

/// An [`Output`] that can say that its primitive has returned early.
pub trait Shielded: Output {
    /// Hands the result of `call`, which may unwind, to generated code.
    fn shielded(call: impl FnOnce() -> Self) -> Self::Raw;
}

impl<T: Output<Raw: Value>> Shielded for T {
    #[inline]
    fn shielded(call: impl FnOnce() -> Self) -> Self::Raw {
        shielded(|| call().into_raw())
    }
}

impl<K> Output for Stoppable<K> {
    type Raw = Stoppable;

    #[inline]
    fn into_raw(self) -> Stoppable {
        self.any()
    }
}

impl<K> Shielded for Stoppable<K> {
    /// It has a shield of its own.
    #[inline]
    fn shielded(call: impl FnOnce() -> Self) -> Self::Raw {
        Output::into_raw(call())
    }
}

macro_rules! both_ways {
    ($([$($generics:tt)*] $ty:ty, $raw:ty, |$value:ident| $from:expr, $into:expr;)*) => {$(
        impl<$($generics)*> Input for $ty {
            type Raw = $raw;

            #[inline]
            unsafe fn from_raw($value: $raw) -> Self {
                $from
            }
        }

        impl<$($generics)*> Output for $ty {
            type Raw = $raw;

            #[inline]
            fn into_raw(self) -> $raw {
                let $value = self;
                $into
            }
        }
    )*};
}

both_ways! {
    // SAFETY: generated code gives up a live value of the kind that the signature declares.
    [K] Own<K>, Obj, |value| unsafe { Own::from_raw(value) }, Own::into_raw(value);
    // SAFETY: generated code keeps such a value alive for the whole call.
    [K] Ref<'_, K>, Obj, |value| unsafe { Ref::from_raw(value) }, value.raw();
    [] bool, u8, |value| value != 0, u8::from(value);
}

macro_rules! numbers {
    ($($ty:ty as $raw:ty),*) => {
        both_ways! { $([] $ty, $raw, |value| value as $ty, value as $raw;)* }
    };
}

numbers!(u8 as u8, u16 as u16, u32 as u32, u64 as u64, usize as usize, f32 as f32, f64 as f64);
numbers!(i8 as u8, i16 as u16, i32 as u32, i64 as u64, isize as usize);

impl Input for &'static Release {
    type Raw = Self;

    #[inline]
    unsafe fn from_raw(raw: Self) -> Self {
        raw
    }
}

impl Input for Site {
    type Raw = Self;

    #[inline]
    unsafe fn from_raw(raw: Self) -> Self {
        raw
    }
}

impl Output for () {
    type Raw = Obj;

    #[inline]
    fn into_raw(self) -> Obj {
        Obj::UNIT
    }
}

/// Declares the primitives of one module: `"symbol" => fn name(..) -> .. { .. }`.
///
/// The symbol may be a `concat!` in parentheses, and several may be joined with `|`. The parameters
/// are those of the Lean declaration that are neither erased nor the world token. Each is an
/// [`Input`]; where Lean's declaration disagrees about ownership, generated code makes up the
/// difference, so take an `Own` only to keep or to update it. One lifetime, `'a`, may be declared.
///
/// One that reports a failure takes a [`Site`] first, and passes that only to its cold path.
///
/// The compiler knows of a primitive only what is declared here. The Rust types say which operands
/// are lent, and which are pointers or numbers. The rest is a list of facts in brackets, after the
/// symbols or as `all [..];` for the whole block; `Fact` in `lungo-compiler` says what each one means.
///
/// A primitive may unwind, and is shielded, unless it `Computes` and does not say `Stops`. Where the quick path is
/// inlined, return a [`Stoppable`] instead, and shield only the slow one.
///
/// Each function stays callable as written. Generated code calls its twin in the module `raw`.
/// After a change, run `LUNGO_BLESS=1 cargo test -p lungo-rt --all-features --lib table`.
macro_rules! primitives {
    (all $common:tt; $(
        $(#[doc = $doc:literal])*
        $(($($computed:tt)*))? $($symbol:literal)|* $([$($fact:tt)*])? => $(#[$attribute:meta])* $($keyword:ident)+
        $(<$lifetime:lifetime>)? ($($($param:ident)+: $ty:ty),* $(,)?) $(-> $result:ty)? $body:block
    )*) => {
        $(
            $crate::primitives::primitives!(@typed [$(#[doc = $doc])* $(#[$attribute])*]
                $($keyword)+ [$($lifetime)?] ($($($param)+: $ty),*) ($($result)?) $body);
        )*

        /// This module's primitives as generated code calls them.
        #[allow(clippy::missing_safety_doc, clippy::too_many_arguments, missing_docs, unused_imports)]
        pub mod raw {
            use super::*;

            $(
                $crate::primitives::primitives!(@raw [$common [$($($fact)*)?] [$($attribute),*] $($($computed)*,)? $($symbol,)*]
                    $($keyword)+ [$($lifetime)?] ($($($param)+: $ty),*) ($($result)?));
            )*
        }
    };
    (@typed [$($attribute:tt)*] fn $name:ident [$($lifetime:lifetime)?] $params:tt ($($result:ty)?) $body:block) => {
        $($attribute)* pub(crate) fn $name<$($lifetime)?> $params $(-> $result)? $body
    };
    (@typed [$($attribute:tt)*] unsafe fn $name:ident [$($lifetime:lifetime)?] $params:tt ($($result:ty)?) $body:block) => {
        $($attribute)* pub(crate) unsafe fn $name<$($lifetime)?> $params $(-> $result)? $body
    };
    (@run [Stops $($facts:tt)*] $shield:tt $call:expr) => { $crate::primitives::primitives!(@run [] true $call) };
    (@run [Computes $($facts:tt)*] $shield:tt $call:expr) => { $crate::primitives::primitives!(@run [$($facts)*] false $call) };
    (@run [$other:tt $($facts:tt)*] $shield:tt $call:expr) => { $crate::primitives::primitives!(@run [$($facts)*] $shield $call) };
    (@run [] false $call:expr) => { $crate::primitives::Output::into_raw($call) };
    (@run [] true $call:expr) => { $crate::primitives::Shielded::shielded(|| $call) };
    (@name mut $name:ident) => { $name };
    (@name $name:ident) => { $name };
    (@raw $symbols:tt unsafe fn $($rest:tt)*) => {
        $crate::primitives::primitives!(@raw $symbols fn $($rest)*);
    };
    (@raw $symbols:tt fn $name:ident $lifetime:tt $params:tt ()) => {
        $crate::primitives::primitives!(@raw $symbols fn $name $lifetime $params (()));
    };
    (@raw [[$($common:tt)*] [$($fact:tt)*] [$($attribute:meta),*] $($symbol:expr,)*] fn $name:ident [$($lifetime:lifetime)?] ($($($param:ident)+: $ty:ty),*) ($result:ty)) => {
        // Where nothing is inlined, it is better compiled once, here, than at each edit of the user's crate.
        $(#[cfg_attr(not(unoptimised), $attribute)])*
        #[allow(unused_unsafe, private_interfaces)]
        pub unsafe fn $name<$($lifetime)?>(
            $($crate::primitives::primitives!(@name $($param)+): <$ty as $crate::primitives::Input>::Raw),*
        ) -> <$result as $crate::primitives::Output>::Raw {
            // SAFETY: generated code passes what Lean's declaration says, its proofs included.
            $crate::primitives::primitives!(@run [$($fact)* $($common)*] true unsafe {
                super::$name($(<$ty as $crate::primitives::Input>::from_raw(
                    $crate::primitives::primitives!(@name $($param)+)
                )),*)
            })
        }

        #[cfg(test)]
        const _: () = {
            #[allow(clippy::extra_unused_lifetimes)]
            fn signature<$($lifetime)?>() -> Vec<String> {
                vec![
                    <$result as $crate::primitives::table::Described>::operand(),
                    $(<$ty as $crate::primitives::table::Described>::operand()),*
                ]
            }
            #[allow(clippy::extra_unused_lifetimes)]
            fn is_stoppable<$($lifetime)?>() -> bool {
                <$result as $crate::primitives::table::Described>::IS_STOPPABLE
            }
            inventory::submit!($crate::primitives::table::Declared {
                symbols: &[$($symbol),*],
                path: concat!(module_path!(), "::", stringify!($name)),
                signature,
                is_stoppable,
                facts: [stringify!($($common)*), stringify!($($fact)*)],
            });
        };
    };
    ($(#[doc = $doc:literal])* $first:literal $($rest:tt)*) => {
        $crate::primitives::primitives!(all []; $(#[doc = $doc])* $first $($rest)*);
    };
}

pub(crate) use primitives;
