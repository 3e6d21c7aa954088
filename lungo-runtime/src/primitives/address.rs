//! IP addresses as text. These need no feature.

use super::primitives;
use crate::io::Boxed;
use crate::object::{Array, Own, Ref, Str};
use alloc::format;
use alloc::string::ToString;
use core::net::{Ipv4Addr, Ipv6Addr};

/// The `Vector UInt8` or `Vector UInt16` that an address is.
pub(super) fn vector<const N: usize>(parts: [impl Into<usize>; N]) -> Own {
    parts.into_iter().map(|part| Own::tagged(part.into())).collect::<Own<Array>>().any()
}

pub(super) fn read_v4(octets: Ref<'_, Array>) -> Ipv4Addr {
    Ipv4Addr::from_octets(core::array::from_fn(|index| octets.elements()[index].tag() as u8))
}

pub(super) fn read_v6(segments: Ref<'_, Array>) -> Ipv6Addr {
    Ipv6Addr::from_segments(core::array::from_fn(|index| segments.elements()[index].tag() as u16))
}

primitives! {
    all [Computes];

    "lean_uv_pton_v4" => fn parse_v4(text: Ref<'_, Str>) -> Own {
        text.as_str().parse().ok().map(|address: Ipv4Addr| vector(address.octets())).boxed()
    }

    /// A zone is accepted and dropped.
    "lean_uv_pton_v6" => fn parse_v6(text: Ref<'_, Str>) -> Own {
        let text = text.as_str();
        let bare = text.split('%').next().filter(|_| !text.contains('\0'));
        bare.and_then(|bare| bare.parse().ok()).map(|address: Ipv6Addr| vector(address.segments())).boxed()
    }

    "lean_uv_ntop_v4" => fn print_v4(address: Ref<'_, Array>) -> Own<Str> {
        Own::from_text(&read_v4(address).to_string())
    }

    /// Unlike Rust, Lean keeps the dotted form for what follows exactly six zero segments.
    "lean_uv_ntop_v6" => fn print_v6(address: Ref<'_, Array>) -> Own<Str> {
        let address = read_v6(address);
        Own::from_text(&match (address.segments(), address.to_ipv4()) {
            ([0, 0, 0, 0, 0, 0, 1..=u16::MAX, _], Some(dotted)) => format!("::{dotted}"),
            _ => address.to_string(),
        })
    }
}
