//! Definitions that are generic in a monad, and instances that are passed as values.

use std::sync::{Arc, Mutex};

use lean::{Inhabited, MonadNoteIO, Sigma};
use lungo_rt::{IoError, Nat};

mod lean {
    lungo_rt::lean_module!("Instances/Monads");
}

fn nat(value: u32) -> Nat {
    value.into()
}

#[test]
fn a_state_is_passed_last_and_comes_back_beside_the_result() {
    assert_eq!(lean::ticket(6u8).unwrap(), ("no. 7".to_owned(), nat(7)));
    assert_eq!(lean::exchange('n', 'o').unwrap(), ("o".to_owned(), 'n'));
    assert_eq!(lean::tally("abc", 1u8, "x").unwrap(), (((), nat(4)), "xabc".to_owned()));
}

#[test]
fn a_context_is_a_parameter_under_an_abbreviation_or_another_class_too() {
    assert_eq!(lean::greet("Ada", "Hello").unwrap(), "Hello, Ada");
    assert_eq!(lean::rule(3u8).unwrap(), "---");
}

#[test]
fn a_failure_is_a_value_and_keeps_the_state() {
    assert_eq!(lean::spend(5u8, 1, 10u8).unwrap(), (Ok(()), nat(4)));
    assert_eq!(lean::spend(12u8, 1, 10u8).unwrap(), (Err("3 short".to_owned()), nat(9)));
    assert_eq!([8u8, 7].map(|n| lean::half(n).unwrap()), [Some(nat(4)), None]);
}

#[test]
fn an_action_in_the_monad_is_a_closure_over_the_state() {
    assert_eq!(lean::twice(|n: Nat| Ok(((), &n * &n)), 3u8).unwrap(), (nat(81), nat(81)));
}

#[test]
fn references_are_those_of_io() {
    assert_eq!(lean::bump(1u8).unwrap(), 2);
}

#[test]
fn rust_implements_a_class_that_no_transformer_provides() {
    let notes = Arc::new(Mutex::new(Vec::new()));
    let sink = notes.clone();
    let noting = MonadNoteIO::mk(move |note| {
        sink.lock().unwrap().push(note);
        Ok(())
    });
    assert_eq!(lean::count_down(&noting, 3u8).unwrap(), 3);
    assert_eq!(*notes.lock().unwrap(), ["2", "1", "0"]);

    let failing = MonadNoteIO::mk(|_| Err(IoError::new("full")));
    assert_eq!(lean::count_down(&failing, 1u8).unwrap_err().to_string(), "full");
}

#[test]
fn an_instance_for_a_family_is_a_bound_if_lean_has_one_and_otherwise_a_value() {
    assert!(lean::same_at('k', 1u8, 1u8) && !lean::same_at('k', 1u8, 2u8));

    let entry = |fst, snd| Sigma { fst, snd };
    let fallback = Inhabited { default: entry('?', 0u8) };
    assert_eq!(lean::first_entry(&fallback, &[entry('a', 1)]), entry('a', 1));
    assert_eq!(lean::first_entry(&fallback, &[]), entry('?', 0));
}
