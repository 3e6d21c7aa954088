//! Lean constants that cannot be laid out at compile time.

use super::{Obj, Own};
use crate::platform::SEES_THREADS;
use crate::stack;
use crate::stop::{self, Once};

/// A constant that is computed at first use, or set by an initialiser. Its value is persistent.
pub struct Constant<T>(Once<T>);

/// What compiled code gives: an [`Obj`] or an unboxed number.
pub trait Value: Copy {
    /// What a function gives when it returns early.
    const STOPPED: Self;

    /// What releases it.
    ///
    /// # Safety
    /// It is the result of a function, and is given up.
    unsafe fn owner(self) -> Option<Own> {
        None
    }

    /// # Safety
    /// The value is live.
    unsafe fn persist(self) {}
}

impl Value for Obj {
    const STOPPED: Obj = Obj::STOPPED;

    unsafe fn owner(self) -> Option<Own> {
        // SAFETY: the reference is given up.
        Some(unsafe { Own::from_raw(self.or_unit()) })
    }

    unsafe fn persist(self) {
        // SAFETY: the value is live.
        unsafe { self.mark_persistent() }
    }
}

macro_rules! numbers {
    ($($number:ty)*) => { $(impl Value for $number { const STOPPED: Self = 0 as $number; })* };
}
numbers!(u8 u16 u32 u64 usize f32 f64);

/// Runs Rust code for generated code, which polls next.
#[inline]
pub fn shielded<T: Value>(call: impl FnOnce() -> T) -> T {
    stop::shield(call).unwrap_or(T::STOPPED)
}

// SAFETY: only persistent values are stored.
unsafe impl<T: Value> Sync for Constant<T> {}

impl<T: Value> Constant<T> {
    /// A constant without a value yet.
    #[expect(clippy::new_without_default, reason = "only statics hold one")]
    pub const fn new() -> Self {
        Constant(Once::new())
    }

    /// Borrows the value, which one thread computes while the others wait. If that is stopped, this returns
    /// early, and the next caller starts again.
    ///
    /// # Safety
    /// `compute` is safe to call, and returns a new reference.
    #[inline]
    pub unsafe fn get(&self, compute: unsafe fn() -> T) -> T {
        match self.0.get() {
            Some(value) => *value,
            // SAFETY: the caller vouches for `compute`.
            None => unsafe { self.compute(compute) },
        }
    }

    /// [`Constant::get`] for a `compute` that never returns early. Nor does this.
    ///
    /// # Safety
    /// As for that.
    #[inline]
    pub unsafe fn get_surely(&self, compute: unsafe fn() -> T) -> T {
        match self.0.get() {
            Some(value) => *value,
            // SAFETY: the caller vouches for `compute`.
            None => unsafe { self.compute_surely(compute) },
        }
    }

    /// Whether it has been computed.
    #[inline]
    pub fn is_ready(&self) -> bool {
        self.0.get().is_some()
    }

    #[cold]
    #[inline(never)]
    unsafe fn compute(&self, compute: unsafe fn() -> T) -> T {
        let run = || {
            // SAFETY: the caller of `get` vouches for `compute`.
            let value = unsafe { compute() };
            // SAFETY: it is the result of a function.
            (value, unsafe { value.owner() })
        };
        let make = || {
            let (value, owner) = stop::for_all_callers(|| stack::enter(run));
            core::mem::forget(owner);
            value
        };
        // SAFETY: the value is live if `enter` returns.
        shielded(|| unsafe { self.fill(&make) })
    }

    #[cold]
    #[inline(never)]
    unsafe fn compute_surely(&self, compute: unsafe fn() -> T) -> T {
        // SAFETY: the caller of `get_surely` vouches for `compute`, whose result is live.
        stop::aside(|| unsafe { self.fill(&|| stack::roomy(|| stack::enter(|| compute()))) })
    }

    /// # Safety
    /// `make` gives a new reference.
    unsafe fn fill(&self, make: &dyn Fn() -> T) -> T {
        let make = || {
            let value = make();
            // SAFETY: it is live.
            unsafe { value.persist() };
            value
        };
        if SEES_THREADS {
            return self.0.get_or_init(make).copied().unwrap_or_else(make);
        }
        // An interrupt cannot wait for the code that it interrupted. So they race, and the loser's leaks.
        let value = make();
        self.0.get_or_init(|| value).copied().unwrap_or(value)
    }

    /// Stores an initialiser's result, unless there is one already.
    ///
    /// # Safety
    /// `value` is live.
    pub unsafe fn set(&self, value: T) {
        // SAFETY: the value is live.
        unsafe { value.persist() };
        self.0.get_or_init(|| value);
    }

    /// Borrows an initialiser's result.
    #[inline]
    pub fn initialized(&self) -> T {
        *self.0.get().expect("a Lean constant was read before its `initialize` block had run")
    }
}
