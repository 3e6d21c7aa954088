//! Objects too big for a size class. Each has a prefix that records its size.

use super::{GRAIN, budget, out_of_memory};
use ::alloc::alloc::{self, Layout};
use core::ptr::NonNull;

#[repr(C, align(8))]
struct Prefix {
    size: usize,
    tally: usize,
}

fn layout(size: usize) -> Layout {
    let total = size.checked_add(size_of::<Prefix>());
    let layout = total.and_then(|total| Layout::from_size_align(total, GRAIN).ok());
    layout.unwrap_or_else(|| out_of_memory())
}

/// # Safety
/// `start` is null or a new allocation with `layout(size)`, for which so many bytes were `claimed`.
unsafe fn finish(start: *mut u8, size: usize, claimed: usize) -> NonNull<u8> {
    let Some(prefix) = NonNull::new(start.cast::<Prefix>()) else {
        budget::credit(claimed);
        out_of_memory()
    };
    // SAFETY: the layout has room for the prefix.
    unsafe {
        prefix.write(Prefix { size, tally: 0 });
        super::usable(prefix.add(1).cast())
    }
}

/// # Safety
/// `block` is a live large object.
unsafe fn prefix(block: NonNull<u8>) -> *mut Prefix {
    // SAFETY: `finish` put the prefix there.
    unsafe { block.cast::<Prefix>().sub(1).as_ptr() }
}

pub(super) fn alloc(size: usize) -> NonNull<u8> {
    let layout = layout(size);
    budget::claim(size);
    // SAFETY: the layout is not empty.
    unsafe { finish(alloc::alloc(layout), size, size) }
}

/// # Safety
/// `block` is a large object, and is not used again unless this panics. It has less than `size` bytes.
pub(crate) unsafe fn grow(block: NonNull<u8>, size: usize) -> NonNull<u8> {
    let total = layout(size).size();
    // SAFETY: the prefix starts the allocation and gives its layout.
    unsafe {
        let prefix = prefix(block);
        let more = size - (*prefix).size;
        budget::claim(more);
        finish(alloc::realloc(prefix.cast(), layout((*prefix).size), total), size, more)
    }
}

/// # Safety
/// `block` is a large object, and is not used again.
#[inline(never)]
pub(super) unsafe fn free(block: NonNull<u8>) {
    // SAFETY: the prefix starts the allocation and gives its layout.
    unsafe {
        let prefix = prefix(block);
        budget::credit((*prefix).size);
        alloc::dealloc(prefix.cast(), layout((*prefix).size));
    }
}

/// # Safety
/// `block` is a live large object.
pub(crate) unsafe fn size(block: NonNull<u8>) -> usize {
    // SAFETY: the prefix lives as long as the object, and `finish` wrote it.
    unsafe { (*prefix(block)).size }
}

/// A counter that the object may use as it likes. It starts at zero.
///
/// # Safety
/// `block` is a live large object.
pub(crate) unsafe fn tally(block: NonNull<u8>) -> *mut usize {
    // SAFETY: the prefix lives as long as the object, and nothing is read here.
    unsafe { &raw mut (*prefix(block)).tally }
}
