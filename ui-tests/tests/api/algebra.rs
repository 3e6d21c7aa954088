//! Algebra in Mathlib's style. The expected values are those of the module's `#guard`s.
#![forbid(unsafe_code)]

use lean::{Finset, Polynomial, ZMod, ZMod7, power, residue};
use lungo_rt::Int;

mod lean {
    lungo_rt::lean_module!("Instances/Algebra");
}

#[test]
fn a_class_deep_in_the_hierarchy_gives_those_above_it() {
    assert_eq!(power(residue(3u8), 4u8), residue(4u8));
    assert_eq!(power((Int::from(2), Int::from(3)), 3u8), (8.into(), 27.into()));
}

#[test]
fn a_structure_over_a_ring_is_one_type_over_a_field() {
    let line: Polynomial<ZMod7> = Polynomial::of_list(&[residue(1u8), residue(3u8)]);
    assert_eq!(line.root(), Some(residue(2u8)));
    assert_eq!(line.eval(residue(2u8)), residue(0u8));
    assert_eq!(Polynomial::of_list(&[1, 2, 3].map(Int::from)).eval(10.into()), 321);
}

#[test]
fn a_finite_set_is_a_quotient() {
    let set = [3u8, 10, 4].map(residue).into_iter().fold(Finset::empty(), Finset::insert);
    assert_eq!((set.card(), set.product()), (2u8.into(), residue(5u8)));
}

#[test]
fn residues_match_on_their_modulus() {
    assert_eq!(ZMod::of_nat(7u8, 4u8).square().to_nat(), 2);
    assert_eq!(ZMod::of_nat(0u8, 4u8).square().to_nat(), 16);
    assert_eq!(ZMod::from(residue(4u8)).square().to_nat(), 2);
    assert_eq!(ZMod7::try_from(ZMod::of_nat(7u8, 9u8)).unwrap(), residue(2u8));
    assert!(ZMod7::try_from(ZMod::of_nat(8u8, 9u8)).is_err());
}
