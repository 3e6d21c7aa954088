//! What lungo cannot handle costs what needs it, and the rest of the module works.

use crate::scratch::{Scratch, assert_says};

#[test]
#[ignore = "needs Lean"]
fn a_number_or_a_type_past_a_limit_leaves_out_what_needs_it() {
    let deep = format!("{}Nat{}", "List (".repeat(70), ")".repeat(70));
    let source = format!(
        "@[noinline] def limit : Nat := (1 : Nat) <<< (340000 : Nat)\n\
         def isLarge (n : Nat) : Bool := limit < n\n\
         structure Deep where (items : {deep}) (count : Nat)\n\
         def Deep.twice (deep : Deep) : Nat := 2 * deep.count\n\
         def nested : {deep} := []\n\
         def answer : Nat := 2"
    );
    let krate = Scratch::with(&[("Cart", &source)]).with_program("limits", "Shop/Cart");
    assert_says(
        &krate.run("dump Shop.Cart", 0),
        &[
            "Left out limit: ",
            "more than 100000 digits",
            "reached through: isLarge -> limit",
            "Left out the type Deep: ",
            "Left out Deep.twice: ",
            "Left out nested: a type nests deeper than the limit of 64",
        ],
    );
    assert_says(&krate.run("inspect Shop.Cart", 0), &["Types that are left out\n  Deep: "]);
    assert!(krate.dump("Shop/Cart").code.decls.iter().all(|decl| !decl.name.contains("limit")));
    assert_says(&krate.cargo_run(0), &["answer: 2"]);
}

#[test]
#[ignore = "needs Lean"]
fn a_module_without_exports_gets_a_warning() {
    let krate = Scratch::with(&[
        ("Private", "module\ndef total : Nat := 1"),
        ("Ideal", "noncomputable def ideal : Nat := 2"),
        ("Types", "structure Cart where items : Nat"),
    ]);
    let printed = krate.run("dump Shop.Private Shop.Ideal Shop.Types", 0);
    assert_says(
        &printed,
        &[
            "warning: Shop.Private exports nothing: a module exports its own public definitions",
            "warning: Shop.Ideal exports nothing: all that it defines is left out",
        ],
    );
    assert!(!printed.contains("Shop.Types exports nothing"));
}

#[test]
#[ignore = "needs Lean"]
fn a_type_that_lean_cannot_work_out_leaves_out_what_needs_it() {
    let source = "def ack : Nat → Nat → Nat\n\
                  | 0 => (· + 1)\n\
                  | m + 1 => fun n => n.repeat (ack m) (ack m 1)\n\
                  def Huge := Fin (ack 4 4)\n\
                  def count (all : Array Huge) : Nat := all.size\n\
                  def answer : Nat := ack 2 2";
    let krate = Scratch::with(&[("Cart", source)]);
    assert_says(
        &krate.run("dump Shop.Cart", 0),
        &["Left out the type Huge: Lean gives up", "Left out count: Lean gives up"],
    );
    let interface = krate.dump("Shop/Cart").interface;
    assert_eq!(Vec::from_iter(interface.exports().map(|it| &it.name.text)), ["ack", "answer"]);
}

#[test]
#[ignore = "needs Lean"]
fn the_definition_that_is_advised_can_be_exported() {
    let source = "class Halts (m : Type → Type) where halt {α} : m α\n\
                  instance : Halts Option := ⟨none⟩\n\
                  def half [Monad m] [Halts m] (n : Nat) : m Nat := if n = 0 then Halts.halt else pure n\n\
                  def size {n} [Monad m] [Halts m] (v : Vector Nat n) : m Nat := pure v.size\n\
                  def wrap (n : Nat) [OfNat (Fin n) 7] : Nat := (7 : Fin n).val\n";
    let krate = Scratch::with(&[("Cart", source)]);
    krate.run("dump Shop.Cart", 0);
    let omitted = krate.dump("Shop/Cart").interface.omitted;
    let advice = omitted.iter().map(|it| it.reason.rsplit('`').nth(1).unwrap().to_owned() + "\n");
    krate.write("lean/Shop/Cart.lean", source.to_owned() + &String::from_iter(advice));
    krate.run("dump Shop.Cart", 0);
    let interface = krate.dump("Shop/Cart").interface;
    let exports = Vec::from_iter(interface.exports().map(|it| &it.name.text));
    assert_eq!(exports, ["half'", "size'", "wrap'"]);
}

