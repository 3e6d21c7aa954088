//! The `.bir` file: a fixed header, then a [`Dump`] in postcard's encoding.
//!
//! | Offset | Bytes | Field |
//! |---|---|---|
//! | 0 | 8 | [`MAGIC`] |
//! | 8 | 4 | [`FORMAT`] |
//! | 12 | 8 | XXH64 of all that follows it |
//! | 20 | 8 | the length of the payload |
//! | 28 | 36 | Lean's version, padded with zeros |
//! | 64 | | the payload |
//!
//! Numbers are little-endian. The first two fields are the same in every format.

use std::fmt;

use crate::Dump;

/// The first bytes of every dump. A tool that converts line ends spoils the last two.
pub const MAGIC: [u8; 8] = *b"lungo\0\r\n";
/// The version of the format that this crate writes and reads.
pub const FORMAT: u32 = 1;
/// The most bytes that a dump may have.
pub const MAX_BYTES: usize = 64 << 20;

const FORMAT_AT: usize = 8;
const CHECKSUM_AT: usize = 12;
const LENGTH_AT: usize = 20;
const LEAN_AT: usize = 28;
const PAYLOAD_AT: usize = 64;

/// Why some bytes are not a dump. It displays as a clause about the file: "it is empty".
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Error {
    /// There are no bytes.
    Empty,
    /// Git LFS left its pointer in place of the file.
    LfsPointer,
    /// The file is of another kind.
    NotADump,
    /// The file ends early.
    Cut,
    /// The file has this later format.
    NewerFormat(u32),
    /// The checksum is wrong.
    Damaged,
    /// The checksum is right, but the payload is not a [`Dump`].
    Malformed,
    /// The file has more than [`MAX_BYTES`].
    TooLarge,
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Error::Empty => f.write_str("it is empty"),
            Error::LfsPointer => f.write_str("it is a Git LFS pointer, not the dump itself"),
            Error::NotADump => f.write_str("it does not begin as a dump does"),
            Error::Cut => f.write_str("it is cut short"),
            Error::NewerFormat(format) => {
                write!(f, "it has format {format}, and this version of lungo reads format {FORMAT}")
            }
            Error::Damaged => f.write_str("it is damaged: its checksum does not match"),
            Error::Malformed => write!(f, "its contents do not follow format {FORMAT}"),
            Error::TooLarge => write!(f, "it is larger than the limit of {} MiB", MAX_BYTES >> 20),
        }
    }
}

impl std::error::Error for Error {}

/// The bytes of the file that holds `dump`.
///
/// # Errors
/// [`Error::TooLarge`], if [`decode`] would refuse them.
pub fn encode(dump: &Dump) -> Result<Vec<u8>, Error> {
    let mut header = vec![0; PAYLOAD_AT];
    header[..FORMAT_AT].copy_from_slice(&MAGIC);
    header[FORMAT_AT..CHECKSUM_AT].copy_from_slice(&FORMAT.to_le_bytes());
    for (slot, byte) in header[LEAN_AT..].iter_mut().zip(dump.lean.bytes()) {
        *slot = byte;
    }
    let mut bytes = postcard::to_extend(dump, header).map_err(|_| Error::Malformed)?;
    if bytes.len() > MAX_BYTES {
        return Err(Error::TooLarge);
    }
    seal(&mut bytes);
    Ok(bytes)
}

/// Makes the length and checksum in a whole header right for the bytes after it.
#[doc(hidden)]
pub fn seal(bytes: &mut [u8]) {
    let length = (bytes.len() - PAYLOAD_AT) as u64;
    bytes[LENGTH_AT..LEAN_AT].copy_from_slice(&length.to_le_bytes());
    let checksum = hash(&bytes[LENGTH_AT..]);
    bytes[CHECKSUM_AT..LENGTH_AT].copy_from_slice(&checksum.to_le_bytes());
}

/// Reads a file. Its indices can be trusted only once the dump is verified.
///
/// # Errors
/// If `bytes` are not a whole dump in a format that this crate knows.
pub fn decode(bytes: &[u8]) -> Result<Dump, Error> {
    if bytes.is_empty() {
        return Err(Error::Empty);
    }
    if bytes.starts_with(b"version https://git-lfs.") {
        return Err(Error::LfsPointer);
    }
    if !bytes.iter().zip(MAGIC).all(|(&byte, magic)| byte == magic) {
        return Err(if bytes.starts_with(b"lungo\0") { Error::Damaged } else { Error::NotADump });
    }
    match u32::from_le_bytes(field(bytes, FORMAT_AT)?) {
        FORMAT => {}
        0 => return Err(Error::Damaged),
        later => return Err(Error::NewerFormat(later)),
    }
    if bytes.len() > MAX_BYTES {
        return Err(Error::TooLarge);
    }
    let lean: [u8; PAYLOAD_AT - LEAN_AT] = field(bytes, LEAN_AT)?;
    let payload = &bytes[PAYLOAD_AT..];
    if (payload.len() as u64) < u64::from_le_bytes(field(bytes, LENGTH_AT)?) {
        return Err(Error::Cut);
    }
    if hash(&bytes[LENGTH_AT..]) != u64::from_le_bytes(field(bytes, CHECKSUM_AT)?) {
        return Err(Error::Damaged);
    }
    let Ok((dump, [])) = postcard::take_from_bytes(payload) else { return Err(Error::Malformed) };
    Ok(Dump { lean: String::from_utf8_lossy(&lean).trim_end_matches('\0').to_owned(), ..dump })
}

fn field<const N: usize>(bytes: &[u8], at: usize) -> Result<[u8; N], Error> {
    bytes.get(at..).and_then(<[u8]>::first_chunk).copied().ok_or(Error::Cut)
}

pub(crate) fn hash(bytes: &[u8]) -> u64 {
    twox_hash::XxHash64::oneshot(0, bytes)
}
