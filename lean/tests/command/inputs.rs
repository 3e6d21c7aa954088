//! Real Lake projects: every input that can change the code makes its dump stale.

use std::{fs, process::Command};

use crate::scratch::{Scratch, assert_says, printed};

const COMMIT: &str = "git -c user.name=test -c user.email=test@example.org commit -qam change";

/// The program does not build, and its one error blames `file`.
#[track_caller]
fn assert_stale(krate: &Scratch, file: &str) {
    let printed = krate.cargo_run(101);
    assert_says(&printed, &[&format!("`{file}` has changed"), "due to 1 previous error"]);
}

fn library(name: &str) -> String {
    format!("name = \"{}\"\n[[lean_lib]]\nname = \"{name}\"\n", name.to_lowercase())
}

#[test]
#[ignore = "needs Lean"]
fn dependencies_options_and_the_toolchain() {
    let cart = "import Tax\nimport Fee\ndef answer : Nat := tax + fee";
    let krate = Scratch::with(&[("Cart", cart)]).with_program("dependencies", "Shop/Cart");
    for (name, value) in [("Tax", 1), ("Fee", 10), ("Unused", 0)] {
        let dir = name.to_lowercase();
        krate.write(&format!("{dir}/lakefile.toml"), library(name));
        krate.write(&format!("{dir}/{name}.lean"), format!("def {dir} : Nat := {value}"));
    }
    for dir in ["fee", "unused"] {
        for line in ["git init -qb main", "git add .", COMMIT] {
            krate.tool(dir, line);
        }
    }
    let (fee, unused) = (krate.path("fee"), krate.path("unused"));
    let lakefile = format!(
        "import Lake\nopen Lake DSL\npackage shop where\n  leanOptions := #[⟨`autoImplicit, true⟩]\n\
         require tax from \"../tax\"\nrequire fee from git {fee:?} @ \"main\"\n\
         require unused from git {unused:?} @ \"main\"\nlean_lib Shop\n"
    );
    fs::remove_file(krate.path("lean/lakefile.toml")).unwrap();
    krate.write("lean/lakefile.lean", &lakefile);
    let version = krate.tool("", "lean --short-version");
    let toolchain = format!("leanprover/lean4:v{}", version.trim());
    krate.write("lean/lean-toolchain", &toolchain);
    krate.run("dump Shop.Cart", 0);
    assert_says(&krate.cargo_run(0), &["answer: 11"]);

    for (file, old, new) in [
        ("lean/lakefile.lean", "true", "false"),
        ("lean/lean-toolchain", &toolchain, "leanprover/lean4:v4.99.0"),
        ("lean/../tax/lakefile.toml", "\"Tax\"", "\"Tax\"\nleanOptions.autoImplicit = false"),
    ] {
        krate.edit(file, old, new);
        assert_stale(&krate, file);
        krate.edit(file, new, old);
    }

    krate.write("lean/lakefile.lean", lakefile + "\n@[default_target] lean_exe demo\n");
    krate.edit("tax/lakefile.toml", "[[", "[[lean_exe]]\nname = \"audit\"\n[[");
    krate.edit("unused/Unused.lean", "0", "2");
    krate.tool("unused", COMMIT);
    krate.tool("lean", "lake update unused");
    assert_says(&krate.cargo_run(0), &["answer: 11"]);

    krate.edit("fee/Fee.lean", "10", "20");
    krate.tool("fee", COMMIT);
    krate.tool("lean", "lake update fee");
    assert_stale(&krate, "lean/lake-manifest.json");
    assert_says(&krate.run("dump", 0), &["Wrote"]);
    assert_says(&krate.cargo_run(0), &["answer: 21"]);
}

