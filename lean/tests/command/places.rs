//! The place that a dump gives to each declaration.

use std::collections::BTreeSet;

use lungo_ir::code::Def;

use crate::scratch::{Scratch, assert_says};

const SOURCE: &str = r#"module
public section
/-- The line is that of the name. -/
@[noinline]
def outer (n : Nat) : Nat → Nat := inner n ∘ fun m => m + n
where inner (n m : Nat) : Nat := if n > m then n * m + 3 else n - m
partial def collatz (n : Nat) : Nat := if n ≤ 1 then 0 else collatz (n / 2) + 1
def halves (n : Nat) : Nat := if h : n = 0 then 0 else halves (n / 2) + 1
@[noinline] private def hidden (words : List String) : List String := words.map (· ++ "!")
def shout (words : List String) : List String := hidden words
initialize counter : IO.Ref Nat ← IO.mkRef 0
macro "define" name:ident : command => `(@[noinline] def helper (n : Nat) : Nat → Nat := fun m => n * m def $name (n : Nat) : List (Nat → Nat) := [helper n, fun m => m - n])
define made
"#;

#[test]
#[ignore = "needs Lean"]
fn what_lean_makes_of_a_definition_has_its_place() {
    let krate = Scratch::with(&[("Cart", SOURCE)]);
    krate.run("dump Shop.Cart", 0);
    let code = krate.dump("Shop/Cart").code;
    let own =
        code.decls.iter().filter(|it| it.module == "Shop.Cart" && matches!(it.def, Def::Body(_)));
    let (mut authored, mut copied) = (BTreeSet::new(), BTreeSet::new());
    for decl in own {
        let place = &code.places[decl.place.expect(&decl.name).index()];
        if place.is_library {
            copied.insert(place.definition.as_str());
        } else {
            assert_eq!(place.position.file, "Shop/Cart.lean");
            authored.insert((place.position.line, place.definition.as_str()));
        }
    }
    let expected = [
        (5, "outer"),
        (6, "outer.inner"),
        (7, "collatz"),
        (8, "halves"),
        (9, "hidden"),
        (10, "shout"),
        (11, "initFn"),
        (13, "helper"),
        (13, "made"),
    ];
    assert_eq!(Vec::from_iter(authored), expected);
    assert_eq!(Vec::from_iter(copied), ["List.mapTR.loop"]);
}

/// `cell` is small enough to inline. `deep` recurses, and alone uses its copy of the library's loop.
const UTIL: &str = "@[noinline] def cell (a : Array Nat) : Nat := a[3]!
def deep (a : Array Nat) : Nat → Nat | 0 => a[4]! | n + 1 => deep a n * 2 + deep a (n / 2)
@[noinline] def total (a : Array Nat) (l : List Nat) : Nat := l.foldl (fun sum i => sum + a[i]!) 0
";

const CALLS: &str = r#"lungo_rt::lean_module!("A", "B", only = ["fromA", "fromB"]);
fn main() {
    for which in 0..3u8 {
        println!("a: {}", lungo_rt::catch_panics(|| from_a(&[], which)).unwrap_err());
        println!("b: {}", lungo_rt::catch_panics(|| from_b(&[], which)).unwrap_err());
    }
}"#;

#[test]
#[ignore = "needs Lean"]
fn namesakes_in_two_dumps_have_their_own_places() {
    let krate = Scratch::empty().with_program("blamed", "A");
    krate.write("src/main.rs", CALLS);
    let libraries = "[[lean_lib]]\nname = \"A\"\n[[lean_lib]]\nname = \"B\"\n";
    krate.write("lean/lakefile.toml", format!("name = \"shop\"\n{libraries}"));
    for name in ["A", "B"] {
        let root = format!(
            "import {name}.Util\ndef from{name} (a : Array Nat) : Nat → Nat\n  \
             | 0 => cell a + 1 | 1 => deep a a.size + 1 | n => total a [n] + 1"
        );
        krate.write(&format!("lean/{name}.lean"), root);
        krate.write(&format!("lean/{name}/Util.lean"), UTIL);
    }
    krate.run("dump A B", 0);
    let text = krate.cargo_run(0);
    for (label, name) in [("a", "A"), ("b", "B")] {
        for (line, definition) in (1..).zip(["cell", "deep", "total"]) {
            let place = format!("`{definition}` ({name}/Util.lean:{line})");
            assert_says(&text, &[&format!("{label}: Error: index out of bounds, in {place}\n")]);
        }
    }

    // The hash is FNV-1a of `_private.B.Util.0.deep`.
    let shown = krate.run("show l_deep__x7ed76a15", 0);
    assert!(shown.starts_with("deep at lean/B/Util.lean:2\n\nIR"), "{shown}");
}
