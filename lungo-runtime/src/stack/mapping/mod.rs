//! The memory of a Lean stack. It is mapped whole, unless the process's address space is limited.

std::cfg_select! {
    all(target_os = "linux", target_pointer_width = "64") => {
        mod growing;
        use growing::Growing;
        pub(super) use growing::reach;
    }
    _ => {
        /// Every stack is mapped whole.
        pub(super) fn reach(_base: usize, _address: usize) -> bool {
            true
        }
    }
}

use corosensei::stack::{DefaultStack, Stack};
use std::io;

pub(super) enum Mapping {
    Whole(DefaultStack),
    #[cfg(all(target_os = "linux", target_pointer_width = "64"))]
    Growing(Growing),
}

impl Mapping {
    /// A stack of `size` bytes. Below the `first`, each part needs a call of [`reach`] before it is used.
    pub(super) fn new(size: usize, _first: usize) -> io::Result<Mapping> {
        #[cfg(all(target_os = "linux", target_pointer_width = "64"))]
        if let Some(stack) = Growing::new(size, _first) {
            return Ok(Mapping::Growing(stack));
        }
        DefaultStack::new(size).map(Mapping::Whole)
    }

    pub(super) fn base(&self) -> usize {
        match self {
            Mapping::Whole(stack) => stack.base().get(),
            #[cfg(all(target_os = "linux", target_pointer_width = "64"))]
            Mapping::Growing(stack) => stack.base(),
        }
    }

    #[inline]
    pub(super) fn run<R>(&mut self, call: impl FnOnce() -> R) -> R {
        std::cfg_select! {
            all(target_os = "linux", target_pointer_width = "64") => corosensei::on_stack(self, call),
            _ => {
                let Mapping::Whole(stack) = self;
                corosensei::on_stack(stack, call)
            }
        }
    }
}

#[cfg(all(target_os = "linux", target_pointer_width = "64"))]
// SAFETY: either kind is aligned, has a guard page below it, and is larger than the least size.
unsafe impl Stack for Mapping {
    #[inline]
    fn base(&self) -> corosensei::stack::StackPointer {
        Mapping::base(self).try_into().expect("a stack is not at address zero")
    }

    #[inline]
    fn limit(&self) -> corosensei::stack::StackPointer {
        match self {
            Mapping::Whole(stack) => stack.limit(),
            Mapping::Growing(stack) => stack.floor().try_into().expect("nor is its end"),
        }
    }
}
