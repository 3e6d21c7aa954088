//! Thunks and `ST.Ref`s.

use super::primitives;
use crate::object::kind::Function;
use crate::object::{Own, Ref, Stoppable, Thunk, Var};

primitives! {
    all [Stores];

    "lean_mk_thunk" [Acts] => #[inline] fn thunk(closure: Own<Function<1>>) -> Stoppable<Thunk> {
        Own::delayed(closure).into()
    }

    "lean_thunk_pure" [Acts] => #[inline] fn thunk_pure(value: Own) -> Stoppable<Thunk> {
        Own::evaluated(value).into()
    }

    "lean_thunk_get_own" => #[inline] fn thunk_get(thunk: Ref<'_, Thunk>) -> Stoppable {
        thunk.force()
    }

    "lean_st_mk_ref" [Acts] => #[inline] fn var(value: Own) -> Stoppable<Var> { Own::holding(value).into() }
    "lean_st_ref_get" [Acts] => #[inline] fn get(var: Ref<'_, Var>) -> Stoppable { var.get() }
    "lean_st_ref_take" [Acts] => #[inline] fn take(var: Ref<'_, Var>) -> Stoppable { var.take() }
    "lean_st_ref_swap" [Acts] => #[inline] fn swap(var: Ref<'_, Var>, value: Own) -> Stoppable { var.swap(value) }
    "lean_st_ref_set" | "lean_st_ref_put" [Acts] => #[inline] fn set(var: Ref<'_, Var>, value: Own) -> Stoppable { var.set(value) }

    "lean_st_ref_ptr_eq" [Acts] => #[inline] fn ptr_eq(a: Ref<'_, Var>, b: Ref<'_, Var>) -> bool {
        a.raw() == b.raw()
    }
}
