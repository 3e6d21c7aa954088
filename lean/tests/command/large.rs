//! A dependency in Mathlib's manner costs only what a module reaches. See `docs/command.md` for the full size.

use std::{env, mem::MaybeUninit};

use crate::scratch::{Scratch, assert_says};

const THEOREMS_IN_A_MODULE: u32 = 5000;

/// Initialisers and tactics, a constant that never finishes, and a command that makes theorems in bulk.
const TACTICS: &str = r#"
import Lean
open Lean Meta Elab

register_simp_attr big_simps
register_option big.depth : Nat := { defValue := 3, descr := "How deep to search" }
initialize registerTraceClass `big.search
initialize bigLemmas : TagAttribute ← registerTagAttribute `big_lemma "A lemma to search"
initialize seenGoals : IO.Ref (Std.HashSet Expr) ← IO.mkRef {}
initialize sameGoal : IO.Ref (Expr → Expr → Bool) ← IO.mkRef (· == ·)
initialize closers : IO.Ref (List (MVarId → MetaM Unit)) ← IO.mkRef [(·.assumption)]
elab "big_search" : tactic => do (← closers.get).forM (· (← Tactic.getMainGoal))

partial def spin (n : Nat) : Nat := spin (n + 1)
def endless : Nat := spin 0
@[noinline] def double (n : Nat) : Nat := n + n
theorem fact0 (n : Nat) : double n = n + n := rfl

/-- Each theorem rests on the one before, and every 500th has a proof that nests 2,000 deep. -/
def addFacts (first last : Nat) : MetaM Unit := do
  let named (number : Nat) : Name := .mkSimple s!"fact{number}"
  let type := (← getConstInfo ``fact0).type
  for number in [first:last + 1] do
    let depth := if number % 500 == 0 then 2000 else 1
    let value := depth.repeat (mkApp2 (mkConst ``id [.zero]) type) (mkConst (named (number - 1)))
    addDecl (.thmDecl { name := named number, levelParams := [], type, value })
"#;

/// One more module of theorems, with a class, instances and a structure of its own.
fn part(number: u32) -> String {
    let (before, last) = (number - 1, number * THEOREMS_IN_A_MODULE);
    let first = last - THEOREMS_IN_A_MODULE + 1;
    let instances = (0..10).map(|size| {
        format!(
            "structure Box{number}x{size} where value : Nat\n\
             instance : BEq Box{number}x{size} := ⟨(·.value == ·.value)⟩\n\
             instance : Algebra{number} Box{number}x{size} := ⟨⟨endless + {size}⟩⟩\n"
        )
    });
    format!(
        "import Big.Part{before}\nrun_meta addFacts {first} {last}\n\
         class Algebra{number} (α : Type) where unit : α\n{}\
         @[big_simps, big_lemma] theorem easy{number} (n : Nat) (h : double n = {number}) :\n  \
         double n = {number} := by big_search\n",
        instances.collect::<String>()
    )
}

/// A module that imports the dependency up to `part`, and whose theorem rests on `fact`.
fn module(part: u32, fact: u32) -> String {
    format!(
        "import Big.Part{part}\ndef answer : Nat := double 21\n\
         def same {{α : Type}} [BEq α] (a b : α) : Bool := a == b\n\
         theorem answer_eq : answer = 21 + 21 := fact{fact} 21\n"
    )
}

/// The seconds that the programs which this process has run have used.
fn processor_time() -> f64 {
    let mut usage = MaybeUninit::uninit();
    // SAFETY: the call fills in `usage` if it succeeds.
    let usage = unsafe {
        assert_eq!(libc::getrusage(libc::RUSAGE_CHILDREN, usage.as_mut_ptr()), 0);
        usage.assume_init()
    };
    [usage.ru_utime, usage.ru_stime]
        .iter()
        .map(|it| it.tv_sec as f64 + it.tv_usec as f64 / 1e6)
        .sum()
}

