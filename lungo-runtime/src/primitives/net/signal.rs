//! `Std.Internal.UV.Signal`.
//!
//! Our handler is installed only while Lean listens, and then the former action is put back. It
//! writes the signal's number to a socket, from which a thread tells the listeners.
//!
//! A listener's lock is taken before that of `AUDIENCES`.

use super::reply::Outbox;
use super::trigger::{Phase, Trigger};
use super::{fail, finish};
use crate::io::{Release, ok};
use crate::platform::lock;
use crate::object::{Ext, Opaque, Int, Own, Ref};
use crate::primitives::primitives;
use crate::platform::unix::{Diversion, SIGNALS};
use nix::sys::signal::Signal;
use std::collections::btree_map::{BTreeMap, Entry};
use std::io::{self, BufReader, Read};
use std::os::unix::net::UnixStream;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::sync::{Arc, Mutex};
use std::thread;

/// Lean numbers signals as x86 Linux does, and lets a program listen to these.
fn from_lean(number: i32) -> Option<Signal> {
    use Signal::*;
    #[rustfmt::skip]
    const KNOWN: [(i32, Signal); 22] = [
        (1, SIGHUP), (2, SIGINT), (3, SIGQUIT), (5, SIGTRAP), (6, SIGABRT), (10, SIGUSR1),
        (12, SIGUSR2), (14, SIGALRM), (15, SIGTERM), (17, SIGCHLD), (18, SIGCONT), (20, SIGTSTP),
        (21, SIGTTIN), (22, SIGTTOU), (23, SIGURG), (24, SIGXCPU), (25, SIGXFSZ), (26, SIGVTALRM),
        (27, SIGPROF), (28, SIGWINCH), (29, SIGIO), (31, SIGSYS),
    ];
    KNOWN.into_iter().find_map(|(known, signal)| (known == number).then_some(signal))
}

/// A `Signal`.
#[derive(Clone)]
pub struct Listener {
    signal: Option<Signal>,
    /// What its promises are resolved with.
    number: i32,
    /// See [`Release::keeps_signals`].
    keeps: bool,
    trigger: Arc<Mutex<Trigger>>,
    /// Whether a signal came while no promise waited. It changes under the trigger's lock.
    missed: Arc<AtomicBool>,
}

impl Opaque for Listener {}

/// Those that listen to one signal, of which there is at least one.
struct Audience {
    listeners: Vec<Listener>,
    _diversion: Diversion,
}

static AUDIENCES: Mutex<BTreeMap<i32, Audience>> = Mutex::new(BTreeMap::new());

fn start_relay() -> io::Result<UnixStream> {
    let (sender, receiver) = UnixStream::pair()?;
    sender.set_nonblocking(true)?;
    thread::Builder::new().name("lean-signals".into()).spawn(|| {
        for number in BufReader::new(receiver).bytes().map_while(Result::ok).map(i32::from) {
            let listeners = lock(&AUDIENCES).get(&number).map(|all| all.listeners.clone());
            for listener in listeners.iter().flatten() {
                listener.while_running(|trigger, outbox| listener.hear(trigger, outbox));
            }
        }
    })?;
    Ok(sender)
}

impl Listener {
    fn new(release: &Release, number: i32, repeating: bool) -> Listener {
        let (signal, keeps) = (from_lean(number), release.keeps_signals());
        let number = signal.filter(|_| !keeps).map_or(number, |signal| signal as i32);
        let trigger = Arc::new(Mutex::new(Trigger::new(repeating)));
        Listener { signal, number, keeps, trigger, missed: Arc::default() }
    }

    fn hear(&self, trigger: &mut Trigger, outbox: &mut Outbox) {
        if self.keeps && !trigger.is_awaited() {
            self.missed.store(true, Relaxed);
        } else {
            trigger.fire(Own::<Int>::from(i64::from(self.number)).any(), outbox);
        }
    }

    fn join(&self) -> io::Result<()> {
        let Some(signal) = self.signal else { return fail(libc::EINVAL) };
        SIGNALS.get_or_try_init(start_relay)?;
        match lock(&AUDIENCES).entry(signal as i32) {
            Entry::Occupied(audience) => audience.into_mut().listeners.push(self.clone()),
            Entry::Vacant(place) => {
                place.insert(Audience { listeners: vec![self.clone()], _diversion: Diversion::new(signal)? });
            }
        }
        Ok(())
    }

    fn leave(&self) {
        let Some(signal) = self.signal else { return };
        if let Entry::Occupied(mut audience) = lock(&AUDIENCES).entry(signal as i32) {
            let listeners = &mut audience.get_mut().listeners;
            listeners.retain(|other| !Arc::ptr_eq(&other.trigger, &self.trigger));
            if listeners.is_empty() {
                audience.remove();
            }
        }
    }

    fn while_running(&self, change: impl FnOnce(&mut Trigger, &mut Outbox)) {
        let mut outbox = Outbox::default();
        let mut trigger = lock(&self.trigger);
        if trigger.phase == Phase::Running {
            change(&mut trigger, &mut outbox);
            if trigger.phase != Phase::Running {
                self.leave();
            }
        }
    }
}

primitives! {
    all [Feature(Net)];

    "lean_uv_signal_mk" => fn new(release: &'static Release, number: i32, repeating: bool) -> Own {
        ok(Own::external(Listener::new(release, number, repeating)))
    }

    "lean_uv_signal_next" => fn next(release: &'static Release, listener: Ref<'_, Ext<Listener>>) -> Own {
        let listener = listener.get();
        let mut trigger = lock(&listener.trigger);
        let joined = if trigger.phase == Phase::Initial { listener.join() } else { Ok(()) };
        let promise = joined.map(|()| trigger.next());
        let missed = listener.missed.swap(false, Relaxed);
        drop(trigger);
        if missed {
            listener.while_running(|trigger, outbox| listener.hear(trigger, outbox));
        }
        finish(release, promise)
    }

    "lean_uv_signal_cancel" => fn cancel(listener: Ref<'_, Ext<Listener>>) -> Own {
        listener.get().while_running(if listener.get().keeps { Trigger::forget } else { Trigger::cancel });
        ok(())
    }

    "lean_uv_signal_stop" => fn stop(listener: Ref<'_, Ext<Listener>>) -> Own {
        listener.get().while_running(Trigger::stop);
        ok(())
    }
}

#[test]
fn the_hosts_handler_comes_back() {
    use nix::sys::signal::{SigHandler, raise, signal};
    use std::sync::atomic::{AtomicUsize, Ordering::SeqCst};

    static HEARD_BY_HOST: AtomicUsize = AtomicUsize::new(0);
    extern "C" fn count(_: libc::c_int) {
        HEARD_BY_HOST.fetch_add(1, SeqCst);
    }
    // SAFETY: the handler only changes an atomic.
    unsafe { signal(Signal::SIGUSR1, SigHandler::Handler(count)) }.unwrap();

    let listener = Listener::new(&Release::new(33), 10, false);
    listener.join().unwrap();
    let promise = lock(&listener.trigger).next();
    raise(Signal::SIGUSR1).unwrap();
    super::tests::eventually(|| promise.lend().get().is_resolved());
    assert_eq!(HEARD_BY_HOST.load(SeqCst), 0);
    raise(Signal::SIGUSR1).unwrap();
    assert_eq!(HEARD_BY_HOST.load(SeqCst), 1);
}
