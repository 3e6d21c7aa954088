//! The workings of `cargo lungo`, for its own tests and benchmark. Not a stable API.

#![doc(hidden)]
#![forbid(unsafe_code)]

pub mod command;
mod inputs;
mod krate;
mod lake;
mod listings;
mod memo;
mod module;
mod project;
mod rebuild;
mod report;
mod samples;
mod store;
mod summary;
mod toolchain;
mod watch;
mod worker;
