//! The results of `IO` actions.

use super::IoError;
use crate::object::{Own, Scalar, Str};

/// A Rust value that stands for a Lean value.
pub(crate) trait Boxed {
    fn boxed(self) -> Own;
}

impl<K> Boxed for Own<K> {
    fn boxed(self) -> Own {
        self.any()
    }
}

impl Boxed for () {
    fn boxed(self) -> Own {
        Own::UNIT
    }
}

impl Boxed for bool {
    fn boxed(self) -> Own {
        Own::tagged(usize::from(self))
    }
}

impl Boxed for u32 {
    fn boxed(self) -> Own {
        self.to_own()
    }
}

impl Boxed for u64 {
    fn boxed(self) -> Own {
        self.to_own()
    }
}

impl Boxed for &str {
    fn boxed(self) -> Own {
        Own::<Str>::from_text(self).any()
    }
}

impl<T: Boxed> Boxed for Option<T> {
    fn boxed(self) -> Own {
        Own::option(self.map(T::boxed))
    }
}

impl<A: Boxed, B: Boxed> Boxed for (A, B) {
    fn boxed(self) -> Own {
        Own::ctor(0, [self.0.boxed(), self.1.boxed()])
    }
}

/// The result of an `IO` action that succeeded.
pub(crate) fn ok(value: impl Boxed) -> Own {
    Own::ctor(0, [value.boxed()])
}

/// The result of an `IO` action.
pub(crate) fn result(outcome: Result<impl Boxed, impl Into<IoError>>) -> Own {
    outcome.map_or_else(|error| Own::ctor(1, [error.into().lay_out()]), ok)
}
