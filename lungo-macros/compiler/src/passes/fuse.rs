//! Where fields are retained just before their object is released, lets an unshared object hand them over.

use crate::analysis::{Definitions, Dominance, Visit};
use crate::ssa::{Atom, End, Function, Inst, Op};
use lungo_ir::code::Ctor;

/// How far apart two instructions may be and still be paired.
const WINDOW: usize = 48;
/// A `Release` has a bit for each field that it takes.
const MAX_FIELDS: u32 = 64;

pub fn run(function: &mut Function) {
    let (definitions, dominance) = (Definitions::new(function), Dominance::new(function));
    let mut arms = function.blocks.beside(None);
    for block in function.blocks.values() {
        if let End::Switch(switch) = &block.end {
            for &(ctor, arm) in switch.arms.iter().filter(|arm| !arm.0.is_fieldless()) {
                arms[arm] = switch.on.var().map(|on| (on, ctor));
            }
        }
    }
    // The layouts that the arms above the present block show, and what each of those blocks replaced.
    let (mut layouts, mut replaced) = (function.vars.beside(None), Vec::new());
    for visit in dominance.walk() {
        let Visit::Enter(label) = visit else {
            if let Some((var, before)) = replaced.pop().flatten() {
                layouts[var] = before;
            }
            continue;
        };
        replaced.push(arms[label].map(|(var, ctor)| (var, layouts[var].replace(ctor))));
        let mut insts = Vec::with_capacity(function.blocks[label].insts.len());
        for mut inst in std::mem::take(&mut function.blocks[label].insts) {
            if let (Op::Dec(_) | Op::Open { .. }, Some(&Atom::Var(object))) =
                (&inst.op, inst.args.first())
            {
                fuse(&mut insts, &mut inst, &definitions, layouts[object]);
            }
            insts.push(inst);
        }
        function.blocks[label].insts = insts;
    }
}

fn fuse(
    earlier: &mut Vec<Inst>,
    release: &mut Inst,
    definitions: &Definitions,
    layout: Option<Ctor>,
) {
    let (mut taken, limit) = match &release.op {
        Op::Open { objects, taken } => (taken.clone(), *objects),
        _ => (Vec::new(), layout.map_or(MAX_FIELDS, |ctor| ctor.objects.min(MAX_FIELDS))),
    };
    let window = WINDOW.max(if matches!(release.op, Op::Open { .. }) { limit as usize } else { 0 });
    let reads = earlier.iter().rev().take(window).take_while(|inst| inst.op.only_reads()).count();
    for at in (earlier.len() - reads..earlier.len()).rev() {
        if let Op::Inc(count, kind) = earlier[at].op
            && let Some(index) = definitions.field(earlier[at].args[0], release.args[0])
            && index < limit
            && !taken.contains(&index)
        {
            taken.push(index);
            release.args.push(earlier[at].args[0]);
            match count {
                1 => drop(earlier.remove(at)),
                _ => earlier[at].op = Op::Inc(count - 1, kind),
            }
        }
    }
    match release.op {
        Op::Open { objects, .. } => release.op = Op::Open { objects, taken },
        _ if taken.is_empty() => {}
        _ => release.op = Op::Release { taken, layout },
    }
}
