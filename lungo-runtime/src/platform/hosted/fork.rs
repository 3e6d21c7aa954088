//! Surviving `fork`, after which only the thread that called it is left.

use std::sync::atomic::{AtomicU16, Ordering};

static GENERATION: AtomicU16 = AtomicU16::new(0);

/// A number that changes in the child of a fork, once anything is kept across one.
pub(crate) fn generation() -> u16 {
    GENERATION.load(Ordering::Relaxed)
}

pub(crate) fn note_child() {
    GENERATION.fetch_add(1, Ordering::Relaxed);
}

pub(crate) fn register([_before, _parent, _child]: [extern "C" fn(); 3]) {
    #[cfg(all(unix, not(target_family = "wasm"), not(target_os = "espidf")))]
    // SAFETY: the handlers only take and release our own locks, and do not allocate.
    unsafe {
        libc::pthread_atfork(Some(_before), Some(_parent), Some(_child));
    }
}

/// From now on, holds the locks `$lock` during each fork, so that the child finds them free and what
/// they guard whole. There `$reset` gets them first. Neither may allocate.
macro_rules! keep_across {
    ($guards:ty, $lock:expr, $reset:expr) => {{
        use std::{cell::Cell, mem::ManuallyDrop};
        thread_local! {
            static HELD: ManuallyDrop<Cell<Option<$guards>>> =
                const { ManuallyDrop::new(Cell::new(None)) };
        }
        extern "C" fn before() {
            HELD.with(|held| held.set(Some($lock)));
        }
        extern "C" fn parent() {
            HELD.with(|held| held.set(None));
        }
        extern "C" fn child() {
            $crate::platform::fork::note_child();
            HELD.with(|held| held.take()).into_iter().for_each($reset);
        }
        static REGISTERED: std::sync::Once = std::sync::Once::new();
        REGISTERED.call_once(|| $crate::platform::fork::register([before, parent, child]));
    }};
}

pub(crate) use keep_across;
