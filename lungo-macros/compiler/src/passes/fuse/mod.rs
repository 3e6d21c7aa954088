//! Joins a function that makes a list and one that only walks it into one loop, so that the list is never built.
//!
//! One run joins pairs. The result makes or walks a list in its turn, so a few runs join a long pipeline.
//!
//! | File | Job |
//! |---|---|
//! | `producer` | What each turn of a function adds to the list that it makes |
//! | `joining` | Writes the joined loop |
//! | `site` | Which calls can be joined without anyone noticing |

mod joining;
mod producer;
mod site;

use super::Context;
use crate::analysis::{Effects, Failing};
use crate::limits::fuse as limits;
use crate::ssa::{Atom, FnId, Function, Inst, Label, Mode, Op, Program, Role, Table};
use producer::Producer;
use site::{Site, sites};
use std::collections::HashMap;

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
            let effects = effects.get_or_insert_with(|| {
                let failing = Failing::new(program);
                (Effects::of_all(program, &failing), failing)
            });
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
