//! Segments: the allocations from which pages are cut.

use super::{hints, out_of_memory};
use crate::stop;
use std::alloc::{self, Layout};
use std::collections::BTreeMap;
use std::ptr::{self, NonNull};
use std::sync::atomic::{AtomicBool, AtomicPtr, Ordering};
use std::sync::{Mutex, MutexGuard};

/// The size and alignment of a page.
pub(super) const PAGE: usize = 1 << 15;
/// One bit for each page of a segment.
type Pages = u64;
const LAYOUT: Layout = match Layout::from_size_align(PAGE * Pages::BITS as usize, hints::HUGE) {
    Ok(layout) => layout,
    Err(_) => unreachable!(),
};
/// How many wholly free segments [`trim`] keeps for the next call.
const SPARE: usize = 2;

/// A page that holds no object, and that only the holder of this value may use.
pub(super) struct Unused {
    pub(super) segment: NonNull<u8>,
    pub(super) page: NonNull<u8>,
}

/// The segments that have free pages, and which pages those are.
pub(super) struct Pool(BTreeMap<NonNull<u8>, Pages>);

// SAFETY: segments belong to no thread.
unsafe impl Send for Pool {}

static POOL: Mutex<Pool> = Mutex::new(Pool(BTreeMap::new()));

pub(super) fn lock() -> MutexGuard<'static, Pool> {
    crate::platform::lock(&POOL)
}

/// A free page of the lowest segment that has one, which lets the others drain.
pub(super) fn take_page() -> Option<Unused> {
    let mut pool = lock();
    let mut entry = pool.0.first_entry()?;
    let (segment, index) = (*entry.key(), entry.get().trailing_zeros() as usize);
    *entry.get_mut() &= !(1 << index);
    if *entry.get() == 0 {
        entry.remove();
    }
    // SAFETY: the pool holds no empty set, so the index names a page of the segment.
    Some(Unused { segment, page: unsafe { segment.add(index * PAGE) } })
}

/// A segment that is kept back for when the global allocator has no more. A call needs some memory to reach its
/// next poll, where it can free all that it holds.
static RESERVE: AtomicPtr<u8> = AtomicPtr::new(ptr::null_mut());

/// The first page of a new segment. The others join the pool.
pub(super) fn grow() -> Unused {
    static GROWN: AtomicBool = AtomicBool::new(false);
    // SAFETY: the layout is not empty.
    let segment = NonNull::new(unsafe { alloc::alloc(LAYOUT) }).unwrap_or_else(last_resort);
    let segment = super::usable(segment);
    // A program that fits in one segment should not pay for all of it, nor for a reserve.
    if GROWN.swap(true, Ordering::Relaxed) {
        hints::want_huge_pages(segment, LAYOUT.size());
        keep_reserve();
    }
    lock().0.insert(segment, !1);
    Unused { segment, page: segment }
}

fn keep_reserve() {
    if RESERVE.load(Ordering::Relaxed).is_null() {
        // SAFETY: the layout is not empty. What another thread has put there meanwhile has it too, and is unused.
        unsafe {
            let other = RESERVE.swap(alloc::alloc(LAYOUT), Ordering::AcqRel);
            if !other.is_null() {
                alloc::dealloc(other, LAYOUT);
            }
        }
    }
}

/// The reserve. The call that takes it fails at its next poll.
#[cold]
fn last_resort() -> NonNull<u8> {
    let reserve = NonNull::new(RESERVE.swap(ptr::null_mut(), Ordering::AcqRel));
    reserve.inspect(|_| _ = stop::shield(|| out_of_memory())).unwrap_or_else(|| out_of_memory())
}

pub(super) fn give_page(unused: Unused) {
    let index = (unused.page.addr().get() - unused.segment.addr().get()) / PAGE;
    *lock().0.entry(unused.segment).or_default() |= 1 << index;
}

/// Returns wholly free segments to the global allocator.
pub(super) fn trim() {
    let mut free = 0;
    lock().0.retain(|segment, pages| {
        free += usize::from(*pages == Pages::MAX);
        let keep = *pages != Pages::MAX || free <= SPARE;
        if !keep {
            // SAFETY: `grow` made it with this layout, and none of its pages is out.
            unsafe { alloc::dealloc(segment.as_ptr(), LAYOUT) };
        }
        keep
    });
}
