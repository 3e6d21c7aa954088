//! Objects that are never allocated, because each of their uses can work on their parts instead.
//!
//! Each reference to such a *loose* object becomes a reference to each of its parts. So a part is shared exactly when
//! it would have been, and what Lean updates in place is still updated in place.

use super::uses::{APPLIED, Facts, READ, WALKED};
use crate::primitive::Fold;
use crate::ssa::{Atom, FnId, Function, Inst, Label, Op, Recipe, Switch, Type, fieldless};

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Form {
    /// Its parts are its captures.
    Closure { code: FnId, arity: usize },
    /// The `Array` of the bytes of its one part.
    Bytes,
    /// The list of the numbers from its first part up to its second. Both are small.
    Range,
}

/// What a variable stands for.
#[derive(Clone)]
pub enum Known {
    Atom(Atom),
    Loose(Form, Vec<Atom>),
}

impl Form {
    /// The form of what `inst` makes, and what must be true of its uses.
    pub fn made_by(inst: &Inst) -> Option<(Form, Facts)> {
        match inst.op {
            Op::Closure { code, arity } => Some((Form::Closure { code, arity }, APPLIED)),
            Op::Primitive(it) if it.unpacks() => Some((Form::Bytes, READ)),
            Op::Primitive(it) if it.fold() == Some(Fold::Range) && inst.args[1] == Atom::UNIT => {
                Some((Form::Range, WALKED))
            }
            _ => None,
        }
    }

    pub fn part_type(self) -> Type {
        if self == Form::Range { Type::Tagged } else { Type::TObject }
    }

    pub fn recipe(self, parts: Vec<Recipe>) -> Recipe {
        match self {
            Form::Closure { code, arity } => Recipe::Closure { code, arity, captures: parts },
            Form::Bytes => Recipe::Bytes(parts),
            Form::Range => Recipe::Range(parts),
        }
    }

    /// Appends what takes the place of making it from `args`.
    pub fn make(self, function: &mut Function, at: Label, args: &[Atom]) -> Known {
        match self {
            Form::Closure { .. } => {}
            Form::Bytes => function.run(at, Op::INC, args.to_vec()),
            Form::Range if matches!(args[0], Atom::Tagged(_)) => {
                return Known::Loose(self, vec![Atom::Tagged(0), args[0]]);
            }
            Form::Range => {
                let end = function.compute(
                    at,
                    Op::primitive("list.range_length"),
                    vec![args[0]],
                    Type::Tagged,
                );
                return Known::Loose(self, vec![Atom::Tagged(0), end]);
            }
        }
        Known::Loose(self, args.to_vec())
    }

    /// Appends what takes the place of `inst`, which is no call, on an object with these `parts`. Gives its results.
    pub fn inst(
        self,
        function: &mut Function,
        at: Label,
        inst: &Inst,
        args: &[Known],
        parts: &[Atom],
    ) -> Vec<Known> {
        match inst.op {
            Op::Inc(..) | Op::Dec(_) => {
                // The runtime frees the last capture first.
                parts.iter().rev().for_each(|&part| function.run(at, inst.op.clone(), vec![part]));
                Vec::new()
            }
            Op::Captures => parts.iter().copied().map(Known::Atom).collect(),
            Op::Open { .. } => vec![Known::Atom(Atom::UNIT)],
            Op::Field(0) => vec![Known::Atom(parts[0])],
            Op::Field(_) => {
                let next = function.compute(
                    at,
                    Op::primitive("lean_nat_add"),
                    vec![parts[0], Atom::Tagged(1)],
                    Type::Tagged,
                );
                vec![Known::Loose(self, vec![next, parts[1]])]
            }
            Op::Primitive(reader) if let Some((_, twin)) = reader.on_bytes() => {
                let operand =
                    |arg: &Known| if let Known::Atom(atom) = arg { *atom } else { parts[0] };
                let (args, ty) = (args.iter().map(operand).collect(), function.vars[inst.outs[0]]);
                let unboxed = twin.result.scalar().filter(|_| !ty.is_scalar());
                let result = function.compute(at, Op::Primitive(twin), args, unboxed.unwrap_or(ty));
                // A byte is tagged, and so is its default.
                let result = match unboxed {
                    Some(byte) => function.compute(at, Op::Box(byte), vec![result], Type::Tagged),
                    None => result,
                };
                function.run(at, Op::Uncounted, vec![result]);
                vec![Known::Atom(result)]
            }
            _ => unreachable!("a loose object has only the uses that its form allows"),
        }
    }
}

/// Makes `switch` a branch on whether the range with these `parts` has an element.
pub fn branch(function: &mut Function, at: Label, switch: &mut Switch, parts: &[Atom]) {
    switch.on = function.compute(at, Op::primitive("lean_nat_dec_lt"), parts.to_vec(), Type::U8);
    switch.arms.iter_mut().for_each(|arm| arm.0 = fieldless(arm.0.tag));
}
