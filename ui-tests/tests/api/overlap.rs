//! Where instances compete, rustc picks the one that Lean does.
#![forbid(unsafe_code)]

use lean::{Cache, Dual, Reversed, Tally, UserId, describe, kind, larger, shown};
use lungo_ir::interface::{Kind, OmittedKind};
use lungo_rt::{List, Nat};

mod lean {
    lungo_rt::lean_module!("Instances/Overlap");
}

fn nat(value: u8) -> Nat {
    value.into()
}

fn interface() -> lungo_ir::interface::Interface {
    let bytes = std::fs::read("lean-ir/Instances/Overlap.bir").unwrap();
    lungo_ir::file::decode(&bytes).unwrap().interface
}

#[test]
fn a_repeated_variable_and_a_priority_count() {
    let (pair, text) = ((nat(1), nat(2)), "a".to_owned());
    let found = [
        describe(pair.clone()),
        describe((nat(1), text.clone())),
        describe((pair, nat(3), nat(4))),
        describe(List(vec!['a'])),
        describe(List(vec![List(vec![nat(1)])])),
    ];
    assert_eq!(lean::descriptions(), found);
    assert_eq!(
        [lean::describe_both(nat(1), nat(2)), lean::describe_both(nat(1), text)],
        found[..2]
    );
}

#[test]
fn an_output_parameter_of_a_premise_counts() {
    let text = "a".to_owned();
    assert_eq!(lean::kinds(), [kind(Some(text.clone())), kind(Some('a')), kind(Some(vec![text]))]);
}

#[test]
fn a_list_has_repr_whatever_its_items() {
    let letters = List(vec!['a']);
    let found =
        [shown(List(vec![(nat(1), nat(2))])), shown(letters.clone()), shown(List(vec![letters]))];
    assert_eq!(lean::all_shown(), found);
}

#[test]
fn a_class_of_two_parameters_has_generic_instances() {
    assert_eq!(lean::convert::<_, Option<char>>('a'), Some('a'));
    assert_eq!(lean::convert::<_, Option<Nat>>(nat(1)), Some(nat(1)));
    assert_eq!(lean::convert::<_, String>(nat(1)), "1");
}

#[test]
fn a_synonym_is_a_type_only_if_an_instance_tells_it_apart() {
    assert_eq!(larger(nat(1), nat(2)), 2);
    assert_eq!(larger(Reversed { val: nat(1) }, Reversed { val: nat(2) }).val, 1);
    assert_eq!(larger(Dual { val: 'a' }, Dual { val: 'b' }).val, 'a');
    assert_eq!(larger(lean::Modulo5 { val: nat(4) }, lean::Modulo5 { val: nat(6) }).val, 4);
    assert_eq!(larger(lean::Modulo7 { val: nat(4) }, lean::Modulo7 { val: nat(6) }).val, 6);
    assert_eq!(larger::<UserId>(1, 2), 2u32);
}

#[test]
fn a_synonym_of_an_opaque_type_stays_opaque() {
    let defs = interface().defs;
    assert_eq!(defs.iter().find(|def| def.name.text == "Ticket").unwrap().kind, Kind::Opaque);
}

#[test]
fn a_subclass_works_on_the_types_of_its_parent() {
    let tally: Tally<u8> = Tally::of_list(&[1, 1]);
    assert!(tally.has(1) && !tally.has(2));
    assert_eq!(lean::count_of(&lean::counts(&['a', 'a']), 'a'), 2);
    assert_eq!(lean::count_of(&lean::counts(&[(1u8, Some('a'))]), (1, Some('a'))), 1);
    assert_eq!(Cache::single('a').entries().get(&'a').unwrap(), 1);
}

#[test]
fn a_subclass_does_not_where_the_two_instances_differ() {
    let interface = interface();
    let has = |class: &str| {
        interface.instances.iter().any(|instance| {
            let def = interface.types[instance.bound.args[0].index()].def();
            interface.classes[instance.bound.class.index()].name.text == class
                && def.is_some_and(|def| interface.defs[def.index()].name.text == "Word")
        })
    };
    assert_eq!(["BEq", "DecidableEq", "BEq from DecidableEq"].map(has), [true, true, false]);
}

#[test]
fn what_rust_lacks_is_recorded_with_its_cure() {
    let omitted = interface().omitted;
    let pairs = omitted.iter().find(|it| it.name == "Describe (α × β)").unwrap();
    assert_eq!(pairs.kind, OmittedKind::Instance);
    assert!(pairs.reason.contains("name the type that you need"), "{}", pairs.reason);
}
