//! Stacks for a process under `ulimit -v`, which counts address space whether or not it is used.
//!
//! Such a stack maps only the part that a call has reached. It lies halfway down the address space, far from where
//! the system places anything, so the addresses below it stay free. If they are taken after all, the stack ends there.

use crate::platform::{fork, lock};
use std::collections::BTreeMap;
use std::ptr;
use std::sync::{Mutex, MutexGuard};

/// The size of the guard below the mapped part. All addresses here are multiples of it, and it is one of any page.
const GUARD: usize = 1 << 16;

struct Extent {
    /// Where the guard starts.
    mapped: usize,
    /// No other stack lies between this and the base.
    floor: usize,
}

/// By their bases.
static STACKS: Mutex<BTreeMap<usize, Extent>> = Mutex::new(BTreeMap::new());

pub(in crate::stack) struct Growing {
    base: usize,
    floor: usize,
}

fn is_address_space_limited() -> bool {
    let mut limit = libc::rlimit { rlim_cur: libc::RLIM_INFINITY, rlim_max: libc::RLIM_INFINITY };
    // SAFETY: the call only writes `limit`.
    unsafe { libc::getrlimit(libc::RLIMIT_AS, &mut limit) };
    limit.rlim_cur != libc::RLIM_INFINITY
}

/// Maps `start..end` if that is free, and opens all from above its first guard up to `open`.
///
/// # Safety
/// `end..open` is the caller's.
unsafe fn map(start: usize, end: usize, open: usize) -> bool {
    let flags = libc::MAP_PRIVATE | libc::MAP_ANONYMOUS | libc::MAP_STACK;
    // SAFETY: without `MAP_FIXED` nothing is replaced, and only the new mapping and the caller's are changed.
    unsafe {
        let got = libc::mmap(ptr::without_provenance_mut(start), end - start, libc::PROT_NONE, flags, -1, 0);
        let usable = libc::PROT_READ | libc::PROT_WRITE;
        let is_mapped = got.expose_provenance() == start
            && libc::mprotect(got.byte_add(GUARD), open - start - GUARD, usable) == 0;
        if !is_mapped && got != libc::MAP_FAILED {
            libc::munmap(got, end - start);
        }
        is_mapped
    }
}

impl Growing {
    /// A stack of `size` bytes whose `first` are mapped, if one is needed and can be placed.
    pub(super) fn new(size: usize, first: usize) -> Option<Growing> {
        is_address_space_limited().then_some(())?;
        fork::keep_across!(MutexGuard<'static, BTreeMap<usize, Extent>>, lock(&STACKS), drop);
        let (room, mut stacks) = (size.checked_next_multiple_of(GUARD)? + GUARD, lock(&STACKS));
        // The C library lies near the top. Each copy of lungo in the process is likely to start at a place of its own.
        let half = libc::getpid as *const () as usize / 2;
        let mut base = (half - half / 128 * ((&raw const STACKS).addr() / GUARD % 64)) / GUARD * GUARD;
        for (&other, extent) in stacks.iter().rev() {
            if other > base.checked_sub(room)? {
                base = base.min(extent.floor);
            }
        }
        let (floor, mapped) = (base.checked_sub(room)?, base - first.next_multiple_of(GUARD) - GUARD);
        // SAFETY: nothing above the new mapping is opened.
        (floor != 0 && unsafe { map(mapped, base, base) }).then_some(())?;
        stacks.insert(base, Extent { mapped, floor });
        Some(Growing { base, floor })
    }

    #[inline]
    pub(super) fn base(&self) -> usize {
        self.base
    }

    #[inline]
    pub(super) fn floor(&self) -> usize {
        self.floor
    }
}

impl Drop for Growing {
    fn drop(&mut self) {
        let mut stacks = lock(&STACKS);
        if let Some(Extent { mapped, .. }) = stacks.remove(&self.base) {
            // SAFETY: this range is the stack's, and no call is on it.
            unsafe { libc::munmap(ptr::with_exposed_provenance_mut(mapped), self.base - mapped) };
        }
    }
}

/// Makes the stack with this `base` usable down to `address`, which is within its size. False if that is refused.
pub(in crate::stack) fn reach(base: usize, address: usize) -> bool {
    let mut stacks = lock(&STACKS);
    let start = address / GUARD * GUARD - GUARD;
    let Some(extent) = stacks.get_mut(&base).filter(|extent| start < extent.mapped) else {
        return true;
    };
    // SAFETY: the old guard is this stack's.
    let has_grown = unsafe { map(start, extent.mapped, extent.mapped + GUARD) };
    if has_grown {
        extent.mapped = start;
    }
    has_grown
}
