//! Pages: aligned runs of blocks of one class, shared by all threads.
//!
//! A page knows only the blocks that threads have handed back. When all its blocks are back, the page is free. It hands
//! blocks out again in address order, so objects made one after another lie side by side.

use super::segments::{self, PAGE};
use super::{GRAIN, MAX_SMALL};
use crate::platform::{self, fork};
use std::ptr::{self, NonNull};
use std::sync::{Mutex, MutexGuard};

/// One more than the largest small class.
pub(super) const CLASSES: usize = MAX_SMALL / GRAIN + 1;
/// How many blocks [`give`] returns before it lets another thread have the lock.
const BATCH: usize = 1024;
/// The largest class of which a thread takes a whole page. Strings and arrays come in every size,
/// and a page of each would be 2 MiB for each thread.
const MAX_WHOLE: u8 = 12;
/// About how many blocks of a larger class it takes.
const PORTION: usize = 16;

/// A free block.
#[repr(C)]
pub(super) struct Block {
    pub(super) next: *mut Block,
}

/// The start of a page. The lock of the page's class guards it.
#[repr(C, align(64))]
struct Page {
    segment: NonNull<u8>,
    /// A bit for each grain, set if a free block starts there.
    free: [u64; PAGE / GRAIN / 64],
    free_count: usize,
    previous: *mut Page,
    next: *mut Page,
}

/// The pages of one class that have some free blocks, doubly linked.
struct Partial {
    first: *mut Page,
}

// SAFETY: pages belong to no thread.
unsafe impl Send for Partial {}

static PARTIAL: [Mutex<Partial>; CLASSES] =
    [const { Mutex::new(Partial { first: ptr::null_mut() }) }; CLASSES];

fn lock(class: u8) -> MutexGuard<'static, Partial> {
    platform::lock(&PARTIAL[usize::from(class)])
}

fn capacity(class: u8) -> usize {
    (PAGE - size_of::<Page>()) / (usize::from(class) * GRAIN)
}

impl Partial {
    /// # Safety
    /// `page` is a page of this class that is not in the list.
    unsafe fn link(&mut self, page: *mut Page) {
        // SAFETY: we hold the lock of both pages.
        unsafe {
            (*page).previous = ptr::null_mut();
            (*page).next = self.first;
            if !self.first.is_null() {
                (*self.first).previous = page;
            }
        }
        self.first = page;
    }

    /// # Safety
    /// `page` is in the list.
    unsafe fn unlink(&mut self, page: *mut Page) {
        // SAFETY: we hold the lock of the page and of its neighbours.
        unsafe {
            let Page { previous, next, .. } = *page;
            if previous.is_null() {
                self.first = next;
            } else {
                (*previous).next = next;
            }
            if !next.is_null() {
                (*next).previous = previous;
            }
        }
    }
}

/// A list of free blocks and its length, if one can be had without a new segment.
pub(super) fn take(class: u8) -> Option<(NonNull<Block>, usize)> {
    let partial = lock(class);
    if partial.first.is_null() {
        drop(partial);
        return segments::take_page().map(|page| carve(page, class));
    }
    // SAFETY: there is a page, and this is the lock of its class.
    Some(unsafe { draw(partial, class) })
}

/// Takes free blocks from the first page: all of them, or a [`PORTION`].
///
/// # Safety
/// `partial` is the list of `class`, and is not empty.
unsafe fn draw(mut partial: MutexGuard<'_, Partial>, class: u8) -> (NonNull<Block>, usize) {
    let page = partial.first;
    // SAFETY: we hold the page's lock. It is in the list, so it has a free block.
    unsafe {
        let (mut free, mut count) = ([0u64; PAGE / GRAIN / 64], 0);
        for (ours, theirs) in free.iter_mut().zip(&mut (*page).free) {
            if class > MAX_WHOLE && count >= PORTION {
                break;
            }
            *ours = std::mem::take(theirs);
            count += ours.count_ones() as usize;
        }
        (*page).free_count -= count;
        if (*page).free_count == 0 {
            partial.unlink(page);
        }
        drop(partial);
        let mut first = ptr::null_mut();
        for (word, mut bits) in free.into_iter().enumerate().rev() {
            while bits != 0 {
                let bit = bits.ilog2() as usize;
                bits ^= 1 << bit;
                let block = page.byte_add((word * 64 + bit) * GRAIN).cast::<Block>();
                block.write(Block { next: first });
                first = block;
            }
        }
        (NonNull::new_unchecked(first), count)
    }
}

/// A list of free blocks from a new segment, and its length.
pub(super) fn take_new(class: u8) -> (NonNull<Block>, usize) {
    type Locks = ([MutexGuard<'static, Partial>; CLASSES], MutexGuard<'static, segments::Pool>);
    fork::keep_across!(Locks, (PARTIAL.each_ref().map(platform::lock), segments::lock()), drop);
    carve(segments::grow(), class)
}

/// Cuts an unused page into a list of blocks in address order.
fn carve(unused: segments::Unused, class: u8) -> (NonNull<Block>, usize) {
    let (size, count) = (usize::from(class) * GRAIN, capacity(class));
    let page = unused.page.cast::<Page>();
    // SAFETY: the page is ours alone, and `count` blocks fit after its header.
    unsafe {
        page.write(Page {
            segment: unused.segment,
            free: [0; _],
            free_count: 0,
            previous: ptr::null_mut(),
            next: ptr::null_mut(),
        });
        if class > MAX_WHOLE {
            let page = page.as_ptr();
            for bit in (size_of::<Page>() / GRAIN..).step_by(class.into()).take(count) {
                (*page).free[bit / 64] |= 1 << (bit % 64);
            }
            (*page).free_count = count;
            let mut partial = lock(class);
            partial.link(page);
            return draw(partial, class);
        }
        let first = page.add(1).cast::<Block>();
        let mut block = first;
        for _ in 1..count {
            let next = block.byte_add(size);
            block.write(Block { next: next.as_ptr() });
            block = next;
        }
        block.write(Block { next: ptr::null_mut() });
        (first, count)
    }
}

/// Returns each block of a list to its page, and gives their number.
///
/// # Safety
/// The list holds free blocks of `class`, and the caller gives them up.
pub(super) unsafe fn give(class: u8, first: NonNull<Block>) -> usize {
    let capacity = capacity(class);
    let (mut rest, mut given) = (first.as_ptr(), 0);
    while !rest.is_null() {
        let mut partial = lock(class);
        for _ in 0..BATCH {
            let block = rest;
            if block.is_null() {
                break;
            }
            given += 1;
            let page = block.map_addr(|address| address & !(PAGE - 1)).cast::<Page>();
            // SAFETY: pages are aligned to their size, and we hold this one's lock. It is in the
            // list exactly while its count is not zero, and at `capacity` no block is out.
            unsafe {
                rest = (*block).next;
                let bit = block.addr() % PAGE / GRAIN;
                (*page).free[bit / 64] |= 1 << (bit % 64);
                (*page).free_count += 1;
                if (*page).free_count == 1 {
                    partial.link(page);
                } else if (*page).free_count == capacity {
                    partial.unlink(page);
                    let (segment, page) = ((*page).segment, NonNull::new_unchecked(page).cast());
                    segments::give_page(segments::Unused { segment, page });
                }
            }
        }
    }
    given
}
