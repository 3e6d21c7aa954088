//! What the conformance suite cannot show: inputs that native Lean gets wrong, Rust panics, threads.

use super::packed::byte_array;
use super::{array, cell, int, nat, panic, string};
use crate::object::{Array, Bytes, Int, Nat, Own, Ref, Shared, Str, Var};
use crate::{catch_panics, stack};
use dashu_int::IBig;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Barrier;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;

fn n(value: u128) -> Own<Nat> {
    Own::normalized(value.into())
}

fn panics<T>(call: impl FnOnce() -> T) -> bool {
    catch_unwind(AssertUnwindSafe(|| stack::guarded(call))).is_err()
}

const FAR: [u128; 5] = [1 << 31, 1 << 32, 1 << 63, (1 << 64) + 1, 1 << 100];

#[test]
fn offsets_of_any_size_mean_what_lean_defines() {
    let (text, source) = (Own::from_text("hello"), Own::<Bytes>::from_slice(b"abc"));
    let extract = |start, end| string::extract(text.lend(), n(start).lend(), n(end).lend());
    let copy = |from, to, len| {
        let target = Own::<Bytes>::from_slice(b"xy");
        byte_array::copy_slice(
            source.lend(),
            n(from).lend(),
            target,
            n(to).lend(),
            n(len).lend(),
            true,
        )
    };
    for far in FAR {
        assert_eq!(extract(1, far).lend().as_str(), "ello");
        assert_eq!(extract(far, 3).lend().as_str(), "");
        assert_eq!(extract(far, far + 1).lend().as_str(), "");
        assert_eq!(copy(far, 0, 1).lend().items(), b"xy");
        assert_eq!(copy(0, far, 1).lend().items(), b"xya");
        assert_eq!(copy(1, 1, far).lend().items(), b"xbc");
        assert!(array::empty(n(far).lend()).unwind().lend().is_empty());
    }
}

#[test]
fn a_number_is_updated_in_place_only_through_its_sole_reference() {
    let big = n(1 << 100);
    let address = big.raw();
    let sum = nat::binary::add_own(big, n(1).lend()).unwind();
    assert_eq!(sum.raw(), address);

    let difference = nat::binary::sub_own(sum.clone(), n(1 << 100).lend()).unwind();
    assert_eq!(difference.lend().small(), Some(1));
    assert_eq!(*sum.lend().wide(), IBig::from((1u128 << 100) + 1));

    // SAFETY: generated code may lend the second operand from the reference that it gives up.
    let doubled = unsafe {
        let both = sum.into_raw();
        Own::<Nat>::from_raw(nat::binary::raw::add_own(both, both).word(&mut false))
    };
    assert_eq!(*doubled.lend().wide(), IBig::from((1u128 << 101) + 2));

    let minus = Own::<Int>::normalized((-1i128 << 101).into());
    assert_eq!(
        int::binary::add_own(int::of_nat(doubled), minus.lend()).unwind().lend().small(),
        Some(2)
    );
}

fn lean_panic(message: &str) -> Own {
    panic::panic(None, Own::UNIT.lend(), Own::<Str>::from_text(message).lend())
}

#[test]
fn the_innermost_scope_catches_a_lean_panic() {
    let outer = catch_panics(|| {
        let empty = Own::<Array>::with_capacity(0);
        let inner =
            catch_panics(|| drop(array::get(None, Own::UNIT.lend(), empty.lend(), n(0).lend())));
        assert_eq!(inner.unwrap_err().message(), "Error: index out of bounds");
        assert_eq!(catch_panics(|| 7), Ok(7));
        assert!(panics(|| catch_panics(|| panic!("a Rust panic passes through"))));
        lean_panic("first");
        lean_panic("second");
    });
    assert_eq!(outer.map_err(|panic| (panic.to_string(), panic.count())), Err(("first".into(), 2)));
}

#[test]
fn a_scope_catches_the_panics_of_its_tasks() {
    let caught = catch_panics(|| {
        let function = Own::native(|[_]| lean_panic("in a task"));
        let task = super::task::spawn(function, n(0).lend().any());
        drop(crate::task::TaskObject::into_value(task));
    });
    assert_eq!(caught.unwrap_err().message(), "in a task");
}

#[test]
fn racing_threads_force_a_thunk_once() {
    static RUNS: AtomicUsize = AtomicUsize::new(0);
    let thunk = cell::thunk(Own::native(|[_]| {
        thread::sleep(std::time::Duration::from_millis(20));
        Own::<Str>::from_text(&RUNS.fetch_add(1, Ordering::Relaxed).to_string()).any()
    }))
    .unwind()
    .share();
    on_threads(|| {
        let value = cell::thunk_get(thunk.lend()).unwind();
        // SAFETY: the thunk gives a string.
        assert_eq!(unsafe { value.lend().cast::<Str>() }.as_str(), "0");
        // SAFETY: it is a live object.
        assert!(!unsafe { value.raw().is_local() });
    });
}

#[test]
fn a_thunk_that_panicked_panics_for_everyone() {
    let failing = || cell::thunk(Own::native(|[_]| panic!("in a thunk"))).unwind();
    let (local, shared) = (failing(), failing().share());
    for _ in 0..2 {
        assert!(panics(|| cell::thunk_get(local.lend()).unwind()));
    }
    on_threads(|| assert!(panics(|| cell::thunk_get(shared.lend()).unwind())));
}

const THREADS: usize = 4;

fn on_threads(work: impl Fn() + Sync) {
    let start = Barrier::new(THREADS);
    thread::scope(|scope| {
        for _ in 0..THREADS {
            scope.spawn(|| (start.wait(), work()));
        }
    });
}

fn counter(start: u128) -> Shared<Var> {
    cell::var(n(start).any()).unwind().share()
}

#[test]
fn modifying_a_shared_reference_is_atomic() {
    const START: u128 = 1 << 80;
    let (outer, inner) = (counter(START), counter(START));
    // SAFETY: both hold numbers.
    let next = |value: Own| nat::binary::add_own(unsafe { value.cast() }, Ref::ONE).unwind().any();
    on_threads(|| {
        for _ in 0..2000 {
            let values = (cell::take(outer.lend()).unwind(), cell::take(inner.lend()).unwind());
            cell::set(outer.lend(), next(values.0)).unwind();
            cell::set(inner.lend(), next(values.1)).unwind();
            cell::get(outer.lend()).unwind();
        }
    });
    for var in [outer, inner] {
        // SAFETY: each reference has only ever held a `Nat`.
        let total = unsafe { cell::get(var.lend()).unwind().cast::<Nat>() };
        assert!(nat::eq(total.lend(), n(START + 2000 * THREADS as u128).lend()));
    }
}

#[test]
fn a_panic_in_a_modification_leaves_no_one_waiting() {
    let (shared, taken) = (counter(0), Barrier::new(2));
    thread::scope(|scope| {
        scope.spawn(|| {
            taken.wait();
            assert!(panics(|| cell::get(shared.lend()).unwind()));
        });
        assert!(panics(|| {
            let _value = cell::take(shared.lend()).unwind();
            taken.wait();
            panic!("while modifying");
        }));
    });

    let local = cell::var(Own::UNIT).unwind();
    cell::take(local.lend()).unwind();
    for var in [shared.lend(), local.lend()] {
        assert!(panics(|| cell::get(var).unwind()));
        assert!(panics(|| cell::take(var).unwind()));
        assert!(panics(|| cell::swap(var, Own::UNIT).unwind()));
        cell::set(var, Own::tagged(5)).unwind();
        assert_eq!(cell::get(var).unwind().raw().untag(), 5);
    }
}
