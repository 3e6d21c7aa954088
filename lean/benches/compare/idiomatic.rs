//! Three of the programs as a Rust programmer would write them, with the same output.

use std::collections::HashMap;
use std::ops::{Add, Mul, Sub};

/// A program, which takes its size.
type Main = fn(u64);

pub const PROGRAMS: [(&str, Main); 3] =
    [("Floats", floats), ("Trees", trees), ("WordCount", word_count)];

fn mix(checksum: u64, value: u64) -> u64 {
    (checksum * 31 + value) % 1_000_000_007
}

struct Node {
    left: Option<Box<Node>>,
    label: u64,
    right: Option<Box<Node>>,
}

fn trees(max_depth: u64) {
    fn full(label: u64, depth: u64) -> Option<Box<Node>> {
        let depth = depth.checked_sub(1)?;
        let (left, right) = (full(2 * label, depth), full(2 * label + 1, depth));
        Some(Box::new(Node { left, label, right }))
    }
    fn sum(tree: Option<&Node>) -> u64 {
        tree.map_or(0, |node| sum(node.left.as_deref()) + node.label + sum(node.right.as_deref()))
    }
    let long_lived = full(1, max_depth);
    for depth in (4..=max_depth).step_by(2) {
        let sums =
            (0..1 << (max_depth - depth + 5)).map(|label| sum(full(label, depth).as_deref()));
        println!("depth {depth}: {}", sums.fold(0, mix));
    }
    println!("{}", sum(long_lived.as_deref()));
}

fn word_count(words: u64) {
    const SYLLABLES: [&str; 12] =
        ["ka", "Lo", "mi", "ne", "su", "tra", "vé", "zon", "qui", "Ba", "dor", "fü"];
    let mut state = 0x2545_F491_4F6C_DD1D_u64;
    let mut below = |bound: usize| {
        state ^= state << 13;
        state ^= state >> 7;
        state ^= state << 17;
        (state >> 33) as usize % bound
    };
    let mut lines = vec![String::new(); words as usize / 10];
    for line in &mut lines {
        for _ in 0..10 {
            line.extend((0..=below(4)).map(|_| SYLLABLES[below(SYLLABLES.len())]));
            line.push(' ');
        }
    }

    let mut counts: HashMap<String, u64> = HashMap::new();
    for word in lines.iter().flat_map(|line| line.split_ascii_whitespace()) {
        *counts.entry(word.to_ascii_lowercase()).or_default() += 1;
    }
    let mut ranked = Vec::from_iter(counts);
    ranked.sort_unstable_by(|(v, m), (w, n)| n.cmp(m).then_with(|| v.cmp(w)));
    let leaders: Vec<_> = ranked.iter().take(5).map(|(word, n)| format!("({word}, {n})")).collect();
    println!("{} words, led by #[{}]", ranked.len(), leaders.join(", "));
    println!("{}", ranked.iter().map(|(word, n)| word.chars().count() as u64 * n).fold(0, mix));
}

#[derive(Clone, Copy)]
struct Vector([f64; 3]);

impl Add for Vector {
    type Output = Self;
    fn add(self, other: Self) -> Self {
        Self([0, 1, 2].map(|i| self.0[i] + other.0[i]))
    }
}

impl Sub for Vector {
    type Output = Self;
    fn sub(self, other: Self) -> Self {
        Self([0, 1, 2].map(|i| self.0[i] - other.0[i]))
    }
}

impl Mul<Vector> for f64 {
    type Output = Vector;
    fn mul(self, vector: Vector) -> Vector {
        Vector(vector.0.map(|x| self * x))
    }
}

impl Vector {
    fn norm_squared(self) -> f64 {
        self.0.iter().map(|x| x * x).sum()
    }
}

struct Body {
    position: Vector,
    velocity: Vector,
    mass: f64,
}

fn floats(steps: u64) {
    const DT: f64 = 0.001;
    let start = |t: f64| Body {
        position: Vector([t.cos() * (1.0 + t / 20.0), t.sin() * (1.0 + t / 20.0), t / 100.0]),
        velocity: Vector([-t.sin(), t.cos(), 0.0]),
        mass: 0.01 + t / 1000.0,
    };
    let mut bodies: Vec<_> = (0..100).map(f64::from).map(start).collect();
    let mut total = 0.0_f64;
    for _ in 0..steps {
        let advance = |body: &Body| {
            let acceleration = bodies.iter().fold(Vector([0.0; 3]), |sum, other| {
                let offset = other.position - body.position;
                let squared = offset.norm_squared() + 0.01;
                sum + other.mass / (squared * squared.sqrt()) * offset
            });
            let velocity = body.velocity + DT * acceleration;
            Body { position: body.position + DT * velocity, velocity, mass: body.mass }
        };
        bodies = bodies.iter().map(advance).collect();
        total += bodies.iter().map(|b| 0.5 * b.mass * b.velocity.norm_squared()).sum::<f64>();
    }
    println!("{total:.6} {}", total.to_bits());
}
