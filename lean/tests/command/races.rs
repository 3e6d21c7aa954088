//! Other programs write to the build folder, and the dump still holds the code of its sources.

use std::{
    fs::{self, File},
    thread,
    time::{Duration, Instant},
};

use crate::job::Job;
use crate::scratch::{Scratch, assert_says};

const BUILT: &str = "lean/.lake/build/lib/lean/Shop";

/// Lean code that makes the file `NAME.started`, and then waits for the file `NAME.go`.
fn pause(name: &str) -> String {
    format!(
        "#eval show IO Unit from do\n  IO.FS.writeFile \"{name}.started\" \"\"\n  \
         while !(← System.FilePath.pathExists \"{name}.go\") do IO.sleep 20\n"
    )
}

#[track_caller]
fn wait_until(is_done: impl Fn() -> bool) {
    let deadline = Instant::now() + Duration::from_secs(300);
    while !is_done() {
        assert!(Instant::now() < deadline, "it never happened");
        thread::sleep(Duration::from_millis(20));
    }
}

/// `Shop.Cart` inlines a number from `Shop.Rate`. It is compiled after `Shop.Slow`, which has this text.
/// The folder `old` has a build of `Shop.Rate` with 1111, and the source now has 2222.
fn project(slow: &str) -> Scratch {
    let krate = Scratch::with(&[
        ("Rate", "@[inline] def rate (n : Nat) : Nat := n + 1111"),
        ("Slow", &format!("import Shop.Rate\n{slow}")),
        ("Cart", "import Shop.Slow\ndef price (n : Nat) : Nat := rate n"),
    ]);
    krate.tool("lean", "lake build +Shop.Rate");
    krate.tool("", &format!("cp -R {BUILT} old"));
    krate.edit("lean/Shop/Rate.lean", "1111", "2222");
    krate
}

/// Puts files of the old build in place, each in one step, as Lean does.
fn overwrite(krate: &Scratch, extensions: &[&str]) {
    for extension in extensions {
        krate.write("new", krate.read(&format!("old/Rate.{extension}")));
        fs::rename(krate.path("new"), krate.path(&format!("{BUILT}/Rate.{extension}"))).unwrap();
    }
}

#[track_caller]
fn assert_current(krate: &Scratch) {
    let code = krate.dump("Shop/Cart").code.to_string();
    assert!(code.contains("2222") && !code.contains("1111"), "{code}");
}

#[test]
#[ignore = "needs Lean"]
fn a_module_that_is_overwritten_during_the_build_is_built_again() {
    // What a stray `lean` writes, and what another Lake does.
    for extensions in [&["olean"][..], &["olean", "olean.hash", "trace"]] {
        let krate = project(&pause("slow"));
        let mut job = Job::start(&mut krate.command("dump Shop.Cart"));
        wait_until(|| krate.path("lean/slow.started").exists());
        overwrite(&krate, extensions);
        krate.write("lean/slow.go", "");
        job.wait_for("Restarting");
        assert!(job.child.wait().unwrap().success());
        assert_current(&krate);
    }
}

#[test]
#[ignore = "needs Lean"]
fn so_is_one_that_was_overwritten_before() {
    for setting in ["", "enableArtifactCache = true\n"] {
        let krate = project("");
        krate.edit("lean/lakefile.toml", "[[", &format!("{setting}[["));
        krate.tool("lean", "lake build +Shop.Slow");
        overwrite(&krate, &["olean"]);
        krate.tool("lean", "lake build +Shop.Cart");
        let printed = krate.run("dump Shop.Cart", 0);
        assert_says(&printed, &["Restarting as the compiled form of Shop.Rate changed"]);
        assert_current(&krate);
    }
}

#[test]
#[ignore = "needs Lean"]
fn a_killed_run_leaves_no_lean_behind() {
    let hold = "#eval show IO Unit from do\n  let file ← IO.FS.Handle.mk \"held\" .write\n  \
        file.lock\n  IO.FS.writeFile \"started\" \"\"\n  IO.sleep 600000\n  file.unlock";
    let krate = Scratch::with(&[("Cart", hold)]);
    let mut job = Job::start(&mut krate.command("dump Shop.Cart"));
    wait_until(|| krate.path("lean/started").exists());
    let is_free = || File::open(krate.path("lean/held")).unwrap().try_lock().is_ok();
    assert!(!is_free());
    job.child.kill().unwrap();
    wait_until(is_free);
}
