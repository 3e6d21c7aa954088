//! Prints what crossing into Lean costs, each row against a baseline from the same process.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::hint::black_box;
use std::time::Instant;

lungo_rt::lean_module!("Calls");

const MILLION: u64 = 1_000_000;
/// The two sides of a row take turns, so that a slow spell of the machine does not fall on one alone.
const TURNS: usize = 5;

/// The nanoseconds that one of the `count` operations in `batch` takes, at best.
fn best<T>(count: u64, mut batch: impl FnMut() -> T) -> f64 {
    let once = |_| {
        let start = Instant::now();
        black_box(batch());
        start.elapsed().as_secs_f64() * 1e9 / count as f64
    };
    (0..25).map(once).fold(f64::INFINITY, f64::min)
}

fn row(what: &str, ours: f64, baseline: &str, theirs: f64) {
    println!("| {what:34} | {ours:11.1} | {baseline:24} | {theirs:11.1} | {:5.2} |", ours / theirs);
}

/// Calls through a pointer, so that neither side is inlined.
fn fold_with(combine: fn(u64, u64) -> u64) -> u64 {
    (0..MILLION).fold(0, black_box(combine))
}

fn scalars() {
    let in_rust = |a: u64, b: u64| a.wrapping_mul(31).wrapping_add(b);
    assert_eq!(fold_with(calls::combine), fold_with(in_rust));
    let ours = best(MILLION, || fold_with(calls::combine));
    row("Calling a scalar function", ours, "a Rust call", best(MILLION, || fold_with(in_rust)));
}

fn buffers() {
    let text = "0123456789".repeat(100_000);
    assert_eq!((calls::last_byte(text.as_bytes()), calls::text_size(&text)), (b'9', MILLION));
    let copy = best(1, || black_box(&text).clone());
    row(
        "Passing 1 MB of bytes",
        best(1, || calls::last_byte(black_box(text.as_bytes()))),
        "a copy",
        copy,
    );
    row(
        "Passing 1 MB of ASCII text",
        best(1, || calls::text_size(black_box(&text))),
        "a copy",
        copy,
    );

    let hash = |i| BuildHasherDefault::<DefaultHasher>::new().hash_one(i);
    let (small, any): (Vec<u64>, Vec<u64>) = (0..MILLION).map(|i| (i, hash(i))).unzip();
    for (what, words) in [("small", small), ("any bits", any)] {
        assert_eq!(Some(&calls::last_word(&words)), words.last());
        let (mut ours, mut clone) = (f64::INFINITY, f64::INFINITY);
        for _ in 0..TURNS {
            ours = ours.min(best(1, || calls::last_word(black_box(&words))));
            clone = clone.min(best(1, || black_box(&words).clone()));
        }
        row(&format!("Passing a million u64, {what}"), ours, "a Vec clone", clone);
    }
}

fn handles() {
    const INSERTS: u64 = 100_000;
    let mut slot = Some(calls::empty_index(MILLION).insert_many(MILLION, 1, 0));
    let mut update = |change: fn(calls::Index) -> calls::Index| {
        let time = best(INSERTS, || slot = slot.take().map(change));
        (time, slot.as_ref().map(calls::Index::total))
    };
    let (mut ours, mut inside) = (f64::INFINITY, f64::INFINITY);
    for _ in 0..TURNS {
        let (time, total) = update(|index| index.insert_many(INSERTS, 7, 1));
        assert_eq!(total, Some(INSERTS));
        inside = inside.min(time);
        let (time, total) =
            update(|index| (0..INSERTS).fold(index, |index, i| index.insert(i * 7, 2)));
        assert_eq!(total, Some(2 * INSERTS));
        ours = ours.min(time);
    }
    row("One insert, map of a million", ours, "the insert inside Lean", inside);
}

fn main() {
    println!("| {:34} | {:>11} | {:24} | Baseline ns | Ratio |", "Call", "lungo ns", "Baseline");
    println!("|{:-<36}|{:->13}|{:-<26}|{:->13}|{:->7}|", "", ":", "", ":", ":");
    scalars();
    buffers();
    handles();
}
