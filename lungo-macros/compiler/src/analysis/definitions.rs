//! What a variable is, by the instruction that binds it.

use crate::primitive::{Kind, Operand};
use crate::ssa::{Atom, Function, Inst, Op, Table, Var};

#[derive(Clone, Copy)]
enum Definition {
    Other,
    /// A parameter of the function, or a result that brings its own reference.
    Whole,
    Field(Atom, u32),
    Token(Atom),
    /// A new reference to a `Nat` or an `Int`.
    Number,
}

pub struct Definitions(Table<Var, Definition>);

impl Definitions {
    pub fn new(function: &Function) -> Definitions {
        let mut all = function.vars.beside(Definition::Other);
        function.params().iter().for_each(|&param| all[param] = Definition::Whole);
        for block in function.blocks.values() {
            for inst in &block.insts {
                match inst.op {
                    Op::Field(index) => all[inst.outs[0]] = Definition::Field(inst.args[0], index),
                    Op::Parts(ctor, _) => {
                        for (index, &out) in (0..ctor.objects).zip(&inst.outs) {
                            all[out] = Definition::Field(inst.args[0], index);
                        }
                    }
                    Op::Open { .. } => all[inst.outs[0]] = Definition::Token(inst.args[0]),
                    Op::Primitive(primitive) if primitive.result == Operand::Own(Kind::Number) => {
                        all[inst.outs[0]] = Definition::Number;
                    }
                    Op::Primitive(primitive) if matches!(primitive.result, Operand::Own(_)) => {
                        all[inst.outs[0]] = Definition::Whole;
                    }
                    Op::Call(_) => inst.outs.iter().for_each(|&out| all[out] = Definition::Whole),
                    _ => {}
                }
            }
        }
        Definitions(all)
    }

    /// Which field of `parent` `atom` was read from.
    pub fn field(&self, atom: Atom, parent: Atom) -> Option<u32> {
        match self.0[atom.var()?] {
            Definition::Field(of, index) if of == parent => Some(index),
            _ => None,
        }
    }

    /// Whether a reference to `atom` may as well be added after `inst` as before it.
    pub fn can_wait(&self, atom: Atom, inst: &Inst) -> bool {
        let of = |atom: Atom| atom.var().map(|var| self.0[var]);
        // A number has no fields, so it keeps alive only what borrows that very number.
        let is_apart = || {
            use Definition::*;
            atom != inst.args[0]
                && matches!(
                    (of(atom), of(inst.args[0])),
                    (Some(Field(..) | Whole | Number), Some(Number))
                )
        };
        inst.op.only_reads() || (matches!(inst.op, Op::Dec(_)) && is_apart())
    }

    /// The object whose memory the token `atom` is.
    pub fn opened(&self, atom: Atom) -> Option<Atom> {
        if let Definition::Token(of) = self.0[atom.var()?] { Some(of) } else { None }
    }
}
