//! `cargo lungo`, run as a user runs it, in scratch crates.

#[cfg(unix)]
mod daily;
mod externs;
mod facts;
mod faults;
mod inputs;
mod program;
mod releases;
mod samples;
mod scratch;
mod usage;
