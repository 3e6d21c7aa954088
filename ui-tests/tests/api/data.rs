//! Checked numbers, abbreviations, defaults, errors and attributes of plain types.

use std::error::Error;

use crate::lean::data::net::{self, Config, Event, Limits, Meters, Need, Packet, Shape, Span};
use lungo_rt::{BitVec, Fin, Nat};
use serde_json::{from_str, from_value, json, to_string, to_value};

fn last_packet() -> Packet {
    let (vlan, priority) = (BitVec::new(4095).unwrap(), Fin::new(7).unwrap());
    Packet { address: u128::MAX, port: u16::MAX, vlan, priority, digest: BitVec::default() }
}

#[test]
fn bit_vectors_and_bounded_numbers_are_plain() {
    fn is_plain<T: Send + Sync + Eq + std::hash::Hash>(_: &T) {}
    let next = last_packet().next();
    is_plain(&next);
    assert_eq!((next.address, next.port, next.vlan.get(), next.priority.get()), (0, 0, 0, 0));
    assert_eq!(next.digest.get() + 1, Nat::from(2u8).pow(256));
    assert_eq!(net::swap_halves(0xffff_fffe_0000_0001), 0x0000_0001_ffff_fffe);
}

#[test]
fn a_slice_may_hold_128_bit_vectors() {
    assert_eq!(net::largest(&[3, 1 << 100], &[(u128::MAX - 1, true)]), u128::MAX - 1);
    let kept = lungo_rt::Kept::<Vec<u128>>::new(&[1 << 127, 5]);
    assert_eq!(net::largest(&kept, &[(6, false)]), 1 << 127);
}

#[test]
fn deserialising_runs_the_checks() {
    let good = json!({ "address": 1, "port": 2, "vlan": 4095, "priority": 7, "digest": 5 });
    assert_eq!(to_value(from_value::<Packet>(good.clone()).unwrap()).unwrap(), good);
    for (field, value) in [("vlan", 4096), ("priority", 8), ("port", 65536), ("digest", -1)] {
        let mut bad = good.clone();
        bad[field] = value.into();
        assert!(from_value::<Packet>(bad).is_err(), "{field}");
    }
}

#[test]
fn a_generic_type_is_the_same_inside_a_recursive_one() {
    let need: Need<Shape> = Need::Required { value: Shape::Leaf { size: Fin::new(9).unwrap() } };
    assert_eq!(Shape::Wrapped { inner: Box::new(need.clone()) }.need(), need);
    let wrap = |value, _| Shape::Wrapped { inner: Box::new(Need::Required { value }) };
    drop((0..1_000_000).fold(Shape::Leaf { size: Fin::default() }, wrap).need());
}

#[test]
fn abbreviations_defaults_and_structs_are_there() {
    let table: net::Table<net::Port> = vec![("ssh".to_owned(), 22u16)];
    assert_eq!(net::connect(table[0].1).unwrap(), 22);
    let config = Config::new("host");
    assert_eq!([config.retries, config.backoff], [3, 300]);
    assert_eq!(Limits::default(), Limits { depth: 7, strict: true });
    let (Meters(length), Span { low, .. }) = (Meters(2.0), Span { low: 1.into(), high: 2.into() });
    assert_eq!((length, low), (2.0, 1.into()));
}

#[test]
fn what_is_thrown_is_an_error() {
    let connect = || -> Result<Nat, Box<dyn Error + Send + Sync>> { Ok(net::connect(0)?) };
    assert_eq!(connect().unwrap_err().to_string(), "port 0 refused");
    assert_eq!(Box::<dyn Error>::from(net::hang_up().unwrap_err()).to_string(), "Silent");
}

#[test]
fn attributes_reach_types_variants_and_fields() {
    assert_eq!(to_string(&Event::Opened { port: 80 }).unwrap(), r#"{"kind":"Opened","at":80}"#);
    assert_eq!(from_str::<Event>(r#"{"kind":"shut"}"#).unwrap(), Event::Closed);
    assert!(Event::Opened { port: 80 } < Event::Closed);
}
