//! No name from Lean, and none of the caller's, hides one that generated code needs.

mod lean {
    lungo_rt::lean_module!(
        "Names/Hiding",
        derive = [serde::Serialize],
        attributes = { "Message" => #[derive(serde::Deserialize)] },
    );
}

#[expect(non_upper_case_globals, non_camel_case_types, dead_code)]
mod crowded {
    const value: () = ();
    const object: () = ();
    const error: () = ();
    const f: () = ();
    static lean0: () = ();
    struct bool;
    struct str;

    lungo_rt::lean_module!("Names/Hiding");
}

#[test]
fn a_parameter_may_have_the_name_of_a_handle() {
    assert_eq!(lean::norm(&lean::point::mk(3u8).unwrap()), 3);
}

#[test]
fn a_namespace_may_have_the_name_of_a_crate() {
    let message: lean::Message = serde_json::from_str(r#"{"value":1}"#).unwrap();
    assert_eq!(message.value, lean::serde::version());
}

#[test]
fn a_type_may_have_the_name_of_a_type_parameter() {
    assert_eq!(lean::leaf(2u8), lean::A::Leaf { x: 2u8.into() });
}

#[test]
fn the_callers_items_hide_nothing() {
    assert_eq!(crowded::leaf(2u8), crowded::A::Leaf { x: 2u8.into() });
    assert_eq!(crowded::kept_one(lungo_rt::Nat::ZERO), 4);
}