#[test]
#[ignore = "needs Lean"]
fn included_files_and_declared_inputs() {
    let text = "def place : System.FilePath := \"computed.txt\"\n\
        @[inline] def text : String := (include_str \"..\" / \"plain.txt\") ++ (include_str place)";
    let cart =
        "import Shop.Text\n#eval IO.FS.readFile \"declared.txt\"\ndef answer : String := text";
    let krate =
        Scratch::with(&[("Text", text), ("Cart", cart)]).with_program("included", "Shop/Cart");
    let declared =
        "needs = [\"table\"]\n[[input_file]]\nname = \"table\"\npath = \"declared.txt\"\n";
    krate.write("lean/lakefile.toml", library("Shop") + declared);
    let files = ["lean/plain.txt", "lean/Shop/computed.txt", "lean/declared.txt"];
    files.iter().for_each(|file| krate.write(file, "old"));
    krate.run("dump Shop.Cart", 0);
    for file in files {
        krate.write(file, "new");
        assert_stale(&krate, file);
        krate.write(file, "old");
    }
    krate.write(files[0], "new");
    assert_says(&krate.run("dump --check", 1), &["Outdated"]);
    krate.write(files[1], "er");
    krate.run("dump", 0);
    assert_says(&krate.cargo_run(0), &["answer: newer"]);
}

#[test]
#[ignore = "needs Lean"]
fn the_line_ends_of_an_included_file_count() {
    let cart = "def answer : Nat := (include_str \"rows.txt\").length";
    let krate = Scratch::with(&[("Cart", cart)]).with_program("line-ends", "Shop/Cart");
    let advice =
        ["only the line ends of `lean/Shop/rows.txt` differ", "`-text` in `.gitattributes`"];
    krate.write("lean/Shop/rows.txt", "a\nb\n");
    krate.run("dump Shop.Cart", 0);
    krate.write("lean/Shop/rows.txt", "a\r\nb\r\n");
    assert_says(&krate.run("dump --check", 1), &advice);
    assert_says(&krate.cargo_run(101), &advice);
    krate.run("dump", 0);
    assert_says(&krate.cargo_run(0), &["answer: 6"]);
    krate.write("lean/Shop/rows.txt", "a\nc\n");
    assert!(!krate.cargo_run(101).contains("line ends"));
}

#[test]
#[ignore = "needs Lean"]
fn a_vendored_crate_is_not_compared_with_the_files_around_it() {
    let author = Scratch::with(&[("Cart", "def answer : Nat := 1")]);
    let package = "[package]\nname = \"till\"\nversion = \"0.1.0\"\nedition = \"2024\"\n";
    author.write("Cargo.toml", "[workspace]\nresolver = \"3\"\nmembers = [\"crates/till\"]\n");
    author.write("crates/till/Cargo.toml", package);
    author.write("crates/till/src/lib.rs", "lungo_rt::lean_module!(\"Shop/Cart\");");
    author.run("dump Shop.Cart --project lean", 0);
    for line in ["git init -qb main", "git add Cargo.toml crates", COMMIT] {
        author.tool("", line);
    }

    // The dump's project is `../../lean`, and from `vendor/till` that is the user's own.
    let user = Scratch::with(&[("Cart", "def answer : Nat := 2")]);
    let source = format!("file://{}", author.path("").display()).replace(' ', "%20");
    user.edit("Cargo.toml", "[workspace]", &format!("[dependencies]\ntill.git = {source:?}"));
    let mut cargo = Command::new(env!("CARGO"));
    cargo.arg("vendor").env("CARGO_HOME", user.path("home")).current_dir(user.path(""));
    printed(cargo.output().unwrap(), 0);

    // The runtime is not published, so only now can the copy name it.
    let user = user.with_program("vendoring", "");
    let runtime = lungo_harness::repository().join("lungo-runtime");
    let manifest = format!("{package}[dependencies]\nlungo-rt.path = {runtime:?}\n");
    user.write("vendor/till/Cargo.toml", manifest);
    user.edit("Cargo.toml", "[dependencies]", "[dependencies]\ntill.path = \"vendor/till\"");
    user.write("src/main.rs", "fn main() { println!(\"answer: {}\", till::answer()); }");
    assert_says(&user.cargo_run(0), &["answer: 1"]);
}

