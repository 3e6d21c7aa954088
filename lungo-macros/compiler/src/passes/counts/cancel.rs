//! Removes an `Inc` and the next `Dec` of that value on each path, if it cannot be freed and then used in between.

use crate::analysis::{Definitions, Releases, Scan};
use crate::limits::counts::AHEAD;
use crate::ssa::{Atom, Function, Inst, Op};

pub fn run(function: &mut Function) {
    let (definitions, releases) = (Definitions::new(function), Releases::new(function));
    for label in function.order() {
        for at in 0..function.blocks[label].insts.len() {
            while let Inst { op: Op::Inc(count @ 1.., kind), ref args, .. } =
                function.blocks[label].insts[at]
                && let value = args[0]
                && let scan = (|insts: &[Inst]| release_of(value, insts, &definitions))
                && let Some(all) =
                    releases.after(function, (label, at + 1), AHEAD, scan, |it| it != value)
            {
                // What is to go becomes an increment by zero, so that the positions stay.
                function.blocks[label].insts[at].op = Op::Inc(count - 1, kind);
                for (label, at) in all {
                    function.blocks[label].insts[at].op = Op::Inc(0, kind);
                }
            }
        }
    }
    for block in function.blocks.values_mut() {
        block.insts.retain(|inst| !matches!(inst.op, Op::Inc(0, _)));
    }
}

/// The `Dec` of `value` among `insts`. Only reads, followed by other releases, may come before it.
fn release_of(value: Atom, insts: &[Inst], definitions: &Definitions) -> Scan {
    let mut releasing = false;
    for (at, inst) in insts.iter().enumerate() {
        match &inst.op {
            Op::Dec(_) if inst.args[0] == value => return Scan::Found(at),
            Op::Inc(0, _) => {}
            _ if !releasing && definitions.can_wait(value, inst) => {}
            Op::Dec(_) | Op::Del => releasing = true,
            _ => return Scan::Blocked,
        }
    }
    if releasing { Scan::Blocked } else { Scan::Passed }
}
