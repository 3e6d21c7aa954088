//! What the programs that time Lean against Rust in one process share. It is copied into each.

use std::hint::black_box;
use std::time::Instant;

/// A fixed sequence of random numbers.
pub fn numbers() -> impl Iterator<Item = u64> {
    std::iter::successors(Some(0x2545_F491_4F6C_DD1D_u64), |x| {
        let x = x ^ (x << 13);
        let x = x ^ (x >> 7);
        Some(x ^ (x << 17))
    })
}

/// A Markdown table, printed as its rows are measured.
pub struct Table {
    ratios: Vec<f64>,
    /// The one row and side to run, untimed.
    only: Vec<String>,
}

fn milliseconds<T>(work: impl Fn() -> T) -> f64 {
    let start = Instant::now();
    black_box(work());
    start.elapsed().as_secs_f64() * 1e3
}

impl Table {
    pub fn new(subject: &str, baseline: &str) -> Self {
        println!("| {subject:14} | lungo ms | {baseline:>6} ms | Ratio |");
        println!("|----------------|---------:|----------:|------:|");
        Table { ratios: Vec::new(), only: std::env::args().skip(1).collect() }
    }

    /// The two must agree. They take turns, and the best of 25 runs of each counts.
    pub fn row<T: PartialEq>(&mut self, name: &str, ours: impl Fn() -> T, theirs: impl Fn() -> T) {
        if let [only, side] = self.only.as_slice() {
            for _ in (0..25).filter(|_| only == name) {
                black_box(if side == "lungo" { ours() } else { theirs() });
            }
            return;
        }
        assert!(ours() == theirs(), "the two sides of {name} differ");
        let runs = (0..25).map(|_| (milliseconds(&ours), milliseconds(&theirs)));
        let (ours, theirs) = runs.fold((f64::MAX, f64::MAX), |a, b| (a.0.min(b.0), a.1.min(b.1)));
        println!("| {name:14} | {ours:8.2} | {theirs:9.2} | {:5.2} |", ours / theirs);
        self.ratios.push(ours / theirs);
    }

    pub fn summarize(self) {
        let Some(worst) = self.ratios.iter().copied().reduce(f64::max) else { return };
        let mean =
            self.ratios.iter().map(|ratio| ratio.ln()).sum::<f64>() / self.ratios.len() as f64;
        println!("\nGeometric mean {:.2}, slowest {worst:.2}", mean.exp());
    }
}
