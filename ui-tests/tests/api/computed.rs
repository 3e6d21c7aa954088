//! Types that are computed from a value, as with `if`.

use lean::Header;

mod lean {
    lungo_rt::lean_module!("Types/Computed");
}

#[test]
fn the_rest_of_the_module_is_there() {
    assert_eq!(lean::twice(1u8), 2);
}

#[test]
fn a_structure_may_have_a_field_of_a_computed_type() {
    let headers = [Header::long(41), Header::short()];
    assert_eq!(headers.map(|it| (it.is_extended(), it.length())), [(true, 42), (false, 1)]);
}

#[test]
fn a_value_of_a_computed_type_is_a_handle_that_holds_what_it_depends_on() {
    assert_eq!(lean::describe(&lean::pick(true)), "number 7");
    assert_eq!(lean::describe(&lean::payload(false)), "text seven");
}
