//! Times each function of `Provers.lean` against the same algorithm in safe Rust.
//!
//! With the arguments `NAME lungo` or `NAME rust`, it runs one side of one row, for a profiler.

#![forbid(unsafe_code)]

use std::array::from_fn;
use std::hint::black_box;

#[expect(dead_code, reason = "each function here makes its own input")]
mod timing;

mod provers {
    lungo_rt::lean_module!("Provers");
}

fn mixer(n: u64) -> u64 {
    (0..n).fold(1, |x: u64, _| {
        let x = x.wrapping_add(0x9E3779B97F4A7C15);
        let x = (x ^ (x >> 30)).wrapping_mul(0xBF58476D1CE4E5B9);
        (x ^ x.rotate_left(27)).wrapping_sub(x << 5)
    })
}

fn keccak(n: u64) -> u64 {
    const OFFSETS: [u32; 25] =
        [0, 1, 62, 28, 27, 36, 44, 6, 55, 20, 3, 10, 43, 25, 39, 41, 45, 15, 21, 8, 18, 2, 61, 56, 14];
    let lane = |a: &[u64; 25], x: usize, y: usize| a[x % 5 + 5 * (y % 5)];
    let round = |a: [u64; 25], constant: u64| {
        let c: [u64; 5] = from_fn(|x| (0..5).fold(0, |sum, y| sum ^ lane(&a, x, y)));
        let a: [u64; 25] = from_fn(|i| a[i] ^ c[(i + 4) % 5] ^ c[(i + 1) % 5].rotate_left(1));
        let b: [u64; 25] = from_fn(|i| {
            let source = (i % 5 + 3 * (i / 5)) % 5 + 5 * (i % 5);
            a[source].rotate_left(OFFSETS[source])
        });
        let mut a: [u64; 25] = from_fn(|i| b[i] ^ (!lane(&b, i + 1, i / 5) & lane(&b, i + 2, i / 5)));
        a[0] ^= constant;
        a
    };
    (0..n).fold([1; 25], round)[0]
}

fn sha(n: u64) -> u64 {
    let sigma = |x: u32, p, q, r: u32| x.rotate_right(p) ^ x.rotate_right(q) ^ (x >> r);
    let big_sigma = |x: u32, p, q, r| x.rotate_right(p) ^ x.rotate_right(q) ^ x.rotate_right(r);
    let sum = |terms: &[u32]| terms.iter().fold(0, |sum: u32, &term| sum.wrapping_add(term));
    let compress = |state: [u32; 8], i: u64| {
        let mut w = Vec::from_iter((0..16).map(|j| state[0].wrapping_add((i + j) as u32)));
        for t in 16..64 {
            w.push(sum(&[sigma(w[t - 2], 17, 19, 10), w[t - 7], sigma(w[t - 15], 7, 18, 3), w[t - 16]]));
        }
        w.iter().fold(state, |[a, b, c, d, e, f, g, h], &w| {
            let t1 = sum(&[h, big_sigma(e, 6, 11, 25), (e & f) ^ (!e & g), 0x428A2F98, w]);
            let t2 = sum(&[big_sigma(a, 2, 13, 22), (a & b) ^ (a & c) ^ (b & c)]);
            [sum(&[t1, t2]), a, b, c, sum(&[d, t1]), e, f, g]
        })
    };
    (0..n).fold([1, 2, 3, 4, 5, 6, 7, 8], compress)[0].into()
}

fn transform(levels: u64) -> u64 {
    const P: u128 = (1 << 64) - (1 << 32) + 1;
    fn mul(a: u64, b: u64) -> u64 {
        (u128::from(a) * u128::from(b) % P) as u64
    }
    fn add(a: u64, b: u64) -> u64 {
        let sum = u128::from(a) + u128::from(b);
        (if sum < P { sum } else { sum - P }) as u64
    }
    fn power(x: u64, n: u64) -> u64 {
        match n {
            0 => 1,
            _ if n % 2 == 1 => mul(x, power(mul(x, x), n / 2)),
            _ => power(mul(x, x), n / 2),
        }
    }
    let mut a = Vec::from_iter((0..1 << levels).map(|i| mul(i, i)));
    for half in (0..levels).map(|level| 1_usize << level) {
        let root = power(7, (P as u64 - 1) / (2 * half as u64));
        for block in 0..a.len() / (2 * half) {
            let mut w = 1;
            for i in (0..half).map(|j| 2 * half * block + j) {
                let (u, v) = (a[i], mul(a[i + half], w));
                (a[i], a[i + half], w) = (add(u, v), add(u, P as u64 - v), mul(w, root));
            }
        }
    }
    a[1]
}

/// A number of 256 bits, the lowest limb first.
type Word = [u64; 4];

fn word(low: u64) -> Word {
    [low, 0, 0, 0]
}

fn add(a: Word, b: Word) -> Word {
    let mut carry = false;
    from_fn(|i| {
        let sum;
        (sum, carry) = a[i].carrying_add(b[i], carry);
        sum
    })
}

fn xor(a: Word, b: Word) -> Word {
    from_fn(|i| a[i] ^ b[i])
}

/// `a` times two to the `by`, which is no multiple of 64.
fn shift(a: Word, by: isize) -> Word {
    let limb = |i: isize| a.get(i as usize).copied().unwrap_or(0);
    let (whole, bits) = (by.div_euclid(64), by.rem_euclid(64));
    from_fn(|i| limb(i as isize - whole) << bits | limb(i as isize - whole - 1) >> (64 - bits))
}

