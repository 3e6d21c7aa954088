//! How much of Lean's own library lungo exports, and that all of it compiles with warnings denied.
//!
//! `docs/testing.md` describes the variables.

mod parts;
mod tally;

use std::fmt::Write;
use std::{env, fs};

use anyhow::{Context, Result, ensure};
use lungo_harness::{Native, Project, env_words, in_parallel, output_of, tools, write_if_changed};

use parts::{Library, Part};
use tally::Tally;

const FEW: &str =
    "Init.Data.Ord.Basic Std.Data.HashSet.Basic Lean.Data.Json.Basic Lake.Toml.Data.Dict";
const ALL: &str = "Init Std Lake Lean.Data Lean.Util";
/// How many modules may share a dump, unless `LUNGO_SURVEY_PART` says otherwise.
const PART: usize = 60;
const MOST_LEFT_OUT: f64 = 2.0;

fn roots() -> Vec<String> {
    let asked = env_words("LUNGO_SURVEY").join(" ");
    let roots = match asked.as_str() {
        "" => FEW,
        "all" => ALL,
        named => named,
    };
    roots.split_whitespace().map(str::to_owned).collect()
}

fn dump(project: &Project, Part { module, size }: &Part) -> Result<Tally> {
    output_of(project.dump_command().arg(module))?;
    let bytes = fs::read(project.root.join(format!("lean-ir/{}.bir", module.replace('.', "/"))))?;
    let tally = Tally::of(&lungo_ir::file::decode(&bytes)?);
    println!("{module:52} {size:3} modules {:6} kB: {tally}", bytes.len() / 1000);
    Ok(tally)
}

/// Compiles each dump as a library of its own, and says whether all did. rustc prints its errors.
fn compile(project: &Project, modules: &[&str]) -> Result<bool> {
    let mut manifest = fs::read_to_string(project.root.join("Cargo.toml"))?;
    for module in modules {
        let name = module.replace('.', "_").to_lowercase();
        let source = format!("#![deny(warnings)]\nlungo_rt::lean_module!({module:?});\n");
        write_if_changed(&project.root.join(format!("src/{name}.rs")), source)?;
        writeln!(manifest, "[[example]]\nname = {name:?}\npath = \"src/{name}.rs\"")?;
        writeln!(manifest, "crate-type = [\"lib\"]")?;
    }
    fs::write(project.root.join("Cargo.toml"), manifest)?;
    let mut cargo =
        project.cargo(if env_words("LUNGO_SURVEY_CHECK") == ["1"] { "check" } else { "build" });
    cargo.args(["--examples", "--keep-going", "--features=lungo-rt/net"]);
    Ok(cargo.env("CARGO_INCREMENTAL", "0").status()?.success())
}

#[test]
#[ignore = "needs Lean"]
fn the_library_is_exported_and_compiles() -> Result<()> {
    let limit = env::var("LUNGO_SURVEY_PART").map_or(Ok(PART), |limit| limit.parse());
    let library = Library::read(&roots())?;
    let parts = library.parts(limit.context("LUNGO_SURVEY_PART must be a number")?);
    let project = Project::new(tools!(), "survey", tempfile::tempdir()?.path(), Native::Quick)?;
    write_if_changed(&project.root.join("src/lib.rs"), "")?;

    let tallies = in_parallel(&parts, |part| {
        dump(&project, part).inspect_err(|error| println!("{}: no dump: {error}", part.module))
    });
    let (mut total, mut dumped, mut failed) = (Tally::default(), Vec::new(), Vec::new());
    for (part, tally) in parts.iter().zip(tallies) {
        if tally.is_ok() { &mut dumped } else { &mut failed }.push(part.module.as_str());
        total.add(tally.unwrap_or_default());
    }
    print!("\n{}", total.reasons());
    println!("{} modules in {} parts: {total}", library.size(), parts.len());

    let compiles = compile(&project, &dumped)?;
    ensure!(failed.is_empty(), "these could not be dumped: {}", failed.join(" "));
    ensure!(compiles, "some parts do not compile; rustc's errors are above");
    ensure!(total.percent_left_out() <= MOST_LEFT_OUT, "more than {MOST_LEFT_OUT}% is left out");
    Ok(())
}
