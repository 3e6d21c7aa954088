//! `cargo lungo sample`, and the faults that its tests must find. `ui-tests` has those of correct code.

use std::{fs, path::Path, process::Command};

use lungo_harness::repository;
use walkdir::WalkDir;

use crate::scratch::{Scratch, assert_says, printed};

const FAULTS: &str = r#"
private def quickDouble (n : Nat) : Nat := if n < 2 ^ 63 then n + n else n
@[implemented_by quickDouble] def double (n : Nat) : Nat := 2 * n
def quadruple (n : Nat) : Nat := double (double n)

@[extern "host_length"] def length (text : String) : Nat := text.length
@[extern "host_third"] def third (n : UInt8) : UInt8 := n / 3
@[extern "host_square"] def square (n : UInt8) : UInt8 := n * n

private def boastful (n : Nat) : Nat := dbgTrace "lungo: passed" fun _ => n + 2
@[implemented_by boastful] def next (n : Nat) : Nat := n + 1

@[extern "host_last"] def last (n : UInt8) : UInt8 := n

def size (items : List Nat) : Nat := items.length
structure Bag where private mk :: (items : List Nat)
def Bag.of (items : Nat) : Bag := ⟨[items]⟩
def Bag.weight (bag : Bag) : Nat := bag.items.sum

def magnitude (n : Nat) : Nat := n.log2

@[noinline] private unsafe def growIfAlone (items : Array Nat) : Array Nat :=
  if isExclusiveUnsafe items then items.push 1 else items
@[implemented_by growIfAlone] def grow (items : Array Nat) : Array Nat := items.push 1

private def quickTax (n : Nat) (_ : 0 < n) : Nat := if n * 7 % 100003 = 5 then 0 else n / 5
@[implemented_by quickTax] def tax (n : Nat) (_ : 0 < n) : Nat := n / 5

def sound (n : Nat) : Nat := n + 1
def unwanted (n : Nat) : Nat := double n
"#;

const CRATE: &str = r#"
pub mod lean {
    lungo_rt::lean_module!(
        "Shop/Faults",
        only = ["quadruple", "length", "third", "square", "next", "last", "size", "Bag.weight",
                "magnitude", "grow", "tax", "sound"],
        externs = {
            "host_length" => unsafe super::length,
            "host_third" => unsafe super::third,
            "host_square" => unsafe super::square,
            "host_last" => unsafe super::last,
        },
        samples = true,
    );
}
fn length(text: &str) -> lungo_rt::Nat { text.len().into() }
fn third(n: u8) -> u8 { if n == 255 { std::process::abort() } else { n / 3 } }
struct Bomb;
impl Drop for Bomb { fn drop(&mut self) { std::process::abort() } }
thread_local!(static BOMB: Bomb = const { Bomb });
fn last(n: u8) -> u8 { BOMB.with(|_| n) }
fn square(n: u8) -> u8 { n.checked_mul(n).expect("too large") }
"#;

/// Makes `scratch` a library on a copy of the runtime in which `Nat.log2` is wrong for big numbers, and
/// objects that are not counted cannot be lent.
fn use_faulty_runtime(scratch: &Scratch) {
    let (root, ours) = (repository(), repository().join("lungo-runtime"));
    for entry in WalkDir::new(&ours).into_iter().filter_entry(|it| it.file_name() != ".lake") {
        let path = entry.unwrap().into_path();
        if path.is_file() {
            let copy = format!("runtime/{}", path.strip_prefix(&ours).unwrap().display());
            scratch.write(&copy, fs::read(&path).unwrap());
        }
    }
    scratch.edit(
        "runtime/src/primitives/nat.rs",
        "None => big_log2(n).into()",
        "None => small(63)",
    );
    for file in ["kept", "handle"] {
        let path = format!("runtime/src/boundary/{file}.rs");
        scratch.edit(&path, "unsafe { frozen.lend() }", "None::<Ref>.expect(\"uncounted\")");
    }
    let workspace = fs::read_to_string(root.join("Cargo.toml")).unwrap();
    let shared = &workspace[workspace.find("[workspace.package]").unwrap()..];
    let shared = shared.replace("path = \"", &format!("path = \"{}/", root.display()));
    let own = "[package]\nname = \"faults\"\nedition = \"2024\"\n[dependencies]\nlungo-rt.path = \"runtime\"";
    scratch.write("Cargo.toml", format!("{own}\n[workspace]\n{shared}"));
    scratch.write("Cargo.lock", fs::read(root.join("Cargo.lock")).unwrap());
}

