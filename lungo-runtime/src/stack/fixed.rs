//! Running on the thread's own stack, on a target where we cannot leave it.
//!
//! The threads that we start ourselves, for `main` and for tasks, are given the full size.

pub(super) use super::size::set_size;
use super::size::wanted;
use super::{pointer};
use crate::platform::Site;
use std::cell::Cell;
use std::thread;

/// Room below the limit, for what runs between two checks and for the panic itself. A small stack
/// keeps half of what it has left.
const RESERVE: usize = 1 << 18;
/// How much is taken to be left of a stack whose end is not known.
const GUESS: usize = 1 << 18;

thread_local! {
    /// The lowest address that recursion may reach, and where it began. Zeros between calls.
    static BOUNDS: Cell<(usize, usize)> = const { Cell::new((0, 0)) };
    static FLOOR: Option<usize> = floor();
}

/// The lowest address of this thread's stack.
fn floor() -> Option<usize> {
    std::cfg_select! {
        any(target_os = "linux", target_os = "android") => {
            let mut attributes = std::mem::MaybeUninit::uninit();
            let (mut floor, mut size) = (std::ptr::null_mut(), 0);
            // SAFETY: the attributes are read and destroyed only if the first call filled them in.
            unsafe {
                if libc::pthread_getattr_np(libc::pthread_self(), attributes.as_mut_ptr()) == 0 {
                    libc::pthread_attr_getstack(attributes.as_ptr(), &mut floor, &mut size);
                    libc::pthread_attr_destroy(attributes.as_mut_ptr());
                }
            }
            (!floor.is_null()).then(|| floor.addr())
        }
        windows => {
            #[link(name = "kernel32")]
            unsafe extern "system" {
                safe fn GetCurrentThreadStackLimits(floor: &mut usize, top: &mut usize);
            }
            let mut floor = 0;
            GetCurrentThreadStackLimits(&mut floor, &mut 0);
            Some(floor)
        }
        all(target_family = "wasm", not(target_feature = "atomics")) => {
            unsafe extern "C" {
                /// The linker defines it.
                static __stack_low: u8;
            }
            Some((&raw const __stack_low).addr())
        }
        _ => { None }
    }
}

#[inline]
pub(super) fn limit() -> usize {
    BOUNDS.get().0
}

/// There is no more to be had.
#[cold]
#[inline(never)]
pub(super) fn make_room(site: Site) {
    let cure = match cfg!(target_family = "wasm") {
        true => "link with a larger `-zstack-size`",
        false => "call it from a thread with a larger stack",
    };
    super::size::overflow(site, BOUNDS.get().1 - limit(), cure)
}

/// Whether the limit is in force.
#[inline]
pub(crate) fn is_entered() -> bool {
    limit() != 0
}

#[inline]
pub(super) fn run<R>(call: impl FnOnce() -> R) -> R {
    struct Outermost;
    impl Drop for Outermost {
        fn drop(&mut self) {
            BOUNDS.set((0, 0));
            crate::heap::settle();
        }
    }

    let _outermost = if is_entered() {
        super::check_unwinding();
        None
    } else {
        bound();
        Some(Outermost)
    };
    call()
}

fn bound() {
    let top = pointer();
    let left = FLOOR.with(|&floor| top.checked_sub(floor?)).unwrap_or(GUESS.min(top));
    let size = wanted().min(left - RESERVE.min(left.div_ceil(2)));
    BOUNDS.set((top - size, top));
}

/// There is no other stack to go to.
#[inline]
pub(crate) fn with_room(_deep: impl FnOnce()) {}

/// The size of its own stack that a thread for Lean code needs, if the usual one will not do.
pub(crate) fn thread_size() -> Option<usize> {
    let size = if usize::BITS < 64 { wanted() / 16 } else { wanted() };
    Some(size.saturating_add(2 * RESERVE))
}

/// Runs `call` on a thread with a stack of the full size, if one can be had.
pub(crate) fn on_roomy_thread<R: Send>(call: impl FnOnce() -> R + Send) -> R {
    if cfg!(target_family = "wasm") {
        return call();
    }
    let mut call = Some(call);
    let joined = thread::scope(|scope| {
        let builder = thread::Builder::new().name("lean-main".into());
        let builder = builder.stack_size(wanted().saturating_add(2 * RESERVE));
        builder.spawn_scoped(scope, || call.take().map(|call| call())).map(|thread| thread.join())
    });
    let result = joined.unwrap_or_else(|_| Ok(call.take().map(|call| call())));
    result.unwrap_or_else(|panic| std::panic::resume_unwind(panic)).expect("it was called")
}
