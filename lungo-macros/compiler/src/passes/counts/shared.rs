//! Removes an attempt to reuse the memory of an element that its array still refers to. Lean emits one for
//! `a.set! i { a[i]! with .. }`, and it always fails. So does one on a part of a borrowed parameter.

use crate::analysis::Definitions;
use crate::limits::counts::ELEMENTS;
use crate::primitive::{Fold, Kind};
use crate::ssa::{Atom, Function, Inst, Op, Table, Var};

pub fn run(function: &mut Function) {
    if !function.insts().any(|inst| inst.op.fold() == Some(Fold::ArrayGet))
        || !function.insts().any(|inst| matches!(inst.op, Op::Open { .. }))
    {
        return;
    }
    // For each block, the elements that have been read, each with its array, if that has not changed since.
    let mut held = function.blocks.beside(None::<Vec<_>>);
    let mut is_null: Table<Var, bool> = function.vars.beside(false);
    let (definitions, is_lent) =
        (Definitions::new(function), super::lent::parts(function, |_| true));
    for label in function.order() {
        let mut elements = held[label].take().unwrap_or_default();
        for mut inst in std::mem::take(&mut function.blocks[label].insts) {
            function.place = inst.place;
            let has_null = inst.args.first().and_then(|it| it.var()).is_some_and(|it| is_null[it]);
            match &inst.op {
                Op::Open { .. }
                    if inst.args[0].var().is_some_and(|it| is_lent[it])
                        || elements.iter().any(|it: &[Atom; 2]| it[0] == inst.args[0]) =>
                {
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
                Op::Primitive(it) if let Some(array) = it.array_for(Fold::ArrayGet) => {
                    elements.insert(0, [Atom::Var(inst.outs[0]), inst.args[array]]);
                    elements.truncate(ELEMENTS);
                }
                Op::Dec(_) => elements.retain(|&[_, array]| {
                    array != inst.args[0] && definitions.field(array, inst.args[0]).is_none()
                }),
                op if op.only_reads() || op.only_builds() || *op == Op::Del => {}
                _ => elements.clear(),
            }
            function.blocks[label].insts.push(inst);
        }
        let end = &mut function.blocks[label].end;
        for arg in end.args_mut().iter_mut().filter(|it| it.var().is_some_and(|it| is_null[it])) {
            *arg = Atom::UNIT;
        }
        for next in end.successors() {
            held[next].get_or_insert_with(|| elements.clone()).retain(|it| elements.contains(it));
        }
    }
}
