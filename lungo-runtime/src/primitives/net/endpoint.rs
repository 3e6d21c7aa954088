//! `IPAddr` and `SocketAddress`, to and from Rust.

use crate::io::Boxed;
pub(super) use crate::object::kind::{Endpoint, Ip, Maybe};
use crate::object::{Array, Own, Ref};
use crate::primitives::address::{read_v4, read_v6, vector};
use std::net::{IpAddr, SocketAddr};

fn address(family: usize, parts: Ref<'_, Array>) -> IpAddr {
    if family == 0 { read_v4(parts).into() } else { read_v6(parts).into() }
}

fn tagged(address: IpAddr) -> (u8, Own) {
    match address {
        IpAddr::V4(address) => (0, vector(address.octets())),
        IpAddr::V6(address) => (1, vector(address.segments())),
    }
}

impl From<Ref<'_, Ip>> for IpAddr {
    fn from(ip: Ref<'_, Ip>) -> IpAddr {
        address(ip.any().tag(), ip.parts())
    }
}

impl From<Ref<'_, Endpoint>> for SocketAddr {
    fn from(endpoint: Ref<'_, Endpoint>) -> SocketAddr {
        let place = endpoint.place();
        SocketAddr::new(address(endpoint.any().tag(), place.parts()), place.port())
    }
}

impl Boxed for IpAddr {
    fn boxed(self) -> Own {
        let (tag, address) = tagged(self);
        Own::ctor(tag, [address])
    }
}

impl Boxed for SocketAddr {
    fn boxed(self) -> Own {
        let (tag, address) = tagged(self.ip());
        Own::ctor(tag, [Own::ctor_with(0, [address], &self.port().to_ne_bytes())])
    }
}
