//! Prepares a function for a pass that makes a turn of a loop out of a call, or takes away what the turns borrow from.
//! Nothing can be released after a turn, so the function must own what it passes on.

use crate::ssa::{Atom, End, FnId, Function, Mode, Op, Table, Var};

/// The arguments of each call that the function `id` makes of itself.
pub fn turns(function: &Function, id: FnId) -> impl Iterator<Item = &[Atom]> {
    let calls = function.insts().filter(move |inst| inst.op == Op::Call(id));
    let ends = function.blocks.values().map(|block| &block.end);
    let tail_calls = ends.filter(move |end| end.callee() == Some(id));
    calls.map(|inst| &inst.args[..]).chain(tail_calls.map(End::args))
}

/// The parameter that each variable is, or is borrowed from.
fn lenders(function: &Function) -> Table<Var, Option<Var>> {
    let mut lenders = function.vars.beside(None);
    function.params().iter().for_each(|&param| lenders[param] = Some(param));
    for inst in function.order().into_iter().flat_map(|label| &function.blocks[label].insts) {
        if let (Op::Field(_), [Atom::Var(whole)]) = (&inst.op, &inst.args[..]) {
            lenders[inst.outs[0]] = lenders[*whole];
        }
    }
    lenders
}

/// A copy of the function `id` that borrows a parameter only if each turn passes on that or a part of it. It owns the
/// one at `forced` in any case.
pub fn owning(source: &Function, id: FnId, forced: Option<usize>) -> Function {
    let mut function = source.straightened();
    let lenders = lenders(&function);
    let is_kept = |at: usize, param: Var| {
        let is_part = |arg: Atom| arg.var().is_none_or(|var| lenders[var] == Some(param));
        !function.vars[param].is_counted() || turns(&function, id).all(|args| is_part(args[at]))
    };
    let params = function.params().iter().copied().enumerate();
    let taken = Vec::from_iter(params.filter(|&(at, param)| {
        function.modes[at] == Mode::Lent && (forced == Some(at) || !is_kept(at, param))
    }));
    taken.iter().for_each(|&(at, _)| function.modes[at] = Mode::Own);
    for label in function.order() {
        let give = |function: &mut Function, args: &[Atom]| {
            taken.iter().for_each(|&(at, _)| function.run(label, Op::INC, vec![args[at]]));
        };
        for inst in std::mem::take(&mut function.blocks[label].insts) {
            if inst.op == Op::Call(id) {
                give(&mut function, &inst.args);
            }
            function.blocks[label].insts.push(inst);
        }
        match function.blocks[label].end.clone() {
            End::Become(_, args) => give(&mut function, &args),
            End::Return(_) => {}
            _ => continue,
        }
        taken.iter().for_each(|it| function.run(label, Op::DEC, vec![Atom::Var(it.1)]));
    }
    function
}

/// Whether `op` has no effect, and cannot tell whether the next turn has already run.
pub fn is_movable(op: &Op) -> bool {
    use Op::*;
    op.only_reads() || matches!(op, Dec(_) | Del | Alloc(_) | Reuse { .. } | SetScalar(_))
}
