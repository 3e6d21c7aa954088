//! Recursive plain values, which may be far deeper than the caller's stack allows.

use crate::stack::{self, roomy};

/// Whether a conversion may recurse right here. If not, it must call itself under `stack::enter`.
///
/// # Panics
/// If even the Lean stack is used up.
#[inline]
pub fn on_lean_stack() -> bool {
    let entered = stack::is_entered();
    if entered {
        stack::check_unwinding();
    }
    entered
}

/// Lets the outermost destructor of a recursive value drop the `children` on the Lean stack.
/// The destructors inside it leave their fields to the compiler's own recursion, until that stack is
/// used up and one of them goes on to another.
#[inline]
pub fn dismantle(children: impl FnOnce()) {
    stack::with_room(children);
}

/// [`roomy`] for reading a value, whose depth the input decides. `refuse` gives the error for one too deep.
pub fn nested<T, E>(
    refuse: impl FnOnce(&'static str) -> E,
    level: impl FnOnce() -> Result<T, E>,
) -> Result<T, E> {
    crate::platform::per_thread! {
        static DEPTH;
    }
    struct Leave;
    impl Drop for Leave {
        fn drop(&mut self) {
            DEPTH.set(DEPTH.get().saturating_sub(1));
        }
    }

    if DEPTH.get() >= 100_000 {
        return Err(refuse("the value is nested more than 100,000 levels deep"));
    }
    DEPTH.set(DEPTH.get() + 1);
    let _leave = Leave;
    roomy(level)
}
