//! What each variable is used for, here and in the functions that it is passed to.

use super::Context;
use crate::limits::specialize as limits;
use crate::primitive::Arithmetic;
use crate::ssa::{Atom, End, FnId, Function, Inst, Op, Program, Role, Table, Var};
use std::collections::HashMap;

/// A set of facts about a variable. Each holds until a use shows otherwise.
pub type Facts = u8;

/// If it is a closure, it is only applied.
pub const APPLIED: Facts = 1;
/// If it is an array, it is only read, in ways that bytes can be.
pub const READ: Facts = 2;
/// If it is a list, it is only walked.
pub const WALKED: Facts = 4;
/// It is not used as a modulus, nor as the exponent of a power of two, which may become a modulus.
pub const NO_MODULUS: Facts = 8;

pub const ALL: Facts = APPLIED | READ | WALKED | NO_MODULUS;

pub type Uses = Table<FnId, Table<Var, Facts>>;

/// The facts that stay true of the operand at `at` after this use; and, of those, the facts that stay true only if they
/// are also true of the instruction's result.
fn kept(inst: &Inst, at: usize) -> (Facts, Facts) {
    let own = match inst.op {
        Op::Inc(..) | Op::Dec(_) => ALL,
        Op::Apply | Op::Captures if at == 0 => APPLIED,
        Op::Field(0) | Op::Open { objects: 2, .. } => WALKED,
        Op::Field(1) => return (WALKED | NO_MODULUS, WALKED),
        Op::Primitive(primitive) => match (primitive.arithmetic(), at) {
            (Some(Arithmetic::Rem), 1) => return (0, 0),
            (Some(Arithmetic::Pow), 1) if inst.args[0] == Atom::Tagged(2) => return (0, 0),
            (Some(Arithmetic::Add | Arithmetic::Sub), 0) if inst.args[1].var().is_none() => {
                return (NO_MODULUS, NO_MODULUS);
            }
            _ if primitive.on_bytes().is_some_and(|it| it.0 == at) => READ,
            _ => 0,
        },
        _ => 0,
    };
    (own | NO_MODULUS, 0)
}

pub fn can_copy(function: &Function, context: &Context) -> bool {
    function.role != Role::Entry
        && !context.spares(function)
        && function.size() <= context.limit(limits::SOURCE)
}

pub fn find(program: &Program, reachable: &[FnId], context: &Context) -> Uses {
    let functions = &program.functions;
    let mut uses: Uses = functions.values().map(|function| function.vars.beside(ALL)).collect();
    // For each variable, the variables that lose some facts when it does.
    let (mut dependents, mut pending) = (HashMap::<_, Vec<_>>::new(), Vec::new());
    for &id in reachable {
        let function = &functions[id];
        if !can_copy(function, context) {
            function.params().iter().for_each(|&param| uses[id][param] &= NO_MODULUS);
        }
        for block in function.blocks.values() {
            for inst in &block.insts {
                for (at, var) in
                    inst.args.iter().enumerate().filter_map(|(at, arg)| Some((at, arg.var()?)))
                {
                    let ((stay, shared), on) = match inst.op {
                        Op::Call(callee) => {
                            ((ALL, ALL), Some((callee, functions[callee].params()[at])))
                        }
                        _ => (kept(inst, at), inst.outs.first().map(|&out| (id, out))),
                    };
                    uses[id][var] &= stay;
                    if let Some(on) = on.filter(|_| shared != 0) {
                        dependents.entry(on).or_default().push(((id, var), shared));
                    }
                }
            }
            let stay =
                if matches!(block.end, End::Switch(_)) { WALKED | NO_MODULUS } else { NO_MODULUS };
            block
                .end
                .args()
                .iter()
                .filter_map(|arg| arg.var())
                .for_each(|var| uses[id][var] &= stay);
        }
    }
    pending.extend(dependents.keys().copied());
    while let Some(on) = pending.pop() {
        for &((id, var), shared) in dependents.get(&on).into_iter().flatten() {
            let lost = shared & uses[id][var] & !uses[on.0][on.1];
            uses[id][var] &= !lost;
            pending.extend((lost != 0).then_some((id, var)));
        }
    }
    uses
}