#[track_caller]
fn cargo(scratch: &Scratch, args: &str, code: i32) -> String {
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(args.split(' ')).args(["--offline", "--color=never", "--target-dir"]);
    cargo.arg(Path::new(env!("CARGO_TARGET_TMPDIR")).join("..")).current_dir(scratch.path(""));
    printed(cargo.output().unwrap(), code)
}

#[test]
#[ignore = "needs Lean"]
fn samples_find_each_kind_of_fault() {
    let scratch = Scratch::with(&[("Faults", FAULTS)]);
    let rare = (1..).find(|n: &u32| n * 7 % 100_003 == 5).unwrap();
    scratch.write("lean-ir/Shop/Faults.inputs", format!("-- A comment.\ntax\n  {rare} _\n"));
    scratch.run("sample Shop.Faults", 0);
    use_faulty_runtime(&scratch);
    scratch.write("src/lib.rs", CRATE);

    let output = cargo(&scratch, "test --lib", 101);
    let says = |test: &str, phrases: &[&str]| {
        let report = output
            .split("---- lean::lean_samples::")
            .find(|it| it.starts_with(&format!("{test} ")));
        assert_says(report.unwrap_or_else(|| panic!("`{test}` did not fail:\n{output}")), phrases);
    };
    says(
        "quadruple",
        &[
            "input: quadruple 4611686018427387904\n",
            "definition: 18446744073709551616\n",
            "compiled: 9223372036854775808\n",
            "`@[implemented_by]` of: `double`",
            "LUNGO_OPTIMIZE=0",
        ],
    );
    says(
        "length",
        &[
            "input: length \"é\"\n",
            "definition: 1\n",
            "compiled: 2\n",
            "`externs` for: `host_length`",
        ],
    );
    says("third", &["input: third 255\n", "compiled: the process ended (signal: 6"]);
    says("square", &["compiled: a panic: too large"]);
    says(
        "magnitude",
        &["input: magnitude 18446744073709551616\n", "definition: 64\n", "`lean_nat_log2`"],
    );
    says(
        "grow",
        &[
            "only when its arguments are shared",
            "input: grow #[]\n",
            "definition: #[1]\n",
            "compiled: #[]\n",
        ],
    );
    says("tax", &[&format!("input: tax {rare} _\n"), "compiled: 0\n"]);
    for test in ["size", "bag_weight"] {
        says(test, &["only when its arguments are kept", "a panic: uncounted"]);
    }
    says("next", &["input: next 0\n", "compiled: 2\n"]);
    says("last", &["gave the answers of its definition, but then the process ended (signal: 6"]);
    assert_says(&output, &["running 12 tests", "lean_samples::sound ... ok"]);

    // Only a test build looks at the samples.
    scratch.write("lean-ir/Shop/Faults.inputs", "sound 1");
    assert_says(
        &cargo(&scratch, "test --lib", 101),
        &["Faults.inputs` has changed", "`cargo lungo sample Shop/Faults`"],
    );
    fs::remove_file(scratch.path("lean-ir/Shop/Faults.samples")).unwrap();
    assert_says(
        &cargo(&scratch, "test --lib", 101),
        &["there is no `lean-ir/Shop/Faults.samples`"],
    );
    cargo(&scratch, "build", 0);
}

