//! Lake's artifact cache under elan, and the cache that holds the worker.

use std::{env, fs, path::Path, process::Command};

use crate::scratch::{Scratch, assert_says, printed};

#[test]
#[ignore = "needs Lean"]
fn under_elan_a_changed_include_is_compiled_again() {
    let krate = Scratch::with(&[("Cart", "def unit : String := include_str \"unit.txt\"")]);
    krate.edit("lean/lakefile.toml", "[[", "enableArtifactCache = true\n[[");
    // Like elan's proxy, this sets two variables and runs the toolchain's own program.
    let (home, lean) = (krate.path("elan"), krate.tool("", "lean --print-prefix"));
    let proxy = format!(
        "#!/bin/sh\nELAN_HOME={home:?} ELAN_TOOLCHAIN=mine exec \"{}/bin/lake\" \"$@\"\n",
        lean.trim()
    );
    krate.write("proxy", proxy);
    krate.tool("", "mkdir bin");
    krate.tool("", "install proxy bin/lake");
    let path = env::var_os("PATH").unwrap();
    let path = env::join_paths([krate.path("bin")].into_iter().chain(env::split_paths(&path)));
    let run = |args, code| {
        let mut command = krate.command(args);
        command.env("PATH", path.as_ref().unwrap()).env_remove("LAKE_CACHE_DIR");
        printed(command.output().unwrap(), code)
    };

    krate.write("lean/Shop/unit.txt", "pounds");
    run("dump Shop.Cart", 0);
    assert!(home.join("toolchains/mine/lake/cache/outputs").exists());
    krate.write("lean/Shop/unit.txt", "euros");
    assert_says(&run("dump --check", 1), &["Outdated"]);
    run("dump", 0);
    assert_says(&krate.run("inspect --ir Shop.Cart", 0), &["\"euros\""]);
}

#[test]
#[ignore = "needs Lean"]
#[cfg(target_os = "linux")]
fn a_worker_that_is_partly_deleted_is_built_again() {
    let krate = Scratch::with(&[("Cart", "def answer : Nat := 1")]);
    krate.run("dump Shop.Cart", 0);
    let run = |code| {
        let mut command = krate.command("dump --check");
        printed(command.env("XDG_CACHE_HOME", krate.path("user")).output().unwrap(), code)
    };
    // While a file is in the way, the error names the worker's folder. A copy then spares a whole build.
    krate.write("user", "");
    let error = run(1);
    let worker = Path::new(error.split('`').find(|it| it.contains("worker-")).unwrap());
    fs::remove_file(krate.path("user")).unwrap();
    fs::create_dir_all(krate.path("user/lungo")).unwrap();
    let shared = dirs::cache_dir().unwrap().join("lungo").join(worker.file_name().unwrap());
    let lock = fs::File::open(shared.join("lungo.lock")).unwrap();
    lock.lock().unwrap();
    printed(Command::new("cp").arg("-Rp").args([&shared, worker]).output().unwrap(), 0);
    drop(lock);
    assert!(!run(0).contains("Building the worker"));

    let compiled = worker.join(".lake/build/lib/lean/LungoWorker");
    fs::remove_file(worker.join("Main.lean")).unwrap();
    fs::remove_file(compiled.join("Scope.ir")).unwrap();
    fs::write(compiled.join("Start.olean"), "cut").unwrap();
    assert_says(&run(0), &["Building the worker", "Unchanged"]);
    assert!(!run(0).contains("Building the worker"));
}