#[test]
#[ignore = "needs Lean"]
fn a_packaged_crate_is_told_from_one_with_a_backup_of_its_manifest() {
    let project = Scratch::with(&[("Cart", "def answer : Nat := 1")]);
    let krate = Scratch::empty().with_program("merged", "Shop/Cart");
    let mut dump = krate.command("dump Shop.Cart --project");
    printed(dump.arg(project.path("lean")).output().unwrap(), 0);
    project.edit("lean/Shop/Cart.lean", "1", "2");
    krate.write("Cargo.toml.orig", krate.read("Cargo.toml"));
    assert_says(&krate.cargo_run(101), &["Cart.lean` has changed"]);

    let plain = Scratch::empty();
    plain.edit("Cargo.toml", "edition", "version = \"0.1.0\"\nedition");
    plain.tool("", "cargo package --offline --target-dir target");
    let packaged = plain.read("target/package/shop-0.1.0/Cargo.toml");
    let heading = packaged.split_inclusive(|&byte| byte == b'\n').next().unwrap();
    krate.write("Cargo.toml", [heading, &krate.read("Cargo.toml")].concat());
    assert_says(&krate.cargo_run(0), &["answer: 1"]);
}

#[test]
#[ignore = "needs Lean"]
fn a_file_of_the_same_name_in_a_dependency_is_not_taken_for_the_module() {
    let cart = "import Tax\nimport Shop.Base\ndef answer : Nat := tax + base";
    let krate = Scratch::with(&[("Cart", cart), ("Base", "def base : Nat := 10")])
        .with_program("namesakes", "Shop/Cart");
    // The dependency built both modules before they moved to the project, and has kept the files.
    krate.write("tax/lakefile.toml", library("Tax") + "[[lean_lib]]\nname = \"Shop\"\n");
    krate.write("tax/Tax.lean", "def tax : Nat := 1");
    krate.write("tax/Shop/Cart.lean", cart.replace('+', "*"));
    krate.write("tax/Shop/Base.lean", "def base : Nat := 500");
    krate.tool("tax", "lake build Shop.Cart");
    krate.write("tax/lakefile.toml", library("Tax"));
    krate.edit("lean/lakefile.toml", "[[", "[[require]]\nname = \"tax\"\npath = \"../tax\"\n[[");
    krate.run("dump Shop.Cart", 0);
    assert_says(&krate.cargo_run(0), &["answer: 11\n"]);

    // Now only the first part of this module's name is in the dependency too.
    krate.write("lean/Shop/More.lean", "def more : Nat := 20");
    krate.write("lean/Shop/Base.lean", "import Shop.More\ndef base : Nat := more");
    assert_stale(&krate, "lean/Shop/Base.lean");
    krate.run("dump", 0);
    assert_says(&krate.cargo_run(0), &["answer: 21\n"]);
}

#[test]
#[ignore = "needs Lean"]
fn neither_an_executable_nor_an_old_build_stands_in_for_an_import() {
    let krate = Scratch::with(&[("Cart", "import Tax\ndef answer : Nat := tax")]);
    krate.write("tax/lakefile.toml", library("Tax"));
    krate.write("tax/Tax.lean", "def tax : Nat := 1");
    krate.write("lean/Tax.lean", "def tax : Nat := 500");
    let executable = "[[lean_exe]]\nname = \"till\"\nroot = \"Tax\"\n";
    let require = "[[require]]\nname = \"tax\"\npath = \"../tax\"\n";
    krate.edit("lean/lakefile.toml", "[[", &format!("{require}{executable}[["));
    assert_says(&krate.run("dump Shop.Cart", 1), &["Tax is both", "another name"]);

    krate.edit("lean/lakefile.toml", executable, "");
    krate.write("tax/lakefile.toml", library("Duty"));
    for source in ["tax/Tax.lean", "lean/Tax.lean"] {
        fs::remove_file(krate.path(source)).unwrap();
    }
    assert_says(&krate.run("dump Shop.Cart", 1), &["Tax has no source", "`lake clean`"]);
}

