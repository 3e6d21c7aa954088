//! The general copy of a body: the original code, with an entry for each exit from the quick copy.

use super::survey::Survey;
use crate::ssa::{Atom, End, Function, Label, Position, Table, Var};
use std::collections::HashMap;

/// A way into the general copy: a block that has no terminator yet, and its values for the variables that are live
/// there.
pub type Way = (Label, Vec<Atom>);

/// Appends the general copy to `out`. `ways` are the exits of the quick copy, by where they lead.
pub fn write(
    source: &Function,
    survey: &Survey,
    out: &mut Function,
    mut ways: HashMap<Position, Vec<Way>>,
) {
    let mut values: Table<Var, Atom> = source.vars.beside(Atom::UNIT);
    let value = |values: &Table<Var, Atom>, atom: Atom| atom.var().map_or(atom, |var| values[var]);
    for &label in &survey.order {
        let (block, mut at) = (&source.blocks[label], None);
        for done in 0..=block.insts.len() {
            if let Some(mut all) = ways.remove(&(label, done)) {
                let live = survey.live(source, (label, done));
                all.extend(at.map(|at| (at, live.iter().map(|&var| values[var]).collect())));
                let params =
                    if done == 0 && label != Label::ENTRY { &block.params[..] } else { &[] };
                at = Some(meet(source, out, &live, params, all, &mut values));
            }
            if let (Some(at), Some(inst)) = (at, block.insts.get(done)) {
                let args = inst.args.iter().map(|&arg| value(&values, arg)).collect();
                let types: Vec<_> = inst.outs.iter().map(|&var| source.vars[var]).collect();
                out.place = inst.place;
                let results = out.compute_all(at, inst.op.clone(), args, &types);
                inst.outs.iter().zip(results).for_each(|(&var, result)| values[var] = result);
            }
        }
        let Some(at) = at else { continue };
        let mut end = block.end.clone();
        end.args_mut().iter_mut().for_each(|arg| *arg = value(&values, *arg));
        let mut lead = |from: Label, target: Label, values: &Table<Var, Atom>| {
            let live = survey.live(source, (target, 0)).into_iter().map(|var| values[var]);
            ways.entry((target, 0)).or_default().push((from, live.collect()));
        };
        if let End::Jump(target, args) = end {
            source.blocks[target]
                .params
                .iter()
                .zip(args)
                .for_each(|(&param, arg)| values[param] = arg);
            lead(at, target, &values);
            continue;
        }
        if let End::Switch(switch) = &mut end {
            for arm in switch.arms.iter_mut().map(|arm| &mut arm.1).chain(&mut switch.default) {
                let from = out.new_block();
                lead(from, std::mem::replace(arm, from), &values);
            }
        }
        out.blocks[at].end = end;
    }
}

/// The block in which `ways` meet. It has a parameter for each of `params`, and for each live variable on whose value
/// the ways differ.
fn meet(
    source: &Function,
    out: &mut Function,
    live: &[Var],
    params: &[Var],
    ways: Vec<Way>,
    values: &mut Table<Var, Atom>,
) -> Label {
    if let ([(only, atoms)], []) = (&ways[..], params) {
        live.iter().zip(atoms).for_each(|(&var, &atom)| values[var] = atom);
        return *only;
    }
    let (join, mut columns) = (out.new_block(), Vec::new());
    for (column, &var) in live.iter().enumerate() {
        values[var] = ways[0].1[column];
        if params.contains(&var) || ways.iter().any(|way| way.1[column] != values[var]) {
            values[var] = out.new_block_param(join, source.vars[var]);
            columns.push(column);
        }
    }
    for (from, atoms) in ways {
        out.blocks[from].end =
            End::Jump(join, columns.iter().map(|&column| atoms[column]).collect());
    }
    join
}
