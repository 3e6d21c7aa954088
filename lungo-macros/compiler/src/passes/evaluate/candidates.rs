//! The calls that are worth trying to unfold.

use crate::analysis::recursions;
use crate::limits::evaluate as limits;
use crate::passes::Context;
use crate::primitive::Fold;
use crate::ssa::{Atom, CONS, Data, End, FnId, Function, Id, Op, Role, Static, Table};

/// For each function that can be unfolded, what it or one of its callees does.
pub struct Candidates {
    uses_array: Table<FnId, bool>,
    walks_list: Table<FnId, bool>,
    /// Whether it is itself a loop that applies no closure.
    is_loop: Table<FnId, bool>,
}

fn has_access(function: &Function) -> bool {
    function.insts().any(|it| it.op.indexing().is_some() || it.op.fold() == Some(Fold::ArrayPush))
}

fn branches_on_list(function: &Function) -> bool {
    let has_cell =
        |end: &End| matches!(end, End::Switch(it) if it.arms.iter().any(|arm| arm.0 == CONS));
    function.blocks.values().any(|block| has_cell(&block.end))
}

/// The rest of `list`, if that is a literal list which is not empty.
pub fn literal_tail(data: &Data, list: Atom) -> Option<Atom> {
    match data.of(list)? {
        Static::Ctor { ctor: CONS, fields, .. } => Some(fields[1]),
        _ => None,
    }
}

impl Candidates {
    pub fn new(functions: &Table<FnId, Function>, context: &Context) -> Candidates {
        let [uses_array, walks_list, is_loop] = [(); 3].map(|()| functions.beside(false));
        let mut all = Candidates { uses_array, walks_list, is_loop };
        for members in &recursions(functions).members {
            let &[index] = &members[..] else { continue };
            let (id, function) = (FnId::new(index), &functions[FnId::new(index)]);
            if function.role == Role::Inner
                && !context.spares(function)
                && function.size() <= context.limit(limits::SOURCE)
                && function.callees().all(|callee| callee != id)
            {
                all.uses_array[id] =
                    has_access(function) || function.callees().any(|it| all.uses_array[it]);
                all.is_loop[id] = function.tail_callees().next().is_some()
                    && function.insts().all(|inst| inst.op != Op::Apply);
                all.walks_list[id] = all.is_loop[id] && branches_on_list(function)
                    || function.callees().any(|it| all.walks_list[it]);
            }
        }
        all
    }

    /// Whether some call of `id` may be worth trying.
    pub fn may_gain(&self, id: FnId) -> bool {
        self.uses_array[id] || self.walks_list[id] || self.is_loop[id]
    }

    pub fn uses_array(&self, id: FnId) -> bool {
        self.uses_array[id]
    }

    pub fn is_loop(&self, id: FnId) -> bool {
        self.is_loop[id]
    }

    /// Whether `id` may walk one of `args` that is a short literal list.
    pub fn walks_literal(&self, id: FnId, args: &[Atom], data: &Data) -> bool {
        let is_short = |&list: &Atom| {
            let tails = std::iter::successors(Some(list), |&it| literal_tail(data, it));
            (1..=limits::CELLS).contains(&tails.skip(1).take(limits::CELLS + 1).count())
        };
        self.walks_list[id] && args.iter().any(is_short)
    }
}
