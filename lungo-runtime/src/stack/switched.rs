//! Moving to a thread's Lean stack and back. A small call pays for this, so it does little.
//!
//! A call starts with the first [`STEP`] of its stack. Each further step is counted against its memory limit,
//! and mapped if the stack is one that grows.

use super::mapping::{self, Mapping};
use super::pointer;
pub(super) use super::size::set_size;
use super::size::wanted;
use crate::heap::{self, budget};
use crate::platform::{Site, lasting};
use crate::stop::{self, Stopped};
use std::cell::Cell;

/// Room below the limit, for what runs between two checks and for the panic itself.
const RESERVE: usize = 1 << 20;
/// A stack that was used deeper than this is unmapped after the call, which returns its memory.
const STEP: usize = 1 << 20;
/// The least by which [`with_room`] extends a stack.
const EXTENSION: usize = 1 << 24;

struct Stack {
    memory: Mapping,
    /// The size that was asked for, which may be more than it has.
    wanted: usize,
    /// Those with which a call starts.
    bounds: Bounds,
}

/// All are zero while the thread is on its own stack.
#[derive(Clone, Copy)]
struct Bounds {
    base: usize,
    /// The lowest address that recursion may reach without another step.
    limit: usize,
    /// The lowest that it may reach at all.
    floor: usize,
}

const OUTSIDE: Bounds = Bounds { base: 0, limit: 0, floor: 0 };

/// Unmaps the idle stack when its thread ends.
struct Janitor;

lasting::declare! {
    /// The stack, while no call is on it.
    static IDLE: Cell<Option<Box<Stack>>> = Cell::new(None);
}

thread_local! {
    static BOUNDS: Cell<Bounds> = const { Cell::new(OUTSIDE) };
    static JANITOR: Janitor = const { Janitor };
}

impl Drop for Janitor {
    fn drop(&mut self) {
        IDLE.with(|idle| idle.set(None));
    }
}

/// A call on a stack. When it ends, even by a panic, the thread's bounds are put back.
struct Visit {
    stack: Option<Box<Stack>>,
    outer: Bounds,
    /// Whether the thread keeps the stack for its next call.
    is_kept: bool,
}

impl Drop for Visit {
    #[inline]
    fn drop(&mut self) {
        let last = BOUNDS.replace(self.outer);
        let steps = (last.base - last.limit).saturating_sub(STEP);
        if steps == 0 && self.is_kept {
            // Only a call that has left by a coroutine of the host's can have put another here.
            IDLE.with(|idle| idle.set(self.stack.take()));
        } else {
            budget::credit(steps);
        }
        heap::settle();
    }
}

impl Stack {
    /// Halves the size until the system grants it, which also leaves the heap some address space.
    fn new(wanted: usize) -> Box<Stack> {
        let mut size = wanted.min(isize::MAX as usize - 2 * RESERVE);
        loop {
            match Mapping::new(size.max(STEP) + RESERVE, STEP + RESERVE) {
                Ok(memory) => {
                    let base = memory.base();
                    let bounds = Bounds { base, limit: base - size.min(STEP), floor: base - size };
                    return Box::new(Stack { memory, wanted, bounds });
                }
                Err(_) if size > STEP => size /= 2,
                Err(error) => {
                    stop::refuse(Stopped::Memory);
                    panic!("cannot reserve even a small stack for Lean code: {error}")
                }
            }
        }
    }

    #[inline]
    fn run<R>(self: Box<Self>, outer: Bounds, is_kept: bool, call: impl FnOnce() -> R) -> R {
        BOUNDS.set(self.bounds);
        let mut visit = Visit { stack: None, outer, is_kept };
        visit.stack.insert(self).memory.run(call)
    }
}

#[inline]
pub(super) fn limit() -> usize {
    BOUNDS.get().limit
}

/// Lowers the limit by a step below the stack pointer, if the stack reaches so far and `claim` allows those bytes.
fn step(claim: impl FnOnce(usize) -> bool) -> bool {
    let bounds = BOUNDS.get();
    let limit = pointer().min(bounds.limit).saturating_sub(STEP).max(bounds.floor);
    // A coroutine of the host's may have come between, and then the bounds are not of this stack.
    let is_taken = is_entered()
        && limit < pointer().min(bounds.limit)
        && mapping::reach(bounds.base, limit - RESERVE)
        && claim(bounds.limit - limit);
    if is_taken {
        BOUNDS.set(Bounds { limit, ..bounds });
    }
    is_taken
}

/// Takes another step, or else unwinds.
#[cold]
#[inline(never)]
pub(super) fn make_room(site: Site) {
    let Bounds { base, limit, .. } = BOUNDS.get();
    let claim = |bytes| {
        // A limit that is met while the stack is the smaller part is the heap's doing.
        let is_deep = || stop::memory_limit().is_some_and(|most| base - limit >= most / 2);
        if !budget::try_claim(bytes) {
            stop::refuse_at(site, if is_deep() { Stopped::Stack } else { Stopped::Memory });
        }
        true
    };
    if !step(claim) {
        let cure = "raise the process's limit on memory, which allowed no more";
        super::size::overflow(site, base - limit, cure)
    }
}

/// Whether this code runs on the Lean stack already.
#[inline]
pub(crate) fn is_entered() -> bool {
    let bounds = BOUNDS.get();
    (bounds.limit.saturating_sub(RESERVE)..bounds.base).contains(&pointer())
}

#[inline]
pub(super) fn run<R>(call: impl FnOnce() -> R) -> R {
    let idle = IDLE.with(|idle| idle.take());
    match idle.filter(|stack| stack.wanted == wanted()).or_else(first) {
        Some(stack) => stack.run(OUTSIDE, true, call),
        None => run_otherwise(call),
    }
}

/// A stack for this thread to keep, unless it is in a call already or is ending.
#[cold]
#[inline(never)]
fn first() -> Option<Box<Stack>> {
    (limit() == 0 && JANITOR.try_with(|_| ()).is_ok()).then(|| Stack::new(wanted()))
}

#[inline(never)]
fn run_otherwise<R>(call: impl FnOnce() -> R) -> R {
    if is_entered() {
        super::check_unwinding();
        return call();
    }
    Stack::new(wanted()).run(BOUNDS.get(), false, call)
}

/// If the stack that this code is on may be short of room, runs `deep` on one that is not. No limit stops this.
#[inline]
pub(crate) fn with_room(deep: impl FnOnce()) {
    #[cold]
    #[inline(never)]
    fn extend(deep: &mut dyn FnMut()) {
        let count = |bytes| {
            stop::charge(bytes);
            true
        };
        if !is_entered() {
            run(deep);
        } else if !step(count) {
            Stack::new(wanted().max(EXTENSION)).run(BOUNDS.get(), false, deep);
        }
    }

    if !is_entered() || pointer() < limit() {
        let mut deep = Some(deep);
        extend(&mut || deep.take().map_or((), |deep| deep()));
    }
}

/// The size of its own stack that a thread for Lean code needs, if the usual one will not do.
pub(crate) fn thread_size() -> Option<usize> {
    None
}

/// Any thread has room, as each call leaves its stack.
pub(crate) fn on_roomy_thread<R: Send>(call: impl FnOnce() -> R + Send) -> R {
    call()
}
