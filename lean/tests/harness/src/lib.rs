//! Builds Lean programs twice, natively and through `lean_module!`, and runs them.
//!
//! A [`Project`] is a scratch crate under `target/tmp` with a Lake project inside, laid out as a
//! user's would be. Lake and Cargo decide what to rebuild, so files are written only when they change.

mod process;
mod program;
mod project;

pub use process::{Outcome, in_parallel, measure, output_of};
pub use program::{Program, Run};
pub use project::{Native, Project, Tools, repository, write_if_changed};

/// The [`Tools`] of the test or benchmark of `lungo-dump` that this is written in.
#[macro_export]
macro_rules! tools {
    () => {
        $crate::Tools {
            cargo_lungo: env!("CARGO_BIN_EXE_cargo-lungo").as_ref(),
            scratch: env!("CARGO_TARGET_TMPDIR").as_ref(),
        }
    };
}

/// Whether the Lean on `PATH` is the release that the tests were written with.
pub fn lean_is_tested() -> anyhow::Result<bool> {
    let version = output_of(std::process::Command::new("lean").arg("--short-version"))?;
    Ok(version.starts_with("4.33."))
}

/// The words of an environment variable; none if it is unset.
pub fn env_words(name: &str) -> Vec<String> {
    let value = std::env::var(name).unwrap_or_default();
    value.split_whitespace().map(str::to_owned).collect()
}
