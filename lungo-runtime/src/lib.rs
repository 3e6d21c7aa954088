//! Run code proved correct in Lean 4 as ordinary Rust functions.

mod constant;
mod heap;
mod io;
mod number;
mod object;
mod panics;
mod primitives;
mod program;
mod stack;
mod task;
mod unwind;

pub use io::IoError;
pub use lungo_macros::lean_module;
pub use number::{Int, Nat, OutOfRange, ParseNumberError};
pub use panics::{Panic, catch_panics};
pub use stack::set_stack_size;

/// What generated code uses. It changes with every version.
#[doc(hidden)]
pub mod __private {
    pub use crate::constant::Constant;
    pub use crate::io::Host;
    pub use crate::object::*;
    pub use crate::program::Program;
    pub use crate::unwind::{fatal, unreachable};

    pub mod heap {
        pub use crate::heap::settle;
    }
    pub mod primitives {
        pub use crate::primitives::*;
    }
    pub mod stack {
        pub use crate::stack::{check, enter, guarded};
    }
}
