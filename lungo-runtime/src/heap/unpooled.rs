//! Small objects straight from the global allocator, for small machines, and for memory checkers to see.

use super::{GRAIN, budget, out_of_memory};
use ::alloc::alloc::{self, Layout};
use core::ptr::NonNull;

fn layout(class: u8) -> Layout {
    Layout::from_size_align(usize::from(class) * GRAIN, GRAIN).unwrap_or_else(|_| out_of_memory())
}

/// # Safety
/// `class` is a small class.
pub(super) unsafe fn alloc(class: u8) -> NonNull<u8> {
    budget::charge(layout(class).size());
    // SAFETY: a small class is not empty.
    NonNull::new(unsafe { alloc::alloc(layout(class)) }).map_or_else(|| out_of_memory(), super::usable)
}

/// # Safety
/// `block` came from `alloc(class)` and is not used again.
pub(super) unsafe fn free(block: NonNull<u8>, class: u8) {
    budget::credit(layout(class).size());
    // SAFETY: `alloc` took the block from the global allocator with this same layout.
    unsafe { alloc::dealloc(block.as_ptr(), layout(class)) }
}

pub(super) use free as free_shared;

pub(super) fn flush() {}

#[cfg(not(target_os = "none"))]
pub(crate) fn leave_task(_is_ending: bool) {}

pub(crate) fn note_adopted() {}

pub(crate) fn note_freed(_blocks: usize) {}

/// Nothing is pooled, so there is nothing to hand back.
pub fn settle() {}

#[inline]
pub(crate) fn note_freed_quietly() -> bool {
    true
}
