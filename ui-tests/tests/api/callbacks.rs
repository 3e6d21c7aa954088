//! Closures in both directions.

use crate::lean::callbacks::*;
use lungo_rt::{Fn1, Fn2, IoError, Nat, Shared};
use std::io::ErrorKind;
use std::panic::catch_unwind;
use std::sync::{Arc, Mutex};

#[test]
fn lean_calls_a_pure_closure() {
    // SAFETY: all three are pure.
    let (triple, append, name) = unsafe {
        (
            Fn1::pure(|n: Nat| n * 3),
            Fn2::pure(|text: String, x: f64| format!("{text}{x};")),
            Fn1::pure(|i: Nat| format!("#{i}")),
        )
    };
    assert_eq!(apply_twice(&triple, u64::MAX), Nat::from(u64::MAX) * 9);
    assert_eq!(fold_with(&append, ">".to_owned(), &[0.5, 2.0]), ">0.5;2;");
    assert_eq!(tabulate(2u8, &name), ["#0", "#1"]);
}

#[test]
fn lean_calls_an_action_and_then_drops_it() {
    let seen = Arc::new(Mutex::new(Vec::new()));
    let log = Arc::clone(&seen);
    let words = ["a", "b", "stop", "c"].map(String::from);
    let result = for_each(&words, move |index, word| {
        log.lock().unwrap().push(format!("{index}{word}"));
        if word == "stop" { Err(IoError::new("stopped")) } else { Ok(()) }
    });
    assert_eq!(result, Err(IoError::new("stopped")));
    assert_eq!(Arc::into_inner(seen).unwrap().into_inner().unwrap(), ["0a", "1b", "2stop"]);
}

#[test]
fn lean_reads_each_kind_of_error() {
    assert_eq!(recovering(|| Ok(u64::MAX)), format!("ok {}", u64::MAX));
    let kinds = [
        ErrorKind::NotFound,
        ErrorKind::UnexpectedEof,
        ErrorKind::PermissionDenied,
        ErrorKind::TimedOut,
    ];
    let errors = kinds
        .map(std::io::Error::from)
        .into_iter()
        .chain((1..40).map(std::io::Error::from_raw_os_error));
    for error in errors.map(IoError::from).chain([IoError::new("mine")]) {
        let (thrown, again) = (error.clone(), error.clone());
        assert_eq!(recovering(move || Err(thrown.clone())), format!("failed: {error}"));
        let returned = for_each(&[String::new()], move |_, _| Err(again.clone())).unwrap_err();
        assert_eq!(returned.to_string(), error.to_string());
    }
}

#[test]
fn a_task_may_call_an_action() {
    assert_eq!(in_task(|list| Ok(list.len() as f64)), Ok(2.0));
    assert_eq!(in_task(|list| Err(format!("{list:?}"))), Err("[1, 2]".to_owned()));
}

#[test]
fn a_panic_in_a_callback_reaches_the_caller() {
    let words = [String::new()];
    let panic = catch_unwind(|| for_each(&words, |_, _| std::panic::panic_any(7_u8))).unwrap_err();
    assert_eq!(panic.downcast_ref(), Some(&7_u8));
    assert_eq!(for_each(&words, |_, _| Ok(())), Ok(Nat::from(1u8)));
}

#[test]
fn rust_calls_a_lean_closure_and_passes_it_back() {
    let adders = adders(3u8);
    assert_eq!(adders[2].call(5u8.into()), 7);
    assert_eq!(apply_twice(&adders[1], 5u8), 7);
    let parser = Parser::number().prefixed("#");
    assert_eq!(
        ["#12", "12"].map(|text| parser.run().call(text.into())),
        [Some(Nat::from(12u8)), None]
    );
}

#[test]
fn a_lean_action_keeps_its_state_across_threads() {
    let add = Shared::new(new_counter().unwrap());
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..1000).for_each(|_| assert!(add.call(1 << 62).is_ok())));
        }
    });
    assert_eq!((add.call(5), add.call(0)), (Ok(5), Err(IoError::new("zero"))));
}
