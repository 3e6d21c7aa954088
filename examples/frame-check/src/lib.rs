//! A frame parser for a serial line, which is proved to refuse any frame with one damaged byte: see
//! [`frame::decode`]. It needs only `alloc`.
//!
//! ```
//! use frame_check::frame::{Fault, decode, encode};
//!
//! let mut frame = encode(b"on").unwrap();
//! assert_eq!(decode(&frame), Ok(b"on".to_vec()));
//! assert_eq!(decode(&frame[..3]), Err(Fault::Length));
//! frame[1] ^= 0x10;
//! assert_eq!(decode(&frame), Err(Fault::Checksum));
//! ```

#![no_std]
#![forbid(unsafe_code)]

lungo_rt::lean_module!("Frame", only = ["Frame"], samples = true);
