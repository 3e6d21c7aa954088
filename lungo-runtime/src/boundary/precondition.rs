//! The error of a call whose arguments do not meet a precondition.

use super::handle::Handle;
use super::repr::take;
use crate::IoError;
use crate::object::{Own, Shared};
use alloc::vec::Vec;
use core::any::TypeId;
use core::fmt;

/// A Lean function was not called, because its arguments fail a proposition that it requires.
#[derive(Clone)]
pub struct Precondition {
    function: &'static str,
    proposition: &'static str,
    /// The handles that the call took by value, each with its Rust type.
    unused: Vec<(TypeId, Shared)>,
}

/// The error for a call of `function` whose arguments fail `proposition`.
#[cold]
pub fn refuse(function: &'static str, proposition: &'static str) -> Precondition {
    Precondition { function, proposition, unused: Vec::new() }
}

/// Lets a call go on only if the initialisers ended as `outcome` without an error.
#[inline]
#[track_caller]
pub fn started(outcome: Result<(), IoError>) {
    #[cold]
    #[track_caller]
    fn fail(error: &IoError) -> ! {
        panic!("a Lean initialiser failed: {error}")
    }
    if let Err(error) = &outcome {
        fail(error);
    }
}

impl Precondition {
    /// The Lean name of the function or constructor.
    pub fn function(&self) -> &'static str {
        self.function
    }

    /// The proposition that is false, as Lean prints it.
    pub fn proposition(&self) -> &'static str {
        self.proposition
    }

    /// Takes back the next handle of type `T` that the refused call took by value, unchanged.
    pub fn recover<T: Handle>(&mut self) -> Option<T> {
        let position = self.unused.iter().position(|(ty, _)| *ty == TypeId::of::<T>())?;
        // SAFETY: `with_unused` stored the object of a `T`.
        Some(unsafe { take::<T::Repr>(self.unused.remove(position).1.into_own()) })
    }

    /// Stores a handle for [`Precondition::recover`].
    ///
    /// # Safety
    /// `object` is that of a `T`.
    #[doc(hidden)]
    #[must_use]
    pub unsafe fn with_unused<T: Handle>(mut self, object: Own) -> Self {
        self.unused.push((TypeId::of::<T>(), object.share()));
        self
    }
}

impl PartialEq for Precondition {
    fn eq(&self, other: &Self) -> bool {
        (self.function, self.proposition) == (other.function, other.proposition)
    }
}

impl Eq for Precondition {}

impl fmt::Debug for Precondition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Precondition")
            .field("function", &self.function)
            .field("proposition", &self.proposition)
            .finish_non_exhaustive()
    }
}

impl fmt::Display for Precondition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` requires `{}`", self.function, self.proposition)
    }
}

impl core::error::Error for Precondition {}
