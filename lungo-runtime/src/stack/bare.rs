//! Without an operating system, only the user knows where a stack ends.

use super::pointer;
use crate::platform::atomic::{AtomicPtr, AtomicUsize, Ordering};
use crate::platform::{In, Site};
use core::{mem, ptr};

static LIMIT: AtomicUsize = AtomicUsize::new(0);
static FLOOR: AtomicPtr<()> = AtomicPtr::new(ptr::null_mut());

/// Bounds recursion where there are several stacks, as with two cores or a scheduler.
///
/// `floor` gives the lowest address that Lean code may use of the stack on which it is called, less
/// what the panic handler needs. It takes the place of [`set_stack_size`](crate::set_stack_size).
pub fn set_stack_floor(floor: fn() -> usize) {
    FLOOR.store(floor as *mut (), Ordering::Release);
}

pub(super) fn set_size(bytes: usize) {
    LIMIT.store(pointer().saturating_sub(bytes), Ordering::Relaxed);
}

pub(super) fn limit() -> usize {
    // SAFETY: it holds such a function or null, which is how `Option` lays out a function pointer.
    match unsafe { mem::transmute::<*mut (), Option<fn() -> usize>>(FLOOR.load(Ordering::Acquire)) } {
        Some(floor) => floor(),
        None => LIMIT.load(Ordering::Relaxed),
    }
}

/// There is no more to be had.
#[cold]
#[inline(never)]
pub(super) fn make_room(site: Site) {
    panic!("Lean code overflowed the stack that `set_stack_size` or `set_stack_floor` allows it{}", In(site))
}

/// The limit is always in force.
#[inline]
pub(crate) fn is_entered() -> bool {
    true
}

#[inline]
pub(super) fn run<R>(call: impl FnOnce() -> R) -> R {
    call()
}

/// There is no other stack to go to.
#[inline]
pub(crate) fn with_room(_deep: impl FnOnce()) {}
