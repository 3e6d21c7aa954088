//! The limits, and what every part of the verifier uses to state a rule.

use crate::code::{Code, Decl, DeclId, Type};

/// How deep blocks may nest.
pub const MAX_NESTING: usize = 4096;
/// How many parameters a declaration may have.
pub const MAX_PARAMS: usize = 4096;
/// How many digits a literal may have.
pub const MAX_DIGITS: usize = 100_000;
/// How deeply a type expression may nest.
pub const MAX_TYPE_DEPTH: u32 = 64;
/// How many parts a type expression may have when it is written out.
pub const MAX_TYPE_SIZE: u32 = 2048;

/// The result of a check, or what is wrong.
pub(super) type Check<T = ()> = Result<T, String>;

macro_rules! require {
    ($condition:expr, $($reason:tt)*) => {
        if !$condition {
            return Err(format!($($reason)*));
        }
    };
}
pub(super) use require;

pub(super) fn find(code: &Code, id: DeclId) -> Check<&Decl> {
    code.decls.get(id.index()).ok_or_else(|| format!("there is no declaration {}", id.0))
}

/// A scalar's own type, and `TObject` for all that is held in a pointer's word.
pub(super) fn class(ty: Type) -> Type {
    if ty.is_scalar() { ty } else { Type::TObject }
}
