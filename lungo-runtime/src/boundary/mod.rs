//! Where Rust values become Lean values and back.
//!
//! Lean's code trusts its types, so two rules keep safe Rust from forging a value:
//!
//! 1. A [`LeanType`] stands for exactly one Lean type. That is why a Lean `List` is a [`List`] inside
//!    a handle's type arguments, where a `Vec` means an `Array`.
//! 2. Every way from an untyped object to a typed one is `unsafe`.

mod agreement;
mod bounded;
mod buffer;
mod builtin;
mod class;
mod deep;
mod external;
mod function;
mod handle;
mod kept;
mod lend;
mod map;
mod outcome;
mod packed;
mod precondition;
mod repr;
mod sequence;
#[cfg(feature = "serde")]
mod serde;
mod twin;

crate::platform::hosted! {
    mod copying;
    mod home;
    mod task;
    pub use task::Task;
}

/// Without `std` nothing tells callers apart, so a copy is not watched.
#[cfg(target_os = "none")]
mod copying {
    #[inline]
    pub(super) fn copying<T>(
        _: crate::object::Ref<'_>,
        _: usize,
        convert: impl FnOnce() -> T,
    ) -> T {
        convert()
    }

    #[inline]
    pub(super) fn spend(_: usize) {}
}

pub use buffer::Buffer;
pub use external::Opaque;
pub use function::{Action, BaseIo, Eio, Fn0, Fn1, Fn2, Fn3, Fn4, Fn5, Fn6, Fn7, Fn8, Io, Output};
pub use handle::{Handle, Shared};
pub use kept::Kept;
pub use lend::{Keep, Lend};
pub use map::Map;
pub use precondition::Precondition;
pub use repr::LeanType;
pub use sequence::{ByteArray, FloatArray, List};

/// What the generated API uses.
pub mod generated {
    pub use super::agreement::{Described, Description, Rule};
    pub use super::bounded::AsBits;
    pub use super::class::{Has, Instance, Lacking, Lookup};
    pub use super::deep::{dismantle, nested, on_lean_stack};
    pub use super::external::{Abstract, Accept, hold};
    pub use super::function::promise_purity;
    pub use super::handle::{Held, Object, Settle, is_inert, read};
    pub use super::kept::AsKept;
    pub use super::lend::{Loan, keep, lend};
    pub use super::map::MapOps;
    pub use super::outcome::{AsIoError, Outcome};
    pub use super::packed::{pack, unpack};
    pub use super::precondition::{refuse, started};
    pub use super::repr::{Repr, take};
    pub use super::sequence::{ArrayOf, AsBytes, AsFloats, ListOf};
    pub use crate::stack::roomy;
}
