//! Inlines four kinds of function. LLVM would too, but too late for our passes to gain from it.
//!
//! A *trivial* one is short and has no branch, such as a wrapper that boxes and releases arguments. Its
//! counting may cancel its caller's. A *helper* calls nothing, and is inlined into recursive functions,
//! so that the numbers of a loop stay in machine words. So is a *formula*, a helper that is mostly arithmetic, which
//! may be much larger. A *modular* one is arithmetic with a remainder, like an
//! operation of `BitVec`, and is inlined where it has or is given a literal, which may be its width.

use super::{note_unfolded, replace_calls};
use crate::analysis::{Failing, recursions};
use crate::limits::inline as limits;
use crate::passes::Context;
use crate::primitive::{Arithmetic, Kind, Primitive};
use crate::ssa::{End, FnId, Function, Id, Label, Op, Program, Role, Table};
use std::borrow::Cow;

pub fn run(program: &mut Program, context: &mut Context) {
    let largest = context.limit(limits::CALLER);
    let failing = Failing::new(program);
    let functions = &mut program.functions;
    let order = recursions(functions);
    let mut trivial: Table<FnId, Option<Function>> = functions.beside(None);
    let [mut helpers, mut formulas, mut modular] = [(); 3].map(|()| trivial.clone());
    let widest = context.limit(limits::FORMULA_CALLER);
    for &index in order.members.iter().flatten() {
        let (id, function) = (FnId::new(index), &mut functions[FnId::new(index)]);
        if function.role == Role::Constant || !context.begin(id, function) {
            continue;
        }
        inline_all(function, &trivial, usize::MAX);
        if function.callees().any(|callee| modular[callee].is_some()) {
            // A wrapper passes on the literals of its own callers.
            let is_wrapper = function.size() <= context.limit(limits::TRIVIAL);
            replace_calls(function, context.limit(limits::MODULAR_CALLER), |callee, args| {
                let has_literal = args.iter().any(|arg| arg.var().is_none());
                let gains = |body: &&Function| has_literal || is_wrapper || has_modulus(body);
                modular[callee].as_ref().filter(gains).map(Cow::Borrowed)
            });
        }
        if function.callees().any(|callee| order.of[callee.index()] == order.of[index]) {
            inline_all(function, &helpers, largest);
            inline_all(function, &formulas, widest);
        } else if function.role == Role::Inner && !function.is_loop() {
            let branches =
                function.blocks.values().any(|block| matches!(block.end, End::Switch(_)));
            if !branches
                && function.size() <= context.limit(limits::MODULAR)
                && is_modular(function)
            {
                note_unfolded(modular[id].insert(function.clone()), Label::ENTRY, id);
            }
            if !branches && function.size() <= context.limit(limits::TRIVIAL) {
                note_unfolded(trivial[id].insert(function.clone()), Label::ENTRY, id);
            } else if function.size() <= context.limit(limits::FORMULA) {
                let mut whole = function.clone();
                inline_all(&mut whole, &helpers, largest);
                inline_all(&mut whole, &formulas, widest);
                note_unfolded(&mut whole, Label::ENTRY, id);
                if is_helper(&whole, &failing, context) {
                    helpers[id] = Some(whole);
                } else if whole.size() <= context.limit(limits::FORMULA) && is_formula(&whole) {
                    formulas[id] = Some(whole);
                }
            }
        }
    }
}

fn is_modular(function: &Function) -> bool {
    let is_arithmetic = |op: &Op| match op {
        Op::Primitive(primitive) => primitive.arithmetic().is_some(),
        _ => matches!(op, Op::Inc(..) | Op::Dec(_)),
    };
    let reduces =
        |op: &Op| matches!(op, Op::Primitive(it) if it.arithmetic() == Some(Arithmetic::Rem));
    function.insts().all(|inst| is_arithmetic(&inst.op))
        && function.insts().any(|inst| reduces(&inst.op))
}

fn has_modulus(function: &Function) -> bool {
    function.insts().any(|inst| {
        matches!(inst.op, Op::Primitive(it) if matches!(it.arithmetic(), Some(Arithmetic::Rem | Arithmetic::Pow)))
            && inst.args[1].var().is_none()
    })
}

fn is_formula(function: &Function) -> bool {
    let on_numbers = |it: &Primitive| it.params().iter().all(|it| it.kind() == Some(Kind::Number));
    let (mut arithmetic, mut tests, mut others) = (0, 0, 0);
    for inst in function.insts() {
        match inst.op {
            Op::Primitive(it) if it.arithmetic().is_some() => arithmetic += 1,
            Op::Primitive(it) if it.on_words().is_some() && on_numbers(it) => {
                *if it.result.kind() == Some(Kind::Number) {
                    &mut arithmetic
                } else {
                    &mut tests
                } += 1
            }
            Op::Inc(..) | Op::Dec(_) | Op::Open { .. } => {}
            Op::Call(_) | Op::Apply => return false,
            _ => others += 1,
        }
    }
    // A long chain of tests is a table.
    arithmetic > tests && arithmetic + tests > others
}

fn is_helper(function: &Function, failing: &Failing, context: &Context) -> bool {
    let order = function.order();
    let failing = failing.blocks(function, &order);
    let usual =
        || order.iter().filter(|&&label| !failing[label]).map(|&label| &function.blocks[label]);
    let mut ops = usual().flat_map(|block| &block.insts).map(|inst| &inst.op);
    let counts = ops
        .clone()
        .any(|op| matches!(op, Op::Primitive(primitive) if primitive.on_words().is_some()));
    let size: usize = usual()
        .map(|block| block.insts.len() + usize::from(!matches!(block.end, End::Jump(..))))
        .sum();
    function.size() <= context.limit(limits::WHOLE_HELPER)
        && size <= context.limit(if counts { limits::HELPER } else { limits::OTHER_HELPER })
        && !ops.any(|op| matches!(op, Op::Call(_) | Op::Apply))
}

/// Replaces each call for which `bodies` has a function, until the size is past `limit`.
fn inline_all(function: &mut Function, bodies: &Table<FnId, Option<Function>>, limit: usize) {
    if function.callees().any(|callee| bodies[callee].is_some()) {
        replace_calls(function, limit, |callee, _| bodies[callee].as_ref().map(Cow::Borrowed));
    }
}
