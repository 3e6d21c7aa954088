//! Makes a small array in one step, where the source pushes its elements one by one, appends them to another small
//! array, or repeats one.

use crate::limits::VECTOR;
use crate::primitive::{Fold, Kind};
use crate::ssa::{Atom, Data, Function, Inst, Op, Type, Var};
use std::collections::{HashMap, HashSet};

/// An array that nothing has seen but the pushes that made it.
#[derive(Default)]
struct Chain {
    /// The array that it starts from and its length, if the function has made that in one step.
    start: Option<(Atom, usize)>,
    /// The elements after those of `start`.
    elements: Vec<Atom>,
    /// With fewer elements, more are to come.
    capacity: usize,
    /// The array before each push.
    stages: Vec<Var>,
}

/// The length of each array that `function` makes in one step, and then changes only at literal indices.
fn lengths(function: &Function) -> HashMap<Atom, usize> {
    let mut lengths = HashMap::new();
    for inst in function.order().into_iter().flat_map(|label| &function.blocks[label].insts) {
        let length = match inst.op.indexing() {
            Some((at, places)) if inst.op.fold() != Some(Fold::ArrayGet) => {
                let has = |length: &usize| {
                    inst.args[places].iter().all(|it| it.index().is_some_and(|it| it < *length))
                };
                lengths.get(&inst.args[at]).copied().filter(has)
            }
            _ => (inst.op == Op::Array).then_some(inst.args.len()),
        };
        lengths.extend(length.map(|length| (Atom::Var(inst.outs[0]), length)));
    }
    lengths
}

/// The chains that are complete, by their last variable.
fn chains(function: &Function, data: &Data) -> HashMap<Var, Chain> {
    let (uses, mut chains) = (function.uses(|_| true), HashMap::<Var, Chain>::new());
    let lengths = lengths(function);
    // Lean makes one empty array for all the literals of a function that have the same length.
    let mut shared = HashMap::new();
    for inst in function.order().into_iter().flat_map(|label| &function.blocks[label].insts) {
        let mut chain = match (inst.op.fold(), &inst.args[..]) {
            (Some(Fold::EmptyArray), &[Atom::Tagged(capacity)]) if uses[inst.outs[0]] > 1 => {
                shared.insert(Atom::Var(inst.outs[0]), capacity as usize);
                None
            }
            (Some(Fold::ArrayPush), &[empty, _]) if let Some(&capacity) = shared.get(&empty) => {
                Some(Chain { start: Some((empty, 0)), capacity, ..Chain::default() })
            }
            (Some(Fold::EmptyArray), &[Atom::Tagged(capacity)]) => {
                Some(Chain { capacity: capacity as usize, ..Chain::default() })
            }
            (Some(Fold::ArrayPush), &[earlier, _]) if let Some(&length) = lengths.get(&earlier) => {
                Some(Chain { start: Some((earlier, length)), ..Chain::default() })
            }
            (Some(Fold::ArrayPush), &[Atom::Var(earlier), _]) if uses[earlier] == 1 => {
                chains.remove(&earlier).map(|mut chain| {
                    chain.stages.push(earlier);
                    chain
                })
            }
            (Some(Fold::ArrayPush), &[earlier, _]) => data
                .short_array(earlier, VECTOR)
                .map(|elements| Chain { elements, ..Chain::default() }),
            _ => None,
        };
        chain.iter_mut().for_each(|chain| chain.elements.extend(inst.args.get(1)));
        chains.extend(chain.map(|chain| (inst.outs[0], chain)));
    }
    let length = |chain: &Chain| chain.start.map_or(0, |it| it.1) + chain.elements.len();
    chains.retain(|_, chain| (chain.capacity.max(1)..=VECTOR).contains(&length(chain)));
    chains
}

/// The new body of `function`, or `None` if it is unchanged.
pub fn gathered(function: &Function, data: &Data) -> Option<Function> {
    let repeats = |inst: &Inst| match (inst.op.fold(), &inst.args[..]) {
        (Some(Fold::Replicate), &[Atom::Tagged(count @ 1..), _]) if count as usize <= VECTOR => {
            Some(count)
        }
        _ => None,
    };
    let pushes = function.insts().any(|inst| inst.op.fold() == Some(Fold::ArrayPush));
    let mut chains = if pushes { chains(function, data) } else { HashMap::new() };
    (!chains.is_empty() || function.insts().any(|inst| repeats(inst).is_some())).then_some(())?;
    let stages: HashSet<Var> =
        chains.values().flat_map(|chain| chain.stages.iter().copied()).collect();
    // How often each variable is used for more than counting and starting a chain.
    let mut others = function.uses(|op| !matches!(op, Op::Inc(..) | Op::Dec(_)));
    let starts: Vec<Var> = chains.values().filter_map(|chain| chain.start?.0.var()).collect();
    starts.iter().for_each(|&start| others[start] -= 1);
    let idle: HashSet<Var> = starts.into_iter().filter(|&start| others[start] == 0).collect();
    let mut out = function.clone();
    for label in function.blocks.ids() {
        for mut inst in std::mem::take(&mut out.blocks[label].insts) {
            if let Some(count) = repeats(&inst) {
                out.run(label, Op::Inc(count, Kind::Any), vec![inst.args[1]]);
                (inst.op, inst.args) = (Op::Array, vec![inst.args[1]; count as usize]);
            } else if let Some(chain) = inst.outs.first().and_then(|var| chains.remove(var)) {
                let mut elements = Vec::new();
                if let Some((array, length)) = chain.start {
                    out.place = inst.place;
                    elements.extend((0..length as u32).map(|at| {
                        let args = vec![array, Atom::Tagged(at)];
                        out.compute(label, Op::primitive("lean_array_fget"), args, Type::TObject)
                    }));
                    out.run(label, Op::DEC, vec![array]);
                }
                (inst.op, inst.args) = (Op::Array, [elements, chain.elements].concat());
            } else if inst.op.fold() == Some(Fold::EmptyArray) && idle.contains(&inst.outs[0]) {
                // In this form `unpack` can leave it out.
                (inst.op, inst.args) = (Op::Array, Vec::new());
            } else if inst.outs.first().is_some_and(|var| stages.contains(var)) {
                continue;
            }
            out.blocks[label].insts.push(inst);
        }
    }
    Some(out)
}
