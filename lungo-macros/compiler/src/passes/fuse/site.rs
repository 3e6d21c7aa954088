//! Finds the pairs of calls that could be joined, and says where that is harmless.
//!
//! Joining interleaves the producer and the consumer, and the producer holds its arguments for longer. A pair is joined only
//! if neither change can be observed.

use super::joining::Joined;
use super::producer::Producer;
use crate::analysis::{Effects, Failing};
use crate::limits::fuse as limits;
use crate::passes::owning;
use crate::primitive::Fold;
use crate::ssa::{Atom, Block, Data, End, FnId, Function, Inst, Label, Mode, Op, Table};
use std::collections::HashMap;

/// Two calls in one block, of which the second is the only use of the list that the first makes.
pub struct Site<'a> {
    caller: &'a Function,
    pub label: Label,
    /// The positions of the two calls.
    pub calls: [usize; 2],
    pub callees: [FnId; 2],
    /// The position of the list among the arguments of the second.
    pub place: usize,
}

/// What each function may do.
pub type Known = (Table<FnId, Effects>, Failing);

pub fn sites<'a>(caller: &'a Function, is_fit: &Table<FnId, bool>) -> Vec<Site<'a>> {
    let (uses, mut sites) = (caller.uses(|op| !matches!(op, Op::Dec(_))), Vec::new());
    for (label, block) in caller.blocks.iter() {
        let mut made = HashMap::new();
        for (second, inst) in block.insts.iter().enumerate() {
            let Op::Call(callee) = inst.op else { continue };
            if !is_fit[callee] {
                continue;
            }
            for (place, arg) in inst.args.iter().enumerate() {
                if let Some(&(first, producer)) = made.get(arg)
                    && second - first <= limits::DISTANCE
                {
                    let (calls, callees) = ([first, second], [producer, callee]);
                    sites.push(Site { caller, label, calls, callees, place });
                }
            }
            if let [out] = inst.outs[..]
                && uses[out] == 1
            {
                made.insert(Atom::Var(out), (second, callee));
            }
        }
    }
    sites
}

/// The parameter that each array of `function` is, but for updates.
fn updated_params(function: &Function) -> HashMap<Atom, usize> {
    let params = function.params().iter().enumerate();
    let mut roots = HashMap::from_iter(params.map(|(at, &param)| (Atom::Var(param), at)));
    for inst in function.order().into_iter().flat_map(|label| &function.blocks[label].insts) {
        if let Op::Primitive(primitive) = inst.op
            && primitive.updates_first()
            && let Some(&root) = roots.get(&inst.args[0])
        {
            roots.insert(Atom::Var(inst.outs[0]), root);
        }
    }
    roots
}

/// Whether every way to a block that is a `goal` takes `param` for a number. One way alone shows nothing: with a
/// dependent type, it may be a file on another.
fn is_number_before(function: &Function, param: Atom, goal: impl Fn(&Block) -> bool) -> bool {
    let shows = |inst: &Inst| {
        inst.args.iter().enumerate().any(|(at, &arg)| arg == param && inst.op.takes_number(at))
    };
    let mut is_unshown = function.blocks.beside(false);
    is_unshown[Label::ENTRY] = true;
    function.order().into_iter().all(|label| {
        let block = &function.blocks[label];
        if !is_unshown[label] || block.insts.iter().any(shows) {
            return true;
        }
        block.end.successors().into_iter().for_each(|next| is_unshown[next] = true);
        !goal(block)
    })
}

