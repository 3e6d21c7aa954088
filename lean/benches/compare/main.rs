//! `cargo bench`: lungo against native Lean. `docs/performance.md` describes the method.
//!
//! Arguments pick rows by a part of their name, as in `cargo bench -- Trees Json`.

mod programs;

use anyhow::Result;

fn main() -> Result<()> {
    let (flags, words): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|arg| arg.starts_with('-'));
    // `cargo test --all-targets` runs this too, without the flag.
    if !flags.iter().any(|flag| flag == "--bench") {
        return Ok(());
    }
    programs::report(&words)
}
