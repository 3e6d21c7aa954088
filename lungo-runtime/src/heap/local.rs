//! This thread's free lists, and the moments at which it hands them back.

use super::pages::{self, Block, CLASSES};
use super::{GRAIN, MAX_SMALL, SORT_AFTER, budget, segments};
use crate::platform::lasting;
use std::cell::Cell;
use std::ptr::{self, NonNull};

/// How many blocks a thread takes or frees before [`settle`] hands its lists back.
const SETTLE_AFTER: usize = 1 << 17;
/// How many thread-shared blocks it frees before it hands those back: their maker may need them.
const SHARED_AFTER: usize = 1 << 10;
/// So many bytes of blocks stay in cache, in whatever order. Sorting them would only mix them with the
/// blocks of other threads.
const CACHED: usize = 1 << 19;
/// What one [`settle`] counts for. Frees in generated code are not counted, so time stands in.
const SETTLE_WEIGHT: usize = 4;

struct Local {
    free: [Cell<*mut Block>; CLASSES],
    /// Blocks taken or freed in bulk since memory was last given back.
    pressure: Cell<usize>,
    /// Bytes of blocks taken and not handed back. The free lists hold no more than this.
    taken: Cell<usize>,
    /// Blocks freed in bulk since the last flush.
    freed: Cell<usize>,
    /// Freed blocks that were thread-shared. Another thread may be freeing their neighbours, and if both
    /// reused theirs, they would fight over the cache lines for as long as they ran.
    foreign: [Cell<*mut Block>; CLASSES],
    /// How many those are.
    shared: Cell<usize>,
    /// Whether a [`Janitor`] will flush when the thread ends.
    watched: Cell<bool>,
}

/// Flushes when its thread ends.
struct Janitor;

lasting::declare! {
    static LOCAL: Local = Local {
        free: [const { Cell::new(ptr::null_mut()) }; CLASSES],
        pressure: Cell::new(0),
        taken: Cell::new(0),
        freed: Cell::new(0),
        foreign: [const { Cell::new(ptr::null_mut()) }; CLASSES],
        shared: Cell::new(0),
        watched: Cell::new(false),
    };
}

thread_local! {
    // Another thread-local's destructor may call Lean after a janitor has run. The next one then
    // takes over.
    static FIRST: Janitor = const { Janitor };
    static SECOND: Janitor = const { Janitor };
    static THIRD: Janitor = const { Janitor };
}

impl Drop for Local {
    fn drop(&mut self) {
        hand_back(&self.free);
        hand_back(&self.foreign);
        segments::trim();
    }
}

impl Drop for Janitor {
    fn drop(&mut self) {
        LOCAL.with(|local| local.watched.set(false));
        give_back();
    }
}

/// # Safety
/// `class` is a small class.
#[inline]
pub(super) unsafe fn alloc(class: u8) -> NonNull<u8> {
    // SAFETY: there is a list for each small class, and it holds free blocks of that class.
    unsafe {
        let list = list(class);
        let block = NonNull::new((*list).get()).unwrap_or_else(|| refill(class));
        let next = block.as_ref().next;
        (*list).set(next);
        super::hints::prefetch(next);
        block.cast()
    }
}

/// # Safety
/// `block` came from `alloc(class)`, on any thread, and is not used again.
#[inline]
pub(super) unsafe fn free(block: NonNull<u8>, class: u8) {
    let block = block.cast::<Block>();
    // SAFETY: there is a list for each small class, and every block has room for the link.
    unsafe {
        let list = list(class);
        block.write(Block { next: (*list).get() });
        (*list).set(block.as_ptr());
    }
}

/// [`free`] for a block that another thread may have allocated.
///
/// # Safety
/// As for `free`.
pub(super) unsafe fn free_shared(block: NonNull<u8>, class: u8) {
    let block = block.cast::<Block>();
    budget::credit(usize::from(class) * GRAIN);
    LOCAL.with(|local| {
        let next = local.foreign[usize::from(class)].replace(block.as_ptr());
        // SAFETY: every block has room for the link.
        unsafe { block.write(Block { next }) };
        local.shared.update(|shared| shared + 1);
        if local.shared.get() > SHARED_AFTER || !watch() {
            flush_foreign(local);
        }
    });
}

/// # Safety
/// `class` is a small class.
#[inline]
unsafe fn list(class: u8) -> *const Cell<*mut Block> {
    // SAFETY: there is a list for each small class.
    unsafe { LOCAL.with(|local| local.free.as_ptr()).add(usize::from(class)) }
}

