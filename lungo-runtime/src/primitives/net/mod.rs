//! The `net` feature: what native Lean asks of libuv.
//!
//! An operation is tried at once on the calling thread, and is left to the event thread (`reactor`)
//! only if it would block. Lookups, which cannot help blocking, run on `workers`. Promises are
//! resolved and dropped with no lock held (`reply`), since either can run Lean code.

mod endpoint;
mod reactor;
mod reply;
mod socket;
mod stream;
#[cfg(test)]
mod tests;
mod trigger;
mod workers;

pub mod dns;
pub mod environment;
pub mod machine;
pub mod process;
pub mod signal;
pub mod tcp;
pub mod timer;
pub mod udp;

use crate::io::{Boxed, Release, IoError};
use crate::object::Own;
use std::io;

fn fail<T>(errno: i32) -> io::Result<T> {
    Err(io::Error::from_raw_os_error(errno))
}

/// The result of an `IO` action, whose error has libuv's code and words.
fn finish(release: &Release, result: Result<impl Boxed, impl Into<io::Error>>) -> Own {
    release.result(result.map_err(|error| IoError::uv(error.into())))
}

/// A structure whose scalar fields are all `UInt64`.
fn record<const N: usize>(fields: [Own; N], numbers: &[u64]) -> Own {
    let scalars: Vec<u8> = numbers.iter().flat_map(|number| number.to_ne_bytes()).collect();
    Own::ctor_with(0, fields, &scalars)
}
