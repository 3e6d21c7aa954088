#![doc = include_str!("guide.md")]
#![cfg_attr(target_os = "none", no_std)]

extern crate alloc;

mod boundary;
mod heap;
mod io;
mod message;
mod number;
mod object;
mod platform;
mod primitives;
mod program;
mod stack;
mod stop;

platform::hosted! {
    mod samples;
    mod task;

    pub use boundary::Task;
    pub use message::{Panic, catch_panics};
}

pub use boundary::{
    Action, BaseIo, Buffer, ByteArray, Eio, FloatArray, Fn0, Fn1, Fn2, Fn3, Fn4, Fn5, Fn6, Fn7,
    Fn8, Handle, Io, Keep, Kept, LeanType, Lend, List, Map, Opaque, Output, Precondition, Shared,
};
pub use io::IoError;
pub use number::{BitVec, Digits, Fin, Int, Nat, OutOfRange, ParseNumberError};
pub use platform::{Place, Stream, set_output};
#[cfg(target_os = "none")]
pub use stack::set_stack_floor;
pub use stack::set_stack_size;
pub use stop::{Cancel, Limits, Stopped, StoppedAt};

/// Expands dumped Lean modules, in place, to Rust functions and types.
///
/// ```text
/// lungo_rt::lean_module!(
///     "Shop/Cart", "Shop/Tax",                 // dumps under lean-ir/, linked into one program
///     only = ["Shop.total", "Shop.Ledger"],    // names or namespaces; the rest is not compiled
///     except = ["Shop.Ledger.dump"],           // and those to leave out
///     constructors = { "Set" => "Set.make" },  // the only way to build this type
///     handles = ["Shop.Ledger"],               // keep this type on Lean's heap
///     rename = { "Shop.find?" => find },
///     externs = { "shop_now" => crate::now },  // an @[extern] declaration, written in Rust
///     opaque = { "Shop.Db" => crate::Db },     // an opaque Lean type that holds a Rust value
///     with = { "Shop.Types" => crate::types }, // take that module's types from another invocation
///     derive = [serde::Serialize],             // for every plain type; serde's for handles too
///     attributes = { "Shop.Order" => #[serde(tag = "kind")] },
///     deny = [axioms, partial],                // no export may rest on these,
///     allow = ["Shop.search"],                 // but for those named here
///     allow_sorry = true,
///     samples = true,                          // a test for each export, from `cargo lungo sample`
/// );
/// ```
///
/// Use it once per Rust module. Namespaces become modules, a Lean `main` becomes `run_main()`, and
/// `initialize()` runs the initialisers early. An unknown, repeated or unused option is an error.
#[macro_export]
macro_rules! lean_module {
    ($($input:tt)*) => {
        $crate::__private::at_invocation! { $crate $($input)* }
    };
}

/// What `lean_module!("Shop/Cart")` generates. This module exists in the documentation only.
///
/// Its source:
///
#[doc = concat!("```lean\n", include_str!("../lean/Shop/Cart.lean"), "```")]
#[cfg(doc)]
pub mod sample {
    lean_module!("Shop/Cart");
}

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

/// Keeps its items only with the feature `serde`.
#[doc(hidden)]
#[macro_export]
#[cfg(feature = "serde")]
macro_rules! __with_serde {
    ($($items:tt)*) => { $($items)* };
}

/// Keeps its items only with the feature `serde`.
#[doc(hidden)]
#[macro_export]
#[cfg(not(feature = "serde"))]
macro_rules! __with_serde {
    ($($items:tt)*) => {};
}

/// What generated code uses. It changes with every version.
#[doc(hidden)]
pub mod __private {
    pub use crate::io::Release;
    pub use crate::object::*;
    pub use crate::platform::console::catch_up;
    pub use crate::platform::needs_std;
    pub use crate::platform::{Site, fatal, place, unreachable};
    pub use crate::primitives::limbs::{self, Digits, Divisor, Limbs, quick};
    pub use crate::program::{ExitCode, Program};

    pub use core::hint::cold_path;
    pub use lungo_macros::{SerdeAttributes, at_invocation, lean_module, lean_samples};
    pub extern crate alloc;
    pub use crate::__with_serde as with_serde;
    #[cfg(feature = "serde")]
    pub use serde;

    pub mod boundary {
        pub use crate::boundary::generated::*;
    }
    pub mod heap {
        pub use crate::heap::settle;
    }
    pub mod primitives {
        pub use crate::primitives::*;
    }
    crate::platform::hosted! {
        pub mod samples {
            pub use crate::samples::*;
        }
    }
    pub mod stack {
        pub use crate::stack::{Runner, check, enter};
    }
    pub mod stop {
        pub use crate::stop::{has_begun, is_due};
    }
}
