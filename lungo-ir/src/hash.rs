//! The one hash function of the format.

/// XXH64 with the seed 0.
pub(crate) fn hash(bytes: &[u8]) -> u64 {
    twox_hash::XxHash64::oneshot(0, bytes)
}