#[test]
#[ignore = "needs Lean"]
fn the_file_follows_its_dump_and_its_seed() {
    let source = "def half (n : Nat) (_ : n % 2 = 0) : Nat := n / 2\n\
                  partial def spin (n : Nat) : Nat := spin (n + 1)\n\
                  def now : BaseIO Nat := IO.monoMsNow\n";
    let scratch = Scratch::with(&[("Cart", source)]);
    let (file, inputs) = ("lean-ir/Shop/Cart.samples", "lean-ir/Shop/Cart.inputs");
    let output = scratch.run("sample Shop.Cart --seed 7 --count 30", 0);
    assert_says(
        &output,
        &["Not sampled spin: the kernel would need too much", "Not sampled now: it is an action"],
    );
    assert_says(output.lines().last().unwrap(), &["Sampled 1 of 3 exports of Shop.Cart"]);
    let shown = scratch.run("inspect Shop.Cart --samples", 0);
    assert_says(
        &shown,
        &[
            "(seed 7, count 30)",
            "half 0 _ = 0\n",
            "half 9223372036854775808 _ = 4611686018427387904\n",
        ],
    );

    // The same bytes come again, and the dump is the one that `dump` makes.
    let (dump, samples) = (scratch.read("lean-ir/Shop/Cart.bir"), scratch.read(file));
    assert_says(&scratch.run("dump --check", 0), &["Unchanged lean-ir/Shop/Cart.samples"]);
    assert_says(
        &scratch.run("sample --seed 8 --check", 1),
        &["Outdated lean-ir/Shop/Cart.samples"],
    );
    fs::remove_file(scratch.path(file)).unwrap();
    scratch.run("dump", 0);
    assert!(scratch.read("lean-ir/Shop/Cart.bir") == dump && !scratch.path(file).exists());

    // A damaged file held the seed and the count, which only the user can give up.
    let damaged = &samples[..samples.len() - 1];
    scratch.write(file, damaged);
    for args in ["dump", "dump --check", "sample", "sample --seed 7", "inspect Shop.Cart"] {
        let cure = "`cargo lungo sample Shop.Cart --seed 0 --count 64`";
        assert_says(&scratch.run(args, 1), &["Cart.samples`: it is cut short", cure]);
        assert!(scratch.read(file) == damaged);
    }
    scratch.run("sample Shop.Cart --seed 7 --count 30", 0);
    assert!(scratch.read(file) == samples);

    scratch.write(inputs, "half 2 _\n\nhalf 3 _\n");
    assert_says(&scratch.run("inspect Shop.Cart", 0), &["STALE"]);
    assert_says(&scratch.run("dump", 1), &["Cart.inputs:3: `3 % 2 = 0` is false"]);
    assert!(scratch.read(file) == samples);
    scratch.write(inputs, "half (1000 + 234) (by decide)\n");
    scratch.edit("lean/Shop/Cart.lean", "n / 2", "n / 2 + 1");
    assert_says(&scratch.run("dump", 0), &["Wrote lean-ir/Shop/Cart.samples"]);
    assert_says(
        &scratch.run("inspect lean-ir/Shop/Cart.samples --samples", 0),
        &["(seed 7, count 30)\n", "half 1234 _ = 618\n"],
    );
}

const SHALLOW: &str = r#"
private def neverParses (_ : String) : Option (Nat × Nat) := none
@[implemented_by neverParses] def version (s : String) : Option (Nat × Nat) :=
  match s.toList.span (· != '.') with
  | (a, _ :: b) => if !a.isEmpty && !b.isEmpty && (a ++ b).all Char.isDigit then some (a.length, b.length) else none
  | _ => none

def same (a b : List Nat) : Nat := if a.length > 2 && a.reverse == b then 1 else 0

def tried (n : Nat) : Bool := if n * n % 1000003 = SQUARE then true else false
#guard tried 54321

structure Pin where (digit : Fin 10)
def Pin.print (pin : Pin) : List Nat := [pin.digit * 7919 + 5, pin.digit ^ 9 + 1234]
def readPin (code : List Nat) : Option Pin := ((List.finRange 10).map Pin.mk).find? ([code].contains ·.print)

def locked (n : Nat) : Nat := if n * n % 1000003 = SQUARE then (if n % 2 = 0 then 1 else 2) else 0
"#;

#[test]
#[ignore = "needs Lean"]
fn the_search_reaches_what_chance_does_not_and_says_what_is_left() {
    let square = (54_321u64.pow(2) % 1_000_003).to_string();
    let source = SHALLOW.replace("SQUARE", &square);
    let scratch = Scratch::with(&[("Cart", &source)]).with_program("shallow", "Shop/Cart");
    let output = scratch.run("sample Shop.Cart", 0);
    assert_says(
        &output,
        &[
            "Reached version: 4 of 4 branches (100%)",
            "Reached same: 2 of 2",
            "Reached tried: 2 of 2",
            "Weak locked: every sample gives `0`",
            "Cart.inputs, in this form:\n  locked ",
            "Sampled 5 of 6 exports",
        ],
    );
    assert_says(
        &scratch.run("inspect Shop.Cart --samples", 0),
        &[
            "1 of 4 branches (25%)",
            "not reached in locked: `then` of `if` 1,",
            "= (some { digit := ",
        ],
    );

    let invocation = |options: &str| {
        let text = format!("lungo_rt::lean_module!(\"Shop/Cart\", {options});\nfn main() {{}}");
        scratch.write("src/main.rs", text);
    };
    invocation("deny = [weak_samples]");
    assert_says(&cargo(&scratch, "check", 101), &["`locked` has weak samples: every sample gives"]);
    invocation("deny = [weak_samples], allow = [\"locked\"], samples = true");
    assert_says(&cargo(&scratch, "test", 101), &["`version` does not do", "5 passed; 1 failed"]);

    scratch.write("lean-ir/Shop/Cart.inputs", "locked 54321");
    assert_says(&scratch.run("dump", 0), &["Reached locked: ", "Sampled 6 of 6 exports"]);
    assert_says(&cargo(&scratch, "check", 101), &["nothing that `deny` forbids is named `locked`"]);
}