#[test]
#[ignore = "needs Lean"]
fn a_large_dependency_adds_nothing_to_a_dump() {
    let parts = env::var("LUNGO_LARGE_MODULES").map_or(1, |count| count.parse().unwrap());
    let all = parts * THEOREMS_IN_A_MODULE;
    let krate = Scratch::with(&[]).with_program("large", "Shop/Cart");
    krate.write("big/lakefile.toml", "name = \"big\"\n[[lean_lib]]\nname = \"Big\"\n");
    krate.write("big/lake-manifest.json", r#"{"version": "1.1.0", "packages": []}"#);
    krate.write("big/Big/Part0.lean", TACTICS);
    (1..=parts).for_each(|number| krate.write(&format!("big/Big/Part{number}.lean"), part(number)));
    let commit = "git -c user.name=test -c user.email=test@example.org commit -qm all";
    for line in ["git init -qb main", "git add .", commit] {
        krate.tool("big", line);
    }
    let require = format!("[[require]]\nname = \"big\"\ngit = {:?}\n[[", krate.path("big"));
    krate.edit("lean/lakefile.toml", "[[", &require);

    let dump = |part: u32, fact: u32| {
        krate.write("lean/Shop/Cart.lean", module(part, fact));
        let printed = krate.run("dump Shop.Cart", 0);
        assert!(!printed.contains("warning") && !printed.contains("Left out"), "{printed}");
        let start = processor_time();
        krate.run("dump --check", 0);
        let imported = part * THEOREMS_IN_A_MODULE;
        let seconds = processor_time() - start;
        println!("{imported} theorems imported, {fact} reached: {seconds:.1} s of processor time");
        let dump = krate.dump("Shop/Cart");
        (dump.code, dump.interface, dump.facts)
    };
    let small = dump(0, 0);
    assert!(dump(parts, 0) == small && dump(parts, all) == small);
    let names = Vec::from_iter(small.0.decls.iter().map(|decl| &decl.name));
    let is_unreached = |name: &&String| name.contains("Lean.") || name.contains("endless");
    assert!(!names.iter().any(is_unreached), "{names:?}");
    assert_says(&krate.cargo_run(0), &["answer: 42"]);
}

#[test]
#[ignore = "needs Lean"]
fn an_initialiser_of_a_dependency_runs_if_it_can_matter() {
    let tax = "initialize base : IO.Ref Nat ← IO.mkRef 1\ninitialize base.modify (· + 20)\n\
        initialize rate : IO.Ref Nat ← IO.mkRef 0\ninitialize do rate.set (2 * (← base.get))\n\
        initialize unread : IO.Ref Nat ← IO.mkRef 0\ninitialize unread.set 5\n\
        initialize IO.println \"tax is ready\"";
    let cart = "import Tax\ndef answer : BaseIO Nat := rate.get";
    let krate = Scratch::with(&[("Cart", cart)]).with_program("initialised", "Shop/Cart");
    krate.write("tax/lakefile.toml", "name = \"tax\"\n[[lean_lib]]\nname = \"Tax\"\n");
    krate.write("tax/Tax.lean", tax);
    krate.edit("lean/lakefile.toml", "[[", "[[require]]\nname = \"tax\"\npath = \"../tax\"\n[[");
    krate.run("dump Shop.Cart", 0);
    assert!(krate.dump("Shop/Cart").code.decls.iter().all(|decl| decl.name != "unread"));
    assert_says(&krate.cargo_run(0), &["tax is ready\nanswer: 42"]);
}

#[test]
#[ignore = "needs Lean"]
fn an_initialiser_of_a_dependency_stays_if_its_effect_shows_in_another_way() {
    let tax = "initialize rate : IO.Ref Nat ← IO.mkRef 2\n\
        @[noinline] unsafe def hidden : IO.Ref Nat := unsafeBaseIO (IO.mkRef 0)\n\
        @[noinline] unsafe def addImpl (n : Nat) : BaseIO Nat := hidden.modifyGet fun old => (old, old + n)\n\
        @[implemented_by addImpl] opaque add (n : Nat) : BaseIO Nat\n\
        initialize discard (add 10)\n\
        initialize if System.Platform.numBits < 8 then throw (IO.userError \"too narrow\")";
    let cart = "import Tax\ndef answer : BaseIO Nat := return (← rate.get) + (← add 0)";
    let krate = Scratch::with(&[("Cart", cart), ("Setup", "import Tax.Plugin\ndef one := 1")]);
    let krate = krate.with_program("plugged", "Shop/Cart");
    krate.edit("src/main.rs", "\"Shop/Cart\"", "\"Shop/Cart\", \"Shop/Setup\"");
    krate.write("tax/lakefile.toml", "name = \"tax\"\n[[lean_lib]]\nname = \"Tax\"\n");
    krate.write("tax/Tax.lean", tax);
    krate.write("tax/Tax/Plugin.lean", "import Tax\ninitialize rate.modify (· + 30)");
    krate.edit("lean/lakefile.toml", "[[", "[[require]]\nname = \"tax\"\npath = \"../tax\"\n[[");
    krate.run("dump Shop.Cart Shop.Setup", 0);
    assert_says(&krate.dump("Shop/Cart").code.to_string(), &["too narrow"]);
    assert_says(&krate.cargo_run(0), &["answer: 42"]);
}
