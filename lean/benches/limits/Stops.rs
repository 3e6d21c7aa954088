//! Prints what `Limits` cost, and how closely they hold. With a depth as its argument, it only recurses so deep.
//! With the name of a row on memory, it measures that, so that no row finds what another has freed.

use lungo_rt::{Cancel, Limits, Stopped};
use std::hint::black_box;
use std::time::{Duration, Instant};

mod lean {
    lungo_rt::lean_module!("Stops");
}

const ENDLESS: u64 = 1 << 60;
const DEADLINE: Duration = Duration::from_millis(20);
const MEMORY: usize = 64 << 20;

type Row = (&'static str, fn());

const SLOW: [Row; 4] = [
    ("a loop", || _ = black_box(lean::spin(ENDLESS))),
    ("a recursion", || _ = lean::fib(200u8)),
    ("tasks", || _ = black_box(lean::spin_in_tasks(8u8, ENDLESS))),
    ("a power", || _ = lean::power_bits(100_000_000u32)),
];

const GREEDY: [Row; 4] = [
    ("a list", || _ = lean::range(ENDLESS)),
    ("an array", || _ = lean::pushed(ENDLESS)),
    ("a number", || _ = lean::square_bits(60u8)),
    ("a recursion", || _ = lean::nest(ENDLESS)),
];

fn nanoseconds(call: impl Fn(u64) -> u64) -> f64 {
    let batch = |_| {
        let start = Instant::now();
        black_box((0..10_000).fold(0, |sum, _| call(black_box(sum))));
        start.elapsed().as_secs_f64() * 1e5
    };
    (0..200).map(batch).fold(f64::INFINITY, f64::min)
}

fn resident_mib(field: &str) -> f64 {
    let status = std::fs::read_to_string("/proc/self/status").unwrap();
    let line = status.lines().find_map(|line| line.strip_prefix(field)).unwrap();
    line.split_whitespace().nth(1).unwrap().parse::<f64>().unwrap() / 1024.0
}

fn main() {
    if let Some(depth) = std::env::args().nth(1) {
        if let Some((_, call)) = GREEDY.iter().find(|row| row.0 == depth) {
            let idle = resident_mib("VmRSS");
            assert!(Limits::new().memory(MEMORY).run(call).is_err());
            return print!("{}", resident_mib("VmHWM") - idle);
        }
        return assert_eq!(Limits::new().run(|| lean::nest(depth.parse::<u64>().unwrap())), Err(Stopped::Stack));
    }
    println!("| {:52} | {:>8} |\n|{:-<54}|{:->10}|", "Under limits", "Figure", "", ":");
    let all = Limits::new().time(DEADLINE).memory(MEMORY).cancel(&Cancel::new());
    let more = nanoseconds(|sum| all.run(|| lean::combine(sum, 1)).unwrap_or(0)) - nanoseconds(|sum| lean::combine(sum, 1));
    println!("| {:52} | {more:8.0} |", "More for a trivial call with all three, ns");
    for (name, call) in SLOW {
        let late = |_| {
            let start = Instant::now();
            assert_eq!(Limits::new().time(DEADLINE).run(call), Err(Stopped::Time));
            (start.elapsed() - DEADLINE).as_secs_f64() * 1e3
        };
        let mut times = Vec::from_iter((0..41).map(late));
        times.sort_by(f64::total_cmp);
        println!("| {:52} | {:8.2} |", format!("From the deadline to the return, {name}, ms"), times[20]);
    }
    for (name, _) in GREEDY {
        let peak = std::process::Command::new(std::env::current_exe().unwrap()).arg(name).output().unwrap();
        let peak: f64 = String::from_utf8(peak.stdout).unwrap().parse().unwrap();
        println!("| {:52} | {:8.1} |", format!("Most memory under 64 MiB, {name}, MiB"), peak);
    }
}
