//! Reads the files of earlier releases. Nothing outside this module knows their formats.
//!
//! Each format has a file with private copies of its types, and each step to the next format has
//! another. A type that is still encoded as it was is not copied. Whoever changes such a type copies
//! it here first. Otherwise the old dumps under `ui-tests/frozen` no longer decode.

mod editions;
mod format1;
mod format2;
mod from_1_to_2;
mod from_2_to_3;
mod interface;
mod samples;

pub(crate) use samples::migrate as samples;

use crate::dump::Dump;
use crate::frame::{Error, whole};

/// The dump in `payload`, which has the earlier format `format`.
pub(crate) fn dump(format: u32, payload: &[u8]) -> Result<Dump, Error> {
    let second = match format {
        1 => from_1_to_2::migrate(whole(payload)?),
        _ => format2::Dump::decode(payload)?,
    };
    from_2_to_3::migrate(second).ok_or(Error::Malformed)
}
