//! What a variable is, by the instruction that binds it.

use crate::ssa::{Atom, Function, Op, Table, Var};

#[derive(Clone, Copy)]
enum Definition {
    Other,
    Field(Atom, u32),
    Token(Atom),
}

pub struct Definitions(Table<Var, Definition>);

impl Definitions {
    pub fn new(function: &Function) -> Definitions {
        let mut all = function.vars.beside(Definition::Other);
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

    /// The object whose memory the token `atom` is.
    pub fn opened(&self, atom: Atom) -> Option<Atom> {
        if let Definition::Token(of) = self.0[atom.var()?] { Some(of) } else { None }
    }
}