/// The low half of the product, and the high one.
#[inline]
fn product(a: Word, b: Word) -> (Word, Word) {
    let mut all = [0; 8];
    for i in 0..4 {
        let mut carry = 0;
        for j in 0..4 {
            (all[i + j], carry) = a[i].carrying_mul_add(b[j], all[i + j], carry);
        }
        all[i + 4] = carry;
    }
    (from_fn(|i| all[i]), from_fn(|i| all[i + 4]))
}

fn curve(n: u64) -> u64 {
    const LOW: u64 = u64::MAX >> 1;
    // For a number below twice the prime.
    let reduced = |a: Word| match add(a, word(19)) {
        [a, b, c, top] if top > LOW => [a, b, c, top & LOW],
        _ => a,
    };
    let mul = |a: Word, b: Word| {
        let ((low, high), mut carry) = (product(a, b), 0);
        let [a, b, c, top] = from_fn(|i| {
            let limb;
            (limb, carry) = high[i].carrying_mul_add(38, low[i], carry);
            limb
        });
        reduced(add([a, b, c, top & LOW], word(19 * (2 * carry + (top >> 63)))))
    };
    (0..n).fold(word(9), |x, _| reduced(add(mul(reduced(add(mul(x, x), word(486662))), x), word(1))))[0]
}

fn stack_machine(n: u64) -> u64 {
    #[derive(Clone, Copy)]
    enum Op {
        Push(Word),
        Add,
        Mul,
        Xor,
        Shl,
        Dup,
        Swap,
    }
    use Op::*;
    let code = black_box([Dup, Dup, Mul, Swap, Dup, Shl, Xor, Add, Push(word(12345)), Add]);
    let mut stack = vec![word(3)];
    for op in (0..n).flat_map(|_| &code) {
        match (op, &mut stack[..]) {
            (&Push(value), _) | (Dup, &mut [.., value]) => stack.push(value),
            (Shl, [.., a]) => *a = shift(*a, 13),
            (Swap, [.., b, a]) => std::mem::swap(a, b),
            (Add | Mul | Xor, [.., b, a]) => {
                *b = match op {
                    Add => add(*a, *b),
                    Mul => product(*a, *b).0,
                    _ => xor(*a, *b),
                };
                stack.pop();
            }
            _ => {}
        }
    }
    stack.last().map_or(0, |top| top[3])
}

fn register_machine(n: u64) -> u64 {
    enum Instruction {
        Add(usize, usize, usize),
        Mul(usize, usize, usize),
        Xor(usize, usize, usize),
        Shr(usize, usize, u32),
    }
    use Instruction::*;
    let code = black_box([Mul(0, 0, 7), Shr(1, 0, 29), Xor(0, 0, 1), Add(2, 2, 0), Mul(3, 2, 7), Add(0, 0, 3)]);
    let mut r = [0x2545F4914F6CDD1D_u64; 8];
    for instruction in (0..n).flat_map(|_| &code) {
        match *instruction {
            Add(to, a, b) => r[to] = r[a].wrapping_add(r[b]),
            Mul(to, a, b) => r[to] = r[a].wrapping_mul(r[b]),
            Xor(to, a, b) => r[to] = r[a] ^ r[b],
            Shr(to, a, by) => r[to] = r[a].unbounded_shr(by),
        }
    }
    r[0]
}

fn wide_mixer(n: u64) -> u64 {
    (0..n).fold(word(3), |x, _| xor(xor(add(product(x, x).0, word(12345)), shift(x, -101)), shift(x, 67)))[0]
}

fn histogram(n: u64) -> u64 {
    let mut counts = vec![0_u32; 1021];
    (0..n).for_each(|i| counts[(i * i % 1021) as usize] += 1);
    counts.iter().fold(0, |sum: u64, &count| sum.wrapping_mul(31).wrapping_add(count.into()))
}

fn sieve(n: u64) -> u64 {
    let n = n as usize;
    let mut is_prime = vec![true; n];
    for p in 2..n {
        if is_prime[p] {
            (2..(n - 1) / p + 1).for_each(|k| is_prime[k * p] = false);
        }
    }
    is_prime.iter().filter(|&&it| it).count() as u64
}

fn lagged(n: u64) -> u64 {
    let mut state: [u64; 8] = from_fn(|i| (i as u64 + 1).wrapping_mul(0xD1342543DE82EF95));
    for _ in 0..n {
        for i in 0..8 {
            state[i] = state[i].wrapping_add(state[(i + 3) % 8] ^ (state[(i + 1) % 8] >> 11));
        }
    }
    state[0]
}

fn pipeline(n: u64) -> u64 {
    let kept = (0..n).map(|i| i * i % 1009).filter(|value| value % 3 != 0);
    kept.zip(0..).fold(0, |sum, (value, i)| sum + value * i)
}

fn main() {
    let mut table = timing::Table::new("Function", "Rust");
    macro_rules! rows {
        ($($name:ident: $size:expr,)*) => {$(
            table.row(stringify!($name), || provers::$name(black_box::<u64>($size)), || $name(black_box($size)));
        )*};
    }
    rows! {
        mixer: 100_000,
        wide_mixer: 20_000,
        curve: 5_000,
        sha: 500,
        transform: 12,
        keccak: 1_000,
        stack_machine: 5_000,
        register_machine: 20_000,
        histogram: 200_000,
        sieve: 500_000,
        lagged: 30_000,
        pipeline: 100_000,
    }
    table.summarize();
}
