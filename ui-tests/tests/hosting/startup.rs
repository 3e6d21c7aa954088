//! Initialisers run once, whoever calls first, and every caller learns how they ended.

use crate::panic_of;
use lungo_rt::IoError;
use std::sync::Barrier;
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};
use std::thread;
use std::time::Duration;

/// A program of its own, whose initialiser evaluates `$outcome` and counts in `RUNS`.
macro_rules! program {
    ($name:ident, $outcome:expr) => {
        mod $name {
            use super::*;
            lungo_rt::lean_module!("Startup", externs = { "startup_hook" => hook });

            pub static RUNS: AtomicU32 = AtomicU32::new(0);

            fn hook() -> Result<u32, IoError> {
                RUNS.fetch_add(1, SeqCst);
                // Long enough for the other threads to arrive.
                thread::sleep(Duration::from_millis(30));
                $outcome
            }
        }
    };
}

program!(working, Ok(42));
program!(failing, Err(IoError::new("no licence")));
program!(panicking, panic!("the hook is broken"));
program!(reentrant, initialize().and(starting()).map(u32::from));

fn race<T: Send>(call: impl Fn() -> T + Sync) -> Vec<T> {
    let barrier = Barrier::new(8);
    let racer = || {
        barrier.wait();
        call()
    };
    thread::scope(|scope| [(); 8].map(|()| scope.spawn(racer)).map(|t| t.join().unwrap()).into())
}

#[test]
fn racing_first_calls_initialise_once() {
    assert_eq!(race(|| (working::seen(()), working::starting())), vec![((42, true), Ok(false)); 8]);
    assert_eq!(working::RUNS.load(SeqCst), 1);
}

#[test]
fn every_caller_sees_a_failed_initialiser() {
    let error = IoError::new("no licence");
    assert_eq!(race(failing::starting), vec![Err(error.clone()); 8]);
    assert_eq!(failing::initialize(), Err(error));
    assert!(panic_of(|| failing::seen(())).contains("no licence"));
    assert_eq!(failing::RUNS.load(SeqCst), 1);
}

#[test]
fn every_caller_sees_a_panic_in_an_initialiser() {
    let mut messages = race(|| panic_of(panicking::initialize));
    messages.push(panic_of(|| panicking::seen(())));
    assert!(messages.iter().all(|text| text.ends_with("the hook is broken")), "{messages:?}");
    assert_eq!(panicking::RUNS.load(SeqCst), 1);
}

#[test]
fn an_initialiser_may_call_its_own_program() {
    assert_eq!(reentrant::seen(()), (1, true));
}
