//! What TCP and UDP sockets have in common.

use super::fail;
use super::reactor::Ticket;
use super::reply::{Outbox, Reply};
use crate::io::Release;
use crate::platform::unix;
use crate::object::kind::Items;
use crate::object::{Bytes, Own, Shared};
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use socket2::{Domain, SockAddr, Socket, Type};
use std::io::{self, ErrorKind, IoSlice};
use std::net::SocketAddr;
use std::os::fd::AsFd;

/// One receive gives no more than this, however much is asked for.
const LARGEST_RECEIVE: u64 = 1 << 20;

/// The system's socket, which is opened when the first address tells its family.
pub(super) struct Descriptor {
    ticket: Ticket,
    socket: Option<Socket>,
}

impl Descriptor {
    pub(super) fn closed(ticket: Ticket) -> Descriptor {
        Descriptor { ticket, socket: None }
    }

    pub(super) fn is_open(&self) -> bool {
        self.socket.is_some()
    }

    pub(super) fn get(&self) -> io::Result<&Socket> {
        self.socket.as_ref().map_or_else(|| fail(libc::EBADF), Ok)
    }

    pub(super) fn adopt(&mut self, socket: Socket) -> io::Result<&Socket> {
        socket.set_nonblocking(true)?;
        self.ticket.watch(&socket)?;
        Ok(self.socket.insert(socket))
    }

    pub(super) fn open(&mut self, family: Domain, kind: Type) -> io::Result<&Socket> {
        if self.is_open() { self.get() } else { self.adopt(Socket::new(family, kind, None)?) }
    }

    pub(super) fn bind(&self, address: SocketAddr) -> io::Result<()> {
        match self.get()?.bind(&address.into()) {
            Err(error) if error.raw_os_error() == Some(libc::EAFNOSUPPORT) => fail(libc::EINVAL),
            result => result,
        }
    }

    /// The address of the end that `query` asks for.
    pub(super) fn end(&self, query: fn(&Socket) -> io::Result<SockAddr>) -> io::Result<SocketAddr> {
        query(self.get()?)?.as_socket().map_or_else(|| fail(libc::EAFNOSUPPORT), Ok)
    }

    /// What `call` gives, or nothing if it would block.
    pub(super) fn attempt<T>(
        &self,
        mut call: impl FnMut(&Socket) -> io::Result<T>,
    ) -> Option<io::Result<T>> {
        loop {
            match self.get().and_then(&mut call) {
                Err(error) if error.kind() == ErrorKind::Interrupted => {}
                Err(error) if error.kind() == ErrorKind::WouldBlock => return None,
                result => return Some(result),
            }
        }
    }

    /// Succeeds once a receive would not block, whether for data, for their end or for an error.
    pub(super) fn readable(&self) -> Option<io::Result<()>> {
        self.attempt(|socket| {
            match poll(&mut [PollFd::new(socket.as_fd(), PollFlags::POLLIN)], PollTimeout::ZERO)? {
                0 => Err(ErrorKind::WouldBlock.into()),
                _ => Ok(()),
            }
        })
    }

    /// Up to `size` bytes and their sender. With no room, it fails once there is something to take.
    pub(super) fn receive(&self, size: u64) -> Option<io::Result<(Own<Bytes>, SockAddr)>> {
        if size == 0 {
            return self.readable().map(|_| fail(libc::ENOBUFS));
        }
        let size = size.min(LARGEST_RECEIVE) as usize;
        let mut buffer = Vec::with_capacity(size);
        self.attempt(|socket| {
            let sender = unix::receive(socket, &mut buffer, size)?;
            Ok((Own::<Bytes>::from_slice(&buffer), sender))
        })
    }
}

/// The one receive or wait that a socket may have under way.
#[derive(Default)]
pub(super) struct Reading(pub(super) Option<(Wanted, Reply)>);

#[derive(Clone, Copy)]
pub(super) enum Wanted {
    Bytes(u64),
    Readiness,
}

impl Reading {
    pub(super) fn start(&mut self, wanted: Wanted, reply: Reply) -> io::Result<()> {
        if self.0.is_some() {
            return fail(libc::EALREADY);
        }
        self.0 = Some((wanted, reply));
        Ok(())
    }

    /// Answers with what `read` gives, if it gives anything.
    pub(super) fn advance(
        &mut self,
        outbox: &mut Outbox,
        read: impl FnOnce(Wanted) -> Option<io::Result<Own>>,
    ) {
        if let Some(result) = self.0.as_ref().and_then(|&(wanted, _)| read(wanted))
            && let Some((_, reply)) = self.0.take()
        {
            outbox.answer(reply, result);
        }
    }

    pub(super) fn cancel(&mut self, outbox: &mut Outbox) {
        outbox.cancel(self.0.take().map(|(_, reply)| reply));
    }
}

/// The kind of an `Array ByteArray`.
pub(super) type Pieces = Items<Bytes>;

/// What is left to send of an `Array ByteArray`.
pub(super) struct Message {
    pieces: Shared<Pieces>,
    /// How many pieces have gone, and how many bytes of the next.
    sent: (usize, usize),
}

impl Message {
    /// As [`Reply::start`]. With no pieces there is nothing to start, on a socket in any state.
    pub(super) fn send(
        release: &'static Release,
        pieces: Own<Pieces>,
        start: impl FnOnce(Message, Reply) -> io::Result<()>,
    ) -> Own {
        let message = Message { pieces: pieces.share(), sent: (0, 0) };
        Reply::start(release, |reply| {
            if !message.is_done() {
                return start(message, reply);
            }
            Outbox::default().answer(reply, Ok(()));
            Ok(())
        })
    }

    fn rest(&self) -> impl Iterator<Item = &[u8]> {
        let mut skip = self.sent.1;
        self.pieces.lend().elements()[self.sent.0..].iter().map(move |piece| &piece.items()[std::mem::take(&mut skip)..])
    }

    pub(super) fn is_done(&self) -> bool {
        self.rest().next().is_none()
    }

    pub(super) fn slices(&self) -> impl Iterator<Item = IoSlice<'_>> {
        self.rest().map(IoSlice::new)
    }

    /// Notes that `count` more bytes have gone.
    pub(super) fn consume(&mut self, mut count: usize) {
        while let Some(length) = { self.rest().next().map(<[u8]>::len) } {
            if length > count {
                self.sent.1 += count;
                break;
            }
            count -= length;
            self.sent = (self.sent.0 + 1, 0);
        }
    }
}
