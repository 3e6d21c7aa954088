//! The dumps and samples in `Format2` are never made again. Their sources are beside them, and give the
//! expected values.

use lean::{Counter, Even, Method, Packet, Row, Scanner};
use lungo_ir::{Dump, file};
use lungo_rt::{BitVec, Fin, Nat};

mod even {
    lungo_rt::lean_module!("Format2/Frozen", only = ["Even"], samples = true);
}

mod lean {
    lungo_rt::lean_module!(
        "Format2/Frozen",
        samples = true,
        opaque = { "Counter" => super::Count },
        externs = {
            "counter_new" => super::Count,
            "counter_read" => super::read,
            // SAFETY: it answers as the Lean body does.
            "frozen_slot" => unsafe super::zero,
        },
    );
}

/// What the two interfaces of format 2 describe differently.
mod editions {
    lungo_rt::lean_module!("Format2/Editions", samples = true);
}

mod keys {
    lungo_rt::lean_module!("Format2/Keys");
}

/// What a `Counter` holds.
pub struct Count(u64);

fn read(count: &Count) -> u64 {
    count.0
}

fn zero() -> Nat {
    Nat::ZERO
}

#[test]
fn it_is_of_format_2_and_nothing_is_lost_in_reading_it() {
    let bytes = include_bytes!("../Format2/Frozen.bir");
    assert_eq!(bytes[8..12], 2u32.to_le_bytes());
    let dump = file::decode(bytes).unwrap();
    assert!(!dump.interface.instances.is_empty() && !dump.inputs.is_empty());
    assert_eq!(dump.promises[0].items, ["chosen"]);
    let again = file::decode(&file::encode(&dump).unwrap()).unwrap();
    assert_eq!(again, Dump { format: file::FORMAT, ..dump });
}

#[test]
fn a_part_of_it_can_be_selected() {
    assert_eq!(even::Even::mk(8u8).unwrap().half(), 4);
}

#[test]
fn instances_and_collections_work() {
    assert_eq!(lean::total(&[Some(Method::Put), None]), 110);
    assert_eq!(lean::histogram(&['a', 'b', 'a']).get(&'a').unwrap(), 2);
    let set = lean::distinct(&[Method::Get, Method::Get]);
    assert!(set.contains(Method::Get) && !set.contains(Method::Put));
    assert_eq!(set.insert(Method::Put), [Method::Put, Method::Get].into_iter().collect());
}

#[test]
fn checked_numbers_and_defaults_work() {
    let port: lean::Port = u16::MAX;
    let (vlan, priority) = (BitVec::new(8).unwrap(), Fin::new(4).unwrap());
    assert_eq!(Packet::new(port).next(), Packet { port: 0, vlan, priority });
}

#[test]
fn handles_have_leans_traits_and_keep_their_indices() {
    let [two, four] = [2u8, 4].map(|n| Even::mk(n).unwrap());
    assert!(two < four && two == two.clone() && Even::mk(3u8).is_err());
    assert_eq!(format!("{two} {four:?}"), "even 2 { value := 4, even := _ }");
    let (first, scanner) = Scanner::at_start("λx").step().unwrap();
    assert_eq!((first, scanner.step().unwrap().0), ('λ', 'x'));
    assert_eq!(lean::second(&Row::zero(2u8)).unwrap(), 5);
    assert!(lean::second(&Row::zero(3u8)).is_err());
    assert_eq!(lean::rest("abc").to_string(), "bc");
    assert_eq!(Vec::from_iter(lean::walk(&[3u8.into(), 4u8.into()])), [3, 4]);
}

#[test]
fn the_exports_of_both_interfaces_are_there() {
    assert!(editions::same('a', 'a') && !editions::same(1u8, 2));
    assert_eq!(editions::by_name(3u8).get("n").unwrap(), 3);
    assert_eq!(editions::by_number(3u8).get(&Nat::from(3u8)), Some(true));
    let parity = editions::by_parity(3u8);
    assert_eq!([5u8, 4].map(|key| parity.get(&Nat::from(key))), [Some(true), None]);
    // Only the first interface has these, so they take their instance as a value.
    let _ = |instance, boxed: &editions::Box<u8>| editions::unbox(instance, boxed);
    let _ = editions::restart::<u8>;
}

#[test]
fn a_map_keeps_the_instances_of_a_synonym() {
    let given = [3u8, 13].map(Nat::from);
    assert_eq!(Vec::from_iter(keys::rising(&given).iter().map(|it| it.0)), [3, 13]);
    assert_eq!(Vec::from_iter(keys::falling(&given).iter().map(|it| it.0)), [13, 3]);
    assert_eq!(keys::numbers(&given).get(&Nat::from(23u8)), None);
    assert_eq!(keys::tickets(&given).get(&Nat::from(23u8)), Some(true));
}

#[test]
fn externs_work() {
    assert_eq!((Counter::start(7).read(), lean::chosen()), (7, "only".into()));
}
