//! `cargo lungo`.

use std::{env, path::PathBuf, process::ExitCode};

use clap::Parser;
use lungo_dump::{Crate, Module, Project};

#[derive(Parser)]
#[command(bin_name = "cargo")]
enum Cargo {
    /// Turn Lean 4 modules into dumps for the `lean_module!` macro
    #[command(subcommand, version)]
    Lungo(Command),
}

#[derive(clap::Subcommand)]
enum Command {
    /// Build Lean modules and write their dumps under `lean-ir/`
    Dump {
        /// As `Shop.Cart` or `Shop/Cart`
        #[arg(required = true)]
        modules: Vec<Module>,
        /// The folder of the Lake project [default: the crate's `lean/`]
        #[arg(long, value_name = "DIR")]
        project: Option<PathBuf>,
        /// Try a version of Lean that lungo would refuse
        #[arg(long)]
        allow_untested_lean: bool,
    },
}

fn run(command: Command) -> anyhow::Result<()> {
    let Command::Dump { modules, project, allow_untested_lean } = command;
    let krate = Crate::around(&env::current_dir()?)?;
    let project = project.unwrap_or_else(|| krate.dir().join("lean"));
    let dumps = Project::open(&project, allow_untested_lean)?.dump(&modules, &krate)?;
    dumps.iter().try_for_each(|dump| krate.save(dump))
}

fn main() -> ExitCode {
    let Cargo::Lungo(command) = Cargo::parse();
    match run(command) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            lungo_dump::report_error(&error);
            ExitCode::FAILURE
        }
    }
}
