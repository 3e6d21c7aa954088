//! Lean's values in memory.
//!
//! A value is one word, an [`Obj`]: a pointer to a header and a body if it has none of `heap::ZERO_BITS`,
//! else a tagged scalar. A tagged scalar is odd, unless it is a number that needs every bit (`scalar`).
//! Generated code handles `Obj` directly, counting references as Lean's compiler decided. All other
//! code uses [`Own`] and [`Ref`], so that Rust balances the counts, and [`kind`]s that make reading safe.
//!
//! Invariants of every live object, on which the unsafe code here relies:
//!
//! 1. Its tag says what its body is, and each object field or element holds a counted reference.
//! 2. It is *local*, *shared* or *persistent* (see `count`). A local object is reachable from one
//!    thread only. Shared and persistent objects never point to local ones, and a constructor
//!    whose count is zero points only to persistent ones.
//! 3. It is changed only through its sole reference, except cells and externals, which synchronise.

mod big;
mod buffer;
mod cell;
mod closure;
mod constant;
mod count;
mod ctor;
mod direct;
mod early;
mod external;
mod free;
mod frozen;
pub(crate) mod hold;
pub mod kind;
mod mark;
mod number;
pub(crate) mod parts;
mod raw;
mod record;
mod scalar;
mod statics;
mod string;
mod typed;
mod update;

crate::platform::hosted! {
    mod extent;
    pub(crate) use extent::Extent;
}

pub use big::Big;
pub(crate) use big::{WORDS, digit_bytes};
pub use buffer::{Array, Buffer, Bytes, Floats, Unboxed};
pub use cell::{Thunk, Var};
pub use closure::{Closure, MAX_DIRECT_ARITY};
pub use constant::{Constant, Value, shielded};
pub use early::{Stoppable, free_token, leave0, leave1, leave2, leave3, leave4, leave5};
pub use external::{Ext, External, Opaque};
pub(crate) use frozen::{Frozen, Unfit};
pub use number::{Int, Nat, Number};
pub use raw::{MAX_SMALL_NAT, Obj, tag};
pub use record::Record;
pub use scalar::Scalar;
pub(crate) use scalar::box_words;
pub use statics::{
    StaticArray, StaticBox, StaticBytes, StaticClosure, StaticCtor, StaticNat, StaticStr,
};
pub use string::Str;
pub(crate) use string::to_char;
pub use typed::{Any, Own, Ref, Shared};

#[cfg(test)]
mod tests;
