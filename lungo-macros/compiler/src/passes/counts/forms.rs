//! Chooses the form of each `Inc` and `Dec`.
//!
//! A value that has already been dereferenced is a pointer, and needs no test for a tag. Lean's type `obj` does not
//! prove that: it covers boxed floats and words, most of which we do not allocate. A value that is used as a `Nat` or
//! an `Int` anywhere is seldom an object, and is counted out of line.

use crate::analysis::Arms;
use crate::primitive::Kind;
use crate::ssa::{Atom, Function, Inst, Op};

/// Calls `note` with each argument and result of `inst` whose kind it shows.
fn kinds(inst: &Inst, mut note: impl FnMut(Atom, Kind)) {
    match &inst.op {
        Op::Alloc(_) | Op::Array | Op::Reuse { .. } | Op::Closure { .. } => {
            note(Atom::Var(inst.outs[0]), Kind::Pointer)
        }
        Op::Field(_) | Op::Scalar(_) | Op::Open { .. } => note(inst.args[0], Kind::Pointer),
        Op::Primitive(primitive) => {
            for (&arg, param) in inst.args.iter().zip(primitive.params()) {
                note(arg, param.kind().unwrap_or(Kind::Any));
            }
            note(Atom::Var(inst.outs[0]), primitive.result.kind().unwrap_or(Kind::Any));
        }
        _ => {}
    }
}

pub fn run(function: &mut Function) {
    let mut known = function.vars.beside(Kind::Any);
    for inst in function.insts() {
        kinds(inst, |atom, kind| {
            if let (Atom::Var(var), Kind::Number) = (atom, kind) {
                known[var] = kind;
            }
        });
    }
    // What the present block and those above it have replaced in `known`, each with its block's depth.
    let (mut arms, mut replaced) = (Arms::new(function), Vec::new());
    while let Some(label) = arms.next_block() {
        let depth = arms.depth();
        while let Some((_, var, before)) =
            replaced.pop_if(|last: &mut (usize, _, _)| last.0 >= depth)
        {
            known[var] = before;
        }
        for inst in &mut function.blocks[label].insts {
            if let (Op::Inc(_, kind) | Op::Dec(kind), &[Atom::Var(var)]) =
                (&mut inst.op, &inst.args[..])
            {
                *kind = if arms.layout(var).is_some() { Kind::Pointer } else { known[var] };
            }
            kinds(inst, |atom, kind| {
                if let (Atom::Var(var), Kind::Pointer) = (atom, kind) {
                    replaced.push((depth, var, std::mem::replace(&mut known[var], kind)));
                }
            });
        }
    }
}
