//! Does `a ++ a.extract start stop` on a `ByteArray` in one step, as a decompressor does for each match.

use crate::primitive::{Fold, Primitive};
use crate::ssa::{Atom, Data, Function, Inst, Op, Static};

/// Whether `inst` gives the size of `bytes`, as `size`.
fn measures(inst: &Inst, bytes: Atom, size: Atom) -> bool {
    let is_size =
        Primitive::any("lean_byte_array_size").is_some_and(|it| inst.op == Op::Primitive(it));
    is_size && inst.args == [bytes] && Atom::Var(inst.outs[0]) == size
}

/// If `insts` start by extracting a part and go on to append it, the place among them of the four that do that.
fn appended(insts: &[Inst], data: &Data) -> Option<usize> {
    let [extract, rest @ ..] = insts else { return None };
    let (Some(Fold::CopyBytes), &[whole, _, empty, Atom::UNIT, ..]) =
        (extract.op.fold(), &extract.args[..])
    else {
        return None;
    };
    let part = Atom::Var(extract.outs[0]);
    let between = rest
        .iter()
        .take_while(|inst| matches!(inst.op, Op::Dec(_)) && inst.args != [whole])
        .count();
    let [first, second, append, release, ..] = &rest[between..] else { return None };
    let (Some(Fold::CopyBytes), &[from, Atom::UNIT, to, end, len, _]) =
        (append.op.fold(), &append.args[..])
    else {
        return None;
    };
    let is_it = data.of(empty) == Some(&Static::Bytes(Vec::new()))
        && (from, to) == (part, whole)
        && measures(first, whole, end)
        && measures(second, part, len)
        && matches!(release.op, Op::Dec(_))
        && release.args == [part];
    is_it.then_some(1 + between)
}

pub fn fuse(function: &mut Function, data: &Data) {
    let Some(both) = Primitive::any("byte_array.append_own") else { return };
    if function.insts().filter(|inst| inst.op.fold() == Some(Fold::CopyBytes)).count() < 2 {
        return;
    }
    let uses = function.uses(|_| true);
    for insts in function.blocks.values_mut().map(|block| &mut block.insts) {
        for at in (0..insts.len()).rev() {
            let Some(four) = appended(&insts[at..], data).map(|distance| at + distance) else {
                continue;
            };
            if [at, four, four + 1].map(|it| uses[insts[it].outs[0]]) == [3, 1, 1] {
                let (outs, args) = (insts[four + 2].outs.clone(), &insts[at].args);
                insts[at] = Inst {
                    op: Op::Primitive(both),
                    args: vec![args[0], args[1], args[4]],
                    outs,
                    ..insts[at]
                };
                insts.drain(four..four + 4);
            }
        }
    }
}
