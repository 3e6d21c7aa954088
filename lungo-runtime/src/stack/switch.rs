//! Moving to a thread's Lean stack and back. A small call pays for this, so it does little.

use super::{LIMIT, SIZE, pointer, size};
use corosensei::stack::{DefaultStack, Stack as _};
use std::cell::Cell;
use std::mem::ManuallyDrop;
use std::sync::atomic::Ordering;

/// Room below the limit, for what runs between two checks and for the panic itself.
const RESERVE: usize = 1 << 20;
/// A stack that was used this deep is unmapped after the call, which returns its memory.
const DEEP: usize = 1 << 20;
/// How many words at that depth show whether it was. They should span a frame.
const PROBE: usize = if cfg!(debug_assertions) { 64 } else { 8 };

struct Stack {
    memory: DefaultStack,
    size: usize,
    limit: usize,
}

/// Unmaps the idle stack when its thread ends.
struct Janitor;

thread_local! {
    /// The stack, while no call is on it. Without a destructor, it is reached without a check.
    static IDLE: ManuallyDrop<Cell<Option<Box<Stack>>>> = const { ManuallyDrop::new(Cell::new(None)) };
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
    fn new() -> Box<Stack> {
        let size = size();
        let total = size.saturating_add(RESERVE).clamp(2 * DEEP, isize::MAX as usize);
        let memory = DefaultStack::new(total).unwrap_or_else(|error| {
            panic!(
                "cannot reserve a stack of {size} bytes for Lean code ({error}); \
                 call `lungo_rt::set_stack_size` with less"
            )
        });
        Box::new(Stack { limit: memory.limit().get() + RESERVE, memory, size })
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
        corosensei::on_stack(&mut self.memory, call)
    }
}

/// Whether this code runs on the Lean stack already.
#[inline]
pub(crate) fn is_entered() -> bool {
    (LIMIT.get().saturating_sub(RESERVE)..BASE.get()).contains(&pointer())
}

#[inline]
pub(super) fn run<R>(call: impl FnOnce() -> R) -> R {
    let idle = IDLE.with(|idle| idle.take());
    let Some(mut stack) =
        idle.filter(|stack| stack.size == SIZE.load(Ordering::Relaxed)).or_else(first)
    else {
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
    (LIMIT.get() == 0 && JANITOR.try_with(|_| ()).is_ok()).then(Stack::new)
}

#[inline(never)]
fn run_otherwise<R>(call: impl FnOnce() -> R) -> R {
    if is_entered() {
        super::check();
        return call();
    }
    let result = Stack::new().run((LIMIT.get(), BASE.get()), call);
    crate::heap::settle();
    result
}
