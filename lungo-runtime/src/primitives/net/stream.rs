//! The state of a TCP socket. Which calls fail at once and which later is as in libuv.

use super::fail;
use super::reactor::{Handle, Source, Ticket};
use super::reply::{Outbox, Reply};
use super::socket::{Descriptor, Message, Reading, Wanted};
use crate::io::Boxed;
use crate::object::Own;
use socket2::{Domain, SockAddr, Socket, TcpKeepalive, Type};
use std::collections::VecDeque;
use std::io;
use std::net::{Shutdown, SocketAddr};
use std::time::{Duration, Instant};

/// The most buffers that one system call takes.
const MOST_SLICES: usize = 1024;
/// The pause after an accept has failed, as it does for want of file descriptors.
const ACCEPT_PAUSE: Duration = Duration::from_millis(50);
/// A delay given before the socket is open is forgotten, and this one is used.
const KEEP_ALIVE_SECONDS: u32 = 60;

/// A `TCP.Socket`.
pub struct Stream {
    descriptor: Descriptor,
    /// The failure of `bind` or `connect` that the next operation reports.
    delayed: Option<i32>,
    readable: bool,
    writable: bool,
    listening: bool,
    no_delay: bool,
    keep_alive: bool,
    connecting: Option<Reply>,
    accepting: Option<Reply>,
    /// Whether `accepting` only wants to hear that there is a client.
    peeking: bool,
    /// The client that it heard of, whom the next accept gets.
    peeked: Option<Handle<Stream>>,
    accept_again: Option<Instant>,
    reading: Reading,
    writing: VecDeque<(Message, Reply)>,
    /// It waits for `writing` to empty.
    closing: Option<Reply>,
}

impl Stream {
    pub(super) fn new(ticket: Ticket) -> Stream {
        Stream {
            descriptor: Descriptor::closed(ticket),
            delayed: None,
            readable: false,
            writable: false,
            listening: false,
            no_delay: false,
            keep_alive: false,
            connecting: None,
            accepting: None,
            peeking: false,
            peeked: None,
            accept_again: None,
            reading: Reading::default(),
            writing: VecDeque::new(),
            closing: None,
        }
    }

    fn open(&mut self, family: Domain) -> io::Result<&Socket> {
        if !self.descriptor.is_open() {
            self.descriptor.open(family, Type::STREAM)?;
            if self.no_delay {
                self.set_no_delay()?;
            }
            if self.keep_alive {
                self.set_keep_alive(true, KEEP_ALIVE_SECONDS)?;
            }
        }
        self.descriptor.get()
    }

    pub(super) fn set_no_delay(&mut self) -> io::Result<()> {
        self.no_delay = true;
        self.descriptor.get().map_or(Ok(()), |socket| socket.set_tcp_nodelay(true))
    }

    pub(super) fn set_keep_alive(&mut self, on: bool, seconds: u32) -> io::Result<()> {
        self.keep_alive = on;
        match self.descriptor.get() {
            Err(_) => Ok(()),
            Ok(socket) if !on => socket.set_keepalive(false),
            Ok(_) if seconds == 0 => fail(libc::EINVAL),
            Ok(socket) => {
                let probes = TcpKeepalive::new().with_time(Duration::from_secs(seconds.into()));
                let probes = probes.with_interval(Duration::from_secs(1)).with_retries(10);
                socket.set_tcp_keepalive(&probes)
            }
        }
    }

    pub(super) fn bind(&mut self, address: SocketAddr) -> io::Result<()> {
        let socket = self.open(Domain::for_address(address))?;
        socket.set_reuse_address(true)?;
        if address.is_ipv6() {
            socket.set_only_v6(false)?;
        }
        self.delayed = match self.descriptor.bind(address) {
            Err(error) if error.kind() == io::ErrorKind::AddrInUse => Some(libc::EADDRINUSE),
            result => result.map(|()| None)?,
        };
        Ok(())
    }

    pub(super) fn listen(&mut self, backlog: i32) -> io::Result<()> {
        self.delayed.map_or(Ok(()), fail)?;
        self.open(Domain::IPV4)?.listen(backlog)?;
        self.listening = true;
        Ok(())
    }

    pub(super) fn end(&self, query: fn(&Socket) -> io::Result<SockAddr>) -> io::Result<SocketAddr> {
        self.delayed.map_or_else(|| self.descriptor.end(query), fail)
    }

    pub(super) fn connect(&mut self, address: SocketAddr, reply: Reply) -> io::Result<()> {
        if self.connecting.is_some() {
            return fail(libc::EALREADY);
        }
        if self.delayed.is_none() {
            let started = self.open(Domain::for_address(address))?.connect(&address.into());
            (self.readable, self.writable) = (true, true);
            match started.as_ref().map_err(io::Error::raw_os_error) {
                Err(Some(libc::EINPROGRESS | libc::EINTR)) => {}
                Err(refused @ Some(libc::ECONNREFUSED)) => self.delayed = refused,
                _ => started?,
            }
        }
        self.connecting = Some(reply);
        Ok(())
    }