/// A list of free blocks to replace an empty one.
#[cold]
#[inline(never)]
fn refill(class: u8) -> NonNull<Block> {
    watch();
    // The limit is tested without the new blocks, which hold no object yet.
    budget::charge(0);
    let (first, blocks) = pages::take(class).unwrap_or_else(|| {
        // What this thread has freed in other classes may spare us a new segment.
        flush();
        pages::take(class).unwrap_or_else(|| pages::take_new(class))
    });
    press(blocks);
    let bytes = blocks * usize::from(class) * GRAIN;
    note_taken(bytes);
    crate::stop::charge(bytes);
    first
}

/// Arranges for a flush when the thread ends. False if it is too late for that.
fn watch() -> bool {
    LOCAL.with(|local| {
        if !local.watched.get() {
            let janitors = [&FIRST, &SECOND, &THIRD];
            local.watched.set(janitors.iter().any(|janitor| janitor.try_with(|_| ()).is_ok()));
        }
        local.watched.get()
    })
}

#[inline(never)]
pub(super) fn flush() {
    LOCAL.with(|local| {
        flush_foreign(local);
        let bytes = hand_back(&local.free);
        budget::credit(bytes);
        local.taken.update(|taken| taken.saturating_sub(bytes));
        press(local.freed.take());
    });
}

fn flush_foreign(local: &Local) {
    let blocks = local.shared.take();
    if blocks != 0 {
        hand_back(&local.foreign);
        // They may have emptied segments, which only `settle` returns.
        press(blocks);
    }
}

/// Empties the lists, and gives the bytes that they held.
fn hand_back(lists: &[Cell<*mut Block>; CLASSES]) -> usize {
    let mut bytes = 0;
    for (class, list) in (0..).zip(lists) {
        if let Some(first) = NonNull::new(list.replace(ptr::null_mut())) {
            // SAFETY: the list holds free blocks of this class, and is ours no longer.
            bytes += unsafe { pages::give(class, first) } * usize::from(class) * GRAIN;
        }
    }
    bytes
}

#[cold]
fn give_back() {
    flush();
    LOCAL.with(|local| local.pressure.set(0));
    segments::trim();
}

#[inline]
fn press(blocks: usize) {
    LOCAL.with(|local| local.pressure.set(local.pressure.get().wrapping_add(blocks)));
}

/// Records that a release has freed so many blocks. After many, the lists are scattered, and going
/// through the pages sorts them.
#[inline]
pub(crate) fn note_freed(blocks: usize) {
    let freed = LOCAL.with(|local| {
        local.freed.update(|freed| freed + blocks);
        local.freed.get()
    });
    if freed >= SORT_AFTER {
        sort();
    }
}

/// Counts one freed block. False if [`note_freed`] is due to sort the lists. It calls nothing, so that its caller needs no
/// stack frame.
#[inline]
pub(crate) fn note_freed_quietly() -> bool {
    LOCAL.with(|local| {
        local.freed.update(|freed| freed + 1);
        local.freed.get() < SORT_AFTER
    })
}

#[inline(never)]
fn sort() {
    LOCAL.with(|local| if local.taken.get() > CACHED { flush() } else { local.freed.set(0) });
}

fn note_taken(bytes: usize) {
    LOCAL.with(|local| local.taken.update(|taken| taken.saturating_add(bytes)));
}

/// Records that a thread-shared object has become this thread's own, so that its block will end up in
/// the free lists.
pub(crate) fn note_adopted() {
    note_taken(MAX_SMALL);
    note_freed(1);
}

/// Hands the lists back while they still count against the memory limit of a task, if they may be large or
/// the thread `is_ending`. Otherwise its next task can use them.
pub(crate) fn leave_task(is_ending: bool) {
    let is_much = || is_ending || LOCAL.with(|local| local.taken.get()) > CACHED / 2;
    if crate::stop::memory_limit().is_some() && is_much() {
        flush();
        LOCAL.with(|local| local.taken.set(0));
    }
}

/// Returns memory if this thread has gathered much. Call it when control goes back to the host.
#[inline]
pub fn settle() {
    press(SETTLE_WEIGHT);
    if LOCAL.with(|local| local.pressure.get() > SETTLE_AFTER || !local.watched.get()) {
        settle_now();
    }
}

#[cold]
#[inline(never)]
fn settle_now() {
    watch();
    give_back();
}
