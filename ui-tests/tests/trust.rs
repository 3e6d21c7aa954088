//! The rows of the table in `docs/trust.md`, on the dumps of `lean/Trust`. `misuse/promises.rs` has
//! the errors.

use lungo_ir::facts::CaveatKind::{self, *};
use lungo_ir::interface::Kind;
use lungo_ir::{Dump, file};
use lungo_rt::Nat;

fn dump(module: &str) -> Dump {
    file::decode(&std::fs::read(format!("lean-ir/Trust/{module}.bir")).unwrap()).unwrap()
}

fn exports(dump: &Dump, is_unsafe: bool) -> Vec<&str> {
    let exports = dump.interface.exports().filter(|function| function.is_unsafe == is_unsafe);
    exports.map(|function| function.name.text.as_str()).collect()
}

#[test]
fn only_what_the_author_declared_is_exported() {
    let dump = dump("Helpers");
    let mut safe = exports(&dump, false);
    safe.sort_unstable();
    let written = "Quiet.instToStringMeters Rose.size Rose.sizes down getOr0 getOr0.unsafe_impl_9 \
                   ping pong spin twoTerms up";
    assert_eq!(safe.join(" "), written);
    assert_eq!(exports(&dump, true), ["raw"]);
    assert_eq!(dump.interface.omitted, []);
}

#[test]
fn sorry_follows_the_code_that_runs_and_no_other() {
    let dump = dump("Sorry");
    let unsound = [
        ("viaExport", "getBody"),
        ("viaCsimp", "fast"),
        ("Scoped.viaInlined", "Scoped.same_eq_next"),
        ("Scoped.viaRecursion", "Scoped.same_eq_next"),
        ("Scoped.viaMacro", "Scoped.same_eq_next"),
        ("viaCaller", "Scoped.same_eq_next"),
        ("viaLibrary", "log2_eq"),
        ("viaMatcher", "agree"),
        ("viaImplementedBy", "fast"),
        ("viaProof", "viaProof"),
    ];
    for (name, culprit) in unsound {
        assert_eq!(dump.facts.items[name].sorry(), Some(culprit), "{name}");
    }
    for name in ["Before", "After", "Loop", "Matcher", "Sharing", "Unchecked", "Trim"] {
        assert_eq!(dump.facts.items[&format!("sound{name}")].sorry(), None, "{name}");
    }
    let unchecked = dump.interface.exports().find(|it| it.name.text == "soundUnchecked").unwrap();
    assert_eq!(unchecked.signature.params[1].precondition.as_ref().unwrap().check, None);
}

#[test]
fn the_project_cannot_take_a_symbol_of_the_library() {
    mod lean {
        lungo_rt::lean_module!("Trust/Sorry", only = ["soundTrim"]);
    }
    assert_eq!(lean::sound_trim(" a "), "a");
}

#[test]
fn a_dump_that_keeps_its_own_answer_to_an_extern_has_no_sorry() {
    mod lean {
        lungo_rt::lean_module!("Trust/Linked/Other", "Trust/Linked/Answering", only = ["viaLink"]);
    }
    assert_eq!(lean::via_link(&[]), 0);
}

#[test]
fn actions_need_a_promise_only_where_a_proof_assumes_their_answer() {
    mod free {
        lungo_rt::lean_module!(
            "Trust/Actions",
            only = ["plain", "attached", "see", "viaOther"],
            externs = { "host_slot" => super::large, "host_other" => super::large },
        );
    }
    mod promised {
        lungo_rt::lean_module!(
            "Trust/Actions",
            only = ["chosen"],
            externs = {
                // SAFETY: it answers as the Lean body does.
                "host_slot" => unsafe super::zero,
            },
        );
    }
    mod by_its_body {
        lungo_rt::lean_module!("Trust/Actions", only = ["chosen"]);
    }
    let answers = [free::plain(), free::attached(), free::see().n(), free::via_other()];
    assert_eq!(answers, [1001u32, 1002, 1000, 1000].map(Nat::from));
    assert_eq!([promised::chosen(), by_its_body::chosen()], ["only", "only"]);
}

fn large() -> Nat {
    1000u32.into()
}

fn zero() -> Nat {
    0u8.into()
}

#[test]
fn copying_the_token_of_an_action_is_unsafe_and_passing_it_on_is_not() {
    assert_eq!(exports(&dump("Actions"), true), ["twice"]);
}

#[test]
fn a_map_with_an_unsafe_instance_has_no_methods() {
    let dump = dump("Maps");
    assert_eq!(exports(&dump, true), ["count"]);
    let mut types = dump.interface.defs.iter();
    assert!(types.clone().any(|def| def.name.text.starts_with("Std.HashMap")));
    assert!(!types.any(|def| matches!(def.kind, Kind::Map { .. })));
}

#[test]
fn what_cannot_be_checked_is_shown() {
    let facts = dump("Declared").facts;
    let expected: [(&str, &[(CaveatKind, &str)]); 6] = [
        ("firstOf", &[(ImplementedBy, "started"), (Extern, "seed")]),
        ("byName", &[(ImplementedBy, "byName")]),
        ("overridden", &[(ImplementedBy, "overridden")]),
        ("byTerm", &[(ImplementedBy, "byTerm")]),
        ("byExport", &[(Extern, "answered"), (Partial, "answer")]),
        ("byNative", &[(Axiom, "wide._native.native_decide.ax_1_1")]),
    ];
    for (name, caveats) in expected {
        let found = facts.items[name].caveats.iter().map(|it| (it.kind, it.name.as_str()));
        assert_eq!(Vec::from_iter(found), caveats, "{name}");
    }
}

#[test]
fn lean_sees_one_nan_and_goes_on_after_a_panic() {
    mod lean {
        lungo_rt::lean_module!(
            "Trust/Declared",
            only = ["bitsOf", "fallback"],
            externs = { "host_seed" => super::large },
        );
    }
    assert_eq!(lean::bits_of(f64::from_bits(0xfff0_0000_0000_0123)), 0x7ff8_0000_0000_0000);
    assert_eq!(lean::fallback(&[]), 0);
}
