//! Calls one primitive in place of two, where the first makes an object only for the second to read.

use crate::ssa::{Atom, Function, Inst, Op};

pub fn run(function: &mut Function) {
    for insts in function.blocks.values_mut().map(|block| &mut block.insts) {
        // Those that follow the present one, the nearest last.
        let mut later = Vec::with_capacity(insts.len());
        while let Some(mut inst) = insts.pop() {
            combine(&mut inst, &mut later);
            later.push(inst);
        }
        insts.extend(later.into_iter().rev());
    }
}

fn combine(first: &mut Inst, later: &mut Vec<Inst>) {
    let Op::Primitive(maker) = first.op else { return };
    let made = [Atom::Var(first.outs[0])];
    // Releases of the first one's arguments may come between.
    let is_between = |inst: &&Inst| matches!(inst.op, Op::Dec(_)) && inst.args != made;
    let end = later.len() - later.iter().rev().take_while(is_between).count();
    if let [.., release, Inst { op: Op::Primitive(reader), args, outs, .. }] = &later[..end]
        && *args == made
        && matches!(release.op, Op::Dec(_))
        && release.args == made
        && let Some(both) = reader.after(maker)
    {
        (first.op, first.outs) = (Op::Primitive(both), outs.clone());
        later.drain(end - 2..end);
    }
}
