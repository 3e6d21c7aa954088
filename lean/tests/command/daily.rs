//! Edit, dump, test: runs with little to do, watching, and Ctrl-C.

use std::{
    fs::{self, File},
    process::{Command, Stdio},
    thread,
    time::Duration,
};

use crate::job::Job;
use crate::scratch::{Scratch, assert_says, printed};

const CART: (&str, &str) = ("Cart", "def answer : Nat := 1\nnoncomputable def ideal : Nat := 2\n");
const DUMP: &str = "lean-ir/Shop/Cart.bir";

#[test]
#[ignore = "needs Lean"]
fn a_run_with_nothing_to_do_says_one_line_and_cargo_rests() {
    let krate = Scratch::with(&[CART]).with_program("resting", "Shop/Cart");
    assert_says(&krate.run("dump Shop.Cart", 0), &["Left out ideal"]);
    assert_says(&krate.cargo_run(0), &["Compiling resting"]);
    for args in ["dump", "dump Shop/Cart", "dump lean/Shop/Cart.lean"] {
        assert_eq!(krate.run(args, 0).trim(), "Unchanged lean-ir/Shop/Cart.bir");
    }
    assert_says(&krate.run("dump --check", 0), &["Dumping Shop.Cart"]);
    fs::remove_dir_all(krate.path("lean/.lake/lungo")).unwrap();
    let again = krate.run("dump", 0);
    assert_says(&again, &["Dumping", "Unchanged", "Left out 1 as before"]);
    assert!(!again.contains("ideal"));
    assert!(!krate.cargo_run(0).contains("Compiling resting"));

    fs::remove_file(krate.path(DUMP)).unwrap();
    assert_says(&krate.run("dump Shop.Cart Init.Data.Nat.Lcm", 0), &["Wrote lean-ir/Shop"]);
    assert_eq!(krate.run("dump", 0).trim(), "Unchanged 2 dumps");
}

#[test]
#[ignore = "needs Lean"]
fn watching_outlasts_errors_and_follows_new_imports() {
    let krate = Scratch::with(&[CART]);
    krate.write("tax/lakefile.toml", "name = \"tax\"\n[[lean_lib]]\nname = \"Tax\"\n");
    krate.write("tax/Tax.lean", "def tax : Nat := true");
    krate.edit("lean/lakefile.toml", "[[", "[[require]]\nname = \"tax\"\npath = \"../tax\"\n[[");
    let job = Job::start(&mut krate.command("dump Shop.Cart --watch"));
    job.wait_for("Wrote");
    job.wait_for("Watching");
    krate.write("lean/Shop/Cart.lean", "import Tax\ndef total : Nat := tax");
    job.wait_for("Type mismatch");
    job.wait_for("Watching");
    krate.write("tax/Tax.lean", "def tax : Nat := 3");
    job.wait_for("Wrote");
    assert!(krate.dump("Shop/Cart").facts.items.contains_key("total"));
}

#[test]
#[ignore = "needs Lean"]
fn ctrl_c_leaves_no_file_behind() {
    let krate = Scratch::with(&[CART, ("Till", "def bell : Nat := 7")]);
    let names = |dir| {
        let entries = fs::read_dir(krate.path(dir)).into_iter().flatten();
        let mut names = Vec::from_iter(entries.map(|it| it.unwrap().file_name()));
        names.sort();
        names
    };
    fs::create_dir(krate.path("tmp")).unwrap();
    let mut command = krate.command("dump Shop.Cart Shop.Till --project lean");
    command.env("TMPDIR", krate.path("tmp"));
    let mut job = Job::start(&mut command);
    job.wait_for("Dumping");
    thread::sleep(Duration::from_millis(100));
    job.signal("INT");
    assert!(!job.child.wait().unwrap().success());
    assert!(names("tmp").is_empty() && names("lean-ir").is_empty());

    // A pipe in the place of the second dump holds the run up between its two writes.
    fs::create_dir_all(krate.path("lean-ir/Shop")).unwrap();
    krate.tool("lean-ir/Shop", "mkfifo Till.bir");
    let mut job = Job::start(&mut command);
    job.wait_for("Wrote lean-ir/Shop/Cart.bir");
    let pipe = File::create(krate.path("lean-ir/Shop/Till.bir")).unwrap();
    job.signal("INT");
    thread::sleep(Duration::from_millis(100));
    drop(pipe);
    job.wait_for("Wrote lean-ir/Shop/Till.bir");
    job.child.wait().unwrap();
    assert_eq!(names("lean-ir/Shop"), ["Cart.bir", "Till.bir"]);
}

#[test]
#[ignore = "needs Lean"]
#[cfg(target_os = "linux")]
fn a_terminal_shows_how_long_a_step_has_run() {
    let krate = Scratch::with(&[CART]);
    let line = format!("'{}' lungo dump Shop.Cart", env!("CARGO_BIN_EXE_cargo-lungo"));
    let mut script = Command::new("script");
    script.args(["--quiet", "--return", "--command", &line, "/dev/null"]).env("TERM", "xterm");
    let mut output = script.current_dir(krate.path("")).stdin(Stdio::null()).output().unwrap();
    output.stdout.retain(|&byte| byte != 0x1b);
    assert_says(&printed(output, 0), &["Shop.Cart (0s)", "Wrote"]);
}
