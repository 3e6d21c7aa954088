//! The dumps and samples in `Format3` are never made again. Their sources are beside them, and give the
//! expected values.

use lean::Method;
use lungo_ir::interface::{OmittedKind, Provenance, TypeDef};
use lungo_ir::samples::Samples;
use lungo_ir::{Dump, file};
use lungo_rt::{List, Nat};

const FROZEN: &[u8] = include_bytes!("../Format3/Frozen.bir");
const GENERAL: &[u8] = include_bytes!("../Format3/General.bir");
const SAMPLES: &[u8] = include_bytes!("../Format3/Frozen.samples");

mod lean {
    lungo_rt::lean_module!(
        "Format3/Frozen",
        samples = true,
        externs = {
            // SAFETY: it always gives the same number.
            "frozen_seed" => unsafe super::seed,
        },
    );
}

/// One dump has a general rule for lists, and the other a special instance. If `Weight` were not
/// known to be independent of the other classes, this would be an error.
mod merged {
    lungo_rt::lean_module!(
        "Format3/General",
        "Format3/Frozen",
        only = ["weigh", "isFallback", "Method"]
    );
}

/// Takes `Method` from `lean`, which needs its fingerprint and its instances.
mod sharing {
    lungo_rt::lean_module!("Format3/Frozen", only = ["methods"], with = { "Format3.Frozen" => super::lean });
}

fn seed() -> Nat {
    5u8.into()
}

fn def<'a>(dump: &'a Dump, name: &str) -> &'a TypeDef {
    dump.interface.defs.iter().find(|def| def.name.constant == name).unwrap()
}

#[test]
fn it_is_of_format_3_and_nothing_is_lost_in_reading_it() {
    for bytes in [FROZEN, GENERAL] {
        assert_eq!(bytes[8..12], 3u32.to_le_bytes());
        let dump = file::decode(bytes).unwrap();
        let again = file::decode(&file::encode(&dump).unwrap()).unwrap();
        assert_eq!(again, Dump { format: file::FORMAT, ..dump });
    }
}

#[test]
fn a_failure_names_a_definition_that_is_not_exported() {
    assert_eq!(lean::after_cell(&[4u8.into()], 0u8), 5);
    let panic = lungo_rt::catch_panics(|| lean::after_cell(&[], 0u8)).unwrap_err();
    let expected = "Error: index out of bounds, in `cell` (Format3/Frozen.lean:35)";
    assert_eq!(panic.to_string(), expected);
}

#[test]
fn a_class_says_what_it_takes() {
    let classes = file::decode(FROZEN).unwrap().interface.classes;
    let class = |name| classes.iter().find(|class| class.name.constant == name).unwrap();
    assert_eq!(class("Fallback").takes, Some(vec![class("BEq").identity.clone()]));
    assert_eq!(class("Weight").takes, Some(Vec::new()));
    assert!(lean::is_fallback(Method::Get) && !lean::is_fallback(Method::Put));
}

#[test]
fn the_special_instance_wins_over_the_general_rule() {
    assert_eq!(lean::weigh_word(&['a', 'b']), 100);
    assert_eq!(merged::weigh(List(vec!['a', 'b'])), 100);
    assert_eq!(merged::weigh(List(vec![true, false])), 4);
    assert!(merged::is_fallback(merged::Method::Get));
}

#[test]
fn two_dumps_agree_on_the_fingerprints_of_a_class() {
    let [frozen, general] = [FROZEN, GENERAL].map(|bytes| {
        let classes = file::decode(bytes).unwrap().interface.classes;
        let class = classes.into_iter().find(|class| class.name.constant == "Weight").unwrap();
        (class.fingerprint.unwrap(), class.layout.unwrap(), class.module.unwrap())
    });
    assert_eq!(frozen, general);
    assert_eq!(frozen.2, "Format3.General");
}

#[test]
fn a_shared_type_keeps_its_instances() {
    let counts = sharing::methods(&[Method::Put, Method::Get, Method::Put]);
    assert_eq!(counts.get(&Method::Put).unwrap(), 2);

    let dump = file::decode(FROZEN).unwrap();
    let method = def(&dump, "Method");
    assert!(method.layout.is_some() && method.own_instances.is_some());
    // The instances for `Method`, for `Nat`, and for `Weight Char`.
    for provenance in [Provenance::BesideTypes, Provenance::Library, Provenance::Elsewhere] {
        assert!(dump.interface.instances.iter().any(|it| it.provenance == provenance));
    }
}

#[test]
fn a_type_that_mentions_an_extern_is_not_portable() {
    let dump = file::decode(FROZEN).unwrap();
    assert!(def(&dump, "Even").portable && !def(&dump, "Seeded").portable);
    assert!(lean::Seeded::mk(5u8).is_ok() && lean::Seeded::mk(4u8).is_err());
}

#[test]
fn a_type_that_holds_a_handle_is_one() {
    assert!(def(&file::decode(FROZEN).unwrap(), "Holder").handle.is_some());
    assert_eq!(lean::Holder::mk(lean::Even::mk(4u8).unwrap()).even().value(), 4);
}

#[test]
fn what_is_left_out_has_its_kind() {
    let omitted = file::decode(FROZEN).unwrap().interface.omitted;
    let kind = |name| omitted.iter().find(|it| it.name == name).unwrap().kind;
    assert_eq!(kind("anyNumber"), OmittedKind::Definition);
    assert_eq!(kind("Weight (List α)"), OmittedKind::Instance);
}

#[test]
fn the_samples_are_of_format_2_and_say_what_they_miss() {
    assert_eq!(SAMPLES[8..12], 2u32.to_le_bytes());
    let functions = Samples::decode(SAMPLES).unwrap().found.functions;
    let parity = functions.iter().find(|function| function.name == "parity").unwrap();
    let [coverage] = parity.coverage.as_deref().unwrap() else { panic!("it has one definition") };
    assert_eq!((&*coverage.definition, coverage.branches, coverage.missed.len()), ("parity", 2, 1));
}
