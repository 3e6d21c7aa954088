//! The workings of `cargo lungo`, for its own tests and benchmark. Not a stable API.

#![doc(hidden)]
#![forbid(unsafe_code)]

pub mod command;
mod krate;
mod module;
mod project;
mod report;
mod store;
mod toolchain;
mod worker;

pub use krate::Crate;
pub use module::Module;
pub use project::Project;
