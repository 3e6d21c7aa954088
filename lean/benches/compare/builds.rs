//! What compiling costs: against Lake, from cold, and as a program grows.

use std::fs;
use std::path::Path;
use std::process::Command;

use anyhow::Result;
use lungo_harness::{Native, Outcome, Project};
use lungo_harness::{measure, output_of, repository, tools, write_if_changed};

/// The LRAT example's `main.rs`, in Lean.
const LRAT_MAIN: &str = r#"import Lrat
def main (args : List String) : IO Unit := do
  let [formula, proof] := args | throw (.userError "usage: lrat-check FORMULA.cnf PROOF.lrat")
  IO.ofExcept (Lrat.refute (← IO.FS.readFile formula) (← IO.FS.readBinFile proof))
"#;

/// One part of the growing program, in which `@` stands for the part's number.
pub const PART: &str = r#"
structure Order@ where
  (id : Nat) (price : UInt64) (notes : List String)

def total@ : List Order@ → Except String UInt64
  | [] => .ok @
  | order :: rest => do
    if order.notes.contains "void @" then throw s!"order {order.id} of part @ is void"
    return order.price * @ + (← total@ rest)

def run@ (seed : Nat) : IO Unit := do
  let mut orders : List Order@ := []
  for id in [:seed + @] do
    orders := { id, price := id.toUInt64, notes := [toString (id % 7)] } :: orders
  IO.println (total@ orders)
"#;

pub fn cost(command: &mut Command) -> Result<Outcome> {
    measure(command, b"", 3600)?.successful()
}

/// What a debug build of the program `name` costs. A first one keeps our dependencies out of that.
pub fn rebuild(project: &Project, name: &str) -> Result<Outcome> {
    let mut cargo = project.cargo_build();
    output_of(cargo.args(["--bin", name]).env("CARGO_INCREMENTAL", "0"))?;
    let source = project.root.join(format!("src/{name}.rs"));
    fs::write(&source, fs::read(&source)?)?;
    cost(&mut cargo)
}

/// What its dump costs, and then its build. A first dump keeps Lean's own compilation out of that.
pub fn dump_and_build(project: &Project, name: &str) -> Result<[Outcome; 2]> {
    output_of(project.dump_command().arg(name))?;
    fs::remove_file(project.root.join(format!("lean-ir/{name}.bir")))?;
    Ok([cost(project.dump_command().arg(name))?, rebuild(project, name)?])
}

fn size_stripped(executable: &Path) -> Result<f64> {
    let stripped = tempfile::NamedTempFile::new()?.into_temp_path();
    output_of(Command::new("strip").arg(executable).arg("-o").arg(&stripped))?;
    Ok(fs::metadata(&stripped)?.len() as f64 / 1e3)
}

/// Builds the LRAT example from nothing, with Cargo and with Lake.
pub fn example() -> Result<()> {
    let scratch = tempfile::tempdir()?;
    let [lake, target] = ["lean", "target"].map(|name| scratch.path().join(name));
    let example = repository().join("examples/lrat-check/lean");
    for file in ["Lrat.lean", "Lrat/Dimacs.lean", "Lrat/Proof.lean"] {
        write_if_changed(&lake.join(file), fs::read(example.join(file))?)?;
    }
    let lakefile = fs::read_to_string(example.join("lakefile.toml"))?;
    fs::write(
        lake.join("lakefile.toml"),
        lakefile + "[[lean_exe]]\nname = \"exe\"\nroot = \"Main\"",
    )?;
    fs::write(lake.join("Main.lean"), LRAT_MAIN)?;
    let native = cost(Command::new("lake").args(["build", "exe"]).current_dir(&lake))?;

    let cargo = |args: &[&str]| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.current_dir(repository()).args(args).arg("--package=lrat-check");
        // The workspace asks for less debug information than Cargo's default.
        cost(cargo.env("CARGO_TARGET_DIR", &target).env("CARGO_PROFILE_DEV_DEBUG", "true"))
    };
    let cold = cargo(&["build"])?;
    cargo(&["clean"])?;
    let own = cargo(&["build"])?;
    let release = cargo(&["build", "--release"])?;

    println!("| Building the LRAT example            | CPU s | Wall s | CPU against Lake |");
    println!("|--------------------------------------|------:|-------:|-----------------:|");
    for (what, Outcome { cpu, wall, .. }) in [
        ("lake build, as an executable", &native),
        ("Debug, its own crate", &own),
        ("Debug, cold, with all dependencies", &cold),
        ("Release, cold, with all dependencies", &release),
    ] {
        let ratio = cpu.div_duration_f64(native.cpu);
        println!(
            "| {what:36} | {:5.1} | {:6.1} | {ratio:16.2} |",
            cpu.as_secs_f64(),
            wall.as_secs_f64()
        );
    }

    fs::write(scratch.path().join("empty.rs"), "fn main() { println!(); }")?;
    output_of(Command::new("rustc").args(["-O", "empty.rs"]).current_dir(&scratch))?;
    let empty = size_stripped(&scratch.path().join("empty"))?;
    let ours = size_stripped(&target.join("release/lrat-check"))?;
    let native = size_stripped(&lake.join(".lake/build/bin/exe"))?;
    println!(
        "\nStripped release binary: {ours:.0} kB, which is {:.0} kB more than an empty Rust program. \
         Native Lean's: {native:.0} kB.\n",
        ours - empty
    );
    Ok(())
}

/// Dumps and builds a generated program, and one ten times its size, with everything exported.
pub fn growth() -> Result<()> {
    const SIZES: [(&str, usize); 2] = [("Small", 50), ("Tenfold", 500)];
    let sources = tempfile::tempdir()?;
    for (name, parts) in SIZES {
        let number = |n: usize| PART.replace('@', &n.to_string());
        let lean: String = (0..parts).map(number).collect();
        let calls: String = (0..parts).map(|n| format!("run{n}(1_u8).unwrap();")).collect();
        let rust = format!("lungo_rt::lean_module!({name:?});\nfn main() {{ {calls} }}");
        fs::write(sources.path().join(format!("{name}.lean")), lean)?;
        fs::write(sources.path().join(format!("{name}.rs")), rust)?;
    }
    let project = Project::new(tools!(), "growth", sources.path(), Native::Optimised)?;
    let [small, large] = SIZES.map(|(name, _)| dump_and_build(&project, name));

    println!("| Ten times the program | Small s | Large s | Ratio | Small MB | Large MB | Ratio |");
    println!("|-----------------------|--------:|--------:|------:|---------:|---------:|------:|");
    for (what, (small, large)) in ["Dump", "Debug build"].iter().zip(small?.iter().zip(&large?)) {
        let [t, u] = [small, large].map(|outcome| outcome.cpu.as_secs_f64());
        let [m, n] = [small, large].map(|outcome| outcome.peak_memory as f64 / 1e6);
        println!(
            "| {what:21} | {t:7.1} | {u:7.1} | {:5.1} | {m:8.0} | {n:8.0} | {:5.1} |",
            u / t,
            n / m
        );
    }
    println!();
    Ok(())
}
