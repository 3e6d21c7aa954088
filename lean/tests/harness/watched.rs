//! A global allocator that shows misuse of memory, on any target and at nearly full speed. Test programs
//! include this file. With lungo-rt's feature `unpooled`, each Lean object is one of its blocks.
//!
//! A freed block is overwritten and held back for a while, so a later read finds no sense in it, and a
//! later write or a second free is seen.

use std::alloc::{GlobalAlloc, Layout, System};
use std::ptr::null_mut;
use std::sync::Mutex;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

const POISON: u8 = 0xD8;
/// How many bytes are held back.
const HELD_BYTES: usize = 32 << 20;

/// What comes just before each block.
#[repr(C, align(16))]
struct Record {
    layout: Layout,
    is_live: bool,
    next: *mut Record,
}

/// The count of live blocks, and the queue of freed ones.
struct Blocks {
    live: usize,
    oldest: *mut Record,
    newest: *mut Record,
    held_bytes: usize,
}

// SAFETY: the records are reached only under the lock.
unsafe impl Send for Blocks {}

struct Watched(Mutex<Blocks>);

#[global_allocator]
static WATCHED: Watched =
    Watched(Mutex::new(Blocks { live: 0, oldest: null_mut(), newest: null_mut(), held_bytes: 0 }));

/// How many blocks have been allocated, and at which count to use the `Cancel`.
static ALLOCATIONS: AtomicUsize = AtomicUsize::new(0);
static DUE: AtomicUsize = AtomicUsize::new(usize::MAX);
static CANCEL: Mutex<Option<lungo_rt::Cancel>> = Mutex::new(None);

/// The layout of a block with its record, and where the block starts in that.
fn with_record(layout: Layout) -> (Layout, usize) {
    Layout::new::<Record>().extend(layout).unwrap()
}

impl Blocks {
    /// Really frees blocks until so many bytes are held, and aborts if one has been written to.
    fn drain(&mut self, limit: usize) {
        while self.held_bytes > limit {
            // SAFETY: the queue is not empty, and holds records of blocks that the system has not got back.
            unsafe {
                let Record { layout, next, .. } = self.oldest.read();
                let (block, (whole, start)) = (self.oldest.add(1).cast::<u8>(), with_record(layout));
                if std::slice::from_raw_parts(block, layout.size()).iter().any(|&it| it != POISON) {
                    std::process::abort();
                }
                (self.oldest, self.held_bytes) = (next, self.held_bytes - whole.size());
                System.dealloc(block.sub(start), whole);
            }
        }
    }
}

// SAFETY: each block is part of one of the system's, which has room and alignment for it.
unsafe impl GlobalAlloc for Watched {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        let (whole, start) = with_record(layout);
        if ALLOCATIONS.fetch_add(1, Relaxed) == DUE.load(Relaxed) {
            CANCEL.lock().unwrap().iter().for_each(lungo_rt::Cancel::cancel);
        }
        // SAFETY: the size is not zero, and the record fits before `start`.
        unsafe {
            let base = System.alloc(whole);
            if base.is_null() {
                return base;
            }
            let record = Record { layout, is_live: true, next: null_mut() };
            base.add(start).cast::<Record>().sub(1).write(record);
            self.0.lock().unwrap().live += 1;
            base.add(start)
        }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        let mut blocks = self.0.lock().unwrap();
        // SAFETY: `alloc` made the block, with a record before it.
        unsafe {
            let record = block.cast::<Record>().sub(1);
            if !std::mem::take(&mut (*record).is_live) || (*record).layout != layout {
                std::process::abort();
            }
            block.write_bytes(POISON, layout.size());
            *if blocks.held_bytes == 0 { &mut blocks.oldest } else { &mut (*blocks.newest).next } = record;
            blocks.newest = record;
        }
        blocks.live -= 1;
        blocks.held_bytes += with_record(layout).0.size();
        blocks.drain(HELD_BYTES);
    }
}

/// How many blocks are in use. It aborts if one that is not has been written to.
pub fn live_blocks() -> usize {
    let mut blocks = WATCHED.0.lock().unwrap();
    blocks.drain(0);
    blocks.live
}

/// Runs `call`, and cancels it after so many allocations. Gives how many it made.
#[allow(dead_code, reason = "not every program stops calls")]
pub fn cancel_after<T>(count: usize, call: impl FnOnce() -> T) -> (Result<T, lungo_rt::Stopped>, usize) {
    let cancel = lungo_rt::Cancel::new();
    *CANCEL.lock().unwrap() = Some(cancel.clone());
    let mut start = 0;
    let outcome = lungo_rt::Limits::new().cancel(&cancel).run(|| {
        start = ALLOCATIONS.load(Relaxed);
        DUE.store(start.saturating_add(count), Relaxed);
        call()
    });
    DUE.store(usize::MAX, Relaxed);
    (outcome, ALLOCATIONS.load(Relaxed) - start)
}
