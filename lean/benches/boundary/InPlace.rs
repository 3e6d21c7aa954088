//! Prints what an extern on a large buffer costs, and a step of a handle that holds a large index.

use std::alloc::{GlobalAlloc, Layout, System};
use std::hint::black_box;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::time::Instant;

use lungo_rt::Buffer;

lungo_rt::lean_module!("InPlace", externs = { "peek" => peek, "poke" => poke });

const MILLION: usize = 1_000_000;
const STEPS: usize = 10_000;
const CALLS: usize = 100_000;

struct Counting(AtomicUsize);

#[global_allocator]
static ALLOCATOR: Counting = Counting(AtomicUsize::new(0));

// SAFETY: it is the system's.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        self.0.fetch_add(1, Relaxed);
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        unsafe { System.dealloc(block, layout) }
    }
}

/// The address of the buffer at the last call, and how often it has changed.
static SEEN: [AtomicUsize; 2] = [const { AtomicUsize::new(0) }; 2];

#[inline(never)]
fn peek(bytes: &[u8], at: usize) -> u8 {
    if SEEN[0].load(Relaxed) != bytes.as_ptr().addr() {
        SEEN[0].store(bytes.as_ptr().addr(), Relaxed);
        SEEN[1].fetch_add(1, Relaxed);
    }
    bytes[at]
}

#[inline(never)]
fn raise(bytes: &mut [u8], at: usize) {
    bytes[at] = peek(bytes, at).wrapping_add(1);
}

fn poke(mut bytes: Buffer<u8>, at: usize) -> Buffer<u8> {
    raise(&mut bytes, at);
    bytes
}

/// The nanoseconds that one of the `count` operations in `batch` takes, at best.
fn best<T>(count: usize, mut batch: impl FnMut() -> T) -> f64 {
    let once = |_| {
        let start = Instant::now();
        black_box(batch());
        start.elapsed().as_secs_f64() * 1e9 / count as f64
    };
    (0..100).map(once).fold(f64::INFINITY, f64::min)
}

fn row(what: &str, ours: f64, baseline: &str, theirs: f64) {
    println!("| {what:34} | {ours:8.1} | {baseline:20} | {theirs:11.1} | {:7.1} |", ours - theirs);
}

/// Fails if a million calls allocate more, or move the buffer more often, than one does.
fn check_in_place(calls: impl Fn(usize) -> u8) {
    let changes = |count| {
        SEEN[0].store(0, Relaxed);
        let before = [ALLOCATOR.0.load(Relaxed), SEEN[1].load(Relaxed)];
        calls(count);
        [ALLOCATOR.0.load(Relaxed) - before[0], SEEN[1].load(Relaxed) - before[1]]
    };
    changes(1);
    assert_eq!(changes(MILLION), changes(1));
}

fn externs() {
    let mut bytes = vec![1; MILLION];
    assert_eq!((peek_all(&bytes, 200), poke_all(&bytes, MILLION)), (200, 2));
    check_in_place(|count| peek_all(&bytes, count));
    check_in_place(|count| poke_all(&bytes, count));
    let direct =
        best(CALLS, || (0..CALLS).fold(0, |sum: u8, at| sum.wrapping_add(peek(&bytes, at))));
    row(
        "An extern on 1 MB, borrowed",
        best(CALLS, || peek_all(&bytes, CALLS)),
        "a Rust call",
        direct,
    );
    let ours = best(CALLS, || poke_all(&bytes, CALLS));
    let direct = best(CALLS, || (0..CALLS).for_each(|at| raise(&mut bytes, at)));
    row("An extern on 1 MB, in place", ours, "a Rust call", direct);
}

fn walk(mut scanner: Scanner) -> u32 {
    let mut sum = 0_u32;
    for _ in 0..STEPS {
        let Some((letter, rest)) = scanner.step() else { break };
        (sum, scanner) = (sum.wrapping_add(letter.into()), rest);
    }
    sum
}

fn indices() {
    for (what, length) in [("10 kB", STEPS), ("1 MB", MILLION)] {
        let start = Scanner::at_start(&"0123456789".repeat(length / 10));
        assert_eq!(walk(start.clone()), start.walk(STEPS, 0));
        let (ours, inside) =
            (best(STEPS, || walk(start.clone())), best(STEPS, || start.walk(STEPS, 0)));
        row(&format!("A step of a handle, text of {what}"), ours, "the step inside Lean", inside);
    }
}

fn main() {
    println!("| {:34} | lungo ns | {:20} | Baseline ns | More ns |", "Call", "Baseline");
    println!("|{:-<36}|{:->10}|{:-<22}|{:->13}|{:->9}|", "", ":", "", ":", ":");
    externs();
    indices();
}
