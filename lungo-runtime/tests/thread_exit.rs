//! A thread that ends gives back its stack and its free lists, also where Rust frees every thread-local.

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicIsize, Ordering::Relaxed};
use std::thread;

use lungo_rt::__private::{Own, Str, stack};

struct Counting;

#[global_allocator]
static ALLOCATOR: Counting = Counting;
/// Segments of the heap, and the record of each stack, are among these.
static BLOCKS: AtomicIsize = AtomicIsize::new(0);

// SAFETY: `System` does the work.
unsafe impl GlobalAlloc for Counting {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        BLOCKS.fetch_add(1, Relaxed);
        // SAFETY: the caller's promise.
        unsafe { System.alloc(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        BLOCKS.fetch_sub(1, Relaxed);
        // SAFETY: the caller's promise.
        unsafe { System.dealloc(block, layout) }
    }
}

/// Uses a stack, and leaves a few blocks of many sizes in the free lists.
fn work() {
    stack::enter(|| {
        drop(Vec::from_iter((0..60).map(|words| Own::<Str>::from_text(&"8 bytes.".repeat(words)))))
    });
}

/// Works again while its thread exits.
struct Late;

impl Drop for Late {
    fn drop(&mut self) {
        work();
    }
}

thread_local! {
    static BEFORE: Late = const { Late };
    static AFTER: Late = const { Late };
}

#[test]
fn threads_that_end_leave_nothing() {
    let run = |is_late: bool| {
        let life = move || {
            if is_late {
                BEFORE.with(|_| ());
            }
            work();
            if is_late {
                AFTER.with(|_| ());
            }
        };
        thread::spawn(life).join().unwrap();
    };
    for is_late in [false, true] {
        run(is_late);
        let before = BLOCKS.load(Relaxed);
        (0..100).for_each(|_| run(is_late));
        let left = BLOCKS.load(Relaxed) - before;
        assert!(left < 10, "{left} blocks; late: {is_late}");
    }
}
