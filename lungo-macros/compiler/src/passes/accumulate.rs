//! Turns recursion under a sum, as in `x + f xs` or `List.sum`, into a loop that carries the sum so far. `|||` and
//! `^^^` count as sums too.
//!
//! The loop is a copy of the function, and is entered only from such a call. That shows its result to be a number: a
//! function with a dependent type may return something else to its other callers.
//!
//! What a call released after its callee returned, a turn releases before the next. So a function that acts is left
//! alone: it could see that a file has been closed or a promise dropped.

use super::Context;
use super::owning::{is_movable, owning};
use crate::analysis::{Effects, Failing};
use crate::limits::accumulate::SOURCE;
use crate::primitive::Primitive;
use crate::ssa::{Atom, Block, End, FnId, Function, Label, Mode, Op, Origin, Program, Role, Type};

/// The position of a call of `id` whose result is only added to what `block` returns, and that addition.
fn site(block: &Block, id: FnId) -> Option<(usize, &'static Primitive)> {
    let call = block.insts.iter().rposition(|inst| inst.op == Op::Call(id))?;
    let (mut sums, mut addition) = (vec![Atom::Var(block.insts[call].outs[0])], None);
    for inst in &block.insts[call + 1..] {
        let used = Vec::from_iter(inst.args.iter().filter(|arg| sums.contains(arg)));
        match (&inst.op, &used[..]) {
            (op, []) if is_movable(op) => {}
            (Op::Dec(_), _) => {}
            (&Op::Primitive(it), &[sum]) if it.is_addition() && Some(sum) == sums.last() => {
                (*addition.get_or_insert(it) == it).then_some(())?;
                sums.push(Atom::Var(inst.outs[0]));
            }
            _ => return None,
        }
    }
    (block.end == End::Return(vec![sums.pop()?])).then_some((call, addition?))
}

/// Appends the addition of `term` to `sum`, which it takes over.
fn add(
    function: &mut Function,
    at: Label,
    addition: &'static Primitive,
    sum: Atom,
    term: Atom,
) -> Atom {
    let result =
        function.compute(at, Op::Primitive(addition), vec![sum, term], function.results[0]);
    function.run(at, Op::DEC, vec![sum]);
    result
}

/// The loop `id`, from `source` whose `sites` already call that.
fn looping(source: &Function, id: FnId, addition: &'static Primitive) -> Function {
    let mut function = source.clone();
    for block in function.blocks.values_mut() {
        if let End::Become(callee, _) = &mut block.end {
            *callee = id;
        }
    }
    let mut function = owning(&function, id, None);
    let start = function.new_param(function.results[0], Mode::Own);
    for label in function.order() {
        let (mut sum, mut turn, mut partial) = (start, None, Vec::new());
        for inst in std::mem::take(&mut function.blocks[label].insts) {
            function.place = inst.place;
            if inst.op == Op::Call(id) {
                turn = Some(inst.args);
            } else if !inst.args.iter().any(|arg| partial.contains(arg)) {
                function.blocks[label].insts.push(inst);
                continue;
            } else if let Some(&term) = inst.args.iter().find(|arg| !partial.contains(arg)) {
                sum = add(&mut function, label, addition, sum, term);
            }
            partial.extend(inst.outs.into_iter().map(Atom::Var));
        }
        function.blocks[label].end = match (function.blocks[label].end.clone(), turn) {
            (End::Become(_, args), _) | (_, Some(args)) => {
                End::Become(id, [args, vec![sum]].concat())
            }
            (End::Return(last), _) => {
                let sum = add(&mut function, label, addition, sum, last[0]);
                function.run(label, Op::DEC, last);
                End::Return(vec![sum])
            }
            (other, _) => other,
        };
    }
    function
}

/// Makes each call of the loop `id`, which has these `modes`, start a sum from zero.
fn start_sums(function: &mut Function, id: FnId, modes: &[Mode]) {
    let taken =
        Vec::from_iter((0..function.modes.len()).filter(|&at| function.modes[at] != modes[at]));
    for label in function.order() {
        for mut inst in std::mem::take(&mut function.blocks[label].insts) {
            if inst.op == Op::Call(id) {
                taken.iter().for_each(|&at| function.run(label, Op::INC, vec![inst.args[at]]));
                inst.args.push(Atom::filler(function.results[0]));
            }
            function.blocks[label].insts.push(inst);
        }
    }
}

pub fn run(program: &mut Program, context: &mut Context) {
    let mut effects = None;
    for id in program.reachable() {
        let (source, next) = (&program.functions[id], program.functions.next());
        if source.role != Role::Inner
            || !matches!(source.results[..], [ty] if ty == Type::TObject || ty.is_scalar())
            || source.callees().all(|callee| callee != id)
            || source.tail_callees().any(|callee| callee != id)
            || source.size() > context.limit(SOURCE)
            || !context.begin(id, source)
        {
            continue;
        }
        let mut function = source.straightened();
        // Only one operation can become the loop's. A sum is the likeliest to run over a long list.
        let sites = function.blocks.values().filter_map(|block| site(block, id));
        let Some((_, addition)) = sites.min_by_key(|it| it.1.is_bitwise()) else { continue };
        for block in function.blocks.values_mut() {
            if let Some((call, _)) = site(block, id).filter(|it| it.1 == addition) {
                block.insts[call].op = Op::Call(next);
            }
        }
        if effects.get_or_insert_with(|| Effects::of_all(program, &Failing::new(program)))[id].acts
        {
            continue;
        }
        let looping = looping(&function, next, addition);
        start_sums(&mut function, next, &looping.modes);
        let origin = Origin::with_fixed(id, function.params().iter().map(|_| None));
        context.witness.origins.insert(next, Origin { adds: Some(addition), ..origin });
        context.witness.reorders_sums = true;
        program.functions[id] = function;
        program.functions.push(looping);
    }
}
