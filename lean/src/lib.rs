//! The workings of `cargo lungo`, for its own tests and benchmark. Not a stable API.

#![doc(hidden)]
#![forbid(unsafe_code)]

mod module;
mod project;
mod report;
mod store;
mod toolchain;
mod worker;

pub use module::Module;
pub use project::Project;
pub use report::error as report_error;
pub use store::Crate;
