//! The Rust traits that handles get from Lean's instances.

use std::collections::{BTreeSet, HashSet};

use crate::lean::data::net::{self, Firewall, Ledger, Range, Rule, Secret, Stack};
use crate::lean::data::string::Slice;
use lungo_rt::Nat;
use serde_json::{from_value, json, to_value};

fn range(low: u8, high: u8) -> Range {
    Range::mk(low, high).unwrap()
}

#[test]
fn traits_follow_leans_instances() {
    assert_eq!(format!("{0} {0:?} {0:>6}", range(1, 3)), "1..3 Range 1 3   1..3");
    assert!(range(1, 3) == range(1, 4) && range(1, 3) != range(2, 3) && range(2, 3) < range(1, 3));
    let all = [range(1, 3), range(1, 4), range(2, 3)];
    assert_eq!(HashSet::from(all.clone()).len(), 2);
    assert_eq!(BTreeSet::from(all).first().unwrap().low(), 2);
    assert_eq!(range(1, 3).into_iter().collect::<Vec<_>>(), [1, 2]);
}

#[test]
fn debug_shows_what_is_public() {
    let rule = Rule::ports(range(1, 2), FromIterator::from_iter([Nat::from(5u8)]));
    assert_eq!(format!("{rule:?}"), "Ports { range: Range 1 2, except: [5] }");
    assert_eq!(format!("{:?}", Stack::mk(&['a']).unwrap()), "Stack { items: ['a'] }");
    assert_eq!(format!("{:?}", Secret::issue("Ada")), r#"Secret { owner: "Ada", .. }"#);
}

#[test]
fn serde_goes_through_the_constructors() {
    let ports = |to: u8| json!({ "ports": { "range": { "low": 2, "to": to }, "except": [3] } });
    let wall = |to| json!({ "name": "edge", "rules": ["any", ports(to)], "hits": { "a": 1 } });
    assert_eq!(to_value(from_value::<Firewall>(wall(4)).unwrap()).unwrap(), wall(4));
    let refusal = from_value::<Firewall>(wall(1)).unwrap_err().to_string();
    assert_eq!(refusal, "`Net.Range.mk` requires `low ≤ high`");
    assert_eq!(from_value::<Stack<u8>>(json!({ "items": [1] })).unwrap().items(), [1]);
    assert!(from_value::<Stack<u8>>(json!({ "items": [] })).is_err());
    let ledger = json!({ "entries": [-1] });
    assert_eq!(to_value(from_value::<Ledger>(ledger.clone()).unwrap()).unwrap(), ledger);
}

#[test]
fn slices_can_be_read_and_printed() {
    assert_eq!(net::trimmed(" é ").to_string(), "é");
    assert_eq!(net::slice_size(&Slice::from("é")), 2);
    let middle = net::middle(&[5u8, 6, 7, 8].map(Nat::from));
    assert_eq!(
        (middle.iter().collect::<Vec<_>>(), format!("{middle:?}")),
        (vec![6u8.into(), 7u8.into()], "[6, 7]".into())
    );
    assert_eq!(net::middle_bytes(&[5, 6, 7, 8]).iter().collect::<Vec<_>>(), [6, 7]);
}

#[test]
fn an_iterator_is_an_iterator() {
    let mut squares = net::even_squares(&[1u8, 2, 3, 4].map(Nat::from));
    assert_eq!(squares.next().unwrap(), 4);
    assert_eq!(squares.clone().collect::<Vec<_>>(), [16]);
    assert_eq!((squares.nth(1), squares.next()), (None, None));
    let pieces: Vec<_> = net::pieces("a,,bc").map(|piece| piece.to_string()).collect();
    assert_eq!(pieces, ["a", "", "bc"]);
}
