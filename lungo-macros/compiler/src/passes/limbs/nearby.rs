//! What the code around a function says of the width of its numbers. It may have no modulus itself, if it only uses
//! `^^^` or `>>>`.

use super::widths::{Known, Passed, Widths, arithmetic};
use crate::analysis::Components;
use crate::primitive::Arithmetic;
use crate::ssa::{Atom, FnId, Id, Inst, MAX_LIMBS, Op, Program, Table};
use std::collections::HashMap;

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
        let params = Vec::from_iter(passed[id].iter().map(|it| it.widest));
        let widths = nearby[id].map(|_| Widths::new(function, &function.order(), known, &params));
        // A number of unknown width is likely to be as wide as other operations take it to be.
        let operands = |inst: &Inst| widths.as_ref()?.operands.get(inst.outs.first()?).cloned();
        let used: HashMap<Atom, u32> = (function.insts())
            .filter(|inst| matches!(arithmetic(inst), Some(Arithmetic::Add | Arithmetic::Mul)))
            .flat_map(|inst| inst.args.iter().copied().zip(operands(inst).unwrap_or_default()))
            .collect();
        for inst in function.insts() {
            if let Op::Call(callee) = inst.op
                && order.of[callee.index()] != order.of[id.index()]
            {
                for (passed, &arg) in passed[callee].iter_mut().zip(&inst.args) {
                    let bits = widths
                        .as_ref()
                        .and_then(|it| it.bits(arg).or_else(|| used.get(&arg).copied()))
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
