//! `Format1/Frozen.bir` is never made again. Its source is beside it, and gives the expected values.

use std::collections::BTreeMap;
use std::process::ExitCode;

use lungo_ir::Dump;
use lungo_rt::{Int, Nat};
use serde_reflection::{ContainerFormat, Samples, Tracer, TracerConfig};

const FILE: &[u8] = include_bytes!("../Format1/Frozen.bir");

mod lean {
    lungo_rt::lean_module!("Frozen", externs = { "frozen_host" => super::host });
}

mod holes {
    lungo_rt::lean_module!(
        "Format1/Holes",
        only = ["getOr0", "chosen"],
        externs = {
            // SAFETY: it answers as the Lean body does.
            "host_slot" => unsafe super::zero,
        },
    );
}

fn zero() -> Nat {
    Nat::ZERO
}

fn host(n: u32) -> u32 {
    n + 100
}

fn nats<const N: usize>(values: [u8; N]) -> [Nat; N] {
    values.map(Nat::from)
}

#[test]
fn it_is_of_format_1_and_has_every_variant_of_every_type() {
    assert_eq!(FILE[8..12], 1u32.to_le_bytes());
    let dump: Dump = lungo_ir::file::decode(FILE).unwrap();
    // Separately, because the parts have types of the same name.
    let mut tracers = [(); 3].map(|()| Tracer::new(TracerConfig::default()));
    tracers[0].trace_value(&mut Samples::new(), &dump.interface).unwrap();
    tracers[1].trace_value(&mut Samples::new(), &dump.facts).unwrap();
    tracers[2].trace_value(&mut Samples::new(), &dump.code).unwrap();
    let types: BTreeMap<_, _> = tracers.into_iter().flat_map(Tracer::registry_unchecked).collect();
    let mut used = Vec::new();
    for (name, format) in types {
        // Format 1 has none of these.
        let is_later = ["Kind", "OmittedKind", "Role"].contains(&name.as_str());
        if let (ContainerFormat::Enum(variants), false) = (format, is_later) {
            used.push(format!("{name} {}", variants.len()));
        }
    }
    // How many variants each enum has in format 1. Its type of maps has become a named type.
    let all = "Arg 2, Builtin 20, CaveatKind 6, Def 3, Effect 4, Expr 13, Literal 3, Place 5, Result 2, \
               Stmt 9, Target 2, Terminator 4, Ty 10, Type 12";
    assert_eq!(used.join(", "), all);
}

#[test]
fn data_of_every_layout_makes_the_trip() {
    #[rustfmt::skip]
    let before = lean::Scalars {
        a: true, b: 'λ', c: 255, d: 2, e: 3, f: 1 << 63, g: 5, h: -6, i: -7, j: -8, k: -9, l: -10,
        m: 0.5, n: 1.5, name: "x".into(),
    };
    let after =
        lean::Scalars { c: 0, d: 3, f: (1 << 63) + 1, g: 6, m: 1.5, n: 2.5, ..before.clone() };
    assert_eq!(before.bump(), after);

    let side = lean::Side::Left { first: 'a', second: 'b' };
    assert_eq!(side.flip(), lean::Side::Right { first: 'b', second: 'a' });
    assert_eq!(side.mirror(), lean::Side::Right { first: 'a', second: 'b' });
    assert_eq!(lean::Metres { value: Int::from(-3) }.to_string(), "-3 m");
    assert_eq!(lean::Chain::Link { rest: Box::new(lean::Chain::Stop) }.measure(), 1);
    assert_eq!(lean::first_two(&nats([3, 2]), 1u8), Some(nats([2, 3]).into()));
    assert_eq!(lean::huge(()), Nat::from(u128::MAX) + 1);
    assert_eq!(lean::sizes(&[1], &[2.0, 3.0], &["a".into()]), Ok(4u8.into()));
    assert_eq!(lean::sizes(&[], &[], &[]), Err("no words".into()));
    assert_eq!(lean::tally(&["a".into(), "b".into(), "a".into()]).get("a").unwrap(), 2);
}

#[test]
fn proofs_are_checked() {
    assert_eq!(lean::Even::mk(4u8).unwrap().value(), 4);
    assert!(lean::Even::mk(5u8).is_err());
    assert_eq!(lean::second(&nats([7, 8])).unwrap(), 8);
    assert!(lean::second(&nats([7])).is_err());
    assert_eq!(lean::only(Some(1u8.into())).unwrap(), 2);
    assert!(lean::never(0u8).is_err());
    assert_eq!(lean::trusting(12u8), 1);
    // SAFETY: 3 * 3 = 9, and `unchecked` only adds.
    assert_eq!(unsafe { [lean::root(9u8), lean::unchecked(9u8)] }, nats([3, 10]));
}

#[test]
fn what_is_sound_in_a_dump_with_holes_runs() {
    assert_eq!([holes::get_or0(&nats([7]), 0), holes::get_or0(&nats([7]), 1)], nats([7, 0]));
    assert_eq!(holes::chosen(), "only");
}

#[test]
fn effects_run() {
    assert_eq!(lean::next(), 42);
    assert_eq!(lean::adder(2u8).unwrap().call(3u8.into()), 5);
    assert_eq!(lean::twice(|n| Ok(n + 10)).unwrap(), 21);
    assert_eq!(lean::later(6u8).wait(), 36);
    assert_eq!(lean::positive(-1), Err("not positive".into()));
    assert_eq!(lean::via_host(1), 101);
    assert_eq!(lean::run_main(), ExitCode::from(7));
}
