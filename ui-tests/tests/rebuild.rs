//! Cargo notices a change to a dump or to its Lean sources, and needs neither LF nor the sources.

use std::{fs, path::Path, process::Command};

const FILES: [&str; 3] = ["lean-ir/Phases.bir", "lean/Phases.lean", "lean/Phases/Syntax.lean"];

#[test]
fn a_crate_follows_its_dump_and_sources() {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("rebuild");
    let write = |path: &str, bytes: &[u8]| {
        let path = root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    };
    let restore = |path: &str| write(path, &fs::read(path).unwrap());
    let check = |succeeds: bool, says: &str| {
        let mut cargo = Command::new(env!("CARGO"));
        // The workspace's own folder has the dependencies built already.
        cargo.args(["build", "--offline", "--verbose", "--color=never", "--target-dir"]);
        let output = cargo.arg(root.join("../..")).current_dir(&root).output().unwrap();
        let text = String::from_utf8_lossy(&output.stderr);
        assert!(output.status.success() == succeeds && text.contains(says), "{text}");
    };

    let runtime = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("lungo-runtime");
    let manifest = format!(
        "[package]\nname = \"watcher\"\nedition = \"2024\"\n[workspace]\n\
         [profile.dev]\ndebug = \"line-tables-only\"\n[dependencies]\nlungo-rt.path = {runtime:?}\n"
    );
    write("Cargo.toml", manifest.as_bytes());
    write("Cargo.lock", &fs::read("../Cargo.lock").unwrap());
    write("src/lib.rs", b"lungo_rt::lean_module!(\"Phases\");");
    FILES.into_iter().for_each(restore);
    check(true, "Compiling watcher");
    check(true, "Fresh watcher");

    for path in FILES {
        write(path, &[fs::read(path).unwrap(), b"\n".into()].concat());
        check(false, path);
        restore(path);
        check(true, "Compiling watcher");
    }

    for path in &FILES[1..] {
        let lines = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
        write(path, lines.replace('\n', "\r\n").as_bytes());
    }
    check(true, "Compiling watcher");

    fs::remove_dir_all(root.join("lean")).unwrap();
    check(true, "Compiling watcher");
}

#[test]
fn the_variable_that_names_the_dumps_leaves_a_dependency_alone() {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("redirected");
    let write = |path: &str, bytes: &[u8]| {
        let path = root.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, bytes).unwrap();
    };
    let runtime = Path::new(env!("CARGO_MANIFEST_DIR")).with_file_name("lungo-runtime");
    let manifest = |name: &str, more: &str| {
        let package = format!("[package]\nname = \"{name}\"\nedition = \"2024\"\n");
        format!("{package}[dependencies]\nlungo-rt.path = {runtime:?}\n{more}").into_bytes()
    };
    let top = "inner.path = \"inner\"\n[workspace]\n[profile.dev]\ndebug = \"line-tables-only\"\n";
    write("Cargo.toml", &manifest("outer", top));
    write("Cargo.lock", &fs::read("../Cargo.lock").unwrap());
    write("inner/Cargo.toml", &manifest("inner", ""));
    write("src/lib.rs", b"lungo_rt::lean_module!(\"Phases\");");
    write("inner/src/lib.rs", b"lungo_rt::lean_module!(\"Markup\");");
    for (path, module) in [("elsewhere", "Phases"), ("inner/lean-ir", "Markup")] {
        write(&format!("{path}/{module}.bir"), &fs::read(format!("lean-ir/{module}.bir")).unwrap());
    }
    // Each crate fails if it looks in the other place.
    write("lean-ir/Phases.bir", b"");
    write("elsewhere/Markup.bir", b"");
    let build = |args: &[&str]| {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--offline", "--target-dir"]).arg(root.join("../..")).args(args);
        let output = cargo.env("LUNGO_IR_DIR", root.join("elsewhere")).current_dir(&root).output();
        let output = output.unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    };
    build(&[]);
    fs::remove_file(root.join("elsewhere/Markup.bir")).unwrap();
    write("inner/src/lib.rs", b"lungo_rt::lean_module!(\"Markup\");\n");
    build(&["--workspace"]);
}
