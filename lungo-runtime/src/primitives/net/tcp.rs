//! `Std.Internal.UV.TCP`.

use super::endpoint::Endpoint;
use super::finish;
use super::reactor::Handle;
use super::reply::Reply;
use super::socket::{Message, Pieces, Wanted};
use super::stream::Stream;
use crate::io::{Boxed, Release, code, ok};
use crate::object::{Ext, Own, Ref};
use crate::primitives::primitives;
use socket2::Socket;

type Tcp = Ext<Handle<Stream>>;

/// What `action` gives, unless this release refuses a socket that does not listen.
fn listening(release: &Release, socket: Ref<'_, Tcp>, action: impl FnOnce() -> Own) -> Own {
    if release.checks_listening() && !socket.get().with(|stream, _| stream.is_listening()) {
        return release.result(Err::<(), _>(code::invalid("socket is not listening")));
    }
    action()
}

primitives! {
    all [Feature(Net)];

    "lean_uv_tcp_new" => fn new(release: &'static Release) -> Own {
        finish(release, Handle::new(|ticket| Ok(Stream::new(ticket))).map(Own::external))
    }

    "lean_uv_tcp_bind" => fn bind(release: &'static Release, socket: Ref<'_, Tcp>, address: Ref<'_, Endpoint>) -> Own {
        finish(release, socket.get().with(|stream, _| stream.bind(address.into())))
    }

    "lean_uv_tcp_listen" => fn listen(release: &'static Release, socket: Ref<'_, Tcp>, backlog: i32) -> Own {
        finish(release, socket.get().with(|stream, _| stream.listen(backlog)))
    }

    "lean_uv_tcp_accept" => fn accept(release: &'static Release, socket: Ref<'_, Tcp>) -> Own {
        let start = |reply| socket.get().with(|stream, _| stream.accept(reply, false));
        listening(release, socket, || Reply::start(release, start))
    }

    "lean_uv_tcp_wait_acceptable" => fn wait_acceptable(release: &'static Release, socket: Ref<'_, Tcp>) -> Own {
        let start = |reply| socket.get().with(|stream, _| stream.accept(reply, true));
        listening(release, socket, || Reply::start(release, start))
    }

    "lean_uv_tcp_try_accept" => fn try_accept(release: &'static Release, socket: Ref<'_, Tcp>) -> Own {
        listening(release, socket, || {
            let client = socket.get().with(|stream, _| stream.try_accept());
            finish(release, client.map(|client| Own::ctor(1, [client.boxed()])))
        })
    }

    "lean_uv_tcp_cancel_accept" => fn cancel_accept(socket: Ref<'_, Tcp>) -> Own {
        socket.get().with(Stream::cancel_accept);
        ok(())
    }

    "lean_uv_tcp_connect" => fn connect(release: &'static Release, socket: Ref<'_, Tcp>, address: Ref<'_, Endpoint>) -> Own {
        Reply::start(release, |reply| socket.get().with(|stream, _| stream.connect(address.into(), reply)))
    }

    "lean_uv_tcp_send" => fn send(release: &'static Release, socket: Ref<'_, Tcp>, pieces: Own<Pieces>) -> Own {
        Message::send(release, pieces, |message, reply| socket.get().with(|stream, _| stream.write(message, reply)))
    }

    "lean_uv_tcp_recv" => fn receive(release: &'static Release, socket: Ref<'_, Tcp>, size: u64) -> Own {
        Reply::start(release, |reply| socket.get().with(|stream, _| stream.read(Wanted::Bytes(size), reply)))
    }

    "lean_uv_tcp_wait_readable" => fn wait_readable(release: &'static Release, socket: Ref<'_, Tcp>) -> Own {
        Reply::start(release, |reply| socket.get().with(|stream, _| stream.read(Wanted::Readiness, reply)))
    }

    "lean_uv_tcp_cancel_recv" => fn cancel_receive(socket: Ref<'_, Tcp>) -> Own {
        socket.get().with(Stream::cancel_read);
        ok(())
    }

    "lean_uv_tcp_shutdown" => fn shut_down(release: &'static Release, socket: Ref<'_, Tcp>) -> Own {
        Reply::start(release, |reply| socket.get().with(|stream, _| stream.shut_down(reply)))
    }

    "lean_uv_tcp_getsockname" => fn own_address(release: &'static Release, socket: Ref<'_, Tcp>) -> Own {
        finish(release, socket.get().with(|stream, _| stream.end(Socket::local_addr)))
    }

    "lean_uv_tcp_getpeername" => fn peer_address(release: &'static Release, socket: Ref<'_, Tcp>) -> Own {
        finish(release, socket.get().with(|stream, _| stream.end(Socket::peer_addr)))
    }

    "lean_uv_tcp_nodelay" => fn no_delay(release: &'static Release, socket: Ref<'_, Tcp>) -> Own {
        finish(release, socket.get().with(|stream, _| stream.set_no_delay()))
    }

    "lean_uv_tcp_keepalive" => fn keep_alive(release: &'static Release, socket: Ref<'_, Tcp>, on: bool, seconds: u32) -> Own {
        finish(release, socket.get().with(|stream, _| stream.set_keep_alive(on, seconds)))
    }
}
