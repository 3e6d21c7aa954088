//! The locks of `Std.Sync`.
//!
//! Lean code locks and unlocks in separate calls, in any order and on any thread. Misuse, which is
//! undefined natively, can here do no worse than deadlock.
//!
//! A call that ends early may leave what its locks guard half updated. So those locks are poisoned, as in Rust.

use super::pool::blocking;
use crate::object::hold::Holdable;
use crate::object::{Ext, Opaque, Ref};
use crate::platform::{lock, thread_token};
use crate::stop::wait::{GLANCE, Turn, contend};
use crate::stop::{self, Cause};
use std::sync::atomic::{AtomicU8, AtomicUsize, Ordering};
use std::sync::{self, Mutex, OnceLock, PoisonError};

const FREE: u8 = 0;
const LOCKED: u8 = 1;
/// Locked, and a thread may be asleep on it.
const WANTED: u8 = 2;
/// How often a thread looks at a locked mutex before it sleeps.
const SPINS: usize = 100;

/// A place to sleep. No wake-up is lost to a thread that checks its condition under `gate`.
#[derive(Default)]
struct Room {
    /// How often a mutex has been unlocked for a sleeper, or a condition notified.
    gate: Mutex<usize>,
    bell: sync::Condvar,
}

fn turn(ours: bool, passed: bool) -> Turn {
    match (ours, passed) {
        (true, _) => Turn::Ours,
        (false, true) => Turn::Passed,
        (false, false) => Turn::Held,
    }
}

/// `Std.BaseMutex`.
#[derive(Default)]
pub struct BaseMutex {
    state: AtomicU8,
    room: Room,
    poison: OnceLock<Cause>,
}

impl BaseMutex {
    pub(crate) fn try_lock(&self) -> bool {
        self.state.compare_exchange(FREE, LOCKED, Ordering::Acquire, Ordering::Relaxed).is_ok()
    }

    pub(crate) fn lock(&self) {
        for _ in 0..SPINS {
            if self.state.load(Ordering::Relaxed) == FREE && self.try_lock() {
                return;
            }
            std::hint::spin_loop();
        }
        contend(&mut |patience| {
            let gate = lock(&self.room.gate);
            let before = *gate;
            let taken = |_: &mut usize| self.state.swap(WANTED, Ordering::Acquire) != FREE;
            let woken = self.room.bell.wait_timeout_while(gate, patience, taken);
            let (gate, time) = woken.unwrap_or_else(PoisonError::into_inner);
            turn(!time.timed_out(), *gate != before)
        });
    }

    pub(crate) fn unlock(&self) {
        if self.state.swap(FREE, Ordering::Release) == WANTED {
            let mut gate = lock(&self.room.gate);
            *gate = gate.wrapping_add(1);
            drop(gate);
            self.room.bell.notify_one();
        }
    }
}

/// `Std.Condvar`.
#[derive(Default)]
pub struct Condvar(Room);

impl Condvar {
    /// If the call is stopped, this unwinds with the mutex unlocked.
    pub(crate) fn wait(&self, mutex: &BaseMutex) {
        blocking(|| {
            let mut gate = lock(&self.0.gate);
            let before = *gate;
            mutex.unlock();
            if !stop::is_limited() {
                return drop(self.0.bell.wait(gate));
            }
            while stop::word() == 0 {
                let woken = self.0.bell.wait_timeout(gate, GLANCE);
                gate = woken.unwrap_or_else(PoisonError::into_inner).0;
                if *gate != before {
                    break;
                }
            }
        });
        if stop::word() != 0 {
            // This thread may have used up a notification.
            self.notify_one();
            stop::check();
        }
        mutex.lock();
    }

    fn ring(&self) -> &sync::Condvar {
        let mut gate = lock(&self.0.gate);
        *gate = gate.wrapping_add(1);
        &self.0.bell
    }

    pub(crate) fn notify_one(&self) {
        self.ring().notify_one();
    }

    pub(crate) fn notify_all(&self) {
        self.ring().notify_all();
    }
}

/// `Std.BaseRecursiveMutex`.
#[derive(Default)]
pub struct RecursiveMutex {
    mutex: BaseMutex,
    /// The [`thread_token`] of its holder, or zero.
    owner: AtomicUsize,
    depth: AtomicUsize,
}

