//! Leaving a full stack at once.
//!
//! Unwinding the thirty million frames of a runaway recursion takes twenty times as long as making
//! them. Generated frames have nothing to drop, so the panic skips them: each `enter` marks its place
//! with a frame that saves the callee's registers, and the panic is raised as if from there. Targets
//! without the few instructions for that unwind every frame.

std::cfg_select! {
    all(target_os = "linux", target_pointer_width = "64", any(target_arch = "x86_64", target_arch = "aarch64")) => {
        pub(super) use marks::{marked, panic_at_mark};

        mod marks;
    }
    _ => {
        #[inline]
        pub(super) fn marked<R>(call: impl FnOnce() -> R) -> R {
            call()
        }

        pub(super) unsafe fn panic_at_mark(_panic: fn() -> !, _live: std::ops::Range<usize>) {}
    }
}
