//! Lean names that mean something else in Rust.

mod lean {
    lungo_rt::lean_module!("Names/Reserved");
}
use lean::odd;

#[test]
fn keywords_and_symbols_become_identifiers() {
    let results = [
        odd::r#type(1u8, 2u8),
        odd::alpha1(9u8, 5u8),
        odd::a_b(1u8, 5u8),
        odd::crate_::super_::r#mod(),
    ];
    assert_eq!(results, [3, 4, 5, 1]);
    assert_eq!([lean::Std::core(6u8), lean::Core::std(7u8)], [6, 7]);
    assert_eq!(odd::_1st(odd::parse_http_request(8), &odd::A { value: 0u8.into() }), 8);
}

#[test]
fn types_may_have_the_names_of_rusts() {
    assert_eq!(odd::r#gen(&odd::Option::Self_), Some(odd::Option::Self_));
    let string = odd::String { r#type: 1u8.into(), self_: true, a_b: "text".into(), alpha1: 2 };
    assert_eq!(odd::self_(&string), odd::Result { ok: Some(string) });
    let full = odd::Box::Full { inner: Box::new(odd::Box::Empty), more: vec![] };
    assert_eq!(odd::u2b_u2b_u2b(&odd::Box::new().clone()), full);
}

#[test]
fn modules_may_have_the_names_of_primitives() {
    assert_eq!(lean::shadowed("x", lean::bool::same(true), 'y', lean::u8::same(2)), ('x', 2));
}
