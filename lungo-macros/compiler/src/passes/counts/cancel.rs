//! Removes an `Inc` and the next `Dec` of that value on each path, if it cannot be freed and then used in between.

use super::held::{Held, given_up};
use crate::analysis::{Definitions, Releases, Scan};
use crate::limits::counts::AHEAD;
use crate::ssa::{Atom, End, Function, Inst, Label, Op, Var};

pub fn run(function: &mut Function) {
    let (definitions, releases) = (Definitions::new(function), Releases::new(function));
    let mut is_retained = function.vars.beside(false);
    for inst in function.insts().filter(|inst| matches!(inst.op, Op::Inc(..))) {
        inst.args[0].var().into_iter().for_each(|var| is_retained[var] = true);
    }
    let bind = |held: &mut Held, vars: &[Var]| {
        let vars = vars.iter().filter(|&&var| is_retained[var] && definitions.is_owner(var));
        vars.for_each(|&var| held.bind(Atom::Var(var)));
    };
    let mut incoming = function.blocks.beside(None::<Held>);
    bind(incoming[Label::ENTRY].insert(Held::default()), function.params());
    for label in function.order() {
        let mut held = incoming[label].take().unwrap_or_default();
        for at in 0..function.blocks[label].insts.len() {
            while let Inst { op: Op::Inc(count @ 1.., kind), ref args, .. } =
                function.blocks[label].insts[at]
            {
                let (value, start) = (args[0], (label, at + 1));
                let scan = |insts: &[Inst]| match held.has(value) {
                    true => next_release(value, insts),
                    false => release_after_reads(value, insts, &definitions),
                };
                let Some(all) = releases.after(function, start, AHEAD, scan, |it| it != value)
                else {
                    break;
                };
                // What is to go becomes an increment by zero, so that the positions stay.
                function.blocks[label].insts[at].op = Op::Inc(count - 1, kind);
                for (label, at) in all {
                    function.blocks[label].insts[at].op = Op::Inc(0, kind);
                }
            }
            held.run(&function.blocks[label].insts[at]);
            bind(&mut held, &function.blocks[label].insts[at].outs);
        }
        let end = &function.blocks[label].end;
        if let End::Jump(_, args) = end {
            held.pass(args);
        }
        for next in end.successors() {
            incoming[next].get_or_insert_with(|| held.clone()).meet(&held);
        }
    }
    for block in function.blocks.values_mut() {
        block.insts.retain(|inst| !matches!(inst.op, Op::Inc(0, _)));
    }
}

/// The `Dec` of `value` among `insts`, for a value that another reference keeps alive until something gives that up.
fn next_release(value: Atom, insts: &[Inst]) -> Scan {
    match insts.iter().position(|inst| given_up(inst, value) > 0) {
        Some(at) if matches!(insts[at].op, Op::Dec(_)) => Scan::Found(at),
        Some(_) => Scan::Blocked,
        None => Scan::Passed,
    }
}

/// The same for any value. Only reads, followed by other releases, may come before it.
fn release_after_reads(value: Atom, insts: &[Inst], definitions: &Definitions) -> Scan {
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
