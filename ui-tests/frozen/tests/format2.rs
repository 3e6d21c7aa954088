//! `Format2/Frozen.bir` and its samples are never made again. Their source is beside them, and gives the
//! expected values.

use lean::{Counter, Even, Method, Packet, Row, Scanner};
use lungo_ir::file;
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
    assert_eq!(file::decode(&file::encode(&dump).unwrap()).unwrap(), dump);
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
fn externs_work() {
    assert_eq!((Counter::start(7).read(), lean::chosen()), (7, "only".into()));
}
