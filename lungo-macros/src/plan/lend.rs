//! How each argument of a function is passed, and when it may be given objects that are not counted.

use lungo_ir::interface::{Function, Role, Ty, TyId};
use lungo_ir::passing::{self, Proviso};

use super::decide::Decisions;
use crate::model::{Condition, Passing, Type};

/// How `function` takes its parameter at `position`, of type `ty`.
pub fn passing(plan: &Decisions, function: &Function, position: usize, ty: TyId) -> Passing {
    let uncounted = || {
        let provisos =
            plan.boundary.provisos(function, position, plan.retention_of(function)).ok()?;
        let conditions = provisos.into_iter().map(|proviso| match proviso {
            Proviso::Plain(ty) => Condition::Plain(plan.types().of(ty)),
            Proviso::Inert(other) => Condition::Inert(other),
        });
        Some([Condition::PlainResult].into_iter().chain(conditions).collect())
    };
    match (plan.boundary.passing(function, ty), plan.ty(ty)) {
        (passing::Passing::Callback, Ty::Fn { params, effect, result }) => Passing::Callback {
            params: plan.types().all(params),
            outcome: plan.types().outcome(*effect, *result),
        },
        (passing::Passing::Value | passing::Passing::Callback, _) => Passing::Value,
        (passing::Passing::Number, _) => Passing::Number,
        (passing::Passing::MovedHandle, _) => Passing::MovedHandle,
        (passing::Passing::BorrowedHandle, _) => Passing::BorrowedHandle(uncounted()),
        (passing::Passing::Lent, _) => Passing::Lent(uncounted()),
    }
}

/// Whether `function` is under the option `keep`.
pub fn is_kept(plan: &Decisions, function: &Function) -> bool {
    function.role == Role::Export
        && plan.options.keep.iter().any(|it| it.value() == function.name.text)
}

/// `result` with a `Kept` inside its `Option`s and `Result`s.
pub fn kept(result: Type) -> Type {
    match result {
        Type::Option(value) => Type::Option(Box::new(kept(*value))),
        Type::Result { ok, error } => Type::Result { ok: Box::new(kept(*ok)), error },
        value => Type::Kept(Box::new(value)),
    }
}
