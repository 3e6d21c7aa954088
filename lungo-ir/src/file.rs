//! The `.bir` file: a fixed header, then a [`Dump`] in postcard's encoding. In format 2 a list of
//! [sections](crate::section) follows it.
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

use std::fmt;

use serde::{Serialize, de::DeserializeOwned};

use crate::{Bundle, Dump, section::Sections};

/// The first bytes of every dump. A tool that converts line ends spoils the last two.
pub const MAGIC: [u8; 8] = *b"lungo\0\r\n";
/// The version of the format that [`encode`] writes, which has no sections.
pub const FORMAT: u32 = 1;
/// The version that [`encode_bundle`] writes. This crate reads it and every earlier one.
pub const NEWEST_FORMAT: u32 = 2;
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
    format: u32,
    lean: String,
    pub payload: &'a [u8],
}

const DUMP: Kind = Kind { magic: MAGIC, newest: NEWEST_FORMAT };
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
    /// The file has a section with this tag, which is unknown and may not be skipped.
    UnknownSection(String),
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
                    "it has format {format}, and this version of lungo reads up to format {NEWEST_FORMAT}"
                )
            }
            Error::Damaged => f.write_str("it is damaged: its checksum does not match"),
            Error::Malformed => f.write_str("its contents do not follow its format"),
            Error::TooLarge => write!(f, "it is larger than the limit of {} MiB", MAX_BYTES >> 20),
            Error::UnknownSection(tag) => {
                write!(f, "it has a section {tag:?}, which this version of lungo cannot read")
            }
        }
    }
}

impl std::error::Error for Error {}

/// The bytes of the file that holds `dump`, in format 1.
///
/// # Errors
/// [`Error::TooLarge`], if [`decode`] would refuse them.
pub fn encode(dump: &Dump) -> Result<Vec<u8>, Error> {
    frame(DUMP, FORMAT, &dump.lean, dump)
}

/// The bytes of the file that holds `bundle`, in the newest format.
///
/// # Errors
/// [`Error::TooLarge`], if [`decode_bundle`] would refuse them.
pub fn encode_bundle(bundle: &Bundle) -> Result<Vec<u8>, Error> {
    frame(DUMP, NEWEST_FORMAT, &bundle.lean, &(&bundle.dump, bundle.sections.store()?))
}

pub(crate) fn frame(
    kind: Kind,
    format: u32,
    lean: &str,
    payload: &impl Serialize,
) -> Result<Vec<u8>, Error> {
    let mut header = vec![0; PAYLOAD_AT];
    header[..FORMAT_AT].copy_from_slice(&kind.magic);
    header[FORMAT_AT..CHECKSUM_AT].copy_from_slice(&format.to_le_bytes());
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

/// Reads a file of any format, and leaves out its sections.
///
/// # Errors
/// As for [`decode_bundle`].
pub fn decode(bytes: &[u8]) -> Result<Dump, Error> {
    decode_bundle(bytes).map(|bundle| bundle.dump)
}

/// Reads a file of any format. Its indices can be trusted only once the dump is verified.
///
/// # Errors
/// If `bytes` are not a whole dump in a format that this crate knows.
pub fn decode_bundle(bytes: &[u8]) -> Result<Bundle, Error> {
    let Framed { format, lean, payload } = unframe(DUMP, bytes)?;
    let (dump, stored) =
        if format == FORMAT { (whole(payload)?, Vec::new()) } else { whole(payload)? };
    Ok(Bundle::new(Dump { lean, ..dump }, Sections::read(stored)?))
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

/// The [`Dump::project`] of a file, read without decoding the rest.
#[doc(hidden)]
pub fn project_of(bytes: &[u8]) -> Option<String> {
    let (checksum, rest) = (field(bytes, CHECKSUM_AT).ok()?, bytes.get(LENGTH_AT..)?);
    let (_module, _adapter, project): (String, u32, String) =
        postcard::from_bytes(bytes.get(PAYLOAD_AT..)?).ok()?;
    (hash(rest) == u64::from_le_bytes(checksum)).then_some(project)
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

pub(crate) fn hash(bytes: &[u8]) -> u64 {
    twox_hash::XxHash64::oneshot(0, bytes)
}