/// From Lean 4.35, `copy = true` does this. Here an override sends Lake to the copy.
#[test]
#[ignore = "needs Lean"]
fn a_path_dependency_that_lake_copies_counts_where_it_is_edited() {
    let krate = Scratch::with(&[("Cart", "import Tax\ndef answer : Nat := tax")]);
    let copy = |rate: u32| {
        krate.write("lean/.lake/packages/tax/lakefile.toml", library("Tax"));
        krate.write("lean/.lake/packages/tax/Tax.lean", format!("def tax : Nat := {rate}"));
    };
    krate.write("tax/lakefile.toml", library("Tax"));
    krate.write("tax/Tax.lean", "def tax : Nat := 1");
    krate.edit("lean/lakefile.toml", "[[", "[[require]]\nname = \"tax\"\npath = \"../tax\"\n[[");
    krate.run("dump Shop.Cart", 0);
    copy(1);
    krate.write("lean/.lake/package-overrides.json", krate.read("lean/lake-manifest.json"));
    krate.edit("lean/.lake/package-overrides.json", "../tax", ".lake/packages/tax");
    krate.run("dump", 0);
    assert_eq!(krate.dump("Shop/Cart").sources[0].path, "../tax/Tax.lean");
    assert!(krate.path("lean/.lake/packages/tax/.lake/build").exists());

    krate.write("tax/Tax.lean", "def tax : Nat := 2");
    assert_says(&krate.run("dump", 1), &["`tax/Tax.lean` differs", "`lake update tax`"]);
    copy(2);
    assert_says(&krate.run("dump", 0), &["Wrote"]);
}

#[test]
#[ignore = "needs Lean"]
fn the_artifact_cache_may_hold_the_only_build() {
    let base = "module\nprivate def secret : Nat := 2\npublic def base : Nat := secret";
    let cart = "module\nimport Shop.Base\npublic def answer : String := toString base ++ \"x\"";
    let krate =
        Scratch::with(&[("Base", base), ("Cart", cart)]).with_program("cached", "Shop/Cart");
    krate.edit("lean/lakefile.toml", "[[", "enableArtifactCache = true\n[[");
    let clean = || fs::remove_dir_all(krate.path("lean/.lake/build")).unwrap();
    krate.run("dump Shop.Cart", 0);
    clean();
    assert_says(&krate.run("dump lean/Shop/Cart.lean", 0), &["Dumping", "Unchanged"]);
    assert!(!krate.path("lean/.lake/build/lib/lean/Shop/Base.olean").exists());
    assert_eq!(krate.run("dump", 0).lines().count(), 1);

    // The cache's build of a module is no good once a file that it includes has changed.
    krate.edit("lean/Shop/Cart.lean", "\"x\"", "include_str \"unit.txt\"");
    krate.write("lean/Shop/unit.txt", " pounds");
    krate.run("dump", 0);
    krate.write("lean/Shop/unit.txt", " euros");
    clean();
    krate.run("dump", 0);
    assert_says(&krate.cargo_run(0), &["answer: 2 euros"]);
}

#[test]
#[ignore = "needs Lean"]
fn a_source_that_is_saved_during_a_dump_is_built_again() {
    // Each of these is saved while Lean compiles it.
    let once =
        "def answer : Nat := 1\n#eval IO.FS.writeFile \"Shop/Once.lean\" \"def answer : Nat := 2\"";
    let ever = "#eval IO.FS.withFile \"Shop/Ever.lean\" .append (·.putStr \" \")";
    let krate = Scratch::with(&[("Once", once), ("Ever", ever)]).with_program("saved", "Shop/Once");
    assert_says(&krate.run("dump Shop.Once", 0), &["Restarting as `lean/Shop/Once.lean` changed"]);
    assert_says(&krate.cargo_run(0), &["answer: 2"]);
    assert_says(&krate.run("dump Shop.Ever", 1), &["Ever.lean` keeps changing"]);
    assert!(!krate.path("lean-ir/Shop/Ever.bir").exists());
}
