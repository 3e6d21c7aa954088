//! What operations give on operands that are known at compile time.

use super::data::{Data, Static};
use super::natural::Natural;
use super::op::{Atom, Op, PORTABLE};
use super::types::Type;
use crate::primitive::{Arithmetic, Fact, Fold, Operand, Primitive};
use std::ops::Range;

impl Primitive {
    /// Its result, if it is arithmetic, and gives the same on every target.
    pub(crate) fn evaluate(&self, operands: &[Natural]) -> Option<Natural> {
        let has_word = self
            .params()
            .iter()
            .chain([&self.result])
            .any(|it| *it == Operand::Scalar(Type::USize));
        let result = self.evaluate_for(64, operands)?;
        (!has_word || self.evaluate_for(32, operands)? == result).then_some(result)
    }

    fn evaluate_for(&self, word: u32, operands: &[Natural]) -> Option<Natural> {
        let bits = |operand: &Operand| {
            Some(operand.scalar()?.fixed_size().map_or(word, |bytes| 8 * bytes))
        };
        let cut = |number: &Natural, operand: &Operand| match bits(operand) {
            Some(bits) => number.divided(&Natural::power_of_two(bits)).1,
            None => number.clone(),
        };
        let operation = self.facts.iter().find_map(|fact| match fact {
            Fact::Is(operation) | Fact::Wraps(operation) => Some(*operation),
            _ => None,
        })?;
        let operands =
            Vec::from_iter(operands.iter().zip(self.params()).map(|(it, param)| cut(it, param)));
        let exact = match (operation, &operands[..], bits(self.params().first()?)) {
            (Arithmetic::Extend | Arithmetic::Truncate, [only], _) => only.clone(),
            (Arithmetic::Sub, [a, b], Some(bits)) => {
                a.apply(Arithmetic::Add, &Natural::power_of_two(bits))?.apply(operation, b)?
            }
            (Arithmetic::Shl | Arithmetic::Shr, [a, b], Some(bits)) => {
                a.apply(operation, &(b.to_u64()? % u64::from(bits)).into())?
            }
            (_, [a, b], _) => a.apply(operation, b)?,
            _ => return None,
        };
        Some(cut(&exact, &self.result))
    }

    /// Its result, if it measures an array that has so many elements.
    pub(crate) fn length(&self, len: usize) -> Atom {
        self.result.scalar().map_or(Atom::Tagged(len as u32), |ty| Atom::Num(ty, len as u64))
    }

    /// The place of the array among its operands, if it is this operation. An index follows that.
    pub(crate) fn array_for(&self, fold: Fold) -> Option<usize> {
        let is_array = |param: &Operand| param.kind() == Some(crate::primitive::Kind::Pointer);
        let place =
            if fold == Fold::ArraySize { Some(0) } else { self.params().iter().position(is_array) };
        place.filter(|_| self.fold() == Some(fold))
    }
}

impl Op {
    /// If it reads, writes or swaps elements, the place of the array among its operands, and the places of the indices.
    pub fn indexing(&self) -> Option<(usize, Range<usize>)> {
        let Op::Primitive(primitive) = self else { return None };
        let (fold, indices) = match primitive.fold()? {
            fold @ (Fold::ArrayGet | Fold::ArraySet) => (fold, 1),
            fold @ Fold::ArraySwap => (fold, 2),
            _ => return None,
        };
        let at = primitive.array_for(fold)?;
        Some((at, at + 1..at + 1 + indices))
    }
}

impl Data {
    /// The value of a literal `Nat`.
    pub fn natural(&self, atom: Atom) -> Option<Natural> {
        match (atom, self.of(atom)) {
            (Atom::Tagged(number), _) => Some(u64::from(number).into()),
            (_, Some(Static::Nat(number))) => Some(number.clone()),
            _ => None,
        }
    }

    /// The literal for a `Nat`.
    pub fn literal(&mut self, number: Natural) -> Atom {
        match number.to_u64() {
            Some(small @ ..PORTABLE) => Atom::Tagged(small as u32),
            _ => self.intern(Static::Nat(number)),
        }
    }

    /// The elements of a static array.
    pub fn elements(&self, atom: Atom) -> Option<Vec<Atom>> {
        let Atom::Static(id) = atom else { return None };
        matches!(self.values[id], Static::Array(_)).then(|| self.children(id))
    }

    /// The elements of a static array, if it has at most `most`. A longer array takes no more time to reject.
    pub fn short_array(&self, atom: Atom, most: usize) -> Option<Vec<Atom>> {
        let earlier = |it: &Atom| {
            if let Static::Array(Some((id, _))) = self.of(*it)? {
                Some(Atom::Static(*id))
            } else {
                None
            }
        };
        std::iter::successors(Some(atom), earlier)
            .nth(most + 1)
            .map_or_else(|| self.elements(atom), |_| None)
    }

    /// What `op` reads from the literal `subject`.
    pub fn read(&self, op: &Op, subject: Atom) -> Option<Atom> {
        match (op, subject, self.of(subject)) {
            (&Op::Field(index), _, Some(Static::Ctor { fields, .. })) => {
                fields.get(index as usize).copied()
            }
            (Op::Scalar(slot), _, Some(Static::Ctor { scalars, .. })) => {
                scalars.iter().rfind(|it| it.0 == *slot).map(|it| Atom::Num(slot.ty, it.1))
            }
            (&Op::Unbox(ty), _, Some(&Static::Boxed(boxed, bits))) if boxed == ty => {
                Some(Atom::Num(ty, bits))
            }
            (&Op::Unbox(ty @ (Type::U32 | Type::U64 | Type::USize)), Atom::Tagged(n), _)
            | (&Op::Unbox(ty @ (Type::U8 | Type::U16)), Atom::Tagged(n @ ..256), _) => {
                Some(Atom::Num(ty, n.into()))
            }
            (Op::Box(Type::U8 | Type::U16), Atom::Num(_, n), _) => Some(Atom::Tagged(n as u32)),
            _ => None,
        }
    }

    /// The result of `op`, if it does arithmetic on literals or reads one.
    pub fn compute(&mut self, op: &Op, args: &[Atom]) -> Option<Atom> {
        let Op::Primitive(primitive) = op else { return self.read(op, *args.first()?) };
        if let Some(at) = primitive.array_for(Fold::ArrayGet) {
            let index = args[at + 1].index()?;
            return self.elements(args[at])?.get(index).copied();
        } else if let Some(at) = primitive.array_for(Fold::ArraySize) {
            return Some(primitive.length(self.elements(args[at])?.len()));
        }
        let number = |&arg: &Atom| {
            if let Atom::Num(_, bits) = arg { Some(bits.into()) } else { self.natural(arg) }
        };
        let result = primitive.evaluate(&args.iter().map(number).collect::<Option<Vec<_>>>()?)?;
        match primitive.result.scalar() {
            Some(ty) => Some(Atom::Num(ty, result.to_u64()?)),
            None => Some(self.literal(result)),
        }
    }
}
