//! Builds a list front to back, where a loop gathers it backwards and then reverses it, as `List.map` does.
//!
//! The calls that start such a loop with an empty list get a copy of it, which carries a chain (see `build_forward`) in
//! place of the list.

use super::Context;
use crate::primitive::Fold;
use crate::ssa::{
    Atom, CONS, End, FnId, Function, Inst, Label, Mode, Op, Origin, Program, Recipe, Role, Table,
    Type, Var,
};

/// The place of the tail among the arguments of `inst`, if that makes a cell.
fn tail(inst: &Inst) -> Option<usize> {
    match &inst.op {
        Op::Alloc(CONS) => Some(1),
        Op::Reuse { ctor: CONS, kept, .. } if kept.is_empty() => Some(2),
        _ => None,
    }
}

fn reverses(inst: &Inst) -> bool {
    matches!(inst.op, Op::Primitive(it) if it.fold() == Some(Fold::ReverseOnto))
}

/// The copy of the loop `source` that builds forwards, to become the function `id`. `None` if the list parameter at
/// `place` is used for anything but to grow, and then be reversed or dropped.
fn forwards(source: &Function, place: usize, id: FnId) -> Option<Function> {
    let mut out = source.clone();
    let list = out.blocks[Label::ENTRY].params.remove(place);
    (out.modes.remove(place) == Mode::Own && out.vars[list].is_counted()).then_some(())?;
    let (mut chains, mut is_reversed): (Table<Var, Option<Vec<Atom>>>, _) =
        (source.vars.beside(None), false);
    chains[list] = Some(vec![
        out.new_param(Type::TObject, Mode::Chain),
        out.new_param(Type::TObject, Mode::Chain),
    ]);
    let find = |chains: &Table<Var, Option<Vec<Atom>>>, args: &[Atom]| {
        Vec::from_iter(
            args.iter().enumerate().filter_map(|(at, arg)| Some((at, chains[arg.var()?].clone()?))),
        )
    };
    for label in source.order() {
        for mut inst in std::mem::take(&mut out.blocks[label].insts) {
            match &find(&chains, &inst.args)[..] {
                [] => out.blocks[label].insts.push(inst),
                [(at, chain)] if tail(&inst) == Some(*at) => {
                    let cell = inst.outs[0];
                    inst.args[*at] = Atom::UNIT;
                    out.blocks[label].insts.push(inst);
                    let args = [chain, &[Atom::Var(cell)][..]].concat();
                    chains[cell] =
                        Some(out.compute_all(label, Op::Extend(1), args, &[Type::TObject; 2]));
                }
                [(0, chain)] if reverses(&inst) => {
                    (inst.op, inst.args, is_reversed) =
                        (Op::Finish(1), [chain, &inst.args[1..]].concat(), true);
                    out.blocks[label].insts.push(inst);
                }
                [(0, chain)] if matches!(inst.op, Op::Dec(_)) => {
                    let whole = out.compute(
                        label,
                        Op::Finish(1),
                        [chain, &[Atom::UNIT][..]].concat(),
                        Type::TObject,
                    );
                    out.run(label, Op::DEC, vec![whole]);
                }
                _ => return None,
            }
        }
        let end = &mut out.blocks[label].end;
        match (&find(&chains, end.args())[..], end) {
            ([(at, chain)], End::Become(callee, args)) if *at == place => {
                args.remove(place);
                args.extend(chain);
                *callee = id;
            }
            ([], end) if end.callee().is_none() => {}
            _ => return None,
        }
    }
    is_reversed.then_some(out)
}

pub fn run(program: &mut Program, context: &mut Context) {
    context.witness.evaluates = true;
    let (mut callers, mut copies) = (program.reachable(), program.functions.beside(None));
    for id in callers.clone() {
        let (function, next) = (&program.functions[id], program.functions.next());
        let is_loop = function.is_loop() && function.tail_callees().all(|callee| callee == id);
        if !is_loop
            || function.role != Role::Inner
            || !function.param_guards.is_empty()
            || !function.insts().any(reverses)
            || !context.begin(id, function)
        {
            continue;
        }
        let (source, count) = (function.without_copies(&function.order()), function.modes.len());
        if let Some((place, copy)) =
            (0..count).find_map(|place| Some((place, forwards(&source, place, next)?)))
        {
            let recipe = |at: usize| match at == place {
                true => Recipe::Reversed(count - 1),
                false => Recipe::Value(at - usize::from(at > place)),
            };
            context.witness.origins.insert(next, Origin::new(id, (0..count).map(recipe).collect()));
            copies[id] = Some((place, next));
            callers.push(program.functions.push(copy));
        }
    }
    for id in callers {
        let function = &mut program.functions[id];
        if context.spares(function) {
            continue;
        }
        for inst in function.blocks.values_mut().flat_map(|block| &mut block.insts) {
            if let Op::Call(callee) = inst.op
                && let Some((place, copy)) =
                    copies[callee].filter(|it| inst.args[it.0] == Atom::UNIT)
            {
                inst.args.remove(place);
                inst.args.extend([Atom::UNIT; 2]);
                inst.op = Op::Call(copy);
            }
        }
    }
}