impl Site<'_> {
    pub fn inst(&self, call: usize) -> &Inst {
        &self.caller.blocks[self.label].insts[self.calls[call]]
    }

    /// Whether the producer starts with nothing gathered.
    pub fn starts_empty(&self, producer: &Producer, data: &Data) -> bool {
        producer.gathers.map(|at| self.inst(0).args[at]).is_none_or(|start| {
            start == Atom::UNIT || data.short_array(start, 0).is_some_and(|all| all.is_empty())
        })
    }

    /// Whether the producer cannot hold `array`: it is a literal, or has been made for the consumer alone.
    fn is_private(&self, array: Atom) -> bool {
        let insts = &self.caller.blocks[self.label].insts[..self.calls[1]];
        let is_new =
            |inst: &Inst| matches!(inst.op.fold(), Some(Fold::EmptyArray | Fold::Replicate));
        array.var().is_none_or(|var| {
            (insts.iter().rev().take(limits::DISTANCE))
                .find(|inst| inst.args.contains(&array) || inst.outs == [var])
                .is_some_and(|inst| inst.outs == [var] && is_new(inst))
        })
    }

    /// The effects from the end of the first call to the end of the second, but for updates of private arrays.
    fn later_effects(&self, consumer: &Function, (effects, failing): &Known) -> Effects {
        let (id, roots) = (self.callees[1], updated_params(consumer));
        let is_private = |array: &Atom| {
            roots.get(array).is_some_and(|&at| {
                self.is_private(self.inst(1).args[at])
                    && owning::turns(consumer, id).all(|args| roots.get(&args[at]) == Some(&at))
            })
        };
        let own = Effects::of_body(consumer, failing, |inst| {
            let all = if inst.op == Op::Call(id) {
                Effects::default()
            } else {
                Effects::of(&inst.op, effects)
            };
            let is_apart = matches!(inst.op, Op::Primitive(it) if it.owns_only_first())
                && is_private(&inst.args[0]);
            Effects { updates: all.updates && !is_apart, ..all }
        });
        own | self.effects_between(effects)
    }

    /// The effects of what the caller does between the two calls.
    fn effects_between(&self, effects: &Table<FnId, Effects>) -> Effects {
        let between = &self.caller.blocks[self.label].insts[self.calls[0] + 1..self.calls[1]];
        between.iter().fold(Effects::default(), |sum, inst| sum | Effects::of(&inst.op, effects))
    }

    /// Whether each turn of the producer is given only numbers and literals, beside what it `gathers`. `modes` are
    /// those of the joined loop.
    fn holds_nothing(
        &self,
        producer: &Function,
        gathers: Option<usize>,
        modes: &[Mode],
        between: Effects,
    ) -> bool {
        let is_number = |at: usize, param: Atom| {
            // The last turn releases what it owns before the consumer goes on, but after what lies between the calls.
            let is_lent = modes[at - usize::from(gathers.is_some_and(|it| it < at))] == Mode::Lent;
            let (id, lasts) = (self.callees[0], is_lent || between.acts || between.updates);
            is_number_before(producer, param, |block| {
                block.end.callee() == Some(id)
                    || block.insts.iter().any(|inst| inst.op == Op::Call(id))
                    || (lasts && matches!(block.end, End::Return(_)))
            })
        };
        let stays_literal = |at: usize, param: Atom| {
            let mut turns = owning::turns(producer, self.callees[0]);
            !self.caller.is_counted(self.inst(0).args[at])
                && turns.all(|args| args[at] == param || !producer.is_counted(args[at]))
        };
        let mut params = producer.params().iter().copied().map(Atom::Var).enumerate();
        params.all(|(at, param)| {
            Some(at) == gathers || is_number(at, param) || stays_literal(at, param)
        })
    }

    /// Panics must be reported in the order that they had. And what the producer now holds for longer must not make
    /// an update copy, or keep a file open or a promise alive while the consumer waits for that to end.
    pub fn is_harmless(
        &self,
        (producer, joined): (&Producer, &Joined),
        functions: &Table<FnId, Function>,
        effects: &Known,
    ) -> bool {
        let first = effects.0[self.callees[0]];
        let later = self.later_effects(&functions[self.callees[1]], effects);
        !first.acts
            && (first.is_pure() || (later.is_pure() && joined.walks_all))
            && (!(later.acts || later.updates)
                || self.holds_nothing(
                    &functions[self.callees[0]],
                    producer.gathers,
                    &joined.function.modes,
                    self.effects_between(&effects.0),
                ))
    }
}
