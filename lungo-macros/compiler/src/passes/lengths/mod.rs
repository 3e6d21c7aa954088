//! Guesses the length of small arrays, so that `evaluate` can unroll a `map`, a fold, an `extract` or a `reverse` of a
//! `Vector`.
//!
//! The IR has lost the length. So before a function passes such an array to a loop, it tests the guess, and goes on in one
//! of two copies of the rest of its body. No result rests on a guess. The copy is kept only if `evaluate` then unfolds a
//! call in it. Once `unpack` holds the array in variables, the test is decided and the other copy goes.
//!
//! | File | Job |
//! |---|---|
//! | `guesses` | The likely length of each array |
//! | `split` | Writes the test and the copy |
//! | `detach` | A later pass, which keeps the arrays that come from Rust apart from the others |

pub mod detach;
mod guesses;
mod split;

use super::Context;
use super::evaluate::{Aim, Evaluator};
use crate::analysis::{Components, Liveness, guessed_blocks, recursions};
use crate::limits::lengths as limits;
use crate::primitive::{Arithmetic, Fold};
use crate::ssa::{Atom, FnId, Function, Id, Inst, Label, Op, Program, Role, Table};
use guesses::Guesses;

/// Whether `function` is a loop over an array that only computes with numbers.
fn is_numeric_loop(function: &Function) -> bool {
    let is_number = |inst: &Inst| match inst.op {
        Op::Primitive(it) => it
            .arithmetic()
            .is_some_and(|it| !matches!(it, Arithmetic::Extend | Arithmetic::Truncate)),
        _ => matches!(inst.op, Op::Unbox(_)),
    };
    function.is_loop()
        && function.insts().any(|inst| inst.op.indexing().is_some())
        && function.insts().any(is_number)
        && function.insts().all(|inst| inst.op != Op::Apply)
}

/// Whether each function is such a loop, or calls one at any depth.
fn numeric_loops(functions: &Table<FnId, Function>, order: &Components) -> Table<FnId, bool> {
    let mut found = functions.beside(false);
    for id in order.members.iter().flatten().map(|&index| FnId::new(index)) {
        found[id] = is_numeric_loop(&functions[id]) || functions[id].callees().any(|it| found[it]);
    }
    found
}

fn needs_length(op: &Op, loops: &Table<FnId, bool>) -> bool {
    match *op {
        Op::Call(callee) => loops[callee],
        _ => op.fold() == Some(Fold::ArraySize),
    }
}

/// For each of the first few small arrays whose length `function` needs, the first instruction that does.
fn places(
    function: &Function,
    loops: &Table<FnId, bool>,
    guess: impl Fn(Atom) -> Option<usize>,
) -> Vec<(Label, usize)> {
    let (mut places, mut arrays) = (Vec::new(), Vec::new());
    for label in function.order() {
        for (at, inst) in function.blocks[label].insts.iter().enumerate() {
            let is_new = |arg: &&Atom| !arrays.contains(*arg) && guess(**arg).is_some();
            if places.len() < limits::PLACES
                && needs_length(&inst.op, loops)
                && let Some(&array) = inst.args.iter().find(is_new)
            {
                places.push((label, at));
                arrays.push(array);
            }
        }
    }
    places
}

/// `function` with a test of its small arrays before the instruction `at` of the block `label`.
fn tested(
    function: &Function,
    (label, at): (Label, usize),
    loops: &Table<FnId, bool>,
    guess: impl Fn(Atom) -> Option<usize>,
) -> Function {
    let (mut function, rest) = split::before(function, label, at);
    // An array that is used later is alive now. Those of the first instruction come first.
    let live = Liveness::new(&function, &function.order());
    let uses = function.uses(|op| needs_length(op, loops));
    let arrays = live.at(rest).iter().filter(|&&var| uses[var] > 0).map(|&var| Atom::Var(var));
    let lengths =
        Vec::from_iter(arrays.filter_map(|it| Some((it, guess(it)?))).take(limits::FOLLOWED));
    split::test(&mut function, label, rest, &lengths);
    function
}

/// The functions that `function` calls where its guesses are right.
fn usual_callees(function: &Function) -> Vec<FnId> {
    let usual = guessed_blocks(function).flat_map(|block| &block.insts);
    usual
        .filter_map(|inst| if let Op::Call(callee) = inst.op { Some(callee) } else { None })
        .collect()
}

pub fn run(program: &mut Program, context: &mut Context) {
    context.witness.remakes_arrays = true;
    let (reachable, order) = (program.reachable(), recursions(&program.functions));
    let (loops, mut often) =
        (numeric_loops(&program.functions, &order), program.functions.beside(false));
    let (mut guesses, mut evaluator) = (None, None);
    // Callers come first. A function that they all unfold needs no test of its own.
    for members in order.members.iter().rev() {
        for id in members
            .iter()
            .map(|&index| FnId::new(index))
            .filter(|id| reachable.binary_search(id).is_ok())
        {
            let source = &program.functions[id];
            let recurs = source
                .callees()
                .chain(source.tail_callees())
                .any(|it| order.of[it.index()] == order.of[id.index()]);
            if !(often[id] || recurs || source.role == Role::Closure) {
                continue;
            }
            let mut callees = Vec::from_iter(source.callees());
            if callees.iter().any(|&callee| loops[callee]) && context.begin(id, source) {
                let guesses = guesses.get_or_insert_with(|| Guesses::new(program, &reachable));
                let guess = |atom| guesses.length(id, atom);
                for place in places(source, &loops, guess) {
                    let source = &program.functions[id];
                    let tested = tested(source, place, &loops, guess);
                    if tested.size() - source.size() > context.limit(limits::COPY) {
                        continue;
                    }
                    let evaluator = evaluator.get_or_insert_with(|| {
                        Evaluator::new(program, &reachable, Aim::Indices, context)
                    });
                    let source = std::mem::replace(&mut program.functions[id], tested);
                    if let Some(tried) =
                        evaluator.function(program, id).filter(|it| !it.unfolded.is_empty())
                    {
                        callees = usual_callees(&tried);
                        break;
                    }
                    program.functions[id] = source;
                }
            }
            callees.into_iter().for_each(|callee| often[callee] = true);
        }
    }
}
