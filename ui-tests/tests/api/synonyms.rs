//! Types that Lean can unfold to each other, and that its search for instances tells apart.
#![forbid(unsafe_code)]

use lean::{Checked, Exact, Meters, Raw, Word, equal, same, tag_of};

mod lean {
    lungo_rt::lean_module!("Instances/Synonyms");
}

#[test]
fn each_has_the_instance_that_lean_finds() {
    let meters = Meters { val: 1u8.into() };
    let found =
        [tag_of(meters), tag_of(lean::table()), tag_of(lean::named()), tag_of(lean::numeral())];
    assert_eq!(lean::tags(), found);
}

#[test]
fn a_derived_decision_of_equality_counts() {
    let word = |text: &str| Word { text: text.into() };
    assert!(same(word("A"), word("a")));
    assert!(!same(Exact { val: word("A") }, Exact { val: word("a") }));
    let checked = |n: u8| Checked { val: Raw { n: n.into() } };
    assert!(equal(checked(1), checked(1)) && !equal(checked(1), checked(2)));
}

#[test]
fn the_value_of_a_synonym_can_be_read_if_it_has_indices() {
    assert_eq!(lean::rows().val()[0].cells(), [7]);
}

#[test]
fn a_monad_is_unfolded_all_the_same() {
    assert_eq!((lean::wrapped(1u8), lean::bare(2u8)), (Ok(1u8.into()), 2u8.into()));
}

#[test]
fn an_instance_for_one_argument_of_the_body_counts() {
    assert_eq!([tag_of(lean::maybe()), tag_of(Some('a'))], ["other", "letter"]);
}
