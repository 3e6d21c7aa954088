//! What the code around a function says of the width of its numbers. It may have no modulus itself, if it only uses
//! `^^^` or `>>>`.

use super::widths::{Known, Passed, Widths, arithmetic};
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

/// For each function, what its callers pass for each parameter.
pub fn passed(
    program: &Program,
    nearby: &Table<FnId, Option<u32>>,
    order: &Components,
    known: &mut Known,
) -> Table<FnId, Vec<Passed>> {
    let functions = &program.functions;
    let mut passed: Table<FnId, _> =
        functions.values().map(|it| vec![Passed::default(); it.modes.len()]).collect();
    for id in order.members.iter().flatten().rev().map(|&index| FnId::new(index)) {
        let function = &functions[id];
        if function.callees().all(|callee| nearby[callee].is_none()) {
            continue;
        }
        known.nearby = nearby[id];
        let (blocks, mut params) =
            (function.order(), Vec::from_iter(passed[id].iter().map(|it| it.widest)));
        let widths = nearby[id].map(|_| {
            // A parameter is also as wide as what the function's own loop passes for it.
            let first = Widths::new(function, &blocks, known, &params);
            for turn in function.blocks.values().filter(|it| it.end.callee() == Some(id)) {
                for (bits, &arg) in params.iter_mut().zip(turn.end.args()) {
                    *bits = first.bits(arg).filter(|&bits| bits > known.narrow).max(*bits);
                }
            }
            Widths::new(function, &blocks, known, &params)
        });
        for inst in function.insts() {
            if let Op::Call(callee) = inst.op
                && order.of[callee.index()] != order.of[id.index()]
            {
                for (passed, &arg) in passed[callee].iter_mut().zip(&inst.args) {
                    let bits = widths
                        .as_ref()
                        .and_then(|it| it.bits(arg))
                        .filter(|&bits| bits > known.narrow);
                    *passed = Passed {
                        widest: passed.widest.max(bits),
                        is_mixed: passed.is_mixed || bits.is_none(),
                    };
                }
            }
        }
    }
    passed
}
