//! Dumps that agree, shared through `with` or linked in one invocation. `misuse` has those that do not.

use lungo_rt::{List, Nat};

mod base {
    lungo_rt::lean_module!("Agreement/Base");
}

mod key {
    lungo_rt::lean_module!("Agreement/Key");
}

mod user {
    lungo_rt::lean_module!(
        "Agreement/User",
        with = { "Agreement.Base" => super::base, "Agreement.Key" => super::key },
    );
}

mod special {
    lungo_rt::lean_module!("Agreement/Special", only = ["anyCell"], with = { "Agreement.Base" => super::base });
}

mod overriding {
    lungo_rt::lean_module!("Agreement/Overriding", except = ["Sized", "said"], with = { "Agreement.Base" => super::base });
}

mod linked {
    lungo_rt::lean_module!(
        "Agreement/Base",
        "Agreement/Refined",
        only = ["sizeOfAny", "twiceTheSize"]
    );
}

mod stamps {
    lungo_rt::lean_module!("Agreement/Stamps");
}

mod parcels {
    lungo_rt::lean_module!(
        "Agreement/Parcels",
        except = ["Stamp", "stampedUnnamed"],
        with = { "Agreement.Stamps" => super::stamps },
    );
}

mod crates {
    lungo_rt::lean_module!(
        "Agreement/Parcels",
        only = ["Load", "stampOf", "stampOfWords", "stampedNamed"],
        with = { "Agreement.Stamps" => super::stamps },
    );
}

mod linked_parcels {
    lungo_rt::lean_module!("Agreement/Stamps", "Agreement/Parcels");
}

mod hashes {
    lungo_rt::lean_module!("Agreement/Hashes");
}

mod cases {
    lungo_rt::lean_module!("Agreement/Cases", with = { "Agreement.Hashes" => super::hashes });
}

mod linked_cases {
    lungo_rt::lean_module!("Agreement/Hashes", "Agreement/Cases");
}

fn word(text: &str) -> user::Word {
    user::Word { text: text.into() }
}

#[test]
fn an_instance_beside_its_type_is_agreed_on() {
    assert_eq!(user::best_key(&user::only_key(3u8).unwrap()), key::Key { id: 3u8.into() });
}

#[test]
fn an_instance_that_no_type_is_built_on_is_no_disagreement() {
    let index = base::Index::mk([("a".to_owned(), Nat::ONE)].into_iter().collect());
    assert_eq!(user::index::size(&index), 1);
    assert!(user::colour::same(&base::Colour { rgb: 1 }, &base::Colour { rgb: 1 }));
}

#[test]
fn a_shared_class_is_one_trait() {
    fn both<A: base::Sized>(value: A) -> Nat {
        fn ours<A: user::Sized>(value: A) -> Nat {
            base::size_of_any(value)
        }
        ours(value)
    }
    assert_eq!(both(List(vec![word("abc"), word("")])), 203);
    assert_eq!(user::longest(&[word("abc"), word("")]), 203);
}

#[test]
fn a_shared_type_is_an_error_where_it_is_thrown() {
    let first = || -> Result<_, Box<dyn std::error::Error>> { Ok(user::colour::first(&[])?) };
    assert_eq!(first().unwrap_err().to_string(), "Fault");
}

#[test]
fn a_shared_type_is_built_on_the_importers_instances() {
    assert_eq!(user::cell_of_word(&base::Row::make(Some(word("a")))), 7);
}

#[test]
fn a_special_instance_leaves_other_types_usable() {
    assert_eq!(special::any_cell(&base::Row::make(Nat::from(5u8))), 7);
}

#[test]
fn linked_dumps_have_the_special_instance() {
    let text = || List(vec!['é', 'é']);
    assert_eq!([linked::size_of_any(text()), linked::twice_the_size(text())], [2, 4]);
    assert_eq!(linked::size_of_any('é'), 2);
}

#[test]
fn a_class_under_except_is_a_trait_of_its_own() {
    assert_eq!(overriding::size_here(overriding::blank()), 1);
}

#[test]
fn an_import_keeps_its_name_there_when_it_loses_it_here() {
    let term = base::Term::negated(base::Term::digit(1u8).unwrap());
    assert_eq!(overriding::term::measure(&term), overriding::TermView { depth: Nat::ONE });
}

#[test]
fn the_cures_for_the_orphan_rule_work() {
    let expected = parcels::stamp_of_parcels();
    assert_eq!(parcels::stamped::of_parcels(&parcels::stamped_parcels()), expected);
    assert_eq!(linked_parcels::stamped_parcels().said(), expected);
    assert_eq!(crates::stamped_named().said(), linked_parcels::stamped_unnamed().said());
}

#[test]
fn a_premise_that_the_orphan_rule_forbids_costs_only_its_impl() {
    assert_eq!(crates::stamp_of::<crates::Crate<List<List<char>>>>(), crates::stamp_of_words());
}

#[test]
fn a_proof_may_rest_on_an_instance_that_nothing_overrides() {
    fn pick<A: hashes::Low + cases::classes::Inhabited + cases::classes::Hashable>() -> Nat {
        cases::pick_low::<A>()
    }
    assert_eq!(pick::<cases::Case<f32>>(), 2);
}

#[test]
fn a_fallback_that_only_the_importer_needs_is_no_disagreement() {
    assert_eq!(cases::title_of::<(Nat, Nat)>(), "number");
    assert_eq!(linked_cases::title_of::<(Nat, Nat)>(), "number");
    assert_eq!(linked_cases::title_of::<linked_cases::Untitled>(), "pair");
}

mod blanks {
    lungo_rt::lean_module!("Agreement/Blanks");
}

#[test]
fn a_type_that_needs_a_fallback_is_no_override() {
    mod blanked {
        lungo_rt::lean_module!("Agreement/Blanked", with = { "Agreement.Blanks" => crate::agreement::blanks });
    }
    assert!(blanked::filled(Some(0u8.into())).is_err());
    assert!(blanked::is_blank_too(Some(Nat::ZERO)) && !blanks::is_blank(Some(Nat::from(1u8))));
}
