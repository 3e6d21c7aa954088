//! Lean's hash functions. Programs can see their values, so these are exactly native Lean's.

use super::primitives;
use crate::object::kind::Slice;
use crate::object::{Bytes, Ref, Str};

const SEED: u64 = 11;
const MULTIPLIER: u64 = 0xc6a4_a793_5bd1_e995;

#[inline]
fn fold(word: u64) -> u64 {
    word ^ word >> 47
}

/// MurmurHash64A.
pub(super) fn murmur(bytes: &[u8], seed: u64) -> u64 {
    let (words, tail) = bytes.as_chunks::<8>();
    let mut hash = seed ^ (bytes.len() as u64).wrapping_mul(MULTIPLIER);
    for &word in words {
        let mixed =
            fold(u64::from_le_bytes(word).wrapping_mul(MULTIPLIER)).wrapping_mul(MULTIPLIER);
        hash = (hash ^ mixed).wrapping_mul(MULTIPLIER);
    }
    if !tail.is_empty() {
        hash = (hash ^ short_word(tail)).wrapping_mul(MULTIPLIER);
    }
    fold(fold(hash).wrapping_mul(MULTIPLIER))
}

/// One to seven bytes as a little-endian number. Reads that overlap take the place of a loop.
#[inline]
fn short_word(bytes: &[u8]) -> u64 {
    let len = bytes.len();
    match (bytes.first_chunk(), bytes.last_chunk()) {
        (Some(&low), Some(&high)) => {
            u64::from(u32::from_le_bytes(low))
                | u64::from(u32::from_le_bytes(high)) << (8 * (len - 4))
        }
        _ => {
            let byte = |index: usize| u64::from(bytes[index]) << (8 * index);
            byte(0) | byte(len / 2) | byte(len - 1)
        }
    }
}

primitives! {
    all [Computes];

    "lean_uint64_mix_hash" => #[inline] fn mix(hash: u64, word: u64) -> u64 {
        (hash ^ fold(word.wrapping_mul(MULTIPLIER)) ^ MULTIPLIER).wrapping_mul(MULTIPLIER)
    }

    "lean_string_hash" => #[inline] fn string(string: Ref<'_, Str>) -> u64 {
        murmur(string.items(), SEED)
    }

    "lean_byte_array_hash" => #[inline] fn bytes(bytes: Ref<'_, Bytes>) -> u64 {
        murmur(bytes.items(), SEED)
    }

    "lean_slice_hash" => #[inline] fn string_slice(part: Ref<'_, Slice<Str>>) -> u64 {
        murmur(part.items(), SEED)
    }
}
