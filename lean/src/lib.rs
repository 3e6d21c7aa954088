//! The workings of `cargo lungo`, for its own tests and benchmark. Not a stable API.

#![doc(hidden)]
#![forbid(unsafe_code)]

mod causes;
mod children;
pub mod command;
mod inputs;
mod integrity;
mod krate;
mod lake;
mod listings;
mod memo;
mod module;
mod paths;
mod project;
mod query;
mod rebuild;
mod report;
mod samples;
mod search;
mod store;
mod summary;
mod toolchain;
mod watch;
mod worker;
