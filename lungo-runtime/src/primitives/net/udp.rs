//! `Std.Internal.UV.UDP`.

use super::endpoint::{Endpoint, Ip, Maybe};
use super::reactor::{Handle, Source};
use super::reply::{Outbox, Reply};
use super::socket::{Descriptor, Message, Pieces, Reading, Wanted};
use super::{fail, finish};
use crate::io::{Boxed, Release, ok};
use crate::object::{Ext, Own, Ref};
use crate::primitives::primitives;
use socket2::{Domain, Socket, Type};
use std::collections::VecDeque;
use std::io;
use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};

/// A `UDP.Socket`.
pub struct Datagrams {
    descriptor: Descriptor,
    ipv6: bool,
    connected: bool,
    reading: Reading,
    writing: VecDeque<(Message, Option<SocketAddr>, Reply)>,
}

type Udp = Ext<Handle<Datagrams>>;

impl Datagrams {
    fn bind(&mut self, address: SocketAddr, reuse: bool) -> io::Result<()> {
        let socket = self.descriptor.open(Domain::for_address(address), Type::DGRAM)?;
        socket.set_reuse_address(reuse)?;
        self.descriptor.bind(address)?;
        self.ipv6 = address.is_ipv6();
        Ok(())
    }

    /// A socket that is used before `bind` gets some port on every interface.
    fn opened(&mut self, ipv6: bool, reuse: bool) -> io::Result<&Socket> {
        if !self.descriptor.is_open() {
            let any =
                if ipv6 { Ipv6Addr::UNSPECIFIED.into() } else { Ipv4Addr::UNSPECIFIED.into() };
            self.bind(SocketAddr::new(any, 0), reuse)?;
        }
        self.descriptor.get()
    }

    fn connect(&mut self, peer: SocketAddr) -> io::Result<()> {
        if self.connected {
            return fail(libc::EISCONN);
        }
        self.opened(peer.is_ipv6(), false)?.connect(&peer.into())?;
        self.connected = true;
        Ok(())
    }

    fn write(&mut self, message: Message, to: Option<SocketAddr>, reply: Reply) -> io::Result<()> {
        match (to, self.connected) {
            (Some(_), true) => return fail(libc::EISCONN),
            (None, false) => return fail(libc::EDESTADDRREQ),
            _ => self.opened(to.is_some_and(|to| to.is_ipv6()), false)?,
        };
        self.writing.push_back((message, to, reply));
        Ok(())
    }

    fn read(&mut self, wanted: Wanted, reply: Reply) -> io::Result<()> {
        self.opened(false, false)?;
        self.reading.start(wanted, reply)
    }

    /// `change` is 0 to leave and 1 to join. An IPv6 address names no interface without its zone.
    fn set_membership(&mut self, group: IpAddr, on: Option<IpAddr>, change: u8) -> io::Result<()> {
        let socket = self.opened(group.is_ipv6(), true)?;
        let any = if group.is_ipv6() { group } else { Ipv4Addr::UNSPECIFIED.into() };
        match (group, on.unwrap_or(any), change) {
            (IpAddr::V4(group), IpAddr::V4(on), 0) => socket.leave_multicast_v4(&group, &on),
            (IpAddr::V4(group), IpAddr::V4(on), 1) => socket.join_multicast_v4(&group, &on),
            (IpAddr::V6(group), IpAddr::V6(_), 0) => socket.leave_multicast_v6(&group, 0),
            (IpAddr::V6(group), IpAddr::V6(_), 1) => socket.join_multicast_v6(&group, 0),
            _ => fail(libc::EINVAL),
        }
    }
}

impl Source for Datagrams {
    fn advance(&mut self, outbox: &mut Outbox) {
        self.reading.advance(outbox, |wanted| match wanted {
            Wanted::Readiness => Some(self.descriptor.readable()?.map(Boxed::boxed)),
            Wanted::Bytes(size) => {
                let received = self.descriptor.receive(size)?;
                Some(received.map(|(bytes, sender)| (bytes, sender.as_socket()).boxed()))
            }
        });
        while let Some((message, to, reply)) = self.writing.pop_front() {
            let slices: Vec<_> = message.slices().collect();
            let sent = self.descriptor.attempt(|socket| match to {
                Some(to) => socket.send_to_vectored(&slices, &to.into()),
                None => socket.send_vectored(&slices),
            });
            match sent {
                Some(result) => outbox.answer(reply, result.map(drop)),
                None => return self.writing.push_front((message, to, reply)),
            }
        }
    }

    fn is_waiting(&self) -> bool {
        self.reading.0.is_some() || !self.writing.is_empty()
    }
}

type Setter<T> = fn(&Socket, T) -> io::Result<()>;

