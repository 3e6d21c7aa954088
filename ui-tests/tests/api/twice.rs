//! A type that takes one instance twice.

mod lean {
    lungo_rt::lean_module!("Instances/Twice");
}

#[test]
fn it_is_built_on_the_same_types_as_one_that_takes_it_once() {
    let first = lean::Bag::empty().add('a');
    let again = first.bag().add('a');
    assert_eq!((first.is_new(), again.is_new()), (true, false));
    assert_eq!(again.bag().add('b').bag().items(), ['b', 'a']);
}
