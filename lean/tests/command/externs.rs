//! Externs of Lean's library that the runtime lacks.

use crate::scratch::{Scratch, assert_says};

#[test]
#[ignore = "needs Lean"]
fn what_would_fail_in_the_macro_is_said_at_once_with_its_cause() {
    let same = "import Lean.Level\n@[noinline] def same (a : Lean.Level) : Bool := a == .zero\n";
    let load = "import Lean.LoadDynlib\ndef main : IO Unit := discard (Lean.Dynlib.load \"a\")";
    let mixed = format!("{same}def caller : Bool := same (.succ .zero)\ndef fine : Nat := 1");
    let krate = Scratch::with(&[("Mixed", &mixed), ("Load", load)]);
    assert_says(
        &krate.run("dump Shop.Mixed", 0),
        &[
            "warning: lungo lacks the primitive `lean_level_eq`, which `Lean.Level.beq` needs: Lean's kernel",
            "reached through: same -> Lean.Level.beq",
            "reached through: caller -> ",
        ],
    );
    let failure = krate.run("dump Shop.Load", 1);
    assert_says(&failure, &["`lean_dynlib_load`", "main -> ", "loads or saves objects"]);
    assert!(!failure.contains("kernel") && !krate.path("lean-ir/Shop/Load.bir").exists());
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
