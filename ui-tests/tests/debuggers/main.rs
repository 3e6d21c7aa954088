//! A release build as gdb, perf and Rust's backtraces show it. The program is `program.in`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

/// Where the program has its invocation.
const INVOCATION: &str = "src/main.rs:2";

/// The program with no debug information, with line tables, and with all of it.
static BUILDS: LazyLock<[PathBuf; 3]> =
    LazyLock::new(|| ["none", "line-tables-only", "full"].map(build));

fn build(debuginfo: &str) -> PathBuf {
    let here = Path::new(env!("CARGO_MANIFEST_DIR"));
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("debuggers");
    let runtime = here.with_file_name("lungo-runtime");
    let manifest = format!(
        "[package]\nname = \"store\"\nedition = \"2024\"\n[workspace]\n\
         [dependencies]\nlungo-rt.path = {runtime:?}\n"
    );
    fs::create_dir_all(root.join("src")).unwrap();
    fs::write(root.join("Cargo.toml"), manifest).unwrap();
    fs::write(root.join("src/main.rs"), include_str!("program.in")).unwrap();
    fs::copy(here.with_file_name("Cargo.lock"), root.join("Cargo.lock")).unwrap();
    // The flags are for this crate alone, so that the workspace's own folder can serve its dependencies.
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["rustc", "--release", "--offline", "--target-dir=../..", "--"]);
    cargo.args(["-Cstrip=none", "-Cforce-frame-pointers", &format!("-Cdebuginfo={debuginfo}")]);
    printed(cargo.env("LUNGO_IR_DIR", here.join("lean-ir")).current_dir(&root));
    let program = root.join(format!("store-{debuginfo}"));
    fs::copy(root.join("../../release/store"), &program).unwrap();
    program
}

/// All that `command` prints. It must succeed.
#[track_caller]
fn printed(command: &mut Command) -> String {
    let output = command.output().unwrap_or_else(|error| panic!("cannot run {command:?}: {error}"));
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    assert!(output.status.success(), "{command:?}: {text}");
    text
}

#[track_caller]
fn assert_in_order(text: &str, phrases: &[&str]) {
    phrases.iter().fold(text, |rest, phrase| {
        rest.split_once(phrase).unwrap_or_else(|| panic!("no {phrase:?} in its turn in:\n{text}")).1
    });
}

#[test]
fn failures_have_places_without_debug_information() {
    for (task, phrases) in [
        ("index", ["index out of bounds", "in `Store.cell` (Places.lean:"]),
        ("overflow", ["overflowed its stack", "in `Store.descend` (Places.lean:"]),
        ("power", ["exponent is too big", "in `Store.power` (Places.lean:"]),
        ("stop", ["ran out of memory", "in `Store.counted` (Places.lean:"]),
    ] {
        let mut program = Command::new(&BUILDS[0]);
        assert_in_order(&printed(program.arg(task).env("LEAN_STACK_SIZE_KB", "1024")), &phrases);
    }
}

#[test]
fn a_backtrace_goes_from_lean_to_the_rust_caller() {
    let backtrace = |build: &Path| {
        let variables = [("RUST_BACKTRACE", "1"), ("LEAN_STACK_SIZE_KB", "1")];
        printed(Command::new(build).arg("overflow").envs(variables))
    };
    assert_in_order(&backtrace(&BUILDS[0]), &["__lungo::l_Store_descend\n", "store::rust_caller"]);
    let text = backtrace(&BUILDS[1]);
    assert_in_order(&text, &["l_Store_descend\n", INVOCATION, "rust_caller"]);
    assert!(!text.contains("lungo-runtime/src/lib.rs"), "{text}");
}

#[test]
fn gdb_stops_at_a_lean_name_and_finds_the_rust_caller() {
    // With all debug information, the `rbreak` of gdb 13 cannot stop in a Rust function.
    let [by_name, by_path] =
        ["rbreak l_.*Store.apply_sub2", "break store::lean::__lungo::l_Store_apply_sub2"];
    for (index, (build, breakpoint)) in BUILDS.iter().zip([by_name, by_name, by_path]).enumerate() {
        let mut gdb = Command::new("gdb");
        gdb.args(["-batch", "-nx", "-iex=set debuginfod enabled off"]);
        gdb.args(["-ex", breakpoint, "-ex=run apply", "-ex=backtrace"]);
        let text = printed(gdb.arg(build));
        assert_in_order(&text, &["hit Breakpoint", "#0 ", "l_Store_apply_sub2", "rust_caller"]);
        assert!(!text.contains("l_Store_apply_sub1"), "{text}");
        let innermost = text.lines().find(|line| line.starts_with("#0 ")).unwrap();
        assert!(index == 0 || innermost.ends_with(INVOCATION), "{text}");
    }
}

#[test]
fn perf_tells_definitions_apart_and_finds_the_rust_caller() {
    let data = BUILDS[0].with_file_name("perf.data");
    let mut record = Command::new("perf");
    record.args([
        "record",
        "--no-buildid-cache",
        "--event=cpu-clock:u",
        "--call-graph=fp",
        "--output",
    ]);
    printed(record.arg(&data).arg(&BUILDS[0]).arg("apply"));
    let stacks =
        printed(Command::new("perf").args(["script", "--fields=ip,sym", "--input"]).arg(&data));
    for name in ["l_Store_apply_sub1", "l_Store_apply_sub2"] {
        let symbol = format!(" store::lean::__lungo::{name}\n");
        let own = Vec::from_iter(stacks.split("\n\n").filter(|stack| stack.contains(&symbol)));
        let whole = own.iter().filter(|stack| stack.contains("store::rust_caller")).count();
        assert!(whole >= 10 && 2 * whole > own.len(), "{name}: {whole} of {} stacks", own.len());
    }
}
