//! Replaces a parameter by the constant that every call passes for it, such as the bounds of a range.

use super::Context;
use crate::ssa::{Atom, End, FnId, Label, Op, Origin, Program, Role, Table, Var};
use std::collections::HashMap;

/// What is passed for a parameter.
#[derive(Clone, Copy, PartialEq)]
enum Passed {
    Nothing,
    Always(Atom),
    Anything,
}

/// The calls that a block makes, with their arguments.
fn calls(block: &crate::ssa::Block) -> impl Iterator<Item = (FnId, &[Atom])> {
    let plain = block.insts.iter().filter_map(|inst| match inst.op {
        Op::Call(callee) => Some((callee, &inst.args[..])),
        _ => None,
    });
    plain.chain(block.end.callee().map(|callee| (callee, block.end.args())))
}

/// What each variable of each function is known to be. Only parameters are known.
fn solve(
    program: &Program,
    reachable: &[FnId],
    context: &Context,
) -> Table<FnId, Table<Var, Passed>> {
    let mut known = program.functions.beside(Table::default());
    for &id in reachable {
        let function = &program.functions[id];
        known[id] = function.vars.beside(Passed::Anything);
        if function.role == Role::Inner && function.param_guards.is_empty() {
            function.params().iter().for_each(|&param| known[id][param] = Passed::Nothing);
        }
        // A parameter that is tested stays a variable, since the checker learns from a test only about variables.
        let tested = function.insts().filter(|inst| matches!(inst.op, Op::Is { .. }));
        tested
            .filter_map(|inst| inst.args[0].var())
            .for_each(|it| known[id][it] = Passed::Anything);
    }
    // A spared function keeps its parameters, and so do those that it calls.
    for &id in reachable.iter().filter(|&&id| context.spares(&program.functions[id])) {
        let function = &program.functions[id];
        for kept in function.callees().chain(function.tail_callees()).chain([id]) {
            let params = program.functions[kept].params().iter();
            params.for_each(|&param| known[kept][param] = Passed::Anything);
        }
    }
    // What is known of a variable changes at most twice, and only then is it passed on again.
    let (mut pending, mut onward) = (Vec::new(), HashMap::<_, Vec<_>>::new());
    for &id in reachable {
        for (callee, args) in program.functions[id].blocks.values().flat_map(calls) {
            for (&param, &arg) in program.functions[callee].params().iter().zip(args) {
                let passed = arg.var().map_or(Passed::Always(arg), |var| known[id][var]);
                match (passed, arg) {
                    (Passed::Nothing, Atom::Var(var)) => {
                        onward.entry((id, var)).or_default().push((callee, param));
                    }
                    _ => pending.push(((callee, param), passed)),
                }
            }
        }
    }
    while let Some(((id, param), passed)) = pending.pop() {
        let before = known[id][param];
        let now =
            if before == Passed::Nothing || before == passed { passed } else { Passed::Anything };
        if now != before {
            known[id][param] = now;
            pending.extend(onward.get(&(id, param)).into_iter().flatten().map(|&next| (next, now)));
        }
    }
    known
}

pub fn run(program: &mut Program, context: &mut Context) {
    let reachable = program.reachable();
    let known = solve(program, &reachable, context);
    let mut stays: Table<FnId, Vec<bool>> = known.beside(Vec::new());
    for &id in &reachable {
        let fixed = program.functions[id].params().iter().map(|&param| match known[id][param] {
            Passed::Always(constant) => Some(constant),
            _ => None,
        });
        stays[id] = fixed.clone().map(|constant| constant.is_none()).collect();
        if stays[id].contains(&false) {
            context.witness.origins.insert(id, Origin::with_fixed(id, fixed));
        }
    }
    fn keep<T>(items: &mut Vec<T>, stays: &[bool]) {
        let mut stays = stays.iter();
        items.retain(|_| stays.next() == Some(&true));
    }
    for id in reachable {
        let function = &mut program.functions[id];
        keep(&mut function.modes, &stays[id]);
        keep(&mut function.blocks[Label::ENTRY].params, &stays[id]);
        let substitute = |arg: &mut Atom| {
            if let Some(Passed::Always(constant)) = arg.var().map(|var| known[id][var]) {
                *arg = constant;
            }
        };
        for block in function.blocks.values_mut() {
            for inst in &mut block.insts {
                inst.args.iter_mut().for_each(substitute);
                if let Op::Call(callee) = inst.op {
                    keep(&mut inst.args, &stays[callee]);
                }
            }
            block.end.args_mut().iter_mut().for_each(substitute);
            if let End::Become(callee, args) = &mut block.end {
                keep(args, &stays[*callee]);
            }
        }
    }
}