impl RecursiveMutex {
    fn is_ours(&self) -> bool {
        self.owner.load(Ordering::Relaxed) == thread_token()
    }

    /// Takes it once more. If it is not ours yet, `acquire` tries to make it so.
    pub(crate) fn enter(&self, acquire: fn(&BaseMutex) -> bool) -> bool {
        let entered = self.is_ours() || acquire(&self.mutex);
        if entered {
            self.owner.store(thread_token(), Ordering::Relaxed);
            self.depth.fetch_add(1, Ordering::Relaxed);
        }
        entered
    }

    pub(crate) fn unlock(&self) {
        if self.is_ours() && self.depth.fetch_sub(1, Ordering::Relaxed) == 1 {
            self.owner.store(0, Ordering::Relaxed);
            self.mutex.unlock();
        }
    }
}

#[derive(Default)]
struct Holders {
    readers: usize,
    writer: bool,
    sleepers: usize,
    /// How often it has become free for a sleeper.
    releases: usize,
}

impl Holders {
    /// Readers pass a waiting writer, as they do natively, so a reader may read again.
    fn admit(&mut self, write: bool) -> bool {
        let free = !self.writer && (!write || self.readers == 0);
        if free {
            self.writer = write;
            self.readers += usize::from(!write);
        }
        free
    }
}

/// `Std.BaseSharedMutex`.
#[derive(Default)]
pub struct SharedMutex {
    holders: Mutex<Holders>,
    released: sync::Condvar,
    poison: OnceLock<Cause>,
}

impl SharedMutex {
    pub(crate) fn try_lock(&self, write: bool) -> bool {
        lock(&self.holders).admit(write)
    }

    pub(crate) fn lock(&self, write: bool) {
        if !self.try_lock(write) {
            contend(&mut |patience| {
                let mut holders = lock(&self.holders);
                let before = holders.releases;
                holders.sleepers += 1;
                let refused = |holders: &mut Holders| !holders.admit(write);
                let woken = self.released.wait_timeout_while(holders, patience, refused);
                let (mut holders, time) = woken.unwrap_or_else(PoisonError::into_inner);
                holders.sleepers -= 1;
                turn(!time.timed_out(), holders.releases != before)
            });
        }
    }

    pub(crate) fn unlock(&self, write: bool) {
        let mut holders = lock(&self.holders);
        holders.writer &= !write;
        holders.readers = holders.readers.saturating_sub(usize::from(!write));
        if holders.readers == 0 && holders.sleepers > 0 {
            holders.releases = holders.releases.wrapping_add(1);
            self.released.notify_all();
        }
    }
}

impl Opaque for BaseMutex {}
impl Opaque for Condvar {}
impl Opaque for RecursiveMutex {}
impl Opaque for SharedMutex {}

/// A lock that Lean code can hold.
pub(crate) trait Lock: Opaque {
    /// The failure that has poisoned it.
    fn poison(&self) -> &OnceLock<Cause>;

    /// Lets go, in whichever way it is held.
    fn release(&self);

    /// Whether its holder may change what it guards.
    fn is_exclusive(&self) -> bool {
        true
    }
}

impl Lock for BaseMutex {
    fn poison(&self) -> &OnceLock<Cause> {
        &self.poison
    }

    fn release(&self) {
        self.unlock();
    }
}

impl Lock for RecursiveMutex {
    fn poison(&self) -> &OnceLock<Cause> {
        &self.mutex.poison
    }

    fn release(&self) {
        self.unlock();
    }
}

impl Lock for SharedMutex {
    fn poison(&self) -> &OnceLock<Cause> {
        &self.poison
    }

    fn release(&self) {
        self.unlock(self.is_exclusive());
    }

    fn is_exclusive(&self) -> bool {
        lock(&self.holders).writer
    }
}

impl<L: Lock> Holdable for Ext<L> {
    fn abandon(held: Ref<'_, Self>, cause: Cause) {
        if held.get().is_exclusive() {
            let _ = held.get().poison().set(cause);
        }
        held.get().release();
    }
}
