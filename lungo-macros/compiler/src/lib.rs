//! Turns Bridge IR into the private module of unsafe functions that `lean_module!`'s safe API calls.
//!
//! ```text
//! lower ─► pass ─► pass … ─► frame ─► emit
//!           └─ check, validate ─┘
//! ```
//!
//! This crate has no stable API. Depend on `lungo-rt`.

mod analysis;
pub mod audit;
mod check;
mod compiled;
mod emit;
mod entries;
mod error;
mod frame;
mod limits;
pub mod listing;
mod lower;
mod mode;
mod names;
mod passes;
pub mod paths;
mod pipeline;
mod places;
pub mod primitive;
mod retention;
mod ssa;
mod validate;

pub use analysis::Components;
pub use compiled::Compiled;
pub use entries::{Entries, Packing};
pub use error::Error;
use lungo_ir::code::Code;
pub use mode::Mode;
pub use retention::retention;

/// Compiles what `entries` reach of `code`, which must be verified.
pub fn compile(code: &Code, entries: &Entries, mode: Mode) -> Result<Compiled, Error> {
    let mut pipeline = pipeline::Pipeline::new(mode);
    let program = pipeline.run(|| lower::program(code, entries))?;
    Compiled::new(program, pipeline.notes)
}
