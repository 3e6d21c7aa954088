//! What a variable is, by the instruction that binds it.

use crate::primitive::{Kind, Operand};
use crate::ssa::{Atom, Function, Inst, Op, Table, Var};

#[derive(Clone, Copy)]
enum Definition {
    Other,
    /// A parameter of the function, or a result that brings its own reference.
    Owner,
    Field(Atom, u32),
    Token(Atom),
    /// A new reference to a `Nat` or an `Int`.
    Number,
}

pub struct Definitions(Table<Var, Definition>);

impl Definitions {
    pub fn new(function: &Function) -> Definitions {
        let mut all = function.vars.beside(Definition::Other);
        function.params().iter().for_each(|&param| all[param] = Definition::Owner);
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
                        all[inst.outs[0]] = Definition::Owner;
                    }
                    Op::Call(_) | Op::Apply | Op::Alloc(_) | Op::Reuse { .. } | Op::Array => {
                        inst.outs.iter().for_each(|&out| all[out] = Definition::Owner)
                    }
                    _ => {}
                }
            }
        }
        Definitions(all)
    }

    /// Whether `var` starts with a reference of its own, or is lent for the whole call.
    pub fn is_owner(&self, var: Var) -> bool {
        matches!(self.0[var], Definition::Owner | Definition::Number)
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
        // A number has no fields, so it is not what keeps one alive.
        let is_apart = || {
            matches!(
                (of(atom), of(inst.args[0])),
                (Some(Definition::Field(..)), Some(Definition::Number))
            )
        };
        inst.op.only_reads() || (matches!(inst.op, Op::Dec(_)) && is_apart())
    }

    /// The object whose memory the token `atom` is.
    pub fn opened(&self, atom: Atom) -> Option<Atom> {
        if let Definition::Token(of) = self.0[atom.var()?] { Some(of) } else { None }
    }
}
