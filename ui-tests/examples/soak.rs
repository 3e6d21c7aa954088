//! Ten million mixed calls from 16 threads, with errors, cross-thread drops and 100,000 early ends of every
//! kind. It fails unless resident memory stays flat after the first fifth. Linux only.
//!
//! `cargo run --release -p ui-tests --example soak`

use lungo_rt::{Buffer, Cancel, IoError, Kept, Limits, Opaque, Shared, Stopped};
use std::panic;
use std::process::ExitCode;
use std::sync::{Barrier, Mutex};
use std::time::{Duration, Instant};
use std::{fs, thread};

mod lean {
    lungo_rt::lean_module!("Hosting");
}

mod hostile {
    lungo_rt::lean_module!("Hostile");
}

mod large {
    lungo_rt::lean_module!(
        "Types/Large",
        keep = ["load"],
        only = ["load", "Site", "Index.of", "Index.limit"]
    );
}

mod lent {
    lungo_rt::lean_module!(
        "Externs/Lending",
        "Types/Indices",
        only = ["invertShared", "sumTwice", "Scanner"],
        opaque = { "Summer" => Vec<u64> },
        externs = {
            "invert" => super::invert,
            "summer_new" => super::start,
            // SAFETY: it is pure.
            "summer_add" => unsafe super::add,
            // SAFETY: it is pure.
            "summer_total" => unsafe super::total,
        },
    );
}

const THREADS: usize = 16;
const STAGES: usize = 10;
const WARM_UP: usize = 2;
const CALLS: usize = 10_000_000;
const CALLS_PER_STOP: usize = 100;
/// Less than one byte for each call after the warm-up.
const TOLERANCE_KIB: usize = 4096;

/// Values on their way to being read and dropped by whichever thread comes next.
type Exchange = [Mutex<Option<(Shared<lean::Ledger>, Kept<large::Site>)>>; 64];

fn resident_kib() -> usize {
    let status = fs::read_to_string("/proc/self/status").expect("this needs Linux");
    let line = status.lines().find_map(|line| line.strip_prefix("VmRSS:")).unwrap();
    line.trim_end_matches("kB").trim().parse().unwrap()
}

fn invert(mut bytes: Buffer<u8>) -> Buffer<u8> {
    bytes.iter_mut().for_each(|byte| *byte = !*byte);
    bytes
}

fn start(first: u64) -> Result<Vec<u64>, IoError> {
    Ok(vec![first])
}

fn add(mut summer: lent::Summer, n: u64) -> lent::Summer {
    summer.make_mut().push(n);
    summer
}

#[expect(clippy::ptr_arg, reason = "it is the type that the opaque one holds")]
fn total(numbers: &Vec<u64>) -> u64 {
    numbers.iter().sum()
}

fn lend(size: usize) {
    assert_eq!(lent::invert_shared(&vec![0; size]), (vec![255; size], vec![0; size]));
    assert_eq!(lent::sum_twice(&[size as u64]).unwrap(), (100, 100 + size as u64));
    let start = lent::Scanner::at_start(&"é".repeat(size));
    assert_eq!(
        start.clone().step().is_some_and(|(_, next)| start.distance(&next).is_ok()),
        size > 0
    );
}

fn end_early(kind: usize) {
    const ENDLESS: u64 = 1 << 60;
    let (brief, small) =
        (Limits::new().time(Duration::from_micros(50)), Limits::new().memory(40_000));
    let fail = || panic::resume_unwind(Box::new("from Rust"));
    match kind % 10 {
        0 => assert_eq!(brief.run(|| hostile::nap(u32::MAX)), Err(Stopped::Time)),
        1 => assert_eq!(brief.run(|| hostile::ping(ENDLESS, "text")), Err(Stopped::Time)),
        2 => assert_eq!(brief.run(|| hostile::spin_in_tasks(3u8, ENDLESS)), Err(Stopped::Time)),
        3 => assert_eq!(small.run(|| hostile::pushed(ENDLESS)), Err(Stopped::Memory)),
        4 => assert_eq!(small.run(|| hostile::square_bits(60u8)), Err(Stopped::Memory)),
        5 => assert_eq!(small.run(|| hostile::doubled(40u8)), Err(Stopped::Memory)),
        6 => assert_eq!(small.run(|| hostile::depth(ENDLESS)), Err(Stopped::Stack)),
        7 => {
            let cancel = Cancel::new();
            let limits = Limits::new().cancel(&cancel);
            let call = || {
                hostile::pledge(move |_| {
                    cancel.cancel();
                    Ok(())
                })
            };
            assert_eq!(limits.run(call), Err(Stopped::Cancelled));
        }
        8 => assert!(panic::catch_unwind(|| hostile::Ledger::new().transfer(fail)).is_err()),
        _ => assert!(panic::catch_unwind(|| hostile::silently(fail)).is_err()),
    }
}

fn call(turn: usize, exchange: &Exchange) {
    if turn.is_multiple_of(CALLS_PER_STOP) {
        end_early(turn / CALLS_PER_STOP);
    }
    let size = turn / 8 % 100;
    match turn % 8 {
        0 => assert_eq!(lean::parse(&turn.to_string()), Ok(turn.into())),
        1 => assert!(lean::parse("not a number").is_err()),
        2 => assert!(lean::demand(&"x".repeat(size * 10)).is_err()),
        3 => assert_eq!(lean::pick(&["only".to_owned()], size % 2).is_ok(), size.is_multiple_of(2)),
        4 => assert!(lean::caught(|| Err(IoError::new("from Rust"))).is_some()),
        5 if size == 0 => assert_eq!(lean::descend_later(50u32).wait(), 50),
        6 => lend(size),
        5 => assert_eq!(lean::descend(size), size as u64),
        _ => {
            let ledger = Shared::new(lean::ledger_of(size));
            let site = large::load("soak", size % 8 + 1).unwrap();
            assert_eq!(ledger.size(), size as u64);
            let slot = &exchange[turn / 8 % exchange.len()];
            let Some((ledger, site)) = slot.lock().unwrap().replace((ledger, site)) else { return };
            assert!(ledger.size() < 100);
            if size.is_multiple_of(10) {
                let index = large::Index::of(&Kept::new(&site.to_rust().rules));
                assert_eq!(index.limit("/0"), site.limit("/0"));
            }
        }
    }
}

fn main() -> ExitCode {
    let start = Instant::now();
    let exchange: Exchange = [const { Mutex::new(None) }; 64];
    let (barrier, samples) = (Barrier::new(THREADS), Mutex::new(Vec::new()));
    let work = || {
        for stage in 1..=STAGES {
            (0..CALLS / STAGES / THREADS).for_each(|turn| call(turn, &exchange));
            if barrier.wait().is_leader() {
                let resident = resident_kib();
                println!("{:>8} calls: {resident} KiB resident", stage * CALLS / STAGES);
                samples.lock().unwrap().push(resident);
            }
        }
    };
    // A failed check must not leave the other threads at the barrier.
    let report = panic::take_hook();
    panic::set_hook(Box::new(move |panic| {
        report(panic);
        std::process::exit(1);
    }));
    thread::scope(|scope| (0..THREADS).for_each(|_| drop(scope.spawn(work))));

    let samples = samples.into_inner().unwrap();
    let growth = samples[WARM_UP..].iter().max().unwrap().saturating_sub(samples[WARM_UP - 1]);
    println!("grew by {growth} KiB after the warm-up, in {:.1?}", start.elapsed());
    if growth <= TOLERANCE_KIB { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
