//! The command line.

mod dump;
mod init;
mod inspect;
mod sample;
mod show;

use std::process::ExitCode;

use clap::{Parser, Subcommand};

use crate::report;

#[derive(Parser)]
#[command(name = "cargo", bin_name = "cargo")]
enum Cargo {
    /// Turn Lean 4 modules into dumps for the `lean_module!` macro
    #[command(subcommand, version, after_help = EXIT_CODES)]
    Lungo(Command),
}

const EXIT_CODES: &str =
    "Exits with 0 on success, 1 on failure or a difference under --check, and 2 on wrong usage.";

#[derive(Subcommand)]
enum Command {
    Init(init::Init),
    Dump(dump::Options),
    Sample(sample::Sample),
    Inspect(inspect::Inspect),
    Show(show::Show),
}

/// Does what the process's arguments say.
pub fn main() -> ExitCode {
    let Cargo::Lungo(command) = Cargo::parse();
    let result = match command {
        Command::Init(init) => init.run(),
        Command::Dump(dump) => dump.run(),
        Command::Sample(sample) => sample.run(),
        Command::Inspect(inspect) => inspect.run(),
        Command::Show(show) => show.run(),
    };
    match result {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            report::error(&error);
            ExitCode::FAILURE
        }
    }
}
