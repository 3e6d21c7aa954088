//! Arguments, files and failures.

use std::{fs, process::Stdio};

use crate::scratch::{Scratch, assert_says, printed};

const CART: (&str, &str) = ("Cart", "def total (prices : List Nat) : Nat := prices.sum\n");
const DUMP: &str = "lean-ir/Shop/Cart.bir";

#[test]
fn mistakes_are_explained_without_lean() {
    let krate = Scratch::empty();
    assert_says(&krate.run("--help", 0), &["init", "dump", "inspect"]);
    assert_says(&krate.run("dump --workspace Shop", 2), &["cannot be used with"]);
    assert_says(&krate.run("dump", 1), &["no dump to refresh", "--workspace"]);
    assert_says(&krate.run("dump Shop", 1), &["no Lake project", "cargo lungo init", "--project"]);
    assert_says(&krate.run("dump ../Shop", 1), &["not a module's name"]);
    assert_says(&krate.run("dump Gone.lean", 1), &["cannot find `Gone.lean`"]);
    assert_says(&krate.run("inspect Shop", 1), &["Shop.bir", "cargo lungo dump Shop"]);
    krate.write(DUMP, "");
    assert_says(&krate.run("inspect Shop.Cart", 1), &["it is empty"]);
    fs::remove_file(krate.path("Cargo.toml")).unwrap();
    assert_says(&krate.run("dump Shop", 1), &["no `Cargo.toml`"]);

    let no_lean = Scratch::with(&[CART]).command("dump Shop.Cart").env("PATH", "").output();
    assert_says(&printed(no_lean.unwrap(), 1), &["cannot find `lake`", "Lean 4.33.0"]);
}

#[test]
fn init_overwrites_nothing() {
    let krate = Scratch::empty();
    krate.write("lean/lean-toolchain", "mine");
    assert_says(&krate.run("init", 1), &["lean-toolchain` is in the way"]);
    assert_eq!(krate.read("lean/lean-toolchain"), b"mine");
    assert_eq!(fs::read_dir(krate.path("lean")).unwrap().count(), 1);
    assert_says(&Scratch::with(&[]).run("init", 1), &["a Lake project already"]);
}

#[test]
fn init_advises_adding_the_library_only_if_it_is_missing() {
    assert_says(&Scratch::empty().run("init", 0), &["cargo add lungo-rt"]);
    let printed = Scratch::empty().with_program("shop", "Verified").run("init", 0);
    assert_says(&printed, &["Dump the module:\n\n    cargo lungo dump Verified"]);
    assert!(!printed.contains("cargo add"));
}

#[test]
fn a_committed_dump_is_found_by_any_spelling() {
    let krate = Scratch::empty();
    let example = lungo_harness::repository().join("examples/lrat-check");
    krate.write("lean-ir/Lrat.bir", fs::read(example.join("lean-ir/Lrat.bir")).unwrap());
    krate.write("lean-ir/._Lrat.bir", "what macOS leaves");
    krate.write("lean/Lrat.lean", fs::read(example.join("lean/Lrat.lean")).unwrap());
    let summary = krate.run("inspect Lrat", 0);
    assert_says(&summary, &["lean/Lrat/Dimacs.lean", "refute"]);
    for path in ["lean/Lrat.lean", "lean-ir/Lrat.bir", "src/../lean/Lrat.lean"] {
        let native = path.replace('/', std::path::MAIN_SEPARATOR_STR);
        assert_eq!(krate.run(&format!("inspect {native}"), 0), summary);
    }
    assert_says(&krate.run("init", 0), &["Created lean/Verified.lean"]);
    let no_lean = krate.command("dump").env("PATH", "").output();
    assert_says(&printed(no_lean.unwrap(), 1), &["cannot find `lake`"]);
}

#[test]
fn inspect_explains_handles_names_and_externs() {
    let krate = Scratch::empty();
    let dumps = lungo_harness::repository().join("ui-tests/lean-ir");
    for (module, line) in [
        ("Types/Data", "Net.Firewall, because its field `rules` holds a handle"),
        ("Names/Clashes", "`Pair.both.value` is `value_1`, not `value`"),
        ("Externs/Lending", "run their Lean body unless Rust supplies them\n  pick"),
    ] {
        let file = format!("{module}.bir");
        krate.write(&format!("lean-ir/{file}"), fs::read(dumps.join(&file)).unwrap());
        let summary = krate.run(&format!("inspect {module}"), 0);
        assert_says(&summary, &[line]);
        assert!(!summary.contains("older format"));
    }
}

