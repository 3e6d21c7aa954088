//! `cargo lungo`, run as a user runs it, in scratch crates.

mod facts;
mod program;
mod scratch;
mod usage;
