//! Stops counting a part of a borrowed parameter, if the function only looks at it. The caller keeps it alive, and an
//! attempt to reuse its memory always fails.

use crate::primitive::{Fold, Operand};
use crate::ssa::{Atom, End, Function, Inst, Mode, Op, Table, Var};

/// The variable that `inst` reads a field or an element of.
fn whole(inst: &Inst) -> Option<Var> {
    let reads = match inst.op {
        // One that takes a default may give that instead.
        Op::Primitive(it) => it.array_for(Fold::ArrayGet) == Some(0) && it.index().is_some(),
        _ => matches!(inst.op, Op::Field(_)),
    };
    reads.then(|| inst.args[0].var())?
}

/// Whether each variable is a borrowed parameter, or is read from one through the reads that `passes` accepts.
pub fn parts(function: &Function, passes: impl Fn(&Inst) -> bool) -> Table<Var, bool> {
    let mut is_part = function.vars.beside(false);
    let params = function.params().iter().zip(&function.modes);
    params.for_each(|(&param, &mode)| is_part[param] = mode == Mode::Lent);
    for inst in function.order().into_iter().flat_map(|label| &function.blocks[label].insts) {
        if whole(inst).is_some_and(|whole| is_part[whole]) && passes(inst) {
            is_part[inst.outs[0]] = true;
        }
    }
    is_part
}

/// Whether `inst` leaves the references to its operand at `at` to the instructions that count.
pub fn only_looks(inst: &Inst, at: usize) -> bool {
    match inst.op {
        Op::Primitive(it) => matches!(it.params()[at], Operand::Ref(_)),
        Op::Field(_) | Op::Scalar(_) | Op::Unbox(_) | Op::Inc(..) | Op::Dec(_) => true,
        _ => false,
    }
}

pub fn run(function: &mut Function) {
    if !function.modes.contains(&Mode::Lent) {
        return;
    }
    let mut is_taken = function.vars.beside(false);
    for block in function.blocks.values() {
        let passed = if matches!(block.end, End::Switch(_)) { &[] } else { block.end.args() };
        let taken = block.insts.iter().flat_map(|inst| {
            inst.args.iter().enumerate().filter(|it| !only_looks(inst, it.0)).map(|it| it.1)
        });
        taken.chain(passed).filter_map(|it| it.var()).for_each(|var| is_taken[var] = true);
    }
    // An element that stays owned keeps its own fields alive, and only for as long as it lives itself.
    let is_borrowed = parts(function, |inst| match inst.op {
        Op::Primitive(it) if matches!(it.result, Operand::Own(_)) => {
            it.borrowing().is_some() && !is_taken[inst.outs[0]]
        }
        _ => true,
    });
    let is_idle = |var: Var| is_borrowed[var] && !is_taken[var];
    for block in function.blocks.values_mut() {
        block.insts.retain_mut(|inst| match (&inst.op, &inst.args[..]) {
            (Op::Inc(..) | Op::Dec(_), &[Atom::Var(var)]) => !is_idle(var),
            (Op::Primitive(it), _) if is_idle(inst.outs[0]) => {
                inst.op = Op::Primitive(it.borrowing().unwrap_or(it));
                true
            }
            _ => true,
        });
    }
}
