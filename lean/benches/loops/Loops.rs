//! Times each loop of `Loops.lean` against the same algorithm in safe Rust.
//!
//! With the arguments `NAME lungo` or `NAME rust`, it runs one side of one loop, for a profiler.

#![forbid(unsafe_code)]

use std::hint::black_box;

mod timing;

mod loops {
    lungo_rt::lean_module!("Loops");
}

fn word_at(data: &[u8], i: usize) -> u32 {
    u32::from_le_bytes([data[i], data[i + 1], data[i + 2], data[i + 3]])
}

fn fold_words(words: &[u32]) -> u64 {
    words.iter().fold(0, |sum: u64, &x| sum.wrapping_mul(31).wrapping_add(x.into()))
}

fn block_hash(data: &[u8]) -> u64 {
    let mut h = 0_u32;
    for block in 0..data.len() / 4 {
        let k = word_at(data, 4 * block).wrapping_mul(0xcc9e2d51);
        let k = k.rotate_left(15).wrapping_mul(0x1b873593);
        h = (h ^ k).rotate_left(13).wrapping_mul(5).wrapping_add(0xe6546b64);
    }
    h.into()
}

fn rounds(data: &[u8]) -> u64 {
    let mut state = [0x67452301_u32, 0xEFCDAB89, 0x98BADCFE, 0x10325476, 0xC3D2E1F0];
    let mut w = [0_u32; 80];
    for block in 0..data.len() / 64 {
        for t in 0..16 {
            w[t] = word_at(data, 64 * block + 4 * t);
        }
        for t in 16..80 {
            w[t] = (w[t - 3] ^ w[t - 8] ^ w[t - 14] ^ w[t - 16]).rotate_left(1);
        }
        let [mut a, mut b, mut c, mut d, mut e] = state;
        for (t, &word) in w.iter().enumerate() {
            let f = match t {
                0..20 => ((b & c) | (!b & d)).wrapping_add(0x5A827999),
                20..40 => (b ^ c ^ d).wrapping_add(0x6ED9EBA1),
                40..60 => ((b & c) | (b & d) | (c & d)).wrapping_add(0x8F1BBCDC),
                _ => (b ^ c ^ d).wrapping_add(0xCA62C1D6),
            };
            let next = a.rotate_left(5).wrapping_add(f).wrapping_add(e).wrapping_add(word);
            (a, b, c, d, e) = (next, a, b.rotate_left(30), c, d);
        }
        for (word, more) in state.iter_mut().zip([a, b, c, d, e]) {
            *word = word.wrapping_add(more);
        }
    }
    fold_words(&state)
}

fn checksum(data: &[u8]) -> u64 {
    let (low, high) = data.iter().fold((1_u32, 0_u32), |(low, high), &byte| {
        let low = (low + u32::from(byte)) % 65521;
        (low, (high + low) % 65521)
    });
    (high * 65536 + low).into()
}

struct BitReader<'a> {
    data: &'a [u8],
    position: usize,
}

impl BitReader<'_> {
    fn bit(&mut self) -> u64 {
        let bit = (self.data[self.position / 8] >> (self.position % 8)) % 2;
        self.position += 1;
        bit.into()
    }

    fn bits(&mut self, count: u64) -> u64 {
        if count == 0 { 0 } else { 2 * self.bits(count - 1) + self.bit() }
    }
}

fn bit_reader(data: &[u8]) -> u64 {
    let (mut reader, mut sum) = (BitReader { data, position: 0 }, 0);
    while reader.position + 16 <= 8 * data.len() {
        let width = reader.bits(3);
        sum += reader.bits(width + 1);
    }
    sum
}

fn huffman(data: &[u8]) -> Vec<u8> {
    let entry = |code: usize| ((code % (8 << (code % 8)) % 251) as u8, 3 + code % 8);
    let table: Vec<_> = (0..1024).map(entry).collect();
    let (mut out, mut buffer, mut count) = (Vec::new(), 0_u64, 0);
    for &byte in data {
        buffer |= u64::from(byte) << count;
        count += 8;
        while count >= 10 {
            let (symbol, length) = table[(buffer & 1023) as usize];
            out.push(symbol);
            buffer >>= length;
            count -= length;
        }
    }
    out
}

fn varints(data: &[u8]) -> u64 {
    let (mut shift, mut value, mut sum) = (0, 0, 0_u64);
    for &byte in data {
        value += u64::from(byte / 2 % 64) << shift;
        if byte & 1 == 1 && shift < 36 {
            shift += 6;
        } else {
            (shift, value, sum) = (0, 0, sum.wrapping_add(value));
        }
    }
    sum
}

