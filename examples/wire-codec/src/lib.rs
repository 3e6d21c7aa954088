//! A binary codec whose round trip is proved: see [`telemetry::decode`].
//!
//! In `lean/Wire.lean`, the macro `wire_record` declares a structure together with its format and the
//! proof. The macro is `meta` code, so only what it generates is in this crate.
//!
//! ```
//! use wire_codec::telemetry::{Reading, Report, decode, encode};
//!
//! let reading = Reading { second: 300u32.into(), centidegrees: (-3).into(), raining: true };
//! let report = Report { station: "Kew".into(), readings: vec![reading] };
//!
//! let bytes = encode(&report);
//! assert_eq!(bytes, [3, b'K', b'e', b'w', 1, 0xac, 0x02, 5, 1]);
//! assert_eq!(decode(&bytes), Some(report));
//! ```
//!
//! Bytes that are cut short, or that go on after a report, are refused:
//!
//! ```
//! # use wire_codec::telemetry::decode;
//! assert!(decode(&[0, 0]).is_some());
//! assert_eq!((decode(&[0]), decode(&[0, 0, 0])), (None, None));
//! ```

#![forbid(unsafe_code)]

lungo_rt::lean_module!("Telemetry", only = ["Telemetry"], samples = true);
