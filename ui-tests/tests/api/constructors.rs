//! The options `constructors` and `except`.

use arbitrary::Unstructured;
use proptest::strategy::{Strategy, ValueTree};
use proptest::test_runner::TestRunner;

use lean::{Percent, Set, Span, Value};

mod lean {
    lungo_rt::lean_module!(
        "Types/Sealed",
        except = ["Span.ofWidth", "Span.reversed", "Tagged"],
        constructors = { "Set" => "Set.make", "Percent" => "Percent.ofByte", "Span" => "Span.between" },
        derive = [serde::Serialize, serde::Deserialize, arbitrary::Arbitrary],
        attributes = {
            "Span.high" => #[serde(rename = "to")],
            "Wide" => #[serde(tag = "kind", content = "body")],
        },
    );
}

mod tested {
    lungo_rt::lean_module!(
        "Types/Sealed",
        only = ["Names.count", "Percent"],
        constructors = { "Set" => "Set.make", "Percent" => "Percent.ofByte" },
        derive = [proptest_derive::Arbitrary],
    );
}

fn read<T: serde::de::DeserializeOwned>(json: &str) -> Result<T, String> {
    serde_json::from_str(json).map_err(|error| error.to_string())
}

#[test]
fn serde_reads_through_the_function() {
    let value: Value = read(r#"{"Names":{"all":{"items":["b","a","b"]}}}"#).unwrap();
    assert!(value.is_admins());
    assert_eq!(serde_json::to_string(&value).unwrap(), r#"{"Names":{"all":{"items":["a","b"]}}}"#);
}

#[test]
fn a_refusal_is_an_error_of_serde() {
    assert_eq!(read::<Percent>(r#"{"value":100}"#).unwrap().value(), &100);
    assert!(
        read::<Percent>(r#"{"value":101}"#)
            .unwrap_err()
            .starts_with("`Percent.ofByte` refuses this value")
    );
    assert_eq!(read(r#"{"low":1,"to":2}"#), Span::between(1, 2));
    assert!(read::<Span>(r#"{"low":2,"to":1}"#).unwrap_err().starts_with("2 is above 1"));
}

#[test]
fn arbitrary_values_come_from_the_function() {
    let mut rng = fastrand::Rng::with_seed(1);
    let bytes = Vec::from_iter((0..5000).map(|_| rng.u8(..)));
    let mut input = Unstructured::new(&bytes);
    let spans = Vec::from_iter((0..100).filter_map(|_| input.arbitrary::<Span>().ok()));
    assert!(spans.len() > 20 && spans.iter().all(|span| span.low() <= span.high()));
    let sets = Vec::from_iter((0..100).map(|_| input.arbitrary::<Set<u8>>().unwrap()));
    assert!(
        sets.iter().all(|set| set.items().is_sorted())
            && sets.iter().any(|set| set.items().len() > 2)
    );

    let mut runner = TestRunner::deterministic();
    let mut draw =
        || proptest::arbitrary::any::<tested::Percent>().new_tree(&mut runner).unwrap().current();
    assert!((0..100).all(|_| *draw().value() <= 100));
}

#[test]
fn only_keeps_the_abbreviations_of_its_signatures() {
    let names: tested::Names = tested::Set::make(&["b", "a", "b"].map(String::from));
    assert_eq!(tested::names::count(&names), 2);
}

#[test]
fn a_wide_number_is_read_back_under_tag_and_content() {
    let wide = lean::Wide::Key { id: u128::MAX };
    assert_eq!(read(&serde_json::to_string(&wide).unwrap()), Ok(wide));
}
