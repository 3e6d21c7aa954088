//! `Array.modify` and `Array.map` take an element out and *park* `box(0)` in its place, so that the element has one
//! reference and can be updated in place. A number gains nothing from that, so this pass leaves a number in the array
//! until it is overwritten.

use super::uses;
use crate::primitive::{Kind, Operand, Primitive};
use crate::ssa::{Atom, Function, Inst, Op};
use std::collections::HashMap;

/// The primitive of `inst`, if that writes at an index which is known to be in bounds.
fn writer(inst: &Inst) -> Option<&'static Primitive> {
    if let Op::Primitive(it) = inst.op { Some(it).filter(|it| it.overwrites()) } else { None }
}

/// Whether `inst` takes `element` for a number.
fn shows_number(inst: &Inst, element: Atom) -> bool {
    match inst.op {
        Op::Unbox(_) => inst.args[0] == element,
        Op::Primitive(it) => it
            .params()
            .iter()
            .zip(&inst.args)
            .any(|it| it == (&Operand::Ref(Kind::Number), &element)),
        _ => false,
    }
}

pub fn remove(function: &mut Function) {
    if function.insts().filter_map(writer).count() < 2 {
        return;
    }
    let (uses, mut parked) = (uses(function), HashMap::new());
    for block in function.blocks.values() {
        for (at, [read, park]) in block.insts.array_windows().enumerate() {
            let is_read = matches!(read.op, Op::Primitive(it) if it.index() == Some(1) && matches!(it.result, Operand::Own(_)));
            if is_read
                && writer(park).is_some()
                && park.args == [&read.args[..], &[Atom::UNIT]].concat()
                && uses[park.outs[0]] == 1
                && block.insts[at..].iter().any(|inst| shows_number(inst, Atom::Var(read.outs[0])))
            {
                parked.insert(Atom::Var(park.outs[0]), park.clone());
            }
        }
    }
    let mut idle = Vec::new();
    for inst in function.blocks.values_mut().flat_map(|block| &mut block.insts) {
        let park = inst.args.first().and_then(|array| parked.get(array));
        if let Some(park) = park.filter(|park| {
            park.op == inst.op && park.args[1] == inst.args[1] && inst.args[2] != Atom::UNIT
        }) {
            inst.args[0] = park.args[0];
            idle.push(&park.outs);
        }
    }
    function
        .blocks
        .values_mut()
        .for_each(|block| block.insts.retain(|inst| !idle.contains(&&inst.outs)));
}
