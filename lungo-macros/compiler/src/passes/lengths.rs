//! Guesses the length of small arrays, so that `evaluate` can unroll a `map` or a fold over a `Vector`.
//!
//! The IR has lost the length, and such a loop is given the array's size. Where a guess is at hand, the call gets a
//! twin with the literal in place of the size, and a test chooses between them. So no result rests on a guess. Once
//! `unpack` holds the array in variables, the test is decided and the old call goes.

use super::Context;
use crate::analysis::called_often;
use crate::limits::{VECTOR, lengths as limits};
use crate::primitive::{Arithmetic, Fold};
use crate::ssa::{
    Atom, Data, End, FnId, Function, Inst, Op, Program, Switch, Table, Var, fieldless,
};
use std::collections::HashMap;

/// The length of an array where it was made. Nothing if those of several differ.
type Guess = Option<usize>;

/// A variable, or without one the result of a function.
type Node = (FnId, Option<Var>);

fn fold(inst: &Inst) -> Option<Fold> {
    if let Op::Primitive(primitive) = inst.op { primitive.fold() } else { None }
}

/// Follows each array from where it is made, through updates and calls, but not through objects or pushes.
fn guesses(program: &Program, reachable: &[FnId]) -> HashMap<Node, Guess> {
    let (mut flows, mut pending) = (HashMap::<Node, Vec<Node>>::new(), Vec::new());
    let length =
        |data: &Data, atom| Some(data.short_array(atom, VECTOR)?.len()).filter(|&len| len > 0);
    for &id in reachable {
        let function = &program.functions[id];
        let mut made = Vec::new();
        let mut flow = |from: Atom, to: Node| match from {
            Atom::Var(var) if function.is_counted(from) => {
                flows.entry((id, Some(var))).or_default().push(to)
            }
            _ => pending.extend(length(&program.data, from).map(|len| (to, Some(len)))),
        };
        let params = |callee: FnId| {
            program.functions[callee].params().iter().map(move |&it| (callee, Some(it)))
        };
        let mut returns = Vec::new();
        for block in function.blocks.values() {
            for inst in &block.insts {
                let out = (id, inst.outs.first().copied());
                match inst.op {
                    Op::Array => made.push((out, Some(inst.args.len()))),
                    Op::Call(callee) | Op::Constant(callee) => {
                        inst.args.iter().zip(params(callee)).for_each(|(&arg, to)| flow(arg, to));
                        returns.push((callee, out));
                    }
                    Op::Primitive(_) if fold(inst) == Some(Fold::ArrayPush) => {}
                    Op::Primitive(it) if it.updates_first() => flow(inst.args[0], out),
                    _ => {}
                }
            }
            let args = block.end.args().iter();
            match block.end {
                End::Jump(target, _) => args
                    .zip(&function.blocks[target].params)
                    .for_each(|(&arg, &to)| flow(arg, (id, Some(to)))),
                End::Become(callee, _) => {
                    args.zip(params(callee)).for_each(|(&arg, to)| flow(arg, to));
                    returns.push((callee, (id, None)));
                }
                End::Return(_) => args.for_each(|&arg| flow(arg, (id, None))),
                _ => {}
            }
        }
        pending.append(&mut made);
        returns
            .into_iter()
            .for_each(|(callee, to)| flows.entry((callee, None)).or_default().push(to));
    }
    // A node gets its first length, and loses that if another arrives. So it changes twice at most.
    let mut guesses = HashMap::new();
    while let Some((node, length)) = pending.pop() {
        let known = guesses.get(&node).copied();
        let guess = length.filter(|_| known.is_none_or(|known| known == length));
        if guesses.insert(node, guess) != Some(guess) {
            pending.extend(flows.get(&node).into_iter().flatten().map(|&next| (next, guess)));
        }
    }
    guesses
}

/// Whether `function` is a loop over an array that only computes with numbers.
fn is_numeric_loop(function: &Function) -> bool {
    let is_number = |inst: &Inst| match inst.op {
        Op::Primitive(it) => it
            .arithmetic()
            .is_some_and(|it| !matches!(it, Arithmetic::Extend | Arithmetic::Truncate)),
        _ => matches!(inst.op, Op::Unbox(_)),
    };
    function.tail_callees().next().is_some()
        && function.insts().any(|inst| fold(inst) == Some(Fold::ArrayGet))
        && function.insts().any(is_number)
        && function
            .insts()
            .all(|inst| !matches!(inst.op, Op::Alloc(_) | Op::Reuse { .. } | Op::Apply))
}

/// The guess for each variable that is the size of an array.
fn sizes(function: &Function, id: FnId, guesses: &HashMap<Node, Guess>) -> Table<Var, Guess> {
    let mut sizes = function.vars.beside(None);
    for inst in function.order().into_iter().flat_map(|label| &function.blocks[label].insts) {
        if let (Op::Primitive(primitive), &[Atom::Var(operand)]) = (&inst.op, &inst.args[..]) {
            sizes[inst.outs[0]] = match primitive.fold() {
                Some(Fold::ArraySize) => guesses.get(&(id, Some(operand))).copied().flatten(),
                _ => {
                    sizes[operand].filter(|_| primitive.arithmetic() == Some(Arithmetic::Truncate))
                }
            };
        }
    }
    sizes
}

fn split_calls(function: &mut Function, sizes: &Table<Var, Guess>, gains: &Table<FnId, bool>) {
    for mut label in function.order() {
        let end = std::mem::take(&mut function.blocks[label].end);
        for inst in std::mem::take(&mut function.blocks[label].insts) {
            let guess = |arg: &Atom| {
                let length = sizes[arg.var()?].filter(|&it| it >= limits::SHORTEST)?;
                function.type_of(*arg).is_scalar().then_some((*arg, length))
            };
            let is_loop = matches!(inst.op, Op::Call(callee) if gains[callee]);
            let Some((on, length)) = inst.args.iter().filter(|_| is_loop).find_map(guess) else {
                function.blocks[label].insts.push(inst);
                continue;
            };
            function.place = inst.place;
            let [right, wrong, after] = [(); 3].map(|()| function.new_block());
            let arms = vec![(fieldless(length as u32), right)];
            function.blocks[label].end = End::Switch(Switch { on, arms, default: Some(wrong) });
            let types = Vec::from_iter(inst.outs.iter().map(|&out| function.vars[out]));
            for (at, size) in [(right, Atom::Num(function.type_of(on), length as u64)), (wrong, on)]
            {
                let args =
                    inst.args.iter().map(|&arg| if arg == on { size } else { arg }).collect();
                let results = function.compute_all(at, inst.op.clone(), args, &types);
                function.blocks[at].end = End::Jump(after, results);
            }
            (function.blocks[after].params, label) = (inst.outs, after);
        }
        function.blocks[label].end = end;
    }
}

pub fn run(program: &mut Program, context: &mut Context) {
    let gains: Table<FnId, bool> = program.functions.values().map(is_numeric_loop).collect();
    let (reachable, mut known) = (program.reachable(), None);
    let often = called_often(&program.functions, &reachable);
    for &id in &reachable {
        let source = &program.functions[id];
        let repeats = often[id] || source.tail_callees().next().is_some();
        if repeats && source.callees().any(|it| gains[it]) && context.begin(id, source) {
            let sizes =
                sizes(source, id, known.get_or_insert_with(|| guesses(program, &reachable)));
            split_calls(&mut program.functions[id], &sizes, &gains);
        }
    }
}
