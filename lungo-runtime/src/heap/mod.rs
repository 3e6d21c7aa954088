//! Memory for objects, all of it drawn from the global allocator.
//!
//! A small object is one block of a size class. Each thread keeps a free list per class, so that
//! allocating and freeing are a load and a store or two. Blocks have no owner: whichever thread
//! frees one keeps it, unless it was thread-shared, and now and then hands its lists back to the
//! pages they came from (`local`, `pages`). Wholly free pages go back to their segment, and wholly
//! free segments to the global allocator (`segments`). A large object is an allocation of its own
//! (`large`). Without `std` there is no thread to keep lists and no memory for pages, so each small object is also an
//! allocation of its own (`unpooled`). The same holds on ESP-IDF, which has `std` but little memory.

pub(crate) mod budget;
pub(crate) mod large;

core::cfg_select! {
    any(feature = "unpooled", target_os = "none", target_os = "espidf") => {
        mod unpooled;
        use unpooled as small;
    }
    _ => {
        mod hints;
        mod local;
        mod pages;
        mod segments;
        use local as small;
    }
}

#[cfg(not(target_os = "none"))]
pub(crate) use small::leave_task;
pub use small::settle;
pub(crate) use small::{note_adopted, note_freed, note_freed_quietly};

use core::ptr::NonNull;

/// The alignment of every object, and the step between size classes.
pub(crate) const GRAIN: usize = 8;
/// The bits that are zero in the address of every object. On the usual 64-bit systems, these are also the eight above
/// the 48 that a process is given. The top byte is left to the systems that tag pointers.
pub(crate) const ZERO_BITS: usize = {
    let is_usual = cfg!(all(
        any(target_arch = "x86_64", target_arch = "aarch64"),
        any(target_os = "linux", target_os = "android", target_vendor = "apple", windows),
    ));
    (GRAIN - 1) | if is_usual { (0xFF_u64 << 48) as usize } else { 0 }
};
/// The size of the largest small object.
pub(crate) const MAX_SMALL: usize = 512;
/// The class of every object above [`MAX_SMALL`].
pub(crate) const LARGE: u8 = 0;

/// How many blocks a thread frees in bulk before it sorts its lists: few enough to be in cache still.
pub(crate) const SORT_AFTER: usize = 1 << 14;

/// The class of an object of `size` bytes: its size in grains, or [`LARGE`].
#[inline]
pub(crate) const fn class_of(size: usize) -> u8 {
    if size <= MAX_SMALL { size.div_ceil(GRAIN) as u8 } else { LARGE }
}

/// Allocates `size` bytes, which is not zero.
#[cfg_attr(debug_assertions, inline)]
#[cfg_attr(not(debug_assertions), inline(always))]
pub(crate) fn alloc(size: usize) -> NonNull<u8> {
    debug_assert!(size > 0);
    match class_of(size) {
        LARGE => large::alloc(size),
        // SAFETY: `class_of` gives a small class otherwise.
        class => unsafe { small::alloc(class) },
    }
}

/// # Safety
/// `block` came from [`alloc`], on any thread, for a size of this class, and is not used again.
#[inline]
pub(crate) unsafe fn free(block: NonNull<u8>, class: u8) {
    // SAFETY: the class tells which allocator made the block.
    unsafe { if class == LARGE { large::free(block) } else { small::free(block, class) } }
}

/// [`free`] for a block that has been shared between threads.
///
/// # Safety
/// As for `free`.
#[cold]
#[inline(never)]
pub(crate) unsafe fn free_shared(block: NonNull<u8>, class: u8) {
    // SAFETY: the class tells which allocator made the block.
    unsafe { if class == LARGE { large::free(block) } else { small::free_shared(block, class) } }
}

/// What Lean does when a size does not fit the address space.
#[cold]
pub(crate) fn out_of_memory() -> ! {
    crate::stop::refuse(crate::stop::Stopped::Memory);
    crate::platform::fatal("out of memory")
}

/// `block`, which is new from the global allocator, if objects can lie there.
fn usable(block: NonNull<u8>) -> NonNull<u8> {
    if block.addr().get() & ZERO_BITS != 0 {
        crate::platform::fatal(
            "the global allocator gave an address above 2^48; use one that does not",
        );
    }
    block
}
