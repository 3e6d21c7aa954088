//! Lean constants that cannot be laid out at compile time.

use super::Obj;
use crate::platform::{Once, SEES_THREADS};
use crate::stack;

/// A constant that is computed at first use, or set by an initialiser. Its value is persistent.
pub struct Constant<T>(Once<T>);

/// What a constant can be: an [`Obj`] or an unboxed number.
pub trait Value: Copy {
    /// # Safety
    /// The value is live.
    unsafe fn persist(self) {}
}

impl Value for Obj {
    unsafe fn persist(self) {
        // SAFETY: the value is live.
        unsafe { self.mark_persistent() }
    }
}

macro_rules! numbers {
    ($($number:ty)*) => { $(impl Value for $number {})* };
}
numbers!(u8 u16 u32 u64 usize f32 f64);

// SAFETY: only persistent values are stored.
unsafe impl<T: Value> Sync for Constant<T> {}

impl<T: Value> Constant<T> {
    /// A constant without a value yet.
    #[expect(clippy::new_without_default, reason = "only statics hold one")]
    pub const fn new() -> Self {
        Constant(Once::new())
    }

    /// Borrows the value, which one thread computes while the others wait.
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

    /// Whether it has been computed.
    #[inline]
    pub fn is_ready(&self) -> bool {
        self.0.get().is_some()
    }

    #[cold]
    #[inline(never)]
    unsafe fn compute(&self, compute: unsafe fn() -> T) -> T {
        let make = || {
            // SAFETY: the caller of `get` vouches for `compute`, whose result is live.
            stack::enter(|| unsafe {
                let value = compute();
                value.persist();
                value
            })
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
