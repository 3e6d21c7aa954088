//! Moving to a thread's Lean stack and back. A small call pays for this, so it does little.

pub(super) use super::size::set_size;
use super::size::wanted;
use super::{pointer, skip};
use crate::platform::lasting;
use corosensei::stack::{DefaultStack, Stack as _};
use std::cell::Cell;

/// Room below the limit, for what runs between two checks and for the panic itself.
const RESERVE: usize = 1 << 20;
/// A stack that was used this deep is unmapped after the call, which returns its memory.
const DEEP: usize = 1 << 20;
/// How many words at that depth show whether it was. They should span a frame.
const PROBE: usize = if cfg!(debug_assertions) { 64 } else { 8 };
/// The least by which [`with_room`] extends a stack.
const EXTENSION: usize = 1 << 24;

struct Stack {
    memory: DefaultStack,
    /// The size that was asked for, which may be more than it has.
    wanted: usize,
    limit: usize,
}

/// Unmaps the idle stack when its thread ends.
struct Janitor;

lasting::declare! {
    /// The stack, while no call is on it.
    static IDLE: Cell<Option<Box<Stack>>> = Cell::new(None);
}

thread_local! {
    /// The lowest address that recursion may reach; zero while the thread is on its own stack.
    static LIMIT: Cell<usize> = const { Cell::new(0) };
    /// The top of the stack that [`LIMIT`] is about.
    static BASE: Cell<usize> = const { Cell::new(0) };
    static JANITOR: Janitor = const { Janitor };
}

impl Drop for Janitor {
    fn drop(&mut self) {
        IDLE.with(|idle| idle.set(None));
    }
}

impl Stack {
    /// Halves the size until the system grants it, which also leaves the heap some address space.
    fn new(wanted: usize) -> Box<Stack> {
        let mut size = wanted.min(isize::MAX as usize - RESERVE);
        loop {
            match DefaultStack::new(size.max(DEEP) + RESERVE) {
                Ok(memory) => {
                    return Box::new(Stack { limit: memory.base().get() - size, memory, wanted });
                }
                Err(_) if size > DEEP => size /= 2,
                Err(error) => panic!("cannot reserve even a small stack for Lean code: {error}"),
            }
        }
    }

    /// Whether frames have been written at depth [`DEEP`]. A new stack is all zeros.
    #[inline]
    fn went_deep(&self) -> bool {
        let probe =
            std::ptr::with_exposed_provenance::<[usize; PROBE]>(self.memory.base().get() - DEEP);
        // A memory checker objects to any read of a frame that has been left.
        let readable = cfg!(all(unix, not(feature = "unpooled")));
        // SAFETY: on Unix the whole stack is mapped and readable, and nothing runs on it now.
        readable && unsafe { *probe }.iter().fold(0, |bits, word| bits | word) != 0
    }

    /// Runs `call` here, and then, also on a panic, puts back the bounds `outer`.
    #[inline]
    fn run<R>(&mut self, outer: (usize, usize), call: impl FnOnce() -> R) -> R {
        struct Bounds(usize, usize);
        impl Drop for Bounds {
            #[inline]
            fn drop(&mut self) {
                LIMIT.set(self.0);
                BASE.set(self.1);
            }
        }

        let _outer = Bounds(outer.0, outer.1);
        LIMIT.set(self.limit);
        BASE.set(self.memory.base().get());
        corosensei::on_stack(&mut self.memory, || skip::marked(call))
    }
}

#[inline]
pub(super) fn limit() -> usize {
    LIMIT.get()
}

#[cold]
#[inline(never)]
pub(super) fn overflow() -> ! {
    let cure = "raise the process's limit on memory, which allowed no more";
    super::size::overflow(BASE.get() - LIMIT.get(), cure)
}

/// # Safety
/// As for [`check`](super::check).
#[cold]
#[inline(never)]
pub(super) unsafe fn overflow_skipping() -> ! {
    // A coroutine of the host's may have come between, and then the mark is not of this stack.
    if is_entered() {
        // SAFETY: the caller allows it, and this stack is marked since `Stack::run`.
        unsafe { skip::panic_at_mark(overflow, pointer()..BASE.get()) }
    }
    overflow()
}

/// Whether this code runs on the Lean stack already.
#[inline]
pub(crate) fn is_entered() -> bool {
    (LIMIT.get().saturating_sub(RESERVE)..BASE.get()).contains(&pointer())
}

#[inline]
pub(super) fn run<R>(call: impl FnOnce() -> R) -> R {
    let idle = IDLE.with(|idle| idle.take());
    let Some(mut stack) = idle.filter(|stack| stack.wanted == wanted()).or_else(first) else {
        return run_otherwise(call);
    };
    let result = stack.run((0, 0), call);
    if !stack.went_deep() {
        // Only a call that has left by a coroutine of the host's can have put another here.
        IDLE.with(|idle| idle.set(Some(stack)));
    }
    crate::heap::settle();
    result
}

/// A stack for this thread to keep, unless it is in a call already or is ending.
#[cold]
#[inline(never)]
fn first() -> Option<Box<Stack>> {
    (LIMIT.get() == 0 && JANITOR.try_with(|_| ()).is_ok()).then(|| Stack::new(wanted()))
}

#[inline(never)]
fn run_otherwise<R>(call: impl FnOnce() -> R) -> R {
    if is_entered() {
        super::check_unwinding();
        return skip::marked(call);
    }
    let result = Stack::new(wanted()).run((LIMIT.get(), BASE.get()), call);
    crate::heap::settle();
    result
}

/// If the stack that this code is on may be short of room, runs `deep` on one that is not.
#[inline]
pub(crate) fn with_room(deep: impl FnOnce()) {
    #[cold]
    #[inline(never)]
    fn extend(deep: impl FnOnce()) {
        Stack::new(wanted().max(EXTENSION)).run((LIMIT.get(), BASE.get()), deep);
    }

    if !is_entered() {
        super::enter(deep);
    } else if pointer() < LIMIT.get() {
        extend(deep);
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
