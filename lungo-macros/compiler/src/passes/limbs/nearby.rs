//! What the code around a function says of the width of its numbers. It may have no modulus itself, if it only uses
//! `^^^` or `>>>`.

use super::widths::{Known, Widths, arithmetic};
use crate::analysis::Components;
use crate::primitive::Arithmetic;
use crate::ssa::{FnId, Id, MAX_LIMBS, Op, Program, Table};

/// For each function, the bits of the widest modulus in its callees or its nearest callers, if that is not `narrow`.
/// `order` has the groups that call one another, callees first.
pub fn widths(
    program: &Program,
    reachable: &[FnId],
    order: &Components,
    narrow: u32,
) -> Table<FnId, Option<u32>> {
    let (functions, mut own) = (&program.functions, program.functions.beside(None));
    for &id in reachable {
        let remainders =
            functions[id].insts().filter(|inst| arithmetic(inst) == Some(Arithmetic::Rem));
        let moduli = remainders.filter_map(|inst| program.data.natural(inst.args[1])?.bits_below());
        own[id] = moduli.filter(|&bits| bits > narrow && bits <= 32 * u32::from(MAX_LIMBS)).max();
    }
    let mut widths = own.clone();
    for id in order.members.iter().flatten().rev().map(|&index| FnId::new(index)) {
        if reachable.binary_search(&id).is_ok() {
            widths[id] =
                own[id].or(functions[id].callees().filter_map(|it| own[it]).max()).or(widths[id]);
            functions[id]
                .callees()
                .for_each(|callee| widths[callee] = widths[callee].max(widths[id]));
        }
    }
    widths
}

/// For each function, the bits of the widest number that its callers compute for each parameter, if that is wide.
pub fn passed(
    program: &Program,
    nearby: &Table<FnId, Option<u32>>,
    order: &Components,
    known: &mut Known,
) -> Table<FnId, Vec<Option<u32>>> {
    let functions = &program.functions;
    let mut passed: Table<FnId, _> =
        functions.values().map(|it| vec![None; it.modes.len()]).collect();
    for id in order.members.iter().flatten().rev().map(|&index| FnId::new(index)) {
        let function = &functions[id];
        if nearby[id].is_none() || function.callees().next().is_none() {
            continue;
        }
        known.nearby = nearby[id];
        let widths = Widths::new(function, &function.order(), known, &passed[id]);
        for inst in function.insts() {
            if let Op::Call(callee) = inst.op
                && order.of[callee.index()] != order.of[id.index()]
            {
                for (most, &arg) in passed[callee].iter_mut().zip(&inst.args) {
                    *most = widths.bits(arg).filter(|&bits| bits > known.narrow).max(*most);
                }
            }
        }
    }
    passed
}
