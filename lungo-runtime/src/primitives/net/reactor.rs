//! The event thread, which goes on with operations that had to wait for a socket or the clock.
//!
//! Events are edge-triggered and carry no data: a [`Source`] retries its operations to learn which can proceed. No
//! event is lost, because a source is listed as waiting before it tries an operation.
//!
//! A source's lock is taken before the agenda's.

use super::reply::Outbox;
use crate::heap;
use crate::platform::{fork, lock};
use crate::object::Opaque;
use mio::unix::SourceFd;
use mio::{Events, Interest, Poll, Registry, Token, Waker};
use once_cell::sync::OnceCell;
use std::collections::{BTreeSet, HashMap};
use std::os::fd::AsRawFd;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};
use std::{io, thread};

const WAKER: Token = Token(usize::MAX);
/// Longer timeouts do not fit the system's call.
const LONGEST_SLEEP: Duration = Duration::from_hours(1);

/// The state of a socket or a timer.
pub trait Source: Send + 'static {
    /// Does all that can be done without blocking.
    fn advance(&mut self, outbox: &mut Outbox);

    /// Whether an operation is under way. The source then lives on, even if Lean lets it go.
    fn is_waiting(&self) -> bool;

    /// When to advance without an event.
    fn deadline(&self) -> Option<Instant> {
        None
    }
}

struct Reactor {
    registry: Registry,
    waker: Waker,
    agenda: Mutex<Agenda>,
    /// The [`fork::generation`] in which its thread runs.
    generation: u16,
}

#[derive(Default)]
struct Agenda {
    waiting: HashMap<Token, Arc<dyn Wake>>,
    deadlines: BTreeSet<(Instant, Token)>,
}

static REACTOR: OnceCell<Reactor> = OnceCell::new();

fn reactor() -> io::Result<&'static Reactor> {
    let reactor = REACTOR.get_or_try_init(|| {
        fork::keep_across!((), (), drop);
        let poll = Poll::new()?;
        let (registry, waker) = (poll.registry().try_clone()?, Waker::new(poll.registry(), WAKER)?);
        thread::Builder::new().name("lean-events".into()).spawn(|| REACTOR.wait().run(poll))?;
        let (agenda, generation) = (Mutex::default(), fork::generation());
        io::Result::Ok(Reactor { registry, waker, agenda, generation })
    })?;
    let forked = || io::Error::other("Lean's timers and sockets do not work after `fork`, once the parent has used them");
    (reactor.generation == fork::generation()).then_some(reactor).ok_or_else(forked)
}

/// Whether the event thread runs, which it does for good once it is asked.
pub(super) fn is_alive() -> bool {
    reactor().is_ok()
}

impl Reactor {
    fn run(&self, mut poll: Poll) {
        let mut events = Events::with_capacity(256);
        loop {
            let first = lock(&self.agenda).deadlines.first().copied();
            let left = first.map(|(due, _)| due.saturating_duration_since(Instant::now()));
            if let Err(error) = poll.poll(&mut events, left.map(|left| left.min(LONGEST_SLEEP))) {
                assert_eq!(error.kind(), io::ErrorKind::Interrupted, "cannot wait for events");
            }
            let now = (Instant::now(), WAKER);
            let due: Vec<_> = lock(&self.agenda).deadlines.range(..now).map(|due| due.1).collect();
            for token in events.iter().map(|event| event.token()).chain(due) {
                let source = lock(&self.agenda).waiting.get(&token).cloned();
                source.into_iter().for_each(Wake::wake);
            }
            heap::settle();
        }
    }

    fn reschedule(&self, token: Token, old: Option<Instant>, new: Option<Instant>) {
        let deadlines = &mut lock(&self.agenda).deadlines;
        old.map(|old| deadlines.remove(&(old, token)));
        if let Some(new) = new {
            if deadlines.first().is_none_or(|first| new < first.0) {
                self.waker.wake().expect("the event thread's waker stays open");
            }
            deadlines.insert((new, token));
        }
    }
}

/// A source's name with the event thread.
#[derive(Clone, Copy)]
pub(super) struct Ticket(&'static Reactor, Token);

impl Ticket {
    /// Has the source advanced whenever `socket` becomes ready, until that is closed.
    pub(super) fn watch(self, socket: &impl AsRawFd) -> io::Result<()> {
        let interest = Interest::READABLE | Interest::WRITABLE;
        self.0.registry.register(&mut SourceFd(&socket.as_raw_fd()), self.1, interest)
    }
}

/// A source as Lean holds it.
pub struct Handle<S>(Arc<Mutex<Slot<S>>>);

struct Slot<S> {
    source: S,
    ticket: Ticket,
    /// Whether the agenda lists it as waiting, and under which deadline.
    listed: bool,
    deadline: Option<Instant>,
}

impl<S: Source> Opaque for Handle<S> {}

impl<S: Source> Handle<S> {
    pub(super) fn new(make: impl FnOnce(Ticket) -> io::Result<S>) -> io::Result<Self> {
        static TOKENS: AtomicUsize = AtomicUsize::new(0);
        let ticket = Ticket(reactor()?, Token(TOKENS.fetch_add(1, Ordering::Relaxed)));
        let slot = Slot { source: make(ticket)?, ticket, listed: false, deadline: None };
        Ok(Handle(Arc::new(Mutex::new(slot))))
    }

    /// Changes the source, and then advances it.
    pub(super) fn with<R>(&self, change: impl FnOnce(&mut S, &mut Outbox) -> R) -> R {
        let mut outbox = Outbox::default();
        let slot = &mut *lock(&self.0);
        let Ticket(reactor, token) = slot.ticket;
        let result = change(&mut slot.source, &mut outbox);
        if slot.source.is_waiting() {
            if !std::mem::replace(&mut slot.listed, true) {
                lock(&reactor.agenda).waiting.insert(token, self.0.clone());
            }
            slot.source.advance(&mut outbox);
        }
        let deadline = slot.source.deadline();
        if deadline != slot.deadline {
            reactor.reschedule(token, std::mem::replace(&mut slot.deadline, deadline), deadline);
        }
        if !slot.source.is_waiting() && std::mem::take(&mut slot.listed) {
            lock(&reactor.agenda).waiting.remove(&token);
        }
        result
    }
}

trait Wake: Send + Sync {
    fn wake(self: Arc<Self>);
}

impl<S: Source> Wake for Mutex<Slot<S>> {
    fn wake(self: Arc<Self>) {
        Handle(self).with(|_, _| ());
    }
}
