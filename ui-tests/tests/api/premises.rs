//! A type that the module names has the instance that Lean gives it, whatever becomes of the premises on the way.
#![forbid(unsafe_code)]

use lean::{circle, fallback, output, tuples};
use lungo_rt::{Int, List, Nat};

mod lean {
    lungo_rt::lean_module!("Instances/Premises");
}

#[test]
fn a_failed_premise_leads_on_to_the_instance_of_a_subclass() {
    let found = [
        fallback::name_of::<Option<Nat>>(),
        fallback::name_of::<Option<char>>(),
        fallback::name_of::<fallback::Deep>(),
        fallback::name_of::<List<List<List<List<Nat>>>>>(),
    ];
    assert_eq!(fallback::names(), found);
}

#[test]
fn an_instance_for_any_monad_competes() {
    let found =
        [fallback::shape_of::<Result<Nat, bool>>(), fallback::shape_of::<Result<char, bool>>()];
    assert_eq!(fallback::shapes(), found);
}

#[test]
fn a_premise_may_put_out_a_part_of_its_type() {
    let found =
        [output::kind_of::<Option<(char, char)>>(), output::kind_of::<Option<(char, Nat)>>()];
    assert_eq!(output::kinds(), found);
}

#[test]
fn premises_that_need_one_another_are_answered_together() {
    assert_ne!(circle::together(), circle::apart());
    assert_eq!(circle::together(), circle::both_of::<Option<char>>());
}

#[test]
fn a_tuple_has_its_instance_in_each_form_that_is_asked_for() {
    let found = [
        tuples::form_of::<tuples::Letters>(),
        tuples::form_of::<tuples::Flagged>(),
        tuples::form_of_both::<Int, (bool, char, Nat)>(),
    ];
    assert_eq!(tuples::forms(), found);
}