#[test]
fn inspect_says_what_a_call_costs() {
    let krate = Scratch::empty();
    let dumps = lungo_harness::repository().join("ui-tests/lean-ir");
    krate.write("classes.bir", fs::read(dumps.join("Instances/Classes.bir")).unwrap());
    assert_says(
        &krate.run("inspect classes.bir", 0),
        &[
            "What a call costs",
            "  totalWeight\n    `items` is converted at each call, unless it is a `Kept`.\n    \
             `Kept` and `Shared` arguments have their references counted, because it can hand a part \
             of them to an instance.\n",
        ],
    );
}

#[test]
#[ignore = "needs Lean"]
fn inspect_says_how_to_get_an_instance() {
    let source = "def same {α : Type} [BEq α] (a b : α) : Bool := a == b\n";
    let krate = Scratch::with(&[("Cart", source)]).with_program("instances", "Shop/Cart");
    let call = "{ let day = || lungo_rt::Fin::<7>::new(3).unwrap(); same(day(), day()) }";
    krate.edit("src/main.rs", "answer()", call);
    krate.run("dump Shop.Cart", 0);
    let summary = krate.run("inspect Shop.Cart", 0);
    assert_says(&summary, &["Instances that Rust has\n  BEq: ", "List α [BEq α]", "`abbrev Row"]);
    assert!(!summary.contains("Fin 7"));
    assert_says(&krate.cargo_run(101), &["Fin<7>", "BEq"]);

    krate.write("lean/Shop/Cart.lean", format!("{source}abbrev Day := Fin 7"));
    krate.run("dump", 0);
    assert_says(&krate.run("inspect Shop.Cart", 0), &["Fin 7"]);
    assert_says(&krate.cargo_run(0), &["answer: true"]);
}

#[test]
fn inspect_says_to_make_an_old_dump_again() {
    let krate = Scratch::empty();
    let frozen = lungo_harness::repository().join("ui-tests/frozen");
    krate.write("old.bir", fs::read(frozen.join("Format1/Frozen.bir")).unwrap());
    assert_says(
        &krate.run("inspect old.bir", 0),
        &[
            "older format 1",
            "run `cargo lungo dump Frozen`",
            "Definitions that are left out\n  chosen: it is noncomputable",
            "Handles\n  Even, because",
        ],
    );
}

#[test]
#[ignore = "needs Lean"]
fn init_makes_a_project_that_dumps_and_inspects() {
    let krate = Scratch::empty();
    assert_says(
        &krate.run("init", 0),
        &["cargo lungo dump Verified", "lean_module!(\"Verified\")"],
    );
    assert_says(&krate.run("dump Verified", 0), &["Dumping Verified", "Wrote lean-ir"]);
    let summary = krate.run("inspect Verified", 0);
    assert_says(&summary, &["clamp (low high x : Nat) : Nat", "Theorems\n  clamp_in_range"]);
    assert_eq!(krate.run("inspect lean/Verified.lean", 0), summary);

    // Git hands a `textconv` command a copy of the file, under any name.
    krate.write("blob", krate.read("lean-ir/Verified.bir"));
    let text = krate.run("inspect --ir blob", 0);
    assert!(text.starts_with(&summary));
    krate.write("lean-ir/Copy.bir", krate.read("blob"));
    assert_says(&krate.run("inspect Copy", 1), &["it is the dump of `Verified`"]);
    assert_says(&text, &["\ndef clamp(", "fap Nat.decLe("]);
}

#[test]
#[ignore = "needs Lean"]
fn the_bytes_depend_on_neither_place_nor_spelling_nor_company() {
    let first = Scratch::with(&[CART]);
    let racers = ["dump Shop.Cart", "dump Shop/Cart"].map(|args| {
        first.command(args).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap()
    });
    for racer in racers {
        printed(racer.wait_with_output().unwrap(), 0);
    }
    assert_eq!(fs::read_dir(first.path("lean-ir/Shop")).unwrap().count(), 1);

    let second = Scratch::with(&[(CART.0, &CART.1.replace('\n', "\r\n"))]);
    let inside = second.command("dump Cart.lean").current_dir(second.path("lean/Shop")).output();
    printed(inside.unwrap(), 0);
    assert!(first.read(DUMP) == second.read(DUMP));
}

