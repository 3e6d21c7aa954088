//! Chooses the form of each `Inc` and `Dec`.
//!
//! A value that something has already read through is a pointer, and needs no test for a tag. Lean's type
//! `obj` would not do: it covers boxed floats and words, most of which we do not allocate. A value that
//! is used as a `Nat` or an `Int` anywhere is seldom an object, and is counted out of line.

use crate::analysis::{Dominance, Visit};
use crate::primitive::Kind;
use crate::ssa::{Atom, End, Function, Inst, Op};

/// Calls `note` with each argument and result of `inst` whose kind it shows.
fn kinds(inst: &Inst, mut note: impl FnMut(Atom, Kind)) {
    match &inst.op {
        Op::Alloc(_) | Op::Reuse { .. } | Op::Closure { .. } => {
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
    let (mut known, mut arms) = (function.vars.beside(Kind::Any), function.blocks.beside(None));
    for block in function.blocks.values() {
        for inst in &block.insts {
            kinds(inst, |atom, kind| {
                if let (Atom::Var(var), Kind::Number) = (atom, kind) {
                    known[var] = kind;
                }
            });
        }
        if let End::Switch(switch) = &block.end {
            switch
                .arms
                .iter()
                .filter(|arm| !arm.0.is_fieldless())
                .for_each(|arm| arms[arm.1] = Some(switch.on));
        }
    }
    // What the present block and those above it have replaced in `known`, and where each one starts.
    let (mut replaced, mut starts) = (Vec::new(), Vec::new());
    for visit in Dominance::new(function).walk() {
        let Visit::Enter(label) = visit else {
            replaced
                .drain(starts.pop().unwrap_or(0)..)
                .rev()
                .for_each(|(var, before)| known[var] = before);
            continue;
        };
        starts.push(replaced.len());
        if let Some(Atom::Var(var)) = arms[label] {
            replaced.push((var, std::mem::replace(&mut known[var], Kind::Pointer)));
        }
        for inst in &mut function.blocks[label].insts {
            if let (Op::Inc(_, kind) | Op::Dec(kind), [Atom::Var(var)]) =
                (&mut inst.op, &inst.args[..])
            {
                *kind = known[*var];
            }
            kinds(inst, |atom, kind| {
                if let (Atom::Var(var), Kind::Pointer) = (atom, kind) {
                    replaced.push((var, std::mem::replace(&mut known[var], kind)));
                }
            });
        }
    }
}
