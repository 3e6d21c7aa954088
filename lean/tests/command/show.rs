//! `cargo lungo show`, on committed dumps.

use std::fs;

use lungo_harness::repository;

use crate::scratch::{Scratch, assert_says};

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
