//! Makes a small array in one step, where the source pushes its elements one by one or repeats one.

use crate::limits::VECTOR;
use crate::primitive::{Fold, Kind};
use crate::ssa::{Atom, Data, Function, Inst, Op, Var};
use std::collections::{HashMap, HashSet};

/// An array that nothing has seen but the pushes that made it.
#[derive(Default)]
struct Chain {
    elements: Vec<Atom>,
    /// With fewer elements, more are to come.
    capacity: usize,
    /// The array before each push.
    stages: Vec<Var>,
}

/// The chains that are complete, by their last variable.
fn chains(function: &Function, data: &Data) -> HashMap<Var, Chain> {
    let (uses, mut chains) = (function.uses(|_| true), HashMap::<Var, Chain>::new());
    for inst in function.order().into_iter().flat_map(|label| &function.blocks[label].insts) {
        let mut chain = match (inst.op.fold(), &inst.args[..]) {
            (Some(Fold::EmptyArray), &[Atom::Tagged(capacity)]) => {
                Some(Chain { capacity: capacity as usize, ..Chain::default() })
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
    chains.retain(|_, chain| (chain.capacity.max(1)..=VECTOR).contains(&chain.elements.len()));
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
    let mut out = function.clone();
    for label in function.blocks.ids() {
        for mut inst in std::mem::take(&mut out.blocks[label].insts) {
            if let Some(count) = repeats(&inst) {
                out.run(label, Op::Inc(count, Kind::Any), vec![inst.args[1]]);
                (inst.op, inst.args) = (Op::Array, vec![inst.args[1]; count as usize]);
            } else if let Some(chain) = inst.outs.first().and_then(|var| chains.remove(var)) {
                (inst.op, inst.args) = (Op::Array, chain.elements);
            } else if inst.outs.first().is_some_and(|var| stages.contains(var)) {
                continue;
            }
            out.blocks[label].insts.push(inst);
        }
    }
    Some(out)
}
