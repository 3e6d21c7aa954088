//! The arguments of one call, in each of the ways in which a program can hold them.

use std::cell::{Cell, RefCell};
use std::thread;

use crate::boundary::generated::{Repr, is_inert, lend};
use crate::boundary::{Handle, Keep, Kept, Shared};
use crate::object::{Own, Ref};

/// Who else has the arguments of a call.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Holding {
    /// No one, so Lean may update them in place.
    Alone,
    /// The test has a reference to each.
    Shared,
    /// Each is a `Kept`, or a handle that two threads have read. So the call may get objects that are not counted.
    Kept,
}

pub(super) const WAYS: [Holding; 3] = [Holding::Alone, Holding::Shared, Holding::Kept];

thread_local! {
    /// Whether the test wants the arguments of the next call. Those of a call inside that one may not be counted.
    static IS_WAITING: Cell<bool> = const { Cell::new(false) };
    /// The arguments that must have come out of the call unchanged, with their positions.
    static HELD: RefCell<Vec<(usize, Own)>> = const { RefCell::new(Vec::new()) };
}

/// The arguments of one call.
pub struct Arguments {
    values: std::vec::IntoIter<Own>,
    holding: Holding,
}

impl Arguments {
    #[inline]
    pub(super) fn new(values: Vec<Own>, holding: Holding) -> Self {
        IS_WAITING.set(holding == Holding::Shared);
        Arguments { values: values.into_iter(), holding }
    }

    /// The next, as Rust has it.
    ///
    /// # Safety
    /// `R` converts its type.
    pub unsafe fn take<R: Repr>(&mut self) -> R::Value {
        // SAFETY: the next argument has the Lean type that `R` converts.
        unsafe { R::take(self.values.next().expect("a sample has each argument")) }
    }

    /// Whether to keep or share them before the call.
    #[inline]
    pub fn are_kept(&self) -> bool {
        self.holding == Holding::Kept
    }
}

/// Whether the test wants to hold on to the arguments of the next call.
#[inline]
pub fn is_sharing() -> bool {
    IS_WAITING.get()
}

/// In a test build, each generated function shows its converted arguments here, with their positions.
#[inline]
pub fn share(args: &[(usize, Ref<'_>)]) {
    if IS_WAITING.take() {
        HELD.set(args.iter().map(|(position, arg)| (*position, arg.to_own())).collect());
    }
}

/// Holds what the argument `kept` at `position` is after the call.
pub fn reread<R: Repr<Value: Keep>>(position: usize, kept: &Kept<R::Value>) {
    // SAFETY: the objects are counted.
    let object = unsafe { lend::<R>(kept, false, |_| unreachable!("it is kept")) };
    HELD.with_borrow_mut(|held| held.push((position, object)));
}

/// `handle`, once it is shared and another thread has read it. The next read makes its uncounted copy.
pub fn contended<T: Handle>(handle: T) -> T {
    let shared = Shared::new(handle);
    // A target without threads has no such copies.
    thread::scope(|scope| drop(thread::Builder::new().spawn_scoped(scope, || is_inert(&*shared))));
    shared.into_inner()
}

/// Ends a call, and gives the arguments that were held.
#[inline]
pub(super) fn take_held() -> Vec<(usize, Own)> {
    IS_WAITING.set(false);
    HELD.take()
}
