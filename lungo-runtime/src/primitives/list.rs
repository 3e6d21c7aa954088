//! What the compiler calls in place of some functions of `List`. No Lean code names these.

use super::{nat, primitives};
use crate::heap::out_of_memory;
use crate::object::kind::List;
use crate::object::{Nat, Own, Ref};

primitives! {
    all [Computes, Internal, Stops];

    "list.range" [Folds(Range)] => fn range(end: Ref<'_, Nat>, tail: Own) -> Own {
        (0..range_length(end).lend().index()).rfold(tail, |list, number| {
            crate::stop::check();
            Own::ctor(1, [nat::small(number).any(), list])
        })
    }

    /// `List.reverseAux`. It turns round the cells that are not shared.
    "list.reverse_onto" [Folds(ReverseOnto)] => fn reverse_onto(mut list: Own<List>, mut done: Own) -> Own {
        while !list.raw().is_odd() {
            // SAFETY: it is a cell, whose tail is a list. An exclusive one hands over that, and takes `done` for it.
            unsafe {
                let cell = list.raw();
                if cell.is_exclusive() {
                    let rest = Own::from_raw(cell.field(1));
                    cell.set_field(1, done.into_raw());
                    done = core::mem::replace(&mut list, rest).any();
                } else {
                    crate::stop::check();
                    let [head, rest] = list.any().into_fields();
                    (list, done) = (rest.cast(), Own::ctor(1, [head, done]));
                }
            }
        }
        done
    }

    /// The same number, which is small. No memory would hold a longer list.
    "list.range_length" => #[inline] fn range_length(end: Ref<'_, Nat>) -> Own<Nat> {
        nat::small(end.small().unwrap_or_else(|| out_of_memory()))
    }
}
