//! `Std.Internal.UV.DNS`, through the system's resolver.

use super::endpoint::Endpoint;
use super::{fail, finish, workers};
use crate::io::{Boxed, Release, IoError, Kind, code};
use crate::object::{Array, Own, Ref, Str};
use crate::primitives::primitives;
use dns_lookup::{AddrInfoHints, LookupError, getaddrinfo, getnameinfo};
use std::net::SocketAddr;

const LONGEST_NAME: usize = 255;

/// The `libc` crate lacks these two.
const EAI_ADDRFAMILY: i32 = if cfg!(target_os = "linux") { -9 } else { 1 };
const EAI_NODATA: i32 = if cfg!(target_os = "linux") { -5 } else { 7 };

/// libuv has its own code and words for each failure of the resolver.
fn translate(error: LookupError) -> IoError {
    let (code, details) = match error.error_num() {
        EAI_ADDRFAMILY => (3000, "address family not supported"),
        libc::EAI_AGAIN => (3001, "temporary failure"),
        libc::EAI_BADFLAGS => (3002, "bad ai_flags value"),
        libc::EAI_FAIL => (3004, "permanent failure"),
        libc::EAI_FAMILY => (3005, "ai_family not supported"),
        libc::EAI_MEMORY => (3006, "out of memory"),
        EAI_NODATA => (3007, "no address"),
        libc::EAI_NONAME => (3008, "unknown node or service"),
        libc::EAI_OVERFLOW => (3009, "argument buffer overflow"),
        libc::EAI_SERVICE => (3010, "service not available for socket type"),
        libc::EAI_SOCKTYPE => (3011, "socket type not supported"),
        _ => return IoError::uv(error.into()),
    };
    IoError::of(Kind::Other, u32::wrapping_neg(code), details)
}

fn is_plain(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.:/+~@=,%".contains(&byte))
}

primitives! {
    all [Feature(Net)];

    /// An address comes once for each type of socket that the service has.
    "lean_uv_dns_get_info" => fn addresses(release: &'static Release, name: Ref<'_, Str>, service: Ref<'_, Str>, family: u8) -> Own {
        let (name, service) = (name.as_str().to_owned(), service.as_str().to_owned());
        for (text, role) in [(&name, "name"), (&service, "service")] {
            if !is_plain(text) {
                return release.result(Err::<(), _>(code::invalid(&format!("{role} is not ASCII"))));
            }
        }
        if name.is_empty() || name.len() > LONGEST_NAME {
            return finish(release, fail::<()>(libc::EINVAL));
        }
        let address = match family {
            1 => libc::AF_INET,
            2 => libc::AF_INET6,
            _ => libc::AF_UNSPEC,
        };
        workers::promise(release, move || {
            let hints = AddrInfoHints { flags: 0, address, socktype: 0, protocol: 0 };
            let found = getaddrinfo(Some(&name), Some(&service), Some(hints)).map_err(translate)?;
            Ok(found.flatten().map(|entry| entry.sockaddr.ip().boxed()).collect::<Own<Array>>())
        })
    }

    "lean_uv_dns_get_name" => fn name(release: &'static Release, address: Ref<'_, Endpoint>) -> Own {
        let address = SocketAddr::from(address);
        workers::promise(release, move || {
            let (name, service) = getnameinfo(&address, 0).map_err(translate)?;
            Ok((name.as_str(), service.as_str()).boxed())
        })
    }
}
