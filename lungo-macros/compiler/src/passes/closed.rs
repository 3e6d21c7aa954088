//! Makes a constant of a pure call on constants that gives a plain number, such as a literal `Float`.
//!
//! Lean does so too, unless it has put a variable for a `true` among the arguments, as it does in the arm
//! of a branch on that variable.

use crate::analysis::{Components, Dominance, Visit};
use crate::ssa::{Atom, End, FnId, Function, Id, Label, Op, Program, Role, Table};
use std::collections::HashMap;

/// Whether each function does nothing but compute its result.
fn pure(functions: &Table<FnId, Function>) -> Table<FnId, bool> {
    let callees = |function: &Function| {
        function.callees().chain(function.tail_callees()).map(Id::index).collect()
    };
    let edges: Vec<Vec<_>> = functions.values().map(callees).collect();
    let acts = |op: &Op| match op {
        Op::Primitive(primitive) => !primitive.is_pure(),
        Op::Foreign(_) | Op::Apply | Op::Initialize(_) => true,
        _ => false,
    };
    let (groups, mut pure) = (Components::new(&edges), functions.beside(true));
    for members in &groups.members {
        let is_pure = members.iter().all(|&index| {
            !functions[FnId::new(index)].insts().any(|inst| acts(&inst.op))
                && edges[index].iter().all(|&callee| pure[FnId::new(callee)])
        });
        members.iter().for_each(|&index| pure[FnId::new(index)] = is_pure);
    }
    pure
}

/// The calls of `function` whose arguments are all known, each with those.
fn closed_calls(
    function: &Function,
    wanted: impl Fn(FnId) -> bool,
) -> Vec<(Label, usize, FnId, Vec<Atom>)> {
    let (mut calls, mut shown) = (Vec::new(), function.blocks.beside(None));
    if !function.callees().any(&wanted) {
        return calls;
    }
    for block in function.blocks.values() {
        if let End::Switch(switch) = &block.end
            && let Atom::Var(var) = switch.on
            && function.vars[var].is_scalar()
        {
            for &(ctor, arm) in &switch.arms {
                shown[arm] = Some((switch.on, Atom::Num(function.vars[var], ctor.tag.into())));
            }
        }
    }
    // What each of the blocks above the present one shows.
    let mut above = Vec::new();
    for visit in Dominance::new(function).walk() {
        let Visit::Enter(label) = visit else {
            above.pop();
            continue;
        };
        above.push(shown[label]);
        let known = |&arg: &Atom| match arg {
            Atom::Var(_) => above.iter().flatten().find(|it| it.0 == arg).map(|it| it.1),
            _ => Some(arg),
        };
        for (index, inst) in function.blocks[label].insts.iter().enumerate() {
            if let Op::Call(callee) = inst.op
                && wanted(callee)
                && let Some(args) = inst.args.iter().map(known).collect()
            {
                calls.push((label, index, callee, args));
            }
        }
    }
    calls
}

pub fn run(program: &mut Program) {
    let (pure, mut made) = (pure(&program.functions), HashMap::new());
    for id in program.reachable() {
        let functions = &mut program.functions;
        if functions[id].role == Role::Constant {
            continue;
        }
        // An object would become immortal, and an update of it a copy.
        let wanted = |callee: FnId| {
            pure[callee] && matches!(functions[callee].results[..], [ty] if ty.is_scalar())
        };
        for (label, index, callee, args) in closed_calls(&functions[id], wanted) {
            let constant = *made.entry((callee, args.clone())).or_insert_with(|| {
                let Function { name, results, .. } = &functions[callee];
                let mut constant = Function::new(name, Role::Constant, results.clone());
                let result = constant.compute_all(Label::ENTRY, Op::Call(callee), args, results);
                constant.blocks[Label::ENTRY].end = End::Return(result);
                functions.push(constant)
            });
            let inst = &mut functions[id].blocks[label].insts[index];
            (inst.op, inst.args) = (Op::Constant(constant), Vec::new());
        }
    }
}
