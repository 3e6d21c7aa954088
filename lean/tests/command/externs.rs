//! Externs that the runtime lacks, or that Lake cannot link.

use crate::scratch::{Scratch, assert_says};

const SAME: &str =
    "import Lean.Level\n@[noinline] def same (a : Lean.Level) : Bool := a == .zero\n";

#[test]
#[ignore = "needs Lean"]
fn a_missing_primitive_leaves_out_what_needs_it() {
    let load = "import Lean.LoadDynlib\ndef main : IO Unit := discard (Lean.Dynlib.load \"a\")";
    let mixed = format!(
        "{SAME}def caller : Bool := same (.succ .zero)\ndef answer : Nat := 1\n\
         class Level (α : Type) where isZero : α → Bool\n\
         instance : Level Nat := ⟨fun n => same (.ofNat n)⟩\n\
         def isZero {{α : Type}} [Level α] (x : α) : Bool := Level.isZero x"
    );
    let krate = Scratch::with(&[("Mixed", &mixed), ("Load", load)]);
    let krate = krate.with_program("lacking", "Shop/Mixed");
    let lack =
        "lungo lacks the primitive `lean_level_eq`, which `Lean.Level.beq` needs: Lean's kernel";
    assert_says(
        &krate.run("dump Shop.Mixed", 0),
        &[
            &format!("Left out same: {lack}"),
            "reached through: same -> Lean.Level.beq",
            "reached through: caller -> ",
            &format!("Left out the instance Level Nat: {lack}"),
        ],
    );
    assert_says(
        &krate.run("inspect Shop.Mixed", 0),
        &["Definitions that are left out\n  caller: ", "Instances that are left out\n"],
    );
    assert_says(&krate.cargo_run(0), &["answer: 1"]);
    // The file keeps them, for a lungo that has the primitive.
    assert!(krate.dump("Shop/Mixed").interface.exports().any(|it| it.name.text == "same"));

    let printed = krate.run("dump Shop.Load", 0);
    assert_says(&printed, &["Left out main: ", "`lean_dynlib_load`", "loads or saves objects"]);
    assert!(!printed.contains("kernel"));
}

#[test]
#[ignore = "needs Lean"]
fn an_initialiser_that_needs_a_missing_primitive_is_an_error() {
    let source = format!("{SAME}initialize IO.println (same .zero)\ndef fine : Nat := 1");
    let krate = Scratch::with(&[("Cart", &source)]);
    assert_says(
        &krate.run("dump Shop.Cart", 1),
        &["an initialiser runs before every export", "`lean_level_eq`", "-> same -> "],
    );
    assert!(!krate.path("lean-ir/Shop/Cart.bir").exists());
}

#[test]
#[ignore = "needs Lean"]
fn a_lean_body_stands_in_and_queries_are_answered() {
    let source = "import Lean.Runtime\nimport Lean.Util.Profile\n\
        def answer : String := Lean.profileit \"\" {} fun _ => \
        s!\"{(Lean.libUVVersion, Lean.closureMaxArgs, Lean.versionString)}\"\n#eval answer";
    let krate = Scratch::with(&[("Cart", source)]).with_program("standing-in", "Shop/Cart");
    let printed = krate.run("dump Shop.Cart", 0);
    assert_says(&printed, &["no primitive for `Lean.profileit`, so its Lean definition runs"]);
    let native = printed.split('"').nth(1).unwrap();
    assert_says(&krate.cargo_run(0), &[&format!("answer: {native}\n")]);
}

#[test]
#[ignore = "needs Lean"]
fn precompiling_an_extern_that_only_rust_has_names_the_cure() {
    let host = "@[extern \"host_now\"] opaque now : IO Nat\ndef later : IO Nat := (· + 1) <$> now";
    let krate =
        Scratch::with(&[("Host", host), ("Cart", "import Shop.Host\ndef total : Nat := 1")]);
    krate.edit("lean/lakefile.toml", "[[lean_lib]]", "precompileModules = true\n[[lean_lib]]");
    let cure = "remove the option from `lean/lakefile.toml`";
    assert_says(&krate.run("dump Shop.Cart", 1), &["host_now", "\nhelp: ", cure]);
    krate.edit("lean/lakefile.toml", "precompileModules = true\n", "");
    krate.run("dump Shop.Cart", 0);
}
