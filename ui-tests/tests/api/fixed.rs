//! Indices that are closed, that are functions, or that only a proof mentions.

use lean::{Heap, Net, Net5, Query, Row, Row3, Table, comparisons};

mod lean {
    lungo_rt::lean_module!("Types/Fixed");
}

#[test]
fn a_structure_at_a_closed_index_is_plain() {
    let query = Query { source: Some(Net5 { address: 41 }) };
    let next = std::thread::spawn(move || query.next()).join().unwrap();
    assert_eq!(next, Net5 { address: 42 });
    assert_eq!(Net::from(next).bits(), 32);
    assert_eq!(Net5::try_from(Net::zero(5u8)).unwrap(), Net5 { address: 0 });
    assert!(Net5::try_from(Net::zero(4u8)).is_err());
}

#[test]
fn an_abbreviation_asks_for_the_instances_at_its_index() {
    assert_eq!(lean::text(Row3::try_from(Row::zero(3u8)).unwrap()), "#[0, 0, 0]");
}

#[test]
fn leans_own_comparisons_need_no_unsafe() {
    let (le, ge) = (comparisons::le::<u8>(), comparisons::ge::<u8>());
    let merged = Heap::of_list(&le, &[3, 1]).merge(Heap::of_list(&le, &[2])).unwrap();
    assert_eq!(merged.items(), [1, 2, 3]);
    assert_eq!(Heap::of_list(&ge, &[1, 3]).items(), [3, 1]);
    assert!(merged.merge(Heap::of_list(&ge, &[2])).is_err());
    assert_eq!(lean::least(&comparisons::compare(), 'b', 'a'), 'a');
    let strict = [comparisons::lt::<u8>(), comparisons::gt()];
    assert_eq!(
        strict.map(|test| [test.call(1, 1), test.call(1, 2)]),
        [[false, true], [false, false]]
    );
}

#[test]
fn an_index_that_is_a_function_is_checked_by_its_variables() {
    let heap = lean::rests(3u8, &[5u8.into(), 7u8.into()]);
    assert_eq!(lean::top(3u8, &heap), Ok(Some(7u8.into())));
    assert!(lean::top(4u8, &heap).is_err());
    assert_eq!(Heap::from(heap).items(), [7, 5]);
}

#[test]
fn a_result_does_not_hold_what_only_its_proof_mentions() {
    // SAFETY: it only reads an address.
    let address = |table: &Table| unsafe { table.address() };
    let table = Table::new(9u8);
    let before = address(&table);
    let table = table.bump().fst();
    assert_eq!(address(&table), before);
    let table = table.bump_named().next();
    assert_eq!((address(&table), table.cells()[0].clone()), (before, 2u8.into()));
}

#[test]
fn a_structure_holds_what_an_instance_or_an_undecidable_proof_needs() {
    assert_eq!(lean::longest().words(), ["ab"]);
    assert_eq!(lean::slack(&lean::certify(&[3u8.into(), 4u8.into()])), 5);
}
