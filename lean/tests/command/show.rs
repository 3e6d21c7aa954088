//! `cargo lungo show`, on committed dumps.

use std::fs;

use lungo_harness::repository;

use crate::scratch::{Scratch, assert_says, printed};

/// A crate with these dumps, by their paths under `ui-tests`.
fn with_dumps(paths: &[&str]) -> Scratch {
    let krate = Scratch::empty();
    for path in paths {
        let bytes = fs::read(repository().join("ui-tests").join(path)).unwrap();
        let module = lungo_ir::file::decode(&bytes).unwrap().module;
        krate.write(&format!("lean-ir/{}.bir", module.replace('.', "/")), bytes);
    }
    krate
}

/// The line that gives the position of `Store.name`, from the Lean source.
fn position(name: &str) -> String {
    let source = fs::read_to_string(repository().join("ui-tests/lean/Places.lean")).unwrap();
    let line = 1 + source.lines().position(|line| line.contains(&format!("def {name} "))).unwrap();
    format!("Store.{name} at lean/Places.lean:{line}\n")
}

#[test]
fn a_name_and_its_symbols_lead_to_position_ir_and_rust() {
    let krate = with_dumps(&["lean-ir/Places.bir"]);
    let text = krate.run("show Store.apply₂", 0);
    assert!(text.starts_with(&position("apply₂")), "{text}");
    assert_says(
        &text,
        &["\nIR\ndef Store.apply₂(", "fap UInt64.xor", "unsafe fn l_Store_apply_sub2("],
    );
    assert!(!text.contains("apply₁") && !text.contains("apply_sub1"), "{text}");
    assert_eq!(krate.run("show apply₂", 0), text);
    for symbol in [
        "app::__lungo::l_Store_apply_sub2__entry+0x1c",
        "_ZN3app7__lungo18l_Store_apply_sub217h00E",
    ] {
        let by_symbol = krate.run(&format!("show {symbol}"), 0);
        assert!(by_symbol.starts_with(&position("apply₂")), "{by_symbol}");
        assert_says(&by_symbol, &["def Store.apply₂(", "unsafe fn l_Store_apply_sub2("]);
    }
}

#[test]
fn copies_are_shown_with_their_source() {
    let krate = with_dumps(&["lean-ir/Places.bir"]);
    let inlined = krate.run("show Store.cell", 0);
    assert_says(
        &inlined,
        &[&position("cell"), "into which it is inlined\nunsafe fn l_Store_sumTo("],
    );

    let looping = krate.run("show Store.sumAt", 0);
    let start = looping.find("l_List_forIn").expect("it has the library's loop");
    let symbol = looping[start..].split('(').next().unwrap();
    assert_says(&looping, &["def List.forIn'.loop._at_.Store.sumAt."]);
    let copy = krate.run(&format!("show {symbol}"), 0);
    assert_says(&copy, &["List.forIn'.loop at Init/", &format!("used by {}", position("sumAt"))]);
}

#[test]
fn an_old_dump_shows_what_it_knows() {
    let krate = with_dumps(&["frozen/Format1/Frozen.bir"]);
    let dump = krate.dump("Frozen");
    let (name, item) = (dump.facts.items.iter())
        .find(|(name, item)| {
            item.position.is_some() && dump.code.decls.iter().any(|it| it.name == **name)
        })
        .unwrap();
    let text = krate.run(&format!("show {name}"), 0);
    let position = format!("{}\n", item.position.as_ref().unwrap());
    assert_says(&text, &[&position, "run `cargo lungo dump Frozen`", &format!("def {name}(")]);
}

#[test]
fn several_dumps_and_wrong_queries() {
    assert_says(&Scratch::empty().run("show total", 1), &["has no dump", "cargo lungo dump"]);
    let krate = with_dumps(&["frozen/Format1/Holes.bir", "lean-ir/Places.bir"]);
    assert_says(
        &krate.run("show IO.Error.toString", 0),
        &["This is from Format1.Holes", "its module: Places"],
    );
    assert!(!krate.run("show IO.Error.toString Places", 0).contains("This is from"));
    assert_says(
        &krate.run("show Nat.pow Places", 0),
        &["primitive \"lean_nat_pow\"", "it is an extern"],
    );
    assert_says(&krate.run("show Store.absent", 1), &["no dump has code for `Store.absent`"]);
    assert_says(&krate.run("show Store.cell Absent", 1), &["Absent.bir"]);
}

#[test]
fn a_lambda_is_shown_in_the_copy_of_the_authors_function() {
    let text = with_dumps(&["lean-ir/Places.bir"]).run("show Store.doubledTo Places", 0);
    assert!(text.starts_with(&(position("doubledTo") + "\nIR\n")), "{text}");
    assert_says(
        &text,
        &[
            "def _private.Places.0.Store.visit._at_.Store.doubledTo.",
            "fap Nat.mul(",
            "fn l_Store_visit_at_",
        ],
    );
}

#[test]
fn a_symbol_with_a_wrong_hash_is_not_found() {
    let text = with_dumps(&["lean-ir/Places.bir"]).run("show l_Store_sumTo__xdeadbeef", 1);
    assert_says(&text, &["no dump has code for"]);
}

const DB_MAIN: &str = "@[noinline] private def go (n : Nat) : Nat := n * n + 1
def stored (n : Nat) : Nat := go n + go (n + 1)
@[specialize] def inner (f : Nat → Nat) : Nat → Nat | 0 => 0 | n + 1 => f n + inner f n
@[specialize] def outer (f : Nat → Nat) : Nat → Nat | 0 => 0 | n + 1 => inner f n + outer f n
";

const APP_MAIN: &str = "import Db.Main
@[noinline] private def go (n : Nat) : Nat := n * n + 2
def answer (n : Nat) : Nat := go n + stored n
def nested (n : Nat) : Nat := outer (· % 77) n
";

#[test]
#[ignore = "needs Lean"]
fn namesakes_are_told_apart_and_copies_of_copies_are_shown() {
    let krate = Scratch::empty();
    let libraries =
        "[[lean_lib]]\nname = \"Db\"\n[[lean_lib]]\nname = \"Main\"\nsrcDir = \"app\"\n";
    krate.write("lean/lakefile.toml", format!("name = \"shop\"\n{libraries}"));
    krate.write("lean/Db/Main.lean", DB_MAIN);
    krate.write("lean/app/Main.lean", APP_MAIN);
    krate.run("dump Main", 0);
    let show = |query: &str| {
        printed(
            krate.command(&format!("show {query}")).env("LUNGO_OPTIMIZE", "0").output().unwrap(),
            0,
        )
    };

    // The hashes are FNV-1a of `_private.Main.0.go` and of `_private.Db.Main.0.go`.
    let (app, db) = ("go at lean/app/Main.lean:2\n", "go at lean/Db/Main.lean:1\n");
    for (symbol, position) in [("l_go__xd55b62a2", app), ("l_go__x1fbb89f4", db)] {
        let text = show(symbol);
        assert!(text.starts_with(&format!("{position}\nIR\n")), "{text}");
        assert_says(&text, &[&format!("fn {symbol}(")]);
        assert_eq!(show(&format!("app::__lungo::{symbol}__closure__2")), text);
    }
    assert_says(&show("l_go"), &[app, db]);

    let nested = show("nested");
    assert_says(&nested, &["\ndef outer._at_.nested.", "\ndef inner._at_.", "fap Nat.mod("]);
    assert!(!nested.contains("used by") && !nested.contains("def inner("), "{nested}");
}
