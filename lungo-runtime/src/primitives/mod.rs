//! The functions that Lean's library declares `@[extern]`, one module for each family.

mod declare;
#[cfg(test)]
pub(crate) mod table;

pub(crate) use declare::primitives;
pub use declare::{Input, Output};

pub mod array;
pub mod handle;
pub mod stream;
pub mod task;
