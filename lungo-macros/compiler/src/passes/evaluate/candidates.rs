//! The calls that are worth trying to unfold.

use crate::analysis::recursions;
use crate::limits::{VECTOR, evaluate as limits};
use crate::passes::Context;
use crate::primitive::Fold;
use crate::ssa::{Atom, CONS, Data, End, FnId, Function, Id, Op, Role, Static, Table};

/// What a run unfolds calls for. Either also unfolds a call on literals that leaves no code.
#[derive(Clone, Copy, PartialEq)]
pub enum Aim {
    /// To make the indices into small arrays literals.
    Indices,
    /// To be rid of loops that take a few turns, or walk a short literal list.
    ShortLoops,
}

/// What is known of a function that can be unfolded. A callee counts as part of it, but for `is_loop`.
#[derive(Clone, Copy)]
struct Facts {
    uses_array: bool,
    walks_list: bool,
    /// Whether it is a loop that applies no closure.
    is_loop: bool,
    /// Whether it is short, and has only instructions that can be done on literals.
    is_lookup: bool,
}

pub struct Candidates {
    pub aim: Aim,
    facts: Table<FnId, Option<Facts>>,
}

fn uses_array(op: &Op) -> bool {
    op.indexing().is_some() || op.fold() == Some(Fold::ArrayPush)
}

fn branches_on_list(end: &End) -> bool {
    matches!(end, End::Switch(it) if it.arms.iter().any(|arm| arm.0 == CONS))
}

/// The rest of `list`, if that is a literal list which is not empty.
pub fn literal_tail(data: &Data, list: Atom) -> Option<Atom> {
    match data.of(list)? {
        Static::Ctor { ctor: CONS, fields, .. } => Some(fields[1]),
        _ => None,
    }
}

impl Facts {
    fn of(function: &Function, known: &Table<FnId, Option<Facts>>) -> Facts {
        let callees = || function.callees().filter_map(|callee| known[callee]);
        let turns = function.is_loop();
        let is_loop = turns && function.insts().all(|inst| inst.op != Op::Apply);
        let computes = |op: &Op| match *op {
            Op::Call(callee) => known[callee].is_some_and(|it| it.is_lookup),
            Op::Primitive(it) => it.is_function() && !it.updates_first(),
            _ => op.only_reads() || matches!(op, Op::Dec(_)),
        };
        Facts {
            uses_array: function.insts().any(|inst| uses_array(&inst.op))
                || callees().any(|it| it.uses_array),
            walks_list: is_loop && function.blocks.values().any(|it| branches_on_list(&it.end))
                || callees().any(|it| it.walks_list),
            is_loop,
            is_lookup: !turns
                && function.size() <= limits::LOOKUP
                && function.insts().all(|inst| computes(&inst.op)),
        }
    }
}

impl Candidates {
    pub fn new(functions: &Table<FnId, Function>, aim: Aim, context: &Context) -> Candidates {
        let mut facts = functions.beside(None);
        for members in &recursions(functions).members {
            let &[index] = &members[..] else { continue };
            let (id, function) = (FnId::new(index), &functions[FnId::new(index)]);
            if function.role == Role::Inner
                && !context.spares(function)
                && function.size() <= context.limit(limits::SOURCE)
                && function.callees().all(|callee| callee != id)
            {
                facts[id] = Some(Facts::of(function, &facts));
            }
        }
        Candidates { aim, facts }
    }

    /// Whether a call of `id` on `args` may come down to a literal.
    pub fn is_lookup(&self, id: FnId, args: &[Atom]) -> bool {
        self.facts[id].is_some_and(|it| it.is_lookup) && args.iter().all(|it| it.var().is_none())
    }

    /// How many turns to try of a call of `id` on `args`, of which something is known.
    pub fn turns(&self, id: FnId, args: &[Atom], data: &Data) -> Option<usize> {
        let is_short = |&list: &Atom| {
            let tails = std::iter::successors(Some(list), |&it| literal_tail(data, it));
            (1..=limits::CELLS).contains(&tails.skip(1).take(limits::CELLS + 1).count())
        };
        let facts = self.facts[id]?;
        let turns = match self.aim {
            Aim::Indices => facts.uses_array.then_some(VECTOR),
            Aim::ShortLoops if facts.walks_list && args.iter().any(is_short) => Some(limits::CELLS),
            Aim::ShortLoops => facts.is_loop.then_some(limits::TURNS),
        };
        turns.or(self.is_lookup(id, args).then_some(0))
    }
}
