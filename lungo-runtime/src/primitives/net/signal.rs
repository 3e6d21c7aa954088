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
    trigger: Arc<Mutex<Trigger>>,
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
                let value = Own::<Int>::from(i64::from(number)).any();
                listener.while_running(|trigger, outbox| trigger.fire(value, outbox));
            }
        }
    })?;
    Ok(sender)
}

impl Listener {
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

    "lean_uv_signal_mk" => fn new(number: i32, repeating: bool) -> Own {
        ok(Own::external(Listener { signal: from_lean(number), trigger: Arc::new(Mutex::new(Trigger::new(repeating))) }))
    }

    "lean_uv_signal_next" => fn next(release: &'static Release, listener: Ref<'_, Ext<Listener>>) -> Own {
        let mut trigger = lock(&listener.get().trigger);
        let joined = if trigger.phase == Phase::Initial { listener.get().join() } else { Ok(()) };
        finish(release, joined.map(|()| trigger.next()))
    }

    "lean_uv_signal_cancel" => fn cancel(listener: Ref<'_, Ext<Listener>>) -> Own {
        listener.get().while_running(Trigger::cancel);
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

    let trigger = Arc::new(Mutex::new(Trigger::new(false)));
    let listener = Listener { signal: Some(Signal::SIGUSR1), trigger };
    listener.join().unwrap();
    let promise = lock(&listener.trigger).next();
    raise(Signal::SIGUSR1).unwrap();
    super::tests::eventually(|| promise.lend().get().is_resolved());
    assert_eq!(HEARD_BY_HOST.load(SeqCst), 0);
    raise(Signal::SIGUSR1).unwrap();
    assert_eq!(HEARD_BY_HOST.load(SeqCst), 1);
}
