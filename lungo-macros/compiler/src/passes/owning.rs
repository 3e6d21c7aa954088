//! Makes a recursive function own the parameters that change from call to call.
//!
//! Lean may lend such a value to the next call and release it afterwards, or borrow it from a list that the caller keeps
//! alive. Neither works once that call is a turn of a loop, or once the list is no longer built.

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
        let release = |function: &mut Function| {
            taken.iter().for_each(|it| function.run(label, Op::DEC, vec![Atom::Var(it.1)]));
        };
        let (insts, end) =
            (std::mem::take(&mut function.blocks[label].insts), function.blocks[label].end.clone());
        // A release after this call would keep `build_forward` from making it a turn.
        let last_call = (insts.iter().rposition(|inst| !inst.op.only_builds()))
            .filter(|&at| insts[at].op == Op::Call(id) && matches!(end, End::Return(_)));
        for (at, inst) in insts.into_iter().enumerate() {
            if inst.op == Op::Call(id) {
                give(&mut function, &inst.args);
            }
            if last_call == Some(at) {
                release(&mut function);
            }
            function.blocks[label].insts.push(inst);
        }
        if let End::Become(_, args) = &end {
            give(&mut function, args);
        }
        if last_call.is_none() && matches!(end, End::Become(..) | End::Return(_)) {
            release(&mut function);
        }
    }
    function
}

/// Whether `op` only reads, counts or builds, and so may move from after a recursive call to before it.
pub fn is_movable(op: &Op) -> bool {
    use Op::*;
    op.only_reads() || matches!(op, Dec(_) | Del | Alloc(_) | Reuse { .. } | SetScalar(_))
}
