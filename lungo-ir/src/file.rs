//! The `.bir` file: a fixed header, then a [`Dump`] in postcard's encoding. The `.samples` file has the
//! same header under another magic.
//!
//! | Offset | Bytes | Field |
//! |---|---|---|
//! | 0 | 8 | [`MAGIC`] |
//! | 8 | 4 | the format's version |
//! | 12 | 8 | XXH64 of all that follows it |
//! | 20 | 8 | the length of the payload |
//! | 28 | 36 | Lean's version, padded with zeros |
//! | 64 | | the payload |
//!
//! Numbers are little-endian. The first two fields are the same in every format.

pub use crate::frame::{Error, FORMAT, MAX_BYTES, checksum, seal};
use crate::frame::{Framed, Kind, frame, unframe, whole};
use crate::samples::{Function, Samples};
use crate::{dump::Dump, migrate};

/// The first bytes of every dump. A tool that converts line ends spoils the last two.
pub const MAGIC: [u8; 8] = *b"lungo\0\r\n";

const DUMP: Kind = Kind { magic: MAGIC, newest: FORMAT };
const SAMPLES: Kind = Kind { magic: *b"lungo\x01\r\n", newest: 2 };

/// The bytes of the file that holds `dump`.
///
/// # Errors
/// [`Error::TooLarge`], if [`decode`] would refuse them.
#[inline] // The macro never writes, and so need not compile this.
pub fn encode(dump: &Dump) -> Result<Vec<u8>, Error> {
    frame(DUMP, &dump.lean, dump)
}

/// Reads a file of any released format. Its indices can be trusted only once the dump is verified.
///
/// # Errors
/// If `bytes` are not a whole dump in a format that this crate knows.
pub fn decode(bytes: &[u8]) -> Result<Dump, Error> {
    let Framed { format, lean, payload } = unframe(DUMP, bytes)?;
    let dump = if format == FORMAT { whole(payload)? } else { migrate::dump(format, payload)? };
    Ok(Dump { lean, format, ..dump })
}

/// The [`Dump::project`] of a file, read without decoding the rest. Every format begins with these fields.
#[doc(hidden)]
pub fn project_of(bytes: &[u8]) -> Option<String> {
    let (_module, _adapter, project): (String, u32, String) =
        postcard::from_bytes(unframe(Kind { newest: u32::MAX, ..DUMP }, bytes).ok()?.payload)
            .ok()?;
    Some(project)
}

impl Samples {
    /// The bytes of the file.
    ///
    /// # Errors
    /// [`Error::TooLarge`], if [`Samples::decode`] would refuse them.
    #[inline]
    pub fn encode(&self, lean: &str) -> Result<Vec<u8>, Error> {
        frame(SAMPLES, lean, self)
    }

    /// Reads a file of any released format. Each position among a sample's values is in range.
    ///
    /// # Errors
    /// If `bytes` are not such a file, whole and in a format that this crate knows.
    pub fn decode(bytes: &[u8]) -> Result<Self, Error> {
        let Framed { format, payload, .. } = unframe(SAMPLES, bytes)?;
        let samples: Samples =
            if format == SAMPLES.newest { whole(payload)? } else { migrate::samples(payload)? };
        let is_complete = samples.found.functions.iter().all(Function::is_complete);
        is_complete.then_some(samples).ok_or(Error::Malformed)
    }
}
