//! Prints what passing a kept value costs, and what reading one value from two threads does.

use std::hint::black_box;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering::Relaxed};
use std::thread;
use std::time::Instant;

use lungo_rt::{Kept, Shared};

lungo_rt::lean_module!("Readers", handles = ["Policy"]);

const ROUNDS: usize = 25;

fn rules(count: usize) -> Vec<Rule> {
    let rule = |i| Rule {
        folder: format!("/shop/{}/", i % 10),
        roles: vec![format!("role {}", i % 7), "admin".into()],
        allow: true,
    };
    (0..count).map(rule).collect()
}

/// The nanoseconds that one of `count` calls takes.
fn time(count: u32, call: &impl Fn() -> bool) -> f64 {
    let start = Instant::now();
    assert!((0..count).all(|_| black_box(call())));
    start.elapsed().as_secs_f64() * 1e9 / f64::from(count)
}

/// The best times of two things that take turns.
fn best(mut ours: impl FnMut() -> f64, mut theirs: impl FnMut() -> f64) -> (f64, f64) {
    let least = |a: (f64, f64), b: (f64, f64)| (a.0.min(b.0), a.1.min(b.1));
    (0..ROUNDS).map(|_| (ours(), theirs())).fold((f64::MAX, f64::MAX), least)
}

/// [`time`] while a second thread makes the same calls. A batch counts only if that thread made about as
/// many meanwhile, since on a busy machine the two may take turns.
fn on_two_threads(count: u32, call: &(impl Fn() -> bool + Sync)) -> f64 {
    let (made, done) = (AtomicU32::new(0), AtomicBool::new(false));
    thread::scope(|scope| {
        scope.spawn(|| {
            while !done.load(Relaxed) && call() {
                made.fetch_add(1, Relaxed);
            }
        });
        let batch = || {
            let (before, time) = (made.load(Relaxed), time(count, call));
            (made.load(Relaxed) - before >= count * 3 / 4).then_some(time)
        };
        let least = std::iter::repeat_with(batch).flatten().take(20).fold(f64::MAX, f64::min);
        done.store(true, Relaxed);
        least
    })
}

fn row(what: &str, baseline: &str, (ours, theirs): (f64, f64)) {
    println!("| {what:34} | {ours:11.1} | {baseline:24} | {theirs:11.1} | {:5.2} |", ours / theirs);
}

fn main() {
    println!("| {:34} | {:>11} | {:24} | Baseline ns | Ratio |", "Reading", "lungo ns", "Baseline");
    println!("|{:-<36}|{:->13}|{:-<26}|{:->13}|{:->7}|", "", ":", "", ":", ":");
    let (plain, request) =
        (rules(1000), Request { path: "/shop/3/cart".into(), role: "admin".into() });
    let [kept, tenfold] = [&plain, &rules(10_000)].map(Kept::new);
    let first = |rules| time(10_000, &|| allows_first(black_box(rules)));
    row(
        "10,000 kept rules, reading one",
        "1,000 kept rules",
        best(|| first(&tenfold), || first(&kept)),
    );

    let policy = || Policy::from_plain(&PolicyPlain { rules: plain.clone() });
    let (own, shared) = (policy(), Shared::new(policy()));
    let least = |call: &dyn Fn() -> bool| (0..20).map(|_| time(50, &call)).fold(f64::MAX, f64::min);
    let alone = || least(&|| own.permits(&request));
    let baseline = "one thread, own handle";
    row("1,000 rules, not kept", baseline, best(|| least(&|| permits(&plain, &request)), alone));
    row("1,000 kept rules", baseline, best(|| least(&|| permits(&kept, &request)), alone));
    row(
        "The same, on two threads",
        baseline,
        best(|| on_two_threads(50, &|| permits(&kept, &request)), alone),
    );
    row(
        "A shared handle, on two threads",
        baseline,
        best(|| on_two_threads(50, &|| shared.permits(&request)), alone),
    );
    thread_local!(static OWN: Policy = Policy::from_plain(&PolicyPlain { rules: rules(1000) }));
    let apart = || OWN.with(|own| own.permits(&request));
    row("A handle each, on two threads", baseline, best(|| on_two_threads(50, &apart), alone));
}
