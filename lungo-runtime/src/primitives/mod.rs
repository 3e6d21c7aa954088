//! The functions that Lean's library declares `@[extern]`, one module for each family.

mod arithmetic;
mod declare;
mod long;
mod records;
#[cfg(test)]
pub(crate) mod table;

pub(crate) use declare::primitives;
pub use declare::{Input, Output, Shielded};

#[cfg(all(feature = "net", not(unix)))]
compile_error!("the feature `net` of lungo-rt needs a Unix target");

pub mod address;
pub mod array;
pub mod cell;
pub mod fixed;
pub mod float;
pub mod hash;
pub mod identity;
pub mod int;
pub mod later;
pub mod limbs;
pub mod list;
pub mod nat;
pub mod packed;
pub mod panic;
pub mod platform;
pub mod product;
pub mod sharing;
pub mod stream;
pub mod string;
pub mod term;
pub mod unboxed;
pub mod words;

// These declare the fact `Feature(Std)` or `Feature(Net)`.
crate::platform::hosted! {
    pub mod fs;
    pub mod handle;
    #[cfg(all(feature = "net", unix))]
    pub mod net;
    pub mod process;
    pub mod redirect;
    pub mod sync;
    pub mod system;
    pub mod task;
}

#[cfg(test)]
mod tests;
