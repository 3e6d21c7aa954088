//! Gives a value's last reference to the update or the call that takes it, if every path from there only releases it.

use crate::analysis::{Releases, Scan};
use crate::limits::early_return::{AHEAD, HANDOVERS};
use crate::primitive::Operand;
use crate::ssa::{Atom, End, Function, Inst, Mode, Op, Position, Program, Table, Var};

/// Whether each variable is `value`, or may be alive only because that is.
fn dependents(function: &Function, value: Var) -> Table<Var, bool> {
    let (order, mut depends) = (function.order(), function.vars.beside(false));
    depends[value] = true;
    let blocks = || order.iter().map(|&label| &function.blocks[label]);
    // First what has gone into it, and then what has been borrowed from any of that.
    for block in blocks().rev() {
        if let End::Jump(target, args) = &block.end {
            for (arg, &param) in args.iter().zip(&function.blocks[*target].params) {
                arg.var().into_iter().for_each(|var| depends[var] |= depends[param]);
            }
        }
        for inst in block.insts.iter().rev() {
            if matches!(inst.op, Op::Alloc(_) | Op::Reuse { .. } | Op::Array | Op::Closure { .. })
                && depends[inst.outs[0]]
            {
                inst.args.iter().filter_map(|it| it.var()).for_each(|var| depends[var] = true);
            }
        }
    }
    for block in blocks() {
        for inst in &block.insts {
            let borrows = match inst.op {
                Op::Primitive(it) => matches!(it.result, Operand::Ref(_)),
                _ => matches!(inst.op, Op::Field(_) | Op::Parts(..)),
            };
            if borrows && inst.args.iter().any(|it| it.var().is_some_and(|var| depends[var])) {
                inst.outs.iter().for_each(|&out| depends[out] = true);
            }
        }
        if let End::Jump(target, args) = &block.end {
            for (arg, &param) in args.iter().zip(&function.blocks[*target].params) {
                depends[param] |= arg.var().is_some_and(|var| depends[var]);
            }
        }
    }
    depends
}

/// The operands that `inst` could update in place, given their last references.
fn taken(program: &Program, inst: &Inst) -> Vec<Atom> {
    match inst.op {
        Op::Primitive(it) if it.updates_first() => vec![inst.args[0]],
        Op::Call(callee) => {
            let modes = inst.args.iter().zip(&program.functions[callee].modes);
            modes.filter(|it| *it.1 == Mode::Own).map(|it| *it.0).collect()
        }
        _ => Vec::new(),
    }
}

/// The increment before the instruction at `position` and the releases after it, which that can do without.
fn needless(
    function: &Function,
    releases: &Releases,
    (label, at): Position,
    value: Var,
) -> Option<Vec<Position>> {
    let (insts, atom) = (&function.blocks[label].insts, Atom::Var(value));
    let increments = insts[..at].iter().rev().take_while(|it| matches!(it.op, Op::Inc(..)));
    let distance = increments.take(AHEAD).position(|it| it.op == Op::INC && it.args == [atom])?;
    let depends = dependents(function, value);
    let is_free = |arg: Atom| !arg.var().is_some_and(|var| depends[var]);
    (insts[at].args.iter().filter(|&&arg| !is_free(arg)).count() == 1).then_some(())?;
    let scan = |insts: &[Inst]| match insts
        .iter()
        .position(|inst| !inst.args.iter().all(|&arg| is_free(arg)))
    {
        Some(at) if matches!(insts[at].op, Op::Dec(_)) && insts[at].args == [atom] => {
            Scan::Found(at)
        }
        Some(_) => Scan::Blocked,
        None => Scan::Passed,
    };
    let mut all = releases.after(function, (label, at + 1), AHEAD, scan, is_free)?;
    all.push((label, at - 1 - distance));
    Some(all)
}

/// Whether it has handed over any of `values`.
pub fn run(program: &Program, function: &mut Function, values: &[Var]) -> bool {
    let (releases, mut is_wanted) = (Releases::new(function), function.vars.beside(false));
    values.iter().for_each(|&var| is_wanted[var] = true);
    let mut candidates = Vec::new();
    for label in function.order() {
        for (at, inst) in function.blocks[label].insts.iter().enumerate() {
            let vars = taken(program, inst).into_iter().filter_map(Atom::var);
            candidates.extend(vars.filter(|&var| is_wanted[var]).map(|var| ((label, at), var)));
        }
    }
    // A release undoes one increment at most: the search from an earlier one ends at the next use of the value.
    let searches = candidates.into_iter().take(HANDOVERS);
    let found = searches.filter_map(|(position, var)| needless(function, &releases, position, var));
    let mut removed = Vec::from_iter(found.flatten());
    removed.sort_unstable();
    for &(label, at) in removed.iter().rev() {
        function.blocks[label].insts.remove(at);
    }
    !removed.is_empty()
}
