//! `Array.modify` and `Array.map` take an element out and *park* `box(0)` in its place, so that the element has one
//! reference and can be updated in place. A number gains nothing from that, so this pass leaves a number in the array
//! until it is overwritten.
//!
//! Lean's code may test whether it can reuse a structure while the array still refers to it, so that the test always
//! fails. This pass parks the element before the test.

use crate::limits::counts::AHEAD;
use crate::primitive::{Operand, Primitive};
use crate::ssa::{Atom, Function, Inst, Op, Table, Var};
use std::collections::HashMap;

/// The primitive of `inst`, if that writes at an index which is known to be in bounds.
fn writer(inst: &Inst) -> Option<&'static Primitive> {
    if let Op::Primitive(it) = inst.op { Some(it).filter(|it| it.overwrites()) } else { None }
}

/// Whether each variable is taken for a number in the block that makes it. A later block shows nothing: with a dependent
/// type, the variable may be an array or a promise on another path.
fn numbers(function: &Function) -> Table<Var, bool> {
    let (mut homes, mut numbers) = (function.vars.beside(None), function.vars.beside(false));
    for (label, block) in function.blocks.iter() {
        for inst in &block.insts {
            for (at, arg) in inst.args.iter().enumerate() {
                let Some(var) = arg.var() else { continue };
                numbers[var] |= inst.op.takes_number(at) && homes[var] == Some(label);
            }
            inst.outs.iter().for_each(|&out| homes[out] = Some(label));
        }
    }
    numbers
}

/// Whether `read` takes a reference to an element, and `park` puts `box(0)` in its place.
fn parks(read: &Inst, park: &Inst) -> bool {
    matches!(read.op, Op::Primitive(it) if it.index() == Some(1) && matches!(it.result, Operand::Own(_)))
        && writer(park).is_some()
        && park.args == [&read.args[..], &[Atom::UNIT]].concat()
}

/// How far after the first of `insts` its element is parked, if all that comes between opens that element.
fn late_park(insts: &[Inst]) -> Option<usize> {
    let (mut parts, mut opens) = (vec![Atom::Var(*insts[0].outs.first()?)], false);
    for (distance, inst) in insts.iter().enumerate().skip(1).take(AHEAD) {
        match inst.op {
            Op::Field(_) | Op::Scalar(_) | Op::Inc(..) | Op::Open { .. }
                if parts.contains(&inst.args[0]) =>
            {
                parts.extend(inst.outs.iter().copied().map(Atom::Var));
                opens |= matches!(inst.op, Op::Open { .. });
            }
            _ => return (opens && parks(&insts[0], inst)).then_some(distance),
        }
    }
    None
}

pub fn hasten(function: &mut Function) {
    if function.insts().filter_map(writer).count() < 2
        || !function.insts().any(|it| matches!(it.op, Op::Open { .. }))
    {
        return;
    }
    let (mut straight, mut has_moved) = (function.straightened(), false);
    for block in straight.blocks.values_mut() {
        for at in 0..block.insts.len() {
            if let Some(distance) = late_park(&block.insts[at..]) {
                block.insts[at + 1..=at + distance].rotate_right(1);
                has_moved = true;
            }
        }
    }
    if has_moved {
        *function = straight;
    }
}

pub fn remove(function: &mut Function) {
    if function.insts().filter_map(writer).count() < 2 {
        return;
    }
    let (mut uses, numbers, mut parked) =
        (function.uses(|_| true), numbers(function), HashMap::new());
    for block in function.blocks.values() {
        let insts =
            Vec::from_iter(block.insts.iter().filter(|inst| !matches!(inst.op, Op::Inc(..))));
        for &[read, park] in insts.array_windows() {
            if parks(read, park) && numbers[read.outs[0]] {
                parked.insert(park.outs[0], park.clone());
            }
        }
    }
    // A park is idle if all that is done with its array is to overwrite that element.
    let park_of = |inst: &Inst| parked.get(&inst.args.first()?.var()?);
    for inst in function.insts() {
        if let Some(park) = park_of(inst)
            && park.op == inst.op
            && park.args[1] == inst.args[1]
            && !parked.contains_key(&inst.outs[0])
        {
            uses[park.outs[0]] -= 1;
        }
    }
    let is_idle = |park: &&Inst| uses[park.outs[0]] == 0;
    for block in function.blocks.values_mut() {
        block.insts.retain(|inst| {
            inst.outs.first().and_then(|out| parked.get(out)).filter(is_idle).is_none()
        });
        for inst in &mut block.insts {
            if let Some(park) = park_of(inst).filter(is_idle) {
                inst.args[0] = park.args[0];
            }
        }
    }
}
