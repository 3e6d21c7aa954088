//! The list that `List.range` makes. The compiler finds its loop, and no Lean code names these.

use super::{nat, primitives};
use crate::heap::out_of_memory;
use crate::object::{Nat, Own, Ref};

primitives! {
    all [Computes, Internal, Stops];

    "list.range" [Folds(Range)] => fn range(end: Ref<'_, Nat>, tail: Own) -> Own {
        (0..range_length(end).lend().index()).rfold(tail, |list, number| {
            crate::stop::check();
            Own::ctor(1, [nat::small(number).any(), list])
        })
    }

    /// The same number, which is small. No memory would hold a longer list.
    "list.range_length" => #[inline] fn range_length(end: Ref<'_, Nat>) -> Own<Nat> {
        nat::small(end.small().unwrap_or_else(|| out_of_memory()))
    }
}
