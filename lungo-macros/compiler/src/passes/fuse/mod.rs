//! Joins a function that makes a list and one that only walks it into one loop, so that the list is never built.
//!
//! One run joins pairs. The result makes or walks a list in its turn, so a few runs join a long pipeline.
//!
//! | File | Job |
//! |---|---|
//! | `producer` | What each turn of a function adds to the list that it makes |
//! | `joining` | Writes the joined loop |
//!
//! Joining interleaves the two, and the producer holds its arguments for longer. `Site::is_harmless` says when neither
//! can be noticed.

mod joining;
mod producer;

use super::{Context, owning};
use crate::analysis::{Effects, Failing};
use crate::limits::fuse as limits;
use crate::primitive::{Fold, Kind};
use crate::ssa::{
    Atom, Block, Data, End, FnId, Function, Inst, Label, Mode, Op, Program, Role, Table,
};
use joining::Joined;
use producer::Producer;
use std::collections::HashMap;

/// Two calls in one block, of which the second is the only use of the list that the first makes.
struct Site<'a> {
    caller: &'a Function,
    label: Label,
    /// The positions of the two calls.
    calls: [usize; 2],
    callees: [FnId; 2],
    /// The position of the list among the arguments of the second.
    place: usize,
}

/// What each function may do.
type Known = (Table<FnId, Effects>, Failing);

/// A joined loop as its callers need to know it.
#[derive(Clone)]
struct Callee {
    id: FnId,
    modes: Vec<Mode>,
    /// The position of the producer's argument that it does not take.
    gathers: Option<usize>,
}

fn is_recursive(function: &Function, id: FnId) -> bool {
    function.role == Role::Inner
        && function.tail_callees().all(|callee| callee == id)
        && function.callees().chain(function.tail_callees()).any(|callee| callee == id)
}

