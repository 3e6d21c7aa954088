//! The header and the checksum around the payload of a dump or of its samples.

use std::fmt;

use serde::{Serialize, de::DeserializeOwned};

use crate::hash::hash;

/// The format in which dumps are written. Every earlier one is read too.
pub const FORMAT: u32 = 3;
/// The most bytes that a dump may have.
pub const MAX_BYTES: usize = 64 << 20;

/// A kind of file that has this header.
#[derive(Clone, Copy)]
pub(crate) struct Kind {
    pub magic: [u8; 8],
    /// The latest version of its format.
    pub newest: u32,
}

/// A file whose header is in order.
pub(crate) struct Framed<'a> {
    pub format: u32,
    pub lean: String,
    pub payload: &'a [u8],
}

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
    /// The checksum is right, but the payload does not follow its format.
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
                write!(
                    f,
                    "it has format {format}, and this version of lungo reads up to format {FORMAT}"
                )
            }
            Error::Damaged => f.write_str("it is damaged: its checksum does not match"),
            Error::Malformed => f.write_str("its contents do not follow its format"),
            Error::TooLarge => write!(f, "it is larger than the limit of {} MiB", MAX_BYTES >> 20),
        }
    }
}

impl std::error::Error for Error {}

pub(crate) fn frame(kind: Kind, lean: &str, payload: &impl Serialize) -> Result<Vec<u8>, Error> {
    let mut header = vec![0; PAYLOAD_AT];
    header[..FORMAT_AT].copy_from_slice(&kind.magic);
    header[FORMAT_AT..CHECKSUM_AT].copy_from_slice(&kind.newest.to_le_bytes());
    for (slot, byte) in header[LEAN_AT..].iter_mut().zip(lean.bytes()) {
        *slot = byte;
    }
    let mut bytes = postcard::to_extend(payload, header).map_err(|_| Error::Malformed)?;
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

pub(crate) fn unframe(kind: Kind, bytes: &[u8]) -> Result<Framed<'_>, Error> {
    if bytes.is_empty() {
        return Err(Error::Empty);
    }
    if bytes.starts_with(b"version https://git-lfs.") {
        return Err(Error::LfsPointer);
    }
    if !bytes.iter().zip(kind.magic).all(|(&byte, magic)| byte == magic) {
        return Err(if bytes.starts_with(&kind.magic[..6]) {
            Error::Damaged
        } else {
            Error::NotADump
        });
    }
    let format = u32::from_le_bytes(field(bytes, FORMAT_AT)?);
    match format {
        0 => return Err(Error::Damaged),
        later if later > kind.newest => return Err(Error::NewerFormat(later)),
        _ => {}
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
    let lean = String::from_utf8_lossy(&lean).trim_end_matches('\0').to_owned();
    Ok(Framed { format, lean, payload })
}

/// The checksum in the header of a file, which tells one dump from another.
#[doc(hidden)]
pub fn checksum(bytes: &[u8]) -> u64 {
    field(bytes, CHECKSUM_AT).map_or(0, u64::from_le_bytes)
}

/// The value that `bytes` encode, with none left over.
pub(crate) fn whole<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, Error> {
    match postcard::take_from_bytes(bytes) {
        Ok((value, [])) => Ok(value),
        _ => Err(Error::Malformed),
    }
}

fn field<const N: usize>(bytes: &[u8], at: usize) -> Result<[u8; N], Error> {
    bytes.get(at..).and_then(<[u8]>::first_chunk).copied().ok_or(Error::Cut)
}