#[test]
#[ignore = "needs Lean"]
fn an_internal_name_is_listed_only_if_its_author_wrote_it() {
    // `size._p` is as long as the keyword, whose place it gets.
    let source = "open Lean in\n\
                  macro keyword:\"setting \" name:ident : command =>\n  \
                    withRef keyword `(def $(mkIdentFrom keyword (name.getId ++ `_p)) : Nat := 1)\n\
                  setting size\n\
                  def _own : Nat := 2\n\
                  def answer : Nat := 3\n";
    let krate = Scratch::with(&[("Cart", source)]);
    krate.run("dump Shop.Cart", 0);
    let interface = krate.dump("Shop/Cart").interface;
    assert_eq!(Vec::from_iter(interface.omitted.iter().map(|it| &it.name)), ["_own"]);
    assert_eq!(Vec::from_iter(interface.exports().map(|it| &it.name.text)), ["answer"]);
}

#[test]
#[ignore = "needs Lean"]
fn an_instance_that_a_type_is_built_on_is_never_a_value() {
    let source = "structure Rules (α : Type) [BEq (α → α)] where rules : List (α → α)\n\
                  def count {α} [BEq (α → α)] (all : Rules α) : Nat := all.rules.length\n\
                  def same {α} [BEq (α → α)] (first second : α → α) : Bool := first == second\n";
    let krate = Scratch::with(&[("Cart", source)]);
    assert_says(
        &krate.run("dump Shop.Cart", 0),
        &["Left out the type Rules: it needs an instance", "Left out count: it needs an instance"],
    );
    let interface = krate.dump("Shop/Cart").interface;
    assert_eq!(Vec::from_iter(interface.exports().map(|it| &it.name.text)), ["same"]);
}

#[test]
#[ignore = "needs Lean"]
fn a_definition_with_an_expected_error_leaves_out_what_needs_it() {
    let source = "#guard_msgs (drop error) in def wrong : Nat := \"two\"\n\
                  #guard_msgs (drop error) in def partly : List Nat → Nat | first :: _ => first\n\
                  #guard_msgs (drop error) in def unproved : Fin 2 := ⟨2, by decide⟩\n\
                  def twice : Nat := 2 * unproved.val\n\
                  def answer : Nat := 2";
    let krate = Scratch::with(&[("Cart", source)]).with_program("expected", "Shop/Cart");
    assert_says(
        &krate.run("dump Shop.Cart", 0),
        &[
            "Left out wrong: Lean reported an error in `wrong`",
            "Left out partly: Lean reported an error in `partly`",
            "Left out twice: Lean reported an error in `unproved`",
        ],
    );
    assert_says(&krate.cargo_run(0), &["answer: 2"]);
}

const SPANS: &str = "structure Span where (first last : Nat)\n\
    @[inline] def spanAt (n : Nat) : Option Span := some ⟨n, n + 1⟩\n\
    def lastOf (n : Nat) : Nat := ((spanAt n).attach.map (·.1)).elim 0 (·.last)\n";

#[test]
#[ignore = "needs Lean"]
fn an_initialiser_that_each_dump_compiles_again_runs_once() {
    // Lean runs this as it imports the module, so its own code for it must work.
    let base =
        format!("{SPANS}initialize IO.println s!\"started at {{(List.range 5).attach.length}}\"");
    let top = "import Shop.Base\ndef answer : Nat := lastOf 6";
    let krate = Scratch::with(&[("Base", &base), ("Top", top)]).with_program("casts", "Shop/Top");
    krate.edit("src/main.rs", "\"Shop/Top\"", "\"Shop/Base\", \"Shop/Top\"");
    krate.run("dump Shop.Base Shop.Top", 0);
    let output = krate.cargo_run(0);
    assert_says(&output, &["answer: 7"]);
    assert_eq!(output.matches("started at 5").count(), 1, "{output}");
}

#[test]
#[ignore = "needs Lean"]
fn what_cannot_be_compiled_again_without_an_inlined_cast_is_left_out() {
    let source = format!(
        "{SPANS}noncomputable def ideal (n : Nat) : Nat := n\n\
         def real (n : Nat) : Nat := n\n\
         section\n@[local csimp] theorem ideal_eq : @ideal = @real := rfl\n\
         def total (n : Nat) : Nat := lastOf (ideal n)\nend"
    );
    let scratch = Scratch::with(&[("Cart", &source)]);
    let output = scratch.run("dump Shop.Cart", 0);
    assert_says(
        &output,
        &["Left out total: Lean may have miscompiled", "lean4#14315", "'ideal'", "without `local`"],
    );
    assert!(!output.contains("Left out lastOf"), "{output}");
    scratch.edit("lean/Shop/Cart.lean", "local csimp", "csimp");
    scratch.run("dump", 0);
    let output = scratch.run("inspect Shop.Cart", 0);
    assert!(output.contains("  total (n : Nat)") && !output.contains("lean4#14315"), "{output}");
}