fn sites<'a>(caller: &'a Function, is_fit: &Table<FnId, bool>) -> Vec<Site<'a>> {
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
        let Op::Primitive(primitive) = inst.op else { return false };
        let mut operands = primitive.params().iter().zip(&inst.args);
        operands.any(|(it, &arg)| arg == param && it.kind() == Some(Kind::Number))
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
    fn inst(&self, call: usize) -> &Inst {
        &self.caller.blocks[self.label].insts[self.calls[call]]
    }

    /// Whether the producer starts with nothing gathered.
    fn starts_empty(&self, producer: &Producer, data: &Data) -> bool {
        producer.gathers.map(|at| self.inst(0).args[at]).is_none_or(|start| {
            start == Atom::UNIT || data.short_array(start, 0).is_some_and(|all| all.is_empty())
        })
    }

    /// Whether the producer cannot hold `array`: it is a literal, or has been made for the consumer alone.
    fn is_private(&self, array: Atom) -> bool {
        let insts = &self.caller.blocks[self.label].insts[..self.calls[1]];
        let is_new = |inst: &Inst| matches!(inst.op, Op::Primitive(it) if matches!(it.fold(), Some(Fold::EmptyArray | Fold::Replicate)));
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
    fn is_harmless(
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

/// Replaces the calls of `sites` in the block `label` of `out`, which is a copy of their caller.
fn rewrite(
    out: &mut Function,
    label: Label,
    sites: &[(&Site, Callee)],
    functions: &Table<FnId, Function>,
) {
    for (index, inst) in std::mem::take(&mut out.blocks[label].insts).into_iter().enumerate() {
        out.place = inst.place;
        let Some((site, callee)) = sites.iter().find(|it| it.0.calls.contains(&index)) else {
            out.blocks[label].insts.push(inst);
            continue;
        };
        let passed = |call: usize, without: Option<usize>| {
            let all = site.inst(call).args.iter().zip(&functions[site.callees[call]].modes);
            let others = all.enumerate().filter(|it| Some(it.0) != without);
            Vec::from_iter(others.map(|(_, (&arg, &mode))| (arg, mode)))
        };
        // From the first call to the second, the caller owns all of the producer's arguments.
        let held = passed(0, callee.gathers);
        if index == site.calls[0] {
            let lent = held.iter().filter(|it| it.1 == Mode::Lent);
            lent.for_each(|it| out.run(label, Op::INC, vec![it.0]));
            continue;
        }
        let held = held.into_iter().map(|(arg, _)| (arg, Mode::Own));
        let args = Vec::from_iter(held.chain(passed(1, Some(site.place))));
        let changed = |from: Mode| {
            let all = args.iter().zip(&callee.modes);
            all.filter(move |(arg, to)| arg.1 == from && **to != from).map(|(arg, _)| vec![arg.0])
        };
        changed(Mode::Lent).for_each(|arg| out.run(label, Op::INC, arg));
        let atoms = args.iter().map(|arg| arg.0).collect();
        out.blocks[label].insts.push(Inst { op: Op::Call(callee.id), args: atoms, ..inst });
        changed(Mode::Own).for_each(|arg| out.run(label, Op::DEC, arg));
    }
}

/// What becomes of `caller`.
fn rewritten(
    caller: &Function,
    sites: &[(&Site, Callee)],
    functions: &Table<FnId, Function>,
) -> Function {
    let mut out = caller.clone();
    for sites in sites.chunk_by(|one, other| one.0.label == other.0.label) {
        rewrite(&mut out, sites[0].0.label, sites, functions);
    }
    let lists = Vec::from_iter(sites.iter().map(|it| Atom::Var(it.0.inst(0).outs[0])));
    for block in out.blocks.values_mut() {
        block.insts.retain(|inst| !inst.args.first().is_some_and(|arg| lists.contains(arg)));
    }
    out
}

pub fn run(program: &mut Program, context: &mut Context) {
    // An element that is made late could get the address of an earlier one.
    if program.sees_addresses {
        return;
    }
    let (functions, largest) = (&program.functions, context.limit(limits::SOURCE));
    let is_fit: Table<FnId, bool> = (functions.iter())
        .map(|(id, it)| is_recursive(it, id) && it.size() <= largest && !context.spares(it))
        .collect();
    let (mut effects, mut room) = (None, context.limit(limits::ROOM));
    let (mut producers, mut loops, mut ids) = (HashMap::new(), HashMap::new(), HashMap::new());
    let (mut new, mut changed) = (Vec::new(), Vec::new());
    for id in program.reachable() {
        let source = &functions[id];
        if source.role == Role::Constant
            || source.callees().filter(|&callee| is_fit[callee]).count() < 2
            || !context.begin(id, source)
        {
            continue;
        }
        let caller = source.straightened();
        let mut sites = sites(&caller, &is_fit);
        sites.retain(|site| {
            let id = site.callees[0];
            let producer = producers.entry(id).or_insert_with(|| Producer::new(&functions[id], id));
            producer.as_ref().is_some_and(|it| site.starts_empty(it, &program.data))
        });
        // A turn that skips would pass on a second list without walking it, and so keep that one from being joined.
        // So producers that skip come last.
        let skips = |id: FnId| producers[&id].as_ref().is_some_and(Producer::skips);
        sites.sort_by_key(|site| (site.label, skips(site.callees[0])));
        let mut chosen: Vec<(&Site, Callee)> = Vec::new();
        for site in &sites {
            let ([first, second], place) = (site.callees, site.place);
            let mut near = chosen.iter().rev().take_while(|it| it.0.label == site.label);
            let (Some(producer), false) = (
                &producers[&first],
                room == 0 || near.any(|it| site.calls.iter().any(|at| it.0.calls.contains(at))),
            ) else {
                continue;
            };
            let joined = loops.entry((first, second, place)).or_insert_with(|| {
                room = room.saturating_sub(functions[first].size() + functions[second].size());
                joining::join(producer, &functions[second], second, place)
            });
            let effects =
                effects.get_or_insert_with(|| (Effects::of_all(program), Failing::new(program)));
            let Some(joined) =
                joined.as_ref().filter(|it| site.is_harmless((producer, it), functions, effects))
            else {
                continue;
            };
            let start = producer.gathers.map(|at| (at, site.inst(0).args[at]));
            let id = *ids.entry((first, second, place, start)).or_insert_with(|| {
                let id = FnId(functions.next().0 + new.len() as u32);
                let origin = joined.origin([first, second], place, start);
                context.witness.origins.insert(id, origin);
                new.push(joined.numbered(id));
                id
            });
            let modes = joined.function.modes.clone();
            chosen.push((site, Callee { id, modes, gathers: producer.gathers }));
        }
        if !chosen.is_empty() {
            changed.push((id, rewritten(&caller, &chosen, functions)));
        }
    }
    (context.witness.evaluates, context.witness.moves_calls) = (true, true);
    new.into_iter().for_each(|function| _ = program.functions.push(function));
    changed.into_iter().for_each(|(id, function)| program.functions[id] = function);
}
