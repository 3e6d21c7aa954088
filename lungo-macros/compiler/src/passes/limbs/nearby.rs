//! A guess at the width of the numbers in a function that has no modulus, such as one that only uses `^^^`.

use super::widths::arithmetic;
use crate::analysis::Components;
use crate::primitive::Arithmetic;
use crate::ssa::{FnId, Id, MAX_LIMBS, Program, Table};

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
