//! `Std.HashMap` and `Std.TreeMap` from Rust.

use crate::lean::proofs::*;
use crate::random::{self, for_all, some};
use lungo_rt::{Int, List, Nat};
use std::collections::BTreeMap;

#[test]
fn a_map_from_lean_can_be_read_and_changed() {
    let mut counts = count_words(&["a", "b", "a"].map(String::from));
    assert_eq!((counts.len(), counts.get("a"), counts.get("c")), (2, Some(Nat::from(2u8)), None));
    let before = counts.clone();
    counts.insert("c".into(), 10u8.into());
    assert_eq!((counts.remove("a"), counts.remove("a")), (Some(Nat::from(2u8)), None));
    assert_eq!((total_count(&counts), total_count(&before)), (Nat::from(11u8), Nat::from(3u8)));
}

#[test]
fn a_hash_map_agrees_with_rusts() {
    for_all(|rng| {
        let (mut table, mut model) = (HashMap::new(), BTreeMap::new());
        for _ in 0..20 {
            let (key, value) = (u64::MAX / rng.u64(1..9), rng.u64(..));
            assert_eq!(table.contains_key(&key), model.contains_key(&key));
            if rng.bool() {
                table = store(table, key, value);
                model.insert(key, value);
            } else {
                assert_eq!(table.remove(&key), model.remove(&key));
            }
        }
        assert_eq!(table.iter().collect::<BTreeMap<_, _>>(), model);
    });
}

#[test]
fn a_tree_map_is_in_leans_order() {
    for_all(|rng| {
        let entries = some(rng, |rng| (random::int(rng), List(some(rng, |rng| rng.bool()))));
        let map: TreeMapCompare<Int, List<bool>> = entries.iter().cloned().collect();
        let sorted: Vec<_> = entries.into_iter().collect::<BTreeMap<_, _>>().into_iter().collect();
        assert_eq!(map.iter().collect::<Vec<_>>(), sorted);
        assert_eq!(smallest(&map), sorted.into_iter().next().map(|(key, value)| (key, value.0)));
    });
    let mut reversed = descending(&[1u8, 3].map(Nat::from));
    reversed.insert(2u8.into(), ());
    assert_eq!(reversed.iter().map(|(key, ())| key).collect::<Vec<_>>(), [3, 2, 1]);
}
