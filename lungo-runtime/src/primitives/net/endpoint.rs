//! `IPAddr` and `SocketAddress`, to and from Rust.

use crate::io::Boxed;
use crate::object::{Own, Ref};
use crate::primitives::address::{read_v4, read_v6, vector};
use std::net::{IpAddr, SocketAddr};

/// The kind of an `IPAddr`.
pub enum Ip {}
/// The kind of a `SocketAddress`.
pub enum Endpoint {}
/// The kind of an `Option` of values of kind `K`.
pub struct Maybe<K>(K);

impl<'a, K> Ref<'a, Maybe<K>> {
    pub(super) fn some(self) -> Option<Ref<'a, K>> {
        // SAFETY: `some` has that field.
        (self.any().tag() == 1).then(|| unsafe { self.any().field(0) })
    }
}

/// # Safety
/// The first field of `holder` is an address of the family that `tag` names.
unsafe fn address(tag: usize, holder: Ref<'_>) -> IpAddr {
    // SAFETY: as required; an address is just its array.
    let parts = unsafe { holder.field(0) };
    if tag == 0 { read_v4(parts).into() } else { read_v6(parts).into() }
}

fn tagged(address: IpAddr) -> (u8, Own) {
    match address {
        IpAddr::V4(address) => (0, vector(address.octets())),
        IpAddr::V6(address) => (1, vector(address.segments())),
    }
}

impl From<Ref<'_, Ip>> for IpAddr {
    fn from(ip: Ref<'_, Ip>) -> IpAddr {
        // SAFETY: each constructor holds an address of its family.
        unsafe { address(ip.any().tag(), ip.any()) }
    }
}

impl From<Ref<'_, Endpoint>> for SocketAddr {
    fn from(endpoint: Ref<'_, Endpoint>) -> SocketAddr {
        // SAFETY: each constructor holds a structure of such an address and a port.
        unsafe {
            let pair: Ref<'_> = endpoint.any().field(0);
            SocketAddr::new(address(endpoint.any().tag(), pair), pair.raw().scalar(1, 0))
        }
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
