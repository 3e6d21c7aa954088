//! Fuses the `Inc` of some fields with the `Dec` of their object that follows. If the object is unshared, its
//! references to those fields are then taken over, and their counts do not change.

use crate::analysis::{Arms, Definitions};
use crate::limits::counts::BEHIND;
use crate::ssa::{Atom, Function, Inst, Op};
use lungo_ir::code::Ctor;

/// A `Release` has a bit for each field that it takes.
const MAX_FIELDS: u32 = 64;

pub fn run(function: &mut Function) {
    let (definitions, mut arms) = (Definitions::new(function), Arms::new(function));
    while let Some(label) = arms.next_block() {
        let mut insts = Vec::with_capacity(function.blocks[label].insts.len());
        for mut inst in std::mem::take(&mut function.blocks[label].insts) {
            if let (Op::Dec(_) | Op::Open { .. }, Some(&Atom::Var(object))) =
                (&inst.op, inst.args.first())
            {
                fuse(&mut insts, &mut inst, &definitions, arms.layout(object));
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
    let window = BEHIND.max(if matches!(release.op, Op::Open { .. }) { limit as usize } else { 0 });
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
