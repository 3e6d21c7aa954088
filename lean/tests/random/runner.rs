//! The `main` of each random program. A second run must leave no more blocks in use than the first. Nor may
//! runs that are stopped, or whose externs panic, at seeded points.

mod watched;

use std::panic;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

mod program {
    lungo_rt::lean_module!(
        "MODULE",
        only = ["report", "sliced8", "sliced64"],
        externs = {
            "host_name" => unsafe super::name,
            "host_join" => unsafe super::join,
            "host_mix" => unsafe super::mix,
            "host_length" => super::length,
        },
    );
}

const STOPS: usize = 60;
const END_EARLY: &str = "end-early";

/// After so many more calls of externs, one panics.
static EXTERNS_LEFT: AtomicUsize = AtomicUsize::new(usize::MAX);

fn may_panic() {
    if EXTERNS_LEFT.fetch_sub(1, Relaxed) == 0 {
        panic::resume_unwind(Box::new("from an extern"));
    }
}

fn name() -> String {
    "host".into()
}

fn join(first: &str, second: &str) -> String {
    may_panic();
    [first, second].concat()
}

fn mix(word: u64) -> u64 {
    may_panic();
    word.wrapping_mul(6364136223846793005).wrapping_add(4)
}

fn length(bytes: &[u8]) -> Result<lungo_rt::Nat, lungo_rt::IoError> {
    may_panic();
    Ok(bytes.len().into())
}

fn main() {
    let report = program::report(12u32).unwrap();
    let blocks = watched::live_blocks();
    assert_eq!(program::report(12u32).unwrap(), report);
    assert_eq!(watched::live_blocks(), blocks, "the program leaks");
    if std::env::args().nth(1).as_deref() == Some(END_EARLY) {
        compare_slices(&report);
        return end_early(&report);
    }
    // A process of its own, since the traces of those runs must not be compared with native Lean's.
    let early = std::process::Command::new(std::env::current_exe().unwrap()).arg(END_EARLY).output().unwrap();
    let printed = String::from_utf8_lossy(&early.stderr);
    assert!(early.status.success(), "{}: {}", early.status, &printed[printed.rfind("thread '").unwrap_or(printed.len())..]);
    print!("{report}");
}

/// Each line of the report ends with what Lean's own calls give for these arrays.
fn compare_slices(report: &str) {
    let blocks = watched::live_blocks();
    for (seed, line) in (0_u64..).zip(report.lines()) {
        let words = Vec::from_iter((0..seed).map(|it| it.wrapping_mul(0x8000_0000_0000_0004).wrapping_add(200)));
        let bytes = Vec::from_iter(words.iter().map(|&it| it as u8));
        let results = format!("{:?}", (program::sliced8(seed % 4, &bytes), program::sliced64(seed % 4, &words)));
        assert!(line.ends_with(&results), "slices give {results} in: {line}");
    }
    assert_eq!(watched::live_blocks(), blocks, "a call with slices leaks");
}

fn end_early(report: &str) {
    let run = || program::report(12u32).unwrap();
    EXTERNS_LEFT.store(usize::MAX, Relaxed);
    let allocations = watched::cancel_after(usize::MAX, run).1;
    let externs = usize::MAX - EXTERNS_LEFT.load(Relaxed);
    let mut state = report.bytes().fold(1u64, |seed, byte| seed.wrapping_mul(31) ^ u64::from(byte));
    let mut below = |bound: usize| {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(1);
        (state >> 33) as usize % bound
    };
    // A failure leaves its message until the next.
    assert_eq!(watched::cancel_after(0, run).0, Err(lungo_rt::Stopped::Cancelled));
    let blocks = watched::live_blocks();
    for _ in 0..STOPS {
        let point = below(allocations);
        let outcome = watched::cancel_after(point, run).0;
        assert!(outcome.ok().is_none_or(|it| it == report && point + 2 >= allocations));
        assert_eq!(watched::live_blocks(), blocks, "a stop after {point} allocations leaks");
        if externs > 0 {
            let point = below(externs);
            EXTERNS_LEFT.store(point, Relaxed);
            assert!(panic::catch_unwind(run).is_err());
            assert_eq!(watched::live_blocks(), blocks, "a panic after {point} externs leaks");
        }
    }
    assert_eq!(run(), report);
}
