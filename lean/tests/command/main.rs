//! `cargo lungo`, run as a user runs it, in scratch crates.

#[cfg(unix)]
mod caches;
#[cfg(unix)]
mod daily;
mod externs;
mod facts;
mod faults;
mod inputs;
mod instances;
#[cfg(unix)]
mod job;
#[cfg(unix)]
mod large;
mod places;
mod program;
#[cfg(unix)]
mod races;
mod releases;
mod samples;
mod scratch;
mod show;
mod usage;