/// Sets an option through the first function, or through the second if the socket is for IPv6.
fn set<T>(socket: Ref<'_, Udp>, value: T, setters: [Setter<T>; 2]) -> io::Result<()> {
    socket.get().with(|udp, _| setters[usize::from(udp.ipv6)](udp.descriptor.get()?, value))
}

primitives! {
    all [Feature(Net)];

    "lean_uv_udp_new" => fn new(release: &'static Release) -> Own {
        let socket = Handle::new(|ticket| {
            let (descriptor, reading) = (Descriptor::closed(ticket), Reading::default());
            Ok(Datagrams { descriptor, ipv6: false, connected: false, reading, writing: VecDeque::new() })
        });
        finish(release, socket.map(Own::external))
    }

    "lean_uv_udp_bind" => fn bind(release: &'static Release, socket: Ref<'_, Udp>, address: Ref<'_, Endpoint>) -> Own {
        finish(release, socket.get().with(|udp, _| udp.bind(address.into(), true)))
    }

    "lean_uv_udp_connect" => fn connect(release: &'static Release, socket: Ref<'_, Udp>, peer: Ref<'_, Endpoint>) -> Own {
        finish(release, socket.get().with(|udp, _| udp.connect(peer.into())))
    }

    "lean_uv_udp_send" => fn send(release: &'static Release, socket: Ref<'_, Udp>, pieces: Own<Pieces>, to: Ref<'_, Maybe<Endpoint>>) -> Own {
        let to = to.some().map(SocketAddr::from);
        Message::send(release, pieces, |message, reply| socket.get().with(|udp, _| udp.write(message, to, reply)))
    }

    "lean_uv_udp_recv" => fn receive(release: &'static Release, socket: Ref<'_, Udp>, size: u64) -> Own {
        Reply::start(release, |reply| socket.get().with(|udp, _| udp.read(Wanted::Bytes(size), reply)))
    }

    "lean_uv_udp_wait_readable" => fn wait_readable(release: &'static Release, socket: Ref<'_, Udp>) -> Own {
        Reply::start(release, |reply| socket.get().with(|udp, _| udp.read(Wanted::Readiness, reply)))
    }

    "lean_uv_udp_cancel_recv" => fn cancel_receive(socket: Ref<'_, Udp>) -> Own {
        socket.get().with(|udp, outbox| udp.reading.cancel(outbox));
        ok(())
    }

    "lean_uv_udp_getsockname" => fn own_address(release: &'static Release, socket: Ref<'_, Udp>) -> Own {
        finish(release, socket.get().with(|udp, _| udp.descriptor.end(Socket::local_addr)))
    }

    "lean_uv_udp_getpeername" => fn peer_address(release: &'static Release, socket: Ref<'_, Udp>) -> Own {
        finish(release, socket.get().with(|udp, _| udp.descriptor.end(Socket::peer_addr)))
    }

    "lean_uv_udp_set_broadcast" => fn set_broadcast(release: &'static Release, socket: Ref<'_, Udp>, on: bool) -> Own {
        finish(release, set(socket, on, [Socket::set_broadcast; 2]))
    }

    "lean_uv_udp_set_ttl" => fn set_hops(release: &'static Release, socket: Ref<'_, Udp>, hops: u32) -> Own {
        finish(release, match hops {
            1..=255 => set(socket, hops, [Socket::set_ttl_v4, Socket::set_unicast_hops_v6]),
            _ => fail(libc::EINVAL),
        })
    }

    "lean_uv_udp_set_multicast_ttl" => fn set_multicast_hops(release: &'static Release, socket: Ref<'_, Udp>, hops: u32) -> Own {
        finish(release, match hops {
            0..=255 => set(socket, hops, [Socket::set_multicast_ttl_v4, Socket::set_multicast_hops_v6]),
            _ => fail(libc::EINVAL),
        })
    }

    "lean_uv_udp_set_multicast_loop" => fn set_multicast_loop(release: &'static Release, socket: Ref<'_, Udp>, on: bool) -> Own {
        finish(release, set(socket, on, [Socket::set_multicast_loop_v4, Socket::set_multicast_loop_v6]))
    }

    "lean_uv_udp_set_multicast_interface" => fn set_multicast_interface(release: &'static Release, socket: Ref<'_, Udp>, address: Ref<'_, Ip>) -> Own {
        finish(release, match address.into() {
            IpAddr::V4(address) => set(socket, &address, [Socket::set_multicast_if_v4; 2]),
            IpAddr::V6(_) => set(socket, 0, [Socket::set_multicast_if_v6; 2]),
        })
    }

    "lean_uv_udp_set_membership" => fn set_membership(release: &'static Release, socket: Ref<'_, Udp>, group: Ref<'_, Ip>, on: Ref<'_, Maybe<Ip>>, change: u8) -> Own {
        finish(release, socket.get().with(|udp, _| udp.set_membership(group.into(), on.some().map(IpAddr::from), change)))
    }
}
