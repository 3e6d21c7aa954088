//! Gives up the memory of an element that its array is sure to hold still. Lean's code for `a.set! i { a[i]! with .. }`
//! tries to reuse the element, which always fails.

use crate::primitive::{Fold, Kind};
use crate::ssa::{Atom, End, Function, Inst, Op, Table, Var};

/// How many elements are kept in mind.
const ELEMENTS: usize = 4;

pub fn run(function: &mut Function) {
    if !function.insts().any(|inst| inst.op.fold() == Some(Fold::ArrayGet))
        || !function.insts().any(|inst| matches!(inst.op, Op::Open { .. }))
    {
        return;
    }
    // For each block, the elements that have been read with nothing released since.
    let mut held = function.blocks.beside(Vec::new());
    let mut is_null: Table<Var, bool> = function.vars.beside(false);
    for label in function.order() {
        let mut elements = std::mem::take(&mut held[label]);
        for mut inst in std::mem::take(&mut function.blocks[label].insts) {
            function.place = inst.place;
            let has_null = inst.args.first().and_then(|it| it.var()).is_some_and(|it| is_null[it]);
            match &inst.op {
                Op::Open { .. } if elements.contains(&inst.args[0]) => {
                    inst.args[1..]
                        .iter()
                        .for_each(|&field| function.run(label, Op::INC, vec![field]));
                    function.run(label, Op::Dec(Kind::Any), vec![inst.args[0]]);
                    is_null[inst.outs[0]] = true;
                    continue;
                }
                Op::Del if has_null => continue,
                &Op::Reuse { ctor, .. } if has_null => {
                    inst = Inst { op: Op::Alloc(ctor), args: inst.args[1..].to_vec(), ..inst };
                }
                op if op.fold() == Some(Fold::ArrayGet) => {
                    elements.insert(0, Atom::Var(inst.outs[0]));
                    elements.truncate(ELEMENTS);
                }
                op if op.only_reads() || op.only_builds() || *op == Op::Del => {}
                _ => elements.clear(),
            }
            function.blocks[label].insts.push(inst);
        }
        let end = &mut function.blocks[label].end;
        for arg in end.args_mut().iter_mut().filter(|it| it.var().is_some_and(|it| is_null[it])) {
            *arg = Atom::UNIT;
        }
        if matches!(end, End::Switch(_)) {
            end.successors().into_iter().for_each(|arm| held[arm].clone_from(&elements));
        }
    }
}
