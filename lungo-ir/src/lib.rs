//! Bridge IR: Lean's final intermediate representation, as lungo stores it.

#![forbid(unsafe_code)]

pub mod calls;
pub mod code;
mod dump;
pub mod facts;
pub mod file;
mod frame;
mod hash;
pub mod inputs;
pub mod interface;
mod item;
mod migrate;
mod names;
#[doc(hidden)]
pub mod naming;
#[doc(hidden)]
pub mod passing;
mod plain;
pub mod promises;
mod prune;
#[doc(hidden)]
pub mod samples;
pub mod source;
mod text;
pub mod verify;
mod walk;

pub use dump::Dump;
pub use names::{minor_release, module_parts};
