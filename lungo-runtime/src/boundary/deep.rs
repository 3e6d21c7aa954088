//! Recursive plain values, which may be far deeper than the caller's stack allows.

use crate::stack;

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
