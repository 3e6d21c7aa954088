//! Calls leave nothing behind, however they end. This needs the feature `unpooled`, without which
//! the runtime's pool would hide a small leak from the allocator.

use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

use lungo_rt::{Fin, Fn1, Int, IoError, Kept, Nat, Shared};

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

thread_local! {
    /// The bytes that this thread has allocated and not freed.
    static LIVE: Cell<isize> = const { Cell::new(0) };
}

struct Counting;

// SAFETY: it passes every request on to the system's allocator.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LIVE.set(LIVE.get() + layout.size().cast_signed());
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
