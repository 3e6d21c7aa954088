//! Each failure names the definition that the author wrote.

use std::time::Duration;

use lungo_rt::{Cancel, Limits, Nat, Place, Stopped, catch_panics};

use super::{alone, alone_with, panic_of};
use lean::store;

mod lean {
    lungo_rt::lean_module!("Places");
}

const ABSURD: u64 = 1 << 40;

/// How the place of `Store.name` should display, from the Lean source.
fn expected(name: &str) -> String {
    let mut lines = include_str!("../../lean/Places.lean").lines();
    let line = 1 + lines.position(|line| line.contains(&format!("def {name} "))).unwrap();
    format!("`Store.{name}` (Places.lean:{line})")
}

#[track_caller]
fn assert_at(place: Option<Place>, name: &str) {
    assert_eq!(place.map(|place| place.to_string()), Some(expected(name)));
}

#[track_caller]
fn assert_panics_in<T>(name: &str, call: impl FnOnce() -> T) {
    assert_at(catch_panics(call).err().expect("it panics").place(), name);
}

#[track_caller]
fn assert_stops_in<T>(name: &str, limits: &Limits, reason: Stopped, call: impl FnOnce() -> T) {
    let stopped = limits.run_with_place(call).err().expect("it is stopped");
    assert_eq!(stopped.reason, reason);
    assert_at(stopped.place, name);
    assert_eq!(stopped.to_string(), format!("{reason}, in {}", expected(name)));
}

fn soon() -> Limits {
    Limits::new().time(Duration::from_millis(500))
}

#[test]
fn an_index_out_of_bounds_keeps_its_message_and_gains_a_place() {
    let panic = catch_panics(|| store::overwrite(&[], 3u8)).unwrap_err();
    assert_eq!(panic.message(), "Error: index out of bounds");
    assert_eq!(panic.to_string(), format!("{}, in {}", panic.message(), expected("overwrite")));
    let place = panic.place().unwrap();
    let parts = format!("`{}` ({}:{})", place.definition(), place.file(), place.line());
    assert_eq!(parts, expected("overwrite"));
}

#[test]
fn a_copy_is_shown_as_its_source() {
    assert_panics_in("cell", || store::sum_to(&[], 1u8, 0u8));
    assert_panics_in("visit", || store::doubled_to(&[], 1u8));
    assert_panics_in("sumAt", || store::sum_at(&[], &[Nat::ZERO]));
}

#[test]
fn shared_library_code_names_its_caller() {
    assert_panics_in("firstOfFirst", || store::first_of_first(&[], &[]));
    assert_panics_in("firstOfSecond", || store::first_of_second(&[], &[]));
}

#[test]
fn a_name_stays_text() {
    assert_panics_in(r#"«odd "name"\{}»"#, || store::calls_odd(&[]));
}

#[test]
fn an_absurd_power_has_a_place() {
    for (name, message) in [
        ("power", panic_of(|| store::power(2u8, ABSURD))),
        ("shifted", panic_of(|| store::shifted(1u8, ABSURD))),
        ("wideShift", panic_of(|| store::wide_shift(3u8, ABSURD))),
    ] {
        let end = format!("exponent is too big, in {}", expected(name));
        assert!(message.ends_with(&end), "{message}");
    }
}

#[test]
fn an_overflow_has_a_place() {
    alone_with(&[("LEAN_STACK_SIZE_KB", "1024")], || {
        let message = panic_of(|| store::depth(ABSURD));
        assert!(message.contains(&format!("bytes, in {};", expected("descend"))), "{message}");
        assert_stops_in("descend", &Limits::new(), Stopped::Stack, || store::depth(ABSURD));
    });
}

#[test]
fn a_stop_names_the_innermost_definition_of_the_author() {
    assert_stops_in("churn", &soon(), Stopped::Time, || store::spin(u64::MAX >> 2));
    let small = Limits::new().memory(1 << 20);
    assert_stops_in("counted", &small, Stopped::Memory, || store::counted_twice(ABSURD));
}

#[test]
fn a_stop_that_no_function_has_seen_names_the_export() {
    let small = Limits::new().memory(1 << 20);
    assert_stops_in("listed", &small, Stopped::Memory, || store::listed(ABSURD));
    assert_stops_in("power", &small, Stopped::Memory, || store::power(2u8, ABSURD));
    let cancel = Cancel::new();
    cancel.cancel();
    assert_stops_in("spin", &Limits::new().cancel(&cancel), Stopped::Cancelled, || {
        store::spin(1u8)
    });
}

#[test]
fn a_stop_in_a_task_has_the_place_of_the_task() {
    assert_stops_in("churn", &soon(), Stopped::Time, || {
        let task = store::spin_in_task(u64::MAX >> 2);
        // This thread waits in Rust, so that the task is first to note a place.
        while !task.is_finished() {
            std::thread::sleep(Duration::from_millis(5));
        }
        store::spin(1u8)
    });
}

#[test]
fn an_outer_run_does_not_inherit_the_place_of_an_inner_stop() {
    assert_stops_in("counted", &Limits::new().memory(8 << 20), Stopped::Memory, || {
        assert_stops_in("churn", &soon(), Stopped::Time, || store::spin(u64::MAX >> 2));
        store::counted_twice(ABSURD)
    });
}

#[test]
fn an_inner_run_that_meets_the_outer_limit_has_a_place() {
    assert_stops_in("churn", &soon(), Stopped::Time, || {
        assert_stops_in("churn", &Limits::new(), Stopped::Time, || store::spin(u64::MAX >> 2));
        store::power(1u8, 1u8)
    });
}

fn print_errors() {
    lungo_rt::set_output(|_, bytes| print!("{}", String::from_utf8_lossy(bytes)));
}

#[test]
fn a_printed_panic_has_a_place_unless_lean_code_can_read_it() {
    let printed = alone(|| {
        print_errors();
        drop(store::overwrite(&[], 0u8));
        assert_eq!(store::overheard(&[]).unwrap(), "Error: index out of bounds\n");
    });
    let text = format!("Error: index out of bounds\n  in {}\n", expected("overwrite"));
    assert!(printed.as_ref().is_none_or(|printed| *printed == text), "{printed:?}");
}

#[test]
fn main_prints_what_native_lean_does_unless_asked_for_more() {
    for (wanted, second_line) in
        [("0", "0".to_owned()), ("1", format!("  in {}", expected("sumAt")))]
    {
        let printed = alone_with(&[("LEAN_BACKTRACE", wanted)], || {
            print_errors();
            lean::run_main();
        });
        let Some(printed) = printed else { return };
        let lines = Vec::from_iter(printed.lines().take(2));
        assert_eq!(lines, ["Error: index out of bounds", &second_line]);
    }
}