    /// How connecting ended, if it has.
    fn connection(&mut self) -> Option<io::Result<()>> {
        if let Some(errno) = self.delayed.take() {
            return Some(fail(errno));
        }
        self.descriptor.attempt(|socket| match socket.take_error()? {
            Some(error) => Err(error),
            None => socket.peer_addr().map(drop).or(Err(io::ErrorKind::WouldBlock.into())),
        })
    }

    pub(super) fn is_listening(&self) -> bool {
        self.listening
    }

    pub(super) fn accept(&mut self, reply: Reply, peeking: bool) -> io::Result<()> {
        if self.accepting.is_some() {
            return fail(libc::EALREADY);
        }
        (self.accepting, self.peeking) = (Some(reply), peeking);
        Ok(())
    }

    pub(super) fn try_accept(&mut self) -> io::Result<Option<Own>> {
        if self.accepting.is_some() {
            return fail(libc::EALREADY);
        }
        Ok(self.next_client().map(|client| Own::external(client).any()))
    }

    pub(super) fn cancel_accept(&mut self, outbox: &mut Outbox) {
        outbox.cancel(self.accepting.take());
    }

    /// A failure is not reported, natively or here, since it would end a server's accept loop.
    fn next_client(&mut self) -> Option<Handle<Stream>> {
        self.accept_again = None;
        if !self.listening || self.peeked.is_some() {
            return self.peeked.take();
        }
        let client = self.descriptor.attempt(Socket::accept)?.and_then(|(socket, _)| {
            Handle::new(|ticket| {
                let mut client = Stream { readable: true, writable: true, ..Stream::new(ticket) };
                client.descriptor.adopt(socket)?;
                Ok(client)
            })
        });
        self.accept_again = client.is_err().then(|| Instant::now() + ACCEPT_PAUSE);
        client.ok()
    }

    pub(super) fn read(&mut self, wanted: Wanted, reply: Reply) -> io::Result<()> {
        if self.readable { self.reading.start(wanted, reply) } else { fail(libc::ENOTCONN) }
    }

    pub(super) fn cancel_read(&mut self, outbox: &mut Outbox) {
        self.reading.cancel(outbox);
    }

    pub(super) fn write(&mut self, message: Message, reply: Reply) -> io::Result<()> {
        self.descriptor.get()?;
        if !self.writable {
            return fail(libc::EPIPE);
        }
        self.writing.push_back((message, reply));
        Ok(())
    }

    pub(super) fn shut_down(&mut self, reply: Reply) -> io::Result<()> {
        if self.closing.is_some() {
            return fail(libc::EALREADY);
        }
        if !std::mem::take(&mut self.writable) {
            return fail(libc::ENOTCONN);
        }
        self.closing = Some(reply);
        Ok(())
    }

    fn advance_reading(&mut self, outbox: &mut Outbox) {
        self.reading.advance(outbox, |wanted| match wanted {
            // Lean documents `false` for the end of the stream, but natively that is `true` too.
            Wanted::Readiness => Some(self.descriptor.readable()?.map(|()| true.boxed())),
            Wanted::Bytes(size) => {
                let received = self.descriptor.receive(size)?;
                if received.is_err() && size > 0 {
                    (self.readable, self.writable) = (false, false);
                }
                Some(received.map(|(bytes, _)| (!bytes.lend().is_empty()).then_some(bytes).boxed()))
            }
        });
    }

    fn advance_writing(&mut self, outbox: &mut Outbox) {
        while let Some((mut message, reply)) = self.writing.pop_front() {
            let sent = self.descriptor.attempt(|socket| {
                while !message.is_done() {
                    let slices: Vec<_> = message.slices().take(MOST_SLICES).collect();
                    message.consume(socket.send_vectored_with_flags(&slices, libc::MSG_NOSIGNAL)?);
                }
                Ok(())
            });
            match sent {
                Some(result) => outbox.answer(reply, result),
                None => return self.writing.push_front((message, reply)),
            }
        }
        if let Some(reply) = self.closing.take() {
            let socket = self.descriptor.get();
            outbox.answer(reply, socket.and_then(|socket| socket.shutdown(Shutdown::Write)));
        }
    }
}

impl Source for Stream {
    fn advance(&mut self, outbox: &mut Outbox) {
        if let Some(reply) = self.connecting.take() {
            let Some(result) = self.connection() else {
                self.connecting = Some(reply);
                return;
            };
            let failed = result.is_err();
            outbox.answer(reply, result);
            if failed {
                for (_, reply) in self.writing.drain(..) {
                    outbox.answer(reply, fail::<()>(libc::ECANCELED));
                }
            }
        }
        if let Some(reply) = self.accepting.take() {
            match self.next_client() {
                Some(client) if self.peeking => {
                    self.peeked = Some(client);
                    outbox.answer(reply, Ok(()));
                }
                Some(client) => outbox.answer(reply, Ok(Own::external(client))),
                None => self.accepting = Some(reply),
            }
        }
        self.advance_reading(outbox);
        self.advance_writing(outbox);
    }

    fn is_waiting(&self) -> bool {
        let replies = [&self.connecting, &self.accepting, &self.closing];
        replies.into_iter().any(Option::is_some)
            || self.reading.0.is_some()
            || !self.writing.is_empty()
    }

    fn deadline(&self) -> Option<Instant> {
        self.accept_again.filter(|_| self.accepting.is_some() && self.connecting.is_none())
    }
}
