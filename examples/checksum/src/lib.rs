//! Lean code that calls Rust for the work on its buffers. `lean/Checksum.lean` declares four externs and
//! the opaque type [`Digest`], and this file supplies them.
//!
//! ```
//! use checksum::Frame;
//!
//! let blocks = [b"Wiki".to_vec(), b"pedia".to_vec()];
//! let frame = Frame::pack(0x20, &blocks);
//! assert_eq!((&*frame.blocks[1], frame.checksum), (&b"PEDIA"[..], 0x11e6_0398));
//! assert_eq!(frame.unpack(0x20).unwrap(), blocks);
//! assert_eq!(frame.unpack(0x21), None);
//! ```
//!
//! `cargo test` holds the Rust to the Lean definitions of [`checksum_of`] and [`mask`], through their samples.

use lungo_rt::{Buffer, Opaque};

lungo_rt::lean_module!(
    "Checksum",
    samples = true,
    opaque = { "Digest" => Adler32 },
    externs = {
        // SAFETY: it is pure.
        "digest_start" => unsafe start,
        // SAFETY: it is pure.
        "digest_add" => unsafe add,
        // SAFETY: it is pure.
        "digest_finish" => unsafe finish,
        // SAFETY: it is pure, and agrees with its Lean body.
        "mask" => unsafe mask_in_place,
    },
);

/// What a [`Digest`] holds.
#[derive(Clone)]
struct Adler32 {
    low: u32,
    high: u32,
}

fn start((): ()) -> Adler32 {
    Adler32 { low: 1, high: 0 }
}

/// `bytes` is Lean's own memory. The state is cloned only if Lean still needs the old one.
fn add(mut digest: Digest, bytes: &[u8]) -> Digest {
    const MODULUS: u32 = 65_521;
    let Adler32 { low, high } = digest.make_mut();
    for &byte in bytes {
        *low = (*low + u32::from(byte)) % MODULUS;
        *high = (*high + *low) % MODULUS;
    }
    digest
}

fn finish(state: &Adler32) -> u32 {
    state.high << 16 | state.low
}

fn mask_in_place(key: u8, mut bytes: Buffer<u8>) -> Buffer<u8> {
    bytes.iter_mut().for_each(|byte| *byte ^= key);
    bytes
}
