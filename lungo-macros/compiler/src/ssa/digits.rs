//! Which operations on digits always have a result that fits.

use super::data::Data;
use super::function::Function;
use super::op::{Atom, Op};
use super::types::Type;
use crate::primitive::Arithmetic::*;

/// Whether `op` on `args` of `function` gives digits of the type `result` that need no test.
pub fn always_fits(function: &Function, data: &Data, op: &Op, args: &[Atom], result: Type) -> bool {
    let literal = |at: usize| data.natural(args[at]);
    let bits = |at: usize| match function.type_of(args[at]) {
        Type::Digits(count) => Some(64 * u32::from(count)),
        ty if ty.is_scalar() => Some(64),
        _ => Some(literal(at)?.bits()),
    };
    let most = || match op {
        Op::OnDigits(primitive) => match primitive.arithmetic()? {
            Add => Some(bits(0)?.max(bits(1)?) + 1),
            Mul => Some(bits(0)? + bits(1)?),
            And => Some(bits(0)?.min(bits(1)?)),
            Or | Xor => Some(bits(0)?.max(bits(1)?)),
            Rem => {
                Some(bits(0)?.min(literal(1).and_then(|it| it.bits_below()).unwrap_or(u32::MAX)))
            }
            Shl => Some(bits(0)?.max(1) + literal(1)?.distance()?),
            Shr => {
                Some(bits(0)?.saturating_sub(literal(1).and_then(|it| it.distance()).unwrap_or(0)))
            }
            Sub | Div | Extend => bits(0),
            Pow | Eq | Lt | Le | Truncate => None,
        },
        _ => bits(0),
    };
    matches!(result, Type::Digits(count) if most().is_some_and(|most| most <= 64 * u32::from(count)))
}