fn scanner(text: &[u8]) -> u64 {
    let (mut i, mut longest, mut total, mut lines) = (0, 0, 0, 0);
    while i < text.len() {
        if text[i].is_ascii_lowercase() {
            let start = i;
            while i < text.len() && text[i].is_ascii_lowercase() {
                i += 1;
            }
            longest = longest.max(i - start);
        } else if text[i].is_ascii_digit() {
            let mut value = 0;
            while i < text.len() && text[i].is_ascii_digit() {
                value = 10 * value + u64::from(text[i] - b'0');
                i += 1;
            }
            total += value;
        } else {
            lines += u64::from(text[i] == b'\n');
            i += 1;
        }
    }
    total + 1000 * lines + longest as u64
}

fn match_finder(data: &[u8]) -> u64 {
    let (mut last, mut total) = (vec![0; 4096], 0);
    for i in 1..data.len() - 2 {
        let [a, b, c] = [data[i], data[i + 1], data[i + 2]].map(usize::from);
        let earlier = std::mem::replace(&mut last[(a * 961 + b * 31 + c) % 4096], i);
        let mut length = 0;
        while length < 32 && i + length < data.len() && data[earlier + length] == data[i + length] {
            length += 1;
        }
        total += length as u64;
    }
    total
}

fn matrix_product(data: &[u8]) -> u64 {
    let n = data.len().ilog2() as usize * 10;
    let a: Vec<_> = (0..n * n).map(|i| word_at(data, i)).collect();
    let b: Vec<_> = (0..n * n).map(|i| word_at(data, n * n + i)).collect();
    let mut c = vec![0; n * n];
    for i in 0..n {
        for j in 0..n {
            let mut sum = 0_u32;
            for k in 0..n {
                sum = sum.wrapping_add(a[i * n + k].wrapping_mul(b[k * n + j]));
            }
            c[i * n + j] = sum;
        }
    }
    fold_words(&c)
}

fn graph_search(data: &[u8]) -> u64 {
    const WIDTH: usize = 1024;
    let mut distance = vec![0_u64; data.len()];
    distance[0] = 1;
    let (mut queue, mut head) = (vec![0_usize], 0);
    while let Some(&cell) = queue.get(head) {
        head += 1;
        for next in [cell + 1, cell.saturating_sub(1), cell + WIDTH, cell.saturating_sub(WIDTH)] {
            if next < data.len() && data[next] != b' ' && distance[next] == 0 {
                distance[next] = distance[cell] + 1;
                queue.push(next);
            }
        }
    }
    distance.iter().sum()
}

fn edit_distance(data: &[u8]) -> u64 {
    let n = data.len() / 512;
    let mut row = Vec::from_iter(0..=n);
    for i in 0..n {
        let mut diagonal = std::mem::replace(&mut row[0], i + 1);
        for j in 0..n {
            let above = row[j + 1];
            let cost = usize::from(data[i] != data[n + j]);
            row[j + 1] = (above + 1).min(row[j] + 1).min(diagonal + cost);
            diagonal = above;
        }
    }
    row[n] as u64
}

fn counting_sort(data: &[u8]) -> Vec<u8> {
    let mut starts = [0_usize; 256];
    for &byte in data {
        starts[usize::from(byte)] += 1;
    }
    let mut sum = 0;
    for start in &mut starts {
        sum += std::mem::replace(start, sum);
    }
    let mut out = vec![0; data.len()];
    for &byte in data {
        out[starts[usize::from(byte)]] = byte;
        starts[usize::from(byte)] += 1;
    }
    out
}

/// A mebibyte of words, numbers and line ends.
fn text() -> Vec<u8> {
    const SYLLABLES: [&str; 11] =
        ["ka", "lo", "mi", "ne", "su", "tra", "ve", "zon", "qui", "ba", "dor"];
    let (mut text, mut numbers) = (String::new(), timing::numbers().map(|n| (n >> 33) as usize));
    let mut below = |bound| numbers.next().unwrap() % bound;
    while text.len() < 1 << 20 {
        match below(5) {
            0 => text += &below(100_000).to_string(),
            _ => (0..=below(4)).for_each(|_| text += SYLLABLES[below(SYLLABLES.len())]),
        }
        text.push(if below(10) == 0 { '\n' } else { ' ' });
    }
    text.as_bytes()[..1 << 20].to_vec()
}

fn main() {
    let text = text();
    let mut table = timing::Table::new("Loop", "Rust");
    macro_rules! rows {
        ($($name:ident)*) => {$(
            table.row(stringify!($name), || loops::$name(black_box(&text[..])), || $name(black_box(&text)));
        )*};
    }
    rows! {
        block_hash rounds checksum bit_reader huffman varints scanner match_finder matrix_product
        graph_search edit_distance counting_sort
    }
    table.summarize();
}
