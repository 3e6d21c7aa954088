//! Advice to the processor and the kernel. It changes speed only.

use std::ptr::NonNull;

/// The size and alignment of a huge page.
pub(super) const HUGE: usize = 1 << 21;

/// Starts loading the memory at any address.
#[inline(always)]
pub(crate) fn prefetch<T>(_address: *const T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: a prefetch never faults.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(_address.cast());
    }
}

/// Asks for huge pages in an allocation, which makes page faults and address translation cheaper.
pub(super) fn want_huge_pages(_start: NonNull<u8>, _len: usize) {
    #[cfg(target_os = "linux")]
    // SAFETY: this advice leaves the contents of any range alone.
    unsafe {
        libc::madvise(_start.as_ptr().cast(), _len, libc::MADV_HUGEPAGE);
    }
}
