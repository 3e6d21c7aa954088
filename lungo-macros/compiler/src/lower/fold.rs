//! Literals, and the primitives that can be evaluated at compile time when their operands are literals.

use crate::limits::VECTOR;
use crate::primitive::{Arithmetic, Fold, Primitive};
use crate::ssa::{Atom, Data, Natural, Op, PORTABLE, Static, Type};
use lungo_ir::code::Literal;

/// The value of a literal. The verifier has seen that it has one.
pub fn literal(data: &mut Data, literal: &Literal, ty: Type) -> Option<Atom> {
    match *literal {
        Literal::Num(number) => match ty {
            Type::F64 => Some(Atom::Num(ty, (number as f64).to_bits())),
            Type::F32 => Some(Atom::Num(ty, (number as f32).to_bits().into())),
            _ if ty.is_scalar() => Some(Atom::Num(ty, number)),
            _ => Some(data.literal(number.into())),
        },
        Literal::Big(ref digits) => Some(data.literal(Natural::parse(digits)?)),
        Literal::Str(ref text) => Some(data.intern(Static::Str(text.clone()))),
    }
}

/// The value of a constructor without fields.
pub fn enumerator(tag: u32, ty: Type) -> Atom {
    if ty.is_scalar() { Atom::Num(ty, tag.into()) } else { Atom::Tagged(tag) }
}

fn array(data: &mut Data, elements: impl IntoIterator<Item = Atom>) -> Option<Atom> {
    let empty = data.intern(Static::Array(None));
    elements.into_iter().try_fold(empty, |earlier, last| {
        let Atom::Static(earlier) = earlier else { return None };
        Some(data.intern(Static::Array(Some((earlier, last)))))
    })
}

/// How many steps [`primitive`] takes, where that grows with its operands.
pub fn cost(data: &Data, primitive: &Primitive, args: &[Atom]) -> usize {
    let number = |at: usize| data.natural(args[at]);
    let steps = match (primitive.arithmetic(), primitive.fold()) {
        // That is done bit by bit, unless it is by one digit or by a power of two.
        (Some(Arithmetic::Div | Arithmetic::Rem), _) => number(0).zip(number(1)).map(|(a, b)| {
            let is_long = b.bits() > 64 && b.bits_below() == Some(b.bits());
            if is_long { 4 * a.bits().saturating_sub(b.bits()) as usize } else { 0 }
        }),
        (_, Some(fold @ (Fold::ArrayGet | Fold::ArraySet | Fold::ArraySize))) => {
            primitive.array_for(fold).and_then(|at| data.elements(args[at])).map(|all| all.len())
        }
        _ => None,
    };
    steps.unwrap_or(0)
}

/// What `primitive` gives for these literals, if that is known.
pub fn primitive(data: &mut Data, primitive: &'static Primitive, args: &[Atom]) -> Option<Atom> {
    if let Some(result) = data.compute(&Op::Primitive(primitive), args) {
        return Some(result);
    }
    // A small `Int` gives one bit to its sign.
    let is_small_int = |n: u32| u64::from(n) < PORTABLE / 2;
    let value = match (primitive.fold()?, args) {
        (Fold::EmptyArray, [Atom::Tagged(_)]) => Static::Array(None),
        (
            Fold::ArrayPush,
            &[earlier @ Atom::Static(id), last @ (Atom::Tagged(_) | Atom::Static(_))],
        ) if matches!(data.of(earlier), Some(Static::Array(_))) => Static::Array(Some((id, last))),
        (Fold::Replicate, &[Atom::Tagged(count), value]) if count as usize <= VECTOR => {
            return array(data, vec![value; count as usize]);
        }
        (Fold::ArraySet, &[old, Atom::Tagged(index), value]) => {
            let mut elements = data.short_array(old, VECTOR)?;
            *elements.get_mut(index as usize)? = value;
            return array(data, elements);
        }
        (Fold::ArrayOfList, &[mut list]) => {
            let mut elements = Vec::new();
            while list != Atom::UNIT {
                elements.push(data.read(&Op::Field(0), list)?);
                list = data.read(&Op::Field(1), list)?;
            }
            return array(data, elements);
        }
        (Fold::EmptyBytes, [Atom::Tagged(_)]) => Static::Bytes(Vec::new()),
        (Fold::PackBytes, &[array @ Atom::Static(id)])
            if matches!(data.of(array), Some(Static::Array(_))) =>
        {
            let byte = |atom| if let Atom::Tagged(n) = atom { u8::try_from(n).ok() } else { None };
            Static::Bytes(data.children(id).into_iter().map(byte).collect::<Option<_>>()?)
        }
        (Fold::Utf8, &[text]) if let Some(Static::Str(text)) = data.of(text) => {
            Static::Bytes(text.clone().into())
        }
        (Fold::NatToInt, &[same @ Atom::Tagged(n)]) if is_small_int(n) => return Some(same),
        (Fold::IntNeg, &[Atom::Tagged(n @ 1..)]) if is_small_int(n) => Static::Negative(n),
        _ => return None,
    };
    Some(data.intern(value))
}