#[test]
#[ignore = "needs Lean"]
fn a_dump_changes_only_when_it_must_and_can() {
    let krate = Scratch::with(&[CART]);
    let stamp = || fs::metadata(krate.path(DUMP)).unwrap().modified().unwrap();
    krate.write(DUMP, "damaged");
    assert_says(&krate.run("dump", 0), &["Wrote"]);
    let (old, written) = (krate.read(DUMP), stamp());
    assert_says(&krate.run("dump", 0), &["Unchanged"]);

    assert_says(&krate.run("dump Shop.Kart", 1), &["Kart", "no dump was changed"]);
    krate.write("lean/Shop/Cart.lean", "def total : Nat := \"many\"");
    assert_says(&krate.run("dump", 1), &["Cart.lean:1:19", "Type mismatch", "no dump was changed"]);
    krate.write("lean/Shop/Cart.lean", "def total : Nat := 3");
    assert_says(&krate.run("dump --check", 1), &["Outdated lean-ir", "1 of 1 dumps"]);
    assert!((krate.read(DUMP), stamp()) == (old, written));
}

#[test]
#[ignore = "needs Lean"]
fn a_dot_in_a_file_name_gets_a_hint_that_works() {
    let krate = Scratch::with(&[("Top.v2", "def answer : Nat := 2")]);
    let krate = krate.with_program("dotted", "Shop.Top.v2");
    assert_says(&krate.run("dump Shop.Top.v2", 1), &["did you mean `Shop.«Top.v2»`?"]);
    krate.run("dump Shop.«Top.v2»", 0);
    assert_says(&krate.run("inspect Shop.Top.v2", 1), &["did you mean `Shop.«Top.v2»`?"]);
    assert_says(&krate.cargo_run(101), &["did you mean \"Shop/«Top.v2»\"?"]);
    krate.edit("src/main.rs", "Shop.Top.v2", "Shop/«Top.v2»");
    assert_says(&krate.cargo_run(0), &["answer: 2"]);
}

#[test]
#[ignore = "needs Lean"]
fn a_byte_order_mark_is_named() {
    let krate = Scratch::with(&[CART, ("Till", "import Shop.Cart\ndef bell : Nat := total []")]);
    for file in ["lean/Shop/Cart.lean", "lean/Shop/Till.lean", "lean/lakefile.toml"] {
        let text = String::from_utf8(krate.read(file)).unwrap();
        let marked = format!("\u{feff}{text}");
        let wide = Vec::from_iter(marked.encode_utf16().flat_map(u16::to_le_bytes));
        for (bytes, encoding) in [(marked.as_bytes(), "UTF-8"), (&wide, "UTF-16")] {
            krate.write(file, bytes);
            let cause = format!("`{file}` starts with the byte order mark (BOM) of {encoding}");
            assert_says(&krate.run("dump Shop.Till", 1), &[&cause, "UTF-8 without a BOM"]);
        }
        krate.write(file, text);
    }
}

#[test]
#[ignore = "needs Lean"]
fn a_workspace_remembers_where_each_project_is() {
    let root = Scratch::with(&[CART]);
    root.write("Cargo.toml", "[workspace]\nresolver = \"3\"\nmembers = [\"till\", \"plain\"]\n");
    for name in ["till", "plain"] {
        root.write(&format!("{name}/Cargo.toml"), format!("[package]\nname = \"{name}\"\n"));
        root.write(&format!("{name}/src/lib.rs"), "");
    }
    assert_says(
        &root.run("dump Shop.Cart", 1),
        &["root of a workspace", "--package`: plain, till"],
    );
    assert_says(&root.run("dump Shop.Cart -p tall", 1), &["no crate `tall`", "plain, till"]);
    assert_says(&root.run("init", 1), &["root of a workspace"]);
    let mut dump = root.command("dump Shop.Cart --project ../lean");
    printed(dump.current_dir(root.path("till")).output().unwrap(), 0);
    assert_says(&root.run("dump --workspace --check", 0), &["Unchanged till"]);

    for args in ["dump", "dump Shop.Cart", "dump lean/Shop/Cart.lean", "dump -p till"] {
        assert_says(&root.run(args, 0), &["Unchanged till"]);
    }
    assert_says(&root.run("dump Shop.Cart -p plain --project lean", 0), &["Wrote plain"]);
    assert!(!root.path("lean-ir").exists());
}
