//! Calls one primitive in place of two, where the first makes an object only for the second to read.

use crate::ssa::{Atom, Function, Inst, Op};

pub fn run(function: &mut Function) {
    for insts in function.blocks.values_mut().map(|block| &mut block.insts) {
        for first in (0..insts.len()).rev() {
            let Inst { op: Op::Primitive(maker), outs, .. } = &insts[first] else { continue };
            // Releases of the first one's arguments may come between.
            let is_release =
                |inst: &&Inst| matches!(inst.op, Op::Dec(_)) && inst.args != [Atom::Var(outs[0])];
            let second = first + 1 + insts[first + 1..].iter().take_while(is_release).count();
            if let [Inst { op: Op::Primitive(reader), args, outs: result }, release, ..] =
                &insts[second..]
                && *args == [Atom::Var(outs[0])]
                && matches!(release.op, Op::Dec(_))
                && release.args == *args
                && let Some(both) = reader.after(maker)
            {
                (insts[first].op, insts[first].outs) = (Op::Primitive(both), result.clone());
                insts.drain(second..second + 2);
            }
        }
    }
}
