//! Limits the size of a value that is copied from Lean to Rust.
//!
//! A Lean value may share its parts, and the copy cannot. So a tree of 41 objects, each of which refers twice to the
//! next, has a copy too large for any memory. Each conversion reports how much it allocates. Now and then the sum is
//! counted against the limits of the call, and once it is large, the value is measured to see whether the whole could
//! fit.

use crate::heap::budget;
use crate::object::{Extent, Obj, Ref};
use crate::platform::process;
use crate::stop::{self, Stopped};
use std::cell::Cell;

/// After so many bytes, the limits are looked at.
const STRIDE: usize = 1 << 16;
/// After so many, the value is measured.
const LARGE: usize = 1 << 26;
/// A copy that is this many times its original has been multiplied by sharing.
const BLOWN_UP: usize = 8;

struct Copy {
    /// The outermost value that is being copied.
    root: Cell<Option<Obj>>,
    /// The bytes since the limits were looked at, and those that were counted then.
    recent: Cell<usize>,
    counted: Cell<usize>,
    /// Once measured: at how many bytes to give up.
    ceiling: Cell<Option<usize>>,
}

thread_local! {
    static COPY: Copy = const {
        Copy { root: Cell::new(None), recent: Cell::new(0), counted: Cell::new(0), ceiling: Cell::new(None) }
    };
}

/// Ends the outermost copy. Rust frees it unseen, so it stops counting.
struct Root;

impl Drop for Root {
    #[inline]
    fn drop(&mut self) {
        COPY.with(|copy| {
            copy.root.set(None);
            copy.recent.set(0);
            if copy.counted.get() != 0 {
                copy.ceiling.set(None);
                budget::credit(copy.counted.take());
            }
        });
    }
}

/// Runs `convert`, which copies `object` and takes so many `bytes` besides those of the parts.
#[inline]
pub(super) fn copying<T>(object: Ref<'_>, bytes: usize, convert: impl FnOnce() -> T) -> T {
    let _root = COPY.with(|copy| {
        copy.root.get().is_none().then(|| {
            copy.root.set(Some(object.raw()));
            Root
        })
    });
    spend(bytes);
    convert()
}

/// Notes more bytes of the copy that is being made.
#[inline]
pub(super) fn spend(bytes: usize) {
    let recent = COPY.with(|copy| {
        copy.recent.update(|recent| recent.saturating_add(bytes));
        copy.recent.get()
    });
    if recent > STRIDE {
        COPY.with(review);
    }
}

#[cold]
#[inline(never)]
fn review(copy: &Copy) {
    stop::check();
    let recent = copy.recent.take().min(isize::MAX as usize);
    budget::claim(recent);
    let total = copy.counted.get().saturating_add(recent);
    copy.counted.set(total);
    let Some(root) = copy.root.get().filter(|_| total > LARGE) else { return };
    // SAFETY: the root is lent for as long as it is set.
    let measure = || Extent::of(unsafe { Ref::from_raw(root) });
    let ceiling = copy.ceiling.get().unwrap_or_else(|| ceiling(measure()));
    copy.ceiling.set(Some(ceiling));
    if total > ceiling {
        stop::refuse(Stopped::Memory);
        panic!(
            "this Lean value shares its parts, and its copy in Rust would not fit in memory; to leave it on Lean's \
             heap, list the function under `keep`, or the type under `handles`"
        );
    }
}

/// A part that stays on Lean's heap is measured too. So even a hopeless value is given up only once its copy has
/// outgrown it.
fn ceiling(Extent { shared, unshared }: Extent) -> usize {
    let needed = unshared.saturating_mul(2);
    let fits = || {
        process::physical_memory().is_none_or(|bytes| needed as u64 <= bytes)
            && std::hint::black_box(&mut Vec::<u8>::new()).try_reserve_exact(needed).is_ok()
    };
    let most = shared.saturating_mul(BLOWN_UP);
    if unshared <= most || fits() { usize::MAX } else { most }
}
