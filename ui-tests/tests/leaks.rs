//! Calls leave nothing behind, however they end. This needs the feature `unpooled`, without which
//! the runtime's pool would hide a small leak from the allocator.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::LazyLock;

use lungo_rt::{Cancel, Fin, Fn1, Int, IoError, Kept, Limits, Nat, Shared, Stopped};

mod lean {
    lungo_rt::lean_module!(
        "Types/Builtin",
        "Types/Callbacks",
        "Types/Plain",
        "Types/Proofs",
        handles = ["Command"]
    );
}

mod large {
    lungo_rt::lean_module!(
        "Types/Large",
        keep = ["load"],
        only = ["load", "Site", "Index.of", "lookup"]
    );
}

mod hostile {
    lungo_rt::lean_module!("Hostile");
}

thread_local! {
    /// The bytes that this thread has allocated and not freed.
    static LIVE: Cell<isize> = const { Cell::new(0) };
    /// Used after so many more allocations.
    static FUSE: Cell<Option<(usize, &'static Cancel)>> = const { Cell::new(None) };
}

struct Counting;

// SAFETY: it passes every request on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE.set(LIVE.get() + layout.size().cast_signed());
        match FUSE.take() {
            Some((0, cancel)) => cancel.cancel(),
            other => FUSE.set(other.map(|(left, cancel)| (left - 1, cancel))),
        }
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        LIVE.set(LIVE.get() - layout.size().cast_signed());
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Counting = Counting;

/// One of each kind of call. Every argument and result is an object, not a tagged scalar.
fn round() {
    let (big, words) = (Nat::from(u128::MAX), ["a".to_owned(), "b".to_owned()]);
    assert!(lean::parse("x").is_err() && lean::parse("123456789012345678901234567890").is_ok());
    assert!(lean::checked(10).is_err() && lean::pick(false, u64::MAX, 1e300).is_ok());
    assert!(lean::nth(&[u64::MAX], &big).is_err() && lean::nth(&[u64::MAX], 0u8).is_ok());
    assert!(lean::gather(&words, &[(Some(big.clone()), true)]).is_err());
    assert!(lean::Range::mk(&big, &big).unwrap().raise(&big + 1).is_err());
    assert!(lean::for_each(&words, |_, word| Err(IoError::new(word))).is_err());
    // SAFETY: it is pure.
    assert_eq!(lean::apply_twice(&unsafe { Fn1::pure(|n: Nat| n + 1) }, &big), &big + 2);
    assert_eq!(lean::adders(2u8)[1].call(big.clone()), &big + 1);
    assert_eq!(lean::shop::Offer::sample("tea").due().amount, (1 << 63) + 2);
    assert_eq!(lean::shop::Sized::Nil.push(1).length(), 1);
    assert_eq!(lean::shop::Color::Red.to_string() + &lean::greeting(), "rougehéllo");
    let load = lean::Command::load(Fin::default(), Int::from(i128::MIN));
    assert!(matches!(Shared::new(load).view(), lean::CommandView::Load { .. }));
    let mut counts = lean::count_words(&words);
    counts.insert("c".into(), big.clone());
    assert_eq!((counts.remove("c"), counts.iter().count()), (Some(big), 2));
    let site = large::load("shop", 3u8).unwrap();
    let rules = Kept::new(&site.to_rust().rules);
    let _counted = large::Index::of(&rules.clone());
    assert_eq!(large::lookup(&rules, "/1").unwrap().limit, site.limit("/1"));
}

#[test]
fn memory_stays_flat() {
    // The first round computes constants, which are kept.
    round();
    let before = LIVE.get();
    (0..10).for_each(|_| round());
    assert_eq!(LIVE.get(), before);
}

/// Calls that hold many kinds of thing when they are stopped.
fn hostile_round() {
    round();
    assert_eq!(hostile::count_labels(9u8), 9);
    assert_eq!((hostile::pushed(9u8), hostile::spelled(3u8)), (9u8.into(), 16u8.into()));
    assert!(hostile::nest(9u8) > 0 && hostile::long_laws(300u32, 200u32) == [true; 6]);
    assert_eq!(hostile::silently(|| hostile::say("word")).unwrap(), "word\n");
    let between = || {
        drop(hostile::doubled(2u8));
        Ok(())
    };
    assert_eq!(hostile::Ledger::new().transfer(between), Ok(()));
    assert_eq!(hostile::Later::of(3).get(), hostile::spin(3));
}

/// The bytes that `call` leaves. A stop leaves its message until the next, so each ends with the same one.
fn left_by(call: impl FnOnce()) -> isize {
    let stop = || {
        let cancel = Cancel::new();
        cancel.cancel();
        assert_eq!(Limits::new().cancel(&cancel).run(|| hostile::spin(1)), Err(Stopped::Cancelled));
    };
    stop();
    let before = LIVE.get();
    call();
    stop();
    LIVE.get() - before
}

#[test]
fn a_stop_at_any_allocation_leaves_nothing() {
    static CANCELS: LazyLock<Vec<Cancel>> =
        LazyLock::new(|| (0..5000).map(|_| Cancel::new()).collect());
    Limits::new().run(hostile_round).unwrap();
    let finishes = |(allocations, cancel): (usize, &'static Cancel)| {
        let mut outcome = Ok(());
        let left = left_by(|| {
            outcome = Limits::new().cancel(cancel).run(|| {
                FUSE.set(Some((allocations, cancel)));
                hostile_round();
            });
        });
        assert_eq!(left, 0, "after {allocations} allocations");
        assert!(matches!(outcome, Ok(()) | Err(Stopped::Cancelled)));
        FUSE.take().is_some()
    };
    assert!(CANCELS.iter().enumerate().position(finishes).unwrap() > 300);
}

#[test]
fn a_stop_for_memory_leaves_nothing() {
    let words = vec!["w".repeat(20_000); 50];
    let calls: [&dyn Fn(); 9] = [
        &|| drop(hostile::range(100_000u32)),
        &|| drop(hostile::pushed(100_000u32)),
        &|| drop(hostile::replicated(100_000u32)),
        &|| drop(hostile::doubled_text(40u8)),
        &|| drop(hostile::spelled(15u8)),
        &|| drop(hostile::square_bits(40u8)),
        &|| drop(hostile::doubled(40u8)),
        &|| drop(hostile::cube(100u8)),
        &|| drop(hostile::count(&words)),
    ];
    for (index, call) in calls.iter().enumerate() {
        let stop = |limit| {
            assert_eq!(Limits::new().memory(limit).run(call), Err(Stopped::Memory), "{index}")
        };
        stop(500_000);
        assert_eq!(left_by(|| [30_000, 100_000, 500_000].into_iter().for_each(stop)), 0, "{index}");
    }
}

#[test]
fn a_failure_without_limits_leaves_nothing() {
    let fail = || -> Result<(), IoError> { panic::resume_unwind(Box::new("from Rust")) };
    let words = ["a".to_owned(), "b".to_owned()];
    let calls: [&dyn Fn(); 6] = [
        &|| drop(hostile::power_bits(u128::MAX, 1u64 << 40)),
        &|| drop(hostile::replicated(1u64 << 60)),
        &|| drop(hostile::silently(fail)),
        &|| drop(hostile::Ledger::new().transfer(fail)),
        &|| drop(hostile::with_file("Cargo.toml", fail)),
        &|| drop(lean::for_each(&words, move |_, _| fail())),
    ];
    // The test harness would keep the messages.
    let report = panic::take_hook();
    let is_ours =
        || std::thread::current().name() == Some("a_failure_without_limits_leaves_nothing");
    panic::set_hook(Box::new(move |panic| {
        if !is_ours() || !panic.to_string().contains("INTERNAL") {
            report(panic)
        }
    }));
    for (index, call) in calls.iter().enumerate() {
        let fails = || assert!(panic::catch_unwind(AssertUnwindSafe(call)).is_err(), "{index}");
        fails();
        assert_eq!(left_by(fails), 0, "{index}");
    }
}
