//! Takes a reference to an element as it is read, where all that follows is an `Inc` and one use, as in `Array.zip`.
//! An unboxed array can give a new box, but cannot lend one.

use crate::limits::counts::AHEAD;
use crate::ssa::{Atom, Function, Op};

pub fn run(function: &mut Function) {
    let lends = |op: &Op| if let Op::Primitive(it) = op { it.owning() } else { None };
    if !function.insts().any(|inst| lends(&inst.op).is_some()) {
        return;
    }
    let uses = function.uses(|_| true);
    for insts in function.blocks.values_mut().map(|block| &mut block.insts) {
        for at in (0..insts.len()).rev() {
            let Some(owning) = lends(&insts[at].op) else { continue };
            let element = insts[at].outs[0];
            let mut later = insts[at + 1..].iter().take(AHEAD).take_while(|it| it.op.only_reads());
            let retains = |op: &Op, args: &[Atom]| {
                matches!(op, Op::Inc(1, _)) && args == [Atom::Var(element)]
            };
            if uses[element] == 2
                && let Some(distance) = later.position(|it| retains(&it.op, &it.args))
            {
                insts[at].op = Op::Primitive(owning);
                insts.remove(at + 1 + distance);
            }
        }
    }
}
