//! Docstrings, theorems and trust.

use lungo_ir::facts::{CaveatKind::*, Item};
use lungo_ir::interface::Role;

use crate::scratch::{Scratch, assert_says};

const SOURCE: &str = r#"
/-- A thing for sale. -/
structure Item where
  /-- In cents. -/
  price : Nat
/-- Twice `n`. -/
def double (n : Nat) : Nat := n + n
/-- It is even. -/
private theorem double_even (n : Nat) : double n % 2 = 0 := by unfold double; omega
theorem hope : False := sorry
theorem double_small (n : Nat) : double n < 9 := hope.elim
axiom faith : False
theorem double_large (n : Nat) : double n > 9 := faith.elim

def hole : Nat := sorry
def viaCode : Nat := hole + 1
def viaProof (a : Array Nat) : Nat := a[0]'hope.elim
def viaTermination (n : Nat) : Nat := if n = 1 then 0 else viaTermination (n / 2)
termination_by n
decreasing_by sorry
def slow (n : Nat) : Nat := n
def fast (n : Nat) : Nat := n + 1
@[csimp] theorem slow_is_fast : @slow = @fast := sorry

partial def spin (n : Nat) : Nat := if n = 0 then 0 else spin (n - 1)
partial def spinWithHole (n : Nat) : Nat := if n = 0 then hole else spinWithHole (n - 1)
unsafe def raw (n : Nat) : Nat := unsafeCast n
@[implemented_by raw] def swapped (n : Nat) : Nat := n
@[extern "foreign"] def foreign (n : Nat) : Nat := n
def everything (a : Array Nat) : Nat := spin (swapped (foreign (a[1]'faith.elim)))

def library (a : Array Nat) : String := toString (a.qsort.map (· + 1))
def wellFounded (n : Nat) : Nat := if n = 0 then 0 else wellFounded (n / 2) + 1
decreasing_by omega
inductive Tree where
  | leaf
  | node (left right : Tree)
with @[computed_field] size : Tree → UInt64
  | .leaf => 1
  | .node left right => left.size + right.size
def pair (tree : Tree) : UInt64 := (Tree.node tree tree).size

initialize started : Nat ← pure hole
def viaInitialiser (n : Nat) : Nat := n + started
structure Unfinished where
  value : Nat
  bound : value < (sorry : Nat)
def viaType (it : Unfinished) : Nat := it.value
"#;

fn caveats(item: &Item) -> Vec<(lungo_ir::facts::CaveatKind, &str)> {
    item.caveats.iter().map(|caveat| (caveat.kind, caveat.name.as_str())).collect()
}

#[test]
#[ignore = "needs Lean"]
fn facts_are_the_same_with_and_without_the_module_header() {
    let new = format!("module @[expose] public section{SOURCE}");
    let krate = Scratch::with(&[("Old", SOURCE), ("New", &new)]);
    assert_says(&krate.run("dump Shop.Old Shop.New", 0), &["warning: `hope` contains `sorry`"]);
    for module in ["Shop/Old", "Shop/New"] {
        let facts = krate.dump(module).facts;
        let double = &facts.items["double"];
        assert_eq!(double.doc.as_deref().map(str::trim), Some("Twice `n`."));
        assert_eq!(double.signature, "double (n : Nat) : Nat");
        assert_eq!(double.position.as_ref().unwrap().to_string(), format!("{module}.lean:7"));
        assert_eq!(facts.items["Item.price"].doc.as_deref().map(str::trim), Some("In cents."));

        let theorems: Vec<_> =
            facts.theorems.iter().map(|it| (&*it.item.signature, caveats(&it.item))).collect();
        let expected = [
            ("double_even (n : Nat) : double n % 2 = 0", vec![]),
            ("double_small (n : Nat) : double n < 9", vec![(Sorry, "hope")]),
            ("double_large (n : Nat) : double n > 9", vec![(Axiom, "faith")]),
            ("slow_is_fast : slow = fast", vec![(Sorry, "slow_is_fast")]),
        ];
        assert_eq!(theorems, expected);
        assert_eq!(facts.theorems[0].mentions, ["double"]);

        for (name, culprit) in [
            ("viaCode", "hole"),
            ("viaProof", "hope"),
            ("viaTermination", "viaTermination"),
            ("slow", "slow_is_fast"),
            ("spinWithHole", "hole"),
            ("viaInitialiser", "hole"),
            ("viaType", "Unfinished.mk"),
        ] {
            assert_eq!(facts.items[name].sorry(), Some(culprit), "{name} in {module}");
        }
        let expected = [
            (Axiom, "faith"),
            (ImplementedBy, "swapped"),
            (Extern, "foreign"),
            (Unsafe, "raw"),
            (Partial, "spin"),
        ];
        assert_eq!(caveats(&facts.items["everything"]), expected);
        for name in ["double", "library", "wellFounded", "pair"] {
            assert_eq!(caveats(&facts.items[name]), [], "{name} in {module}");
        }
    }
    let shown = krate.run("inspect Shop.Old", 0);
    assert_says(&shown, &["Claims that are not proved\n  double_small", "spin is `partial`"]);
}

const DECISIONS: &str = r#"
inductive Holds (way : String) (n : Nat) : Prop | intro (k : Nat) (h : n = k * k)
axiom faith (n : Nat) : Holds "axiom" n
instance : Decidable (Holds "axiom" n) := isTrue (faith n)
unsafe instance : Decidable (Holds "unsafe" n) := isTrue lcProof
instance : Decidable (Holds "sorry" n) := isTrue sorry
instance : Nonempty (Decidable p) := ⟨Classical.propDecidable p⟩
private partial def search (n k : Nat) : Decidable (Holds "partial" n) :=
  if k < n then search n (k + 1) else isTrue sorry
instance : Decidable (Holds "partial" n) := search n 0

def byAxiom (n : Nat) (_ : Holds "axiom" n) : Nat := n
def byUnsafe (n : Nat) (_ : Holds "unsafe" n) : Nat := n
def bySorry (n : Nat) (_ : Holds "sorry" n) : Nat := n
def byPartial (n : Nat) (_ : Holds "partial" n) : Nat := n
def caller (n : Nat) (h : Holds "axiom" n) : Nat := byAxiom n h
def unchecked : Nat := byAxiom 0 ⟨0, rfl⟩
structure Square where
  n : Nat
  holds : Holds "axiom" n

structure Shown where n : Nat
instance : ToString Shown := ⟨fun it => toString it.n⟩
structure Cast where n : Nat
unsafe instance : ToString Cast := ⟨unsafeCast⟩
@[app_unexpander caller] def pretty : Lean.PrettyPrinter.Unexpander := fun _ => throw ()
"#;

#[test]
#[ignore = "needs Lean"]
fn instances_that_rust_runs_are_reliable_and_their_caveats_are_shown() {
    let krate = Scratch::with(&[("Decisions", DECISIONS)]);
    krate.run("dump Shop.Decisions", 0);
    let lungo_ir::Dump { interface, facts, .. } = krate.dump("Shop/Decisions");

    let is_checked = |function: &lungo_ir::interface::Function| {
        function.signature.preconditions().all(|it| it.check.is_some())
    };
    let exports: Vec<_> = interface.exports().map(|it| (&*it.name.text, is_checked(it))).collect();
    let expected = [
        ("byAxiom", true),
        ("byPartial", false),
        ("bySorry", false),
        ("byUnsafe", false),
        ("caller", true),
        ("unchecked", true),
    ];
    assert_eq!(exports, expected);
    for name in ["byAxiom", "caller", "Square.mk"] {
        assert_eq!(caveats(&facts.items[name]), [(Axiom, "faith")], "{name}");
    }
    assert_eq!(caveats(&facts.items["unchecked"]), []);

    let displayed = interface.functions.iter().filter(|it| it.role == Role::ToString);
    let displayed = displayed.map(|it| &interface.defs[interface.owner(it).unwrap().index()]);
    let own = displayed.filter(|def| def.declared).map(|def| &def.name.text);
    assert_eq!(own.collect::<Vec<_>>(), ["Shown"]);
}

#[test]
#[ignore = "needs Lean"]
fn a_proof_that_skipped_the_kernel_is_for_leanchecker_to_find() {
    let source = "set_option debug.skipKernelTC true in\n\
                  theorem wrong : 1 < 1 := by decide +kernel\n\
                  def one : Fin 1 := ⟨1, wrong⟩";
    let krate = Scratch::with(&[("Skipped", source)]);
    krate.run("dump Shop.Skipped", 0);
    let mut lake = std::process::Command::new("lake");
    lake.args(["env", "leanchecker", "Shop.Skipped"]).current_dir(krate.path("lean"));
    assert_says(&crate::scratch::printed(lake.output().unwrap(), 1), &["wrong"]);
}

const INVARIANTS: &str = "
partial def isShort (n : Nat) : Bool := n == 0 || n < 10 && isShort (n - 1)
structure Short where (value : Nat) (short : isShort value)
structure Bounded where (value : Nat) (below : value < 18446744073709551616)
partial def isEven (n : Nat) : Bool := n == 0 || !isEven (n - 1)
structure Even where (value : Nat) (even : isEven value)
";

#[test]
#[ignore = "needs Lean"]
fn a_types_fingerprint_follows_partial_code_and_whole_numbers() {
    let krate = Scratch::with(&[("Types", INVARIANTS)]);
    let prints = || {
        krate.run("dump Shop.Types", 0);
        let defs = krate.dump("Shop/Types").interface.defs;
        ["Short", "Bounded", "Even"]
            .map(|name| defs.iter().find(|def| def.name.text == name).unwrap().fingerprint.unwrap())
    };
    let before = prints();
    krate.edit("lean/Shop/Types.lean", "n < 10", "n < 20");
    krate.edit("lean/Shop/Types.lean", "18446744073709551616", "36893488147419103232");
    let after = prints();
    assert_eq!([0, 1, 2].map(|index| before[index] == after[index]), [false, false, true]);
}
