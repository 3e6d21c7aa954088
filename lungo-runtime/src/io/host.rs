//! The Lean definitions that primitives call back, and the results of `IO` actions.

use super::IoError;
use crate::object::{Obj, Own, Scalar, Str};
use crate::primitives::Input;

type Unary = unsafe fn(Obj) -> Obj;
/// Takes the code and the details.
pub(super) type Plain = unsafe fn(u32, Obj) -> Obj;
/// Takes the file name, the code and the details.
pub(super) type WithFile = unsafe fn(Obj, u32, Obj) -> Obj;

/// One program's compiled `@[export]` definitions, by symbol. Each owns its arguments.
///
/// Whoever hands a `Host` to this crate, which only unsafe functions accept, vouches for that.
#[expect(missing_docs, reason = "Lean documents them")]
pub struct Host {
    pub lean_io_error_to_string: Unary,
    pub lean_mk_io_error_already_exists: Plain,
    pub lean_mk_io_error_already_exists_file: WithFile,
    pub lean_mk_io_error_eof: Unary,
    pub lean_mk_io_error_hardware_fault: Plain,
    pub lean_mk_io_error_illegal_operation: Plain,
    pub lean_mk_io_error_inappropriate_type: Plain,
    pub lean_mk_io_error_inappropriate_type_file: WithFile,
    pub lean_mk_io_error_interrupted: WithFile,
    pub lean_mk_io_error_invalid_argument: Plain,
    pub lean_mk_io_error_invalid_argument_file: WithFile,
    pub lean_mk_io_error_no_file_or_directory: WithFile,
    pub lean_mk_io_error_no_such_thing: Plain,
    pub lean_mk_io_error_no_such_thing_file: WithFile,
    pub lean_mk_io_error_other_error: Plain,
    pub lean_mk_io_error_permission_denied: Plain,
    pub lean_mk_io_error_permission_denied_file: WithFile,
    pub lean_mk_io_error_protocol_error: Plain,
    pub lean_mk_io_error_resource_busy: Plain,
    pub lean_mk_io_error_resource_exhausted: Plain,
    pub lean_mk_io_error_resource_exhausted_file: WithFile,
    pub lean_mk_io_error_resource_vanished: Plain,
    pub lean_mk_io_error_time_expired: Plain,
    pub lean_mk_io_error_unsatisfied_constraints: Plain,
    pub lean_mk_io_error_unsupported_operation: Plain,
    pub lean_mk_io_user_error: Unary,
    pub lean_stream_of_handle: Unary,
}

impl Input for &'static Host {
    type Raw = Self;

    #[inline]
    unsafe fn from_raw(raw: Self) -> Self {
        raw
    }
}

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

impl Host {
    /// The result of an `IO` action.
    pub(crate) fn result(&self, result: Result<impl Boxed, impl Into<IoError>>) -> Own {
        result.map_or_else(|error| Own::ctor(1, [self.error(error)]), ok)
    }

    /// The result of the `IO` action `action`, in which `?` works.
    pub(crate) fn attempt<T: Boxed>(&self, action: impl FnOnce() -> Result<T, IoError>) -> Own {
        self.result(action())
    }

    /// An `IO.Error`.
    pub(crate) fn error(&self, error: impl Into<IoError>) -> Own {
        // SAFETY: it was vouched for when it entered this crate.
        unsafe { error.into().to_lean(self) }
    }
}
