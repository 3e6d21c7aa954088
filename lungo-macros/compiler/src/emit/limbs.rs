//! Arithmetic on limbs and on digits.

use crate::frame::Registers;
use crate::primitive::{Arithmetic, Primitive};
use crate::ssa::{Atom, Data, Inst, Natural, Op, Type};

pub fn digits(digits: &[u64]) -> String {
    format!("{digits:?}")
}

/// The runtime's `Divisor` for dividends of `length` digits, if it helps. `by` is neither zero nor a power of two.
fn divisor(by: &Natural, length: usize, wants_quotient: bool) -> Option<String> {
    let count = by.digits().len();
    // LLVM does this for one word.
    (length >= count.max(2)).then_some(())?;
    let power = |length: usize| Natural::power_of_two(64 * length as u32).divided(by);
    let folds = !wants_quotient && (count + 2..=2 * count).contains(&length);
    let wrap = power(count).1.to_u64().filter(|_| folds);
    let length = wrap.map_or(length, |_| count + 1);
    let mut inverse = power(length).0.digits().to_vec();
    inverse.resize(length - count + 1, 0);
    let (by, inverse, wrap) = (digits(by.digits()), digits(&inverse), wrap.unwrap_or(0));
    Some(format!("Divisor {{ digits: {by}, inverse: {inverse}, wrap: {wrap} }}"))
}

/// The function of `quick` that divides by the literal `by`, and its second operand.
fn in_place_of_division(
    by: &Natural,
    length: usize,
    wants_quotient: bool,
) -> Option<(&'static str, String)> {
    let literal = |number: Natural| format!("Digits::of({})", digits(number.digits()));
    Some(match (by.bits_below()? < by.bits(), wants_quotient) {
        (true, true) => ("shr", literal(u64::from(by.bits() - 1).into())),
        (true, false) => ("and", literal(by.apply(Arithmetic::Sub, &1.into())?)),
        (false, true) => ("div_by", divisor(by, length, true)?),
        (false, false) => ("rem_by", divisor(by, length, false)?),
    })
}

fn operation(module: &str, primitive: &Primitive, args: &[String]) -> String {
    match primitive.arithmetic() {
        Some(Arithmetic::Extend) => format!("{module}::extend({} as u64)", args[0]),
        Some(Arithmetic::Truncate) => format!("{module}::truncate({}) as _", args[0]),
        operation => {
            let name = operation.map(|it| format!("{it:?}").to_lowercase()).unwrap_or_default();
            format!("{module}::{name}({})", args.join(", "))
        }
    }
}

/// The expression for an `OnLimbs`, `OnDigits`, `Convert` or `Resize`. `plain` has its operands as other code
/// writes them, and `unseen` goes before those.
pub fn expression(
    inst: &Inst,
    data: &Data,
    registers: &Registers,
    is_rare: bool,
    (unseen, plain): (&str, &[String]),
) -> String {
    let is_quick = matches!(inst.op, Op::OnDigits(_) | Op::Resize);
    let (literal, result) = (data.natural(inst.args[0]), registers.of(inst.outs[0]).ty());
    let from = match inst.args[0] {
        Atom::Var(var) => registers.of(var).ty(),
        Atom::Num(ty, _) => ty,
        _ => Type::TObject,
    };
    let holder = if is_quick { "Digits" } else { "Limbs" };
    let args =
        Vec::from_iter(inst.args.iter().zip(plain).map(|(&arg, plain)| match data.natural(arg) {
            Some(number) => format!("{holder}::of({})", digits(number.digits())),
            None => plain.clone(),
        }));
    let general = if is_rare { "limbs::seldom" } else { "limbs" };
    match inst.op {
        Op::OnLimbs(primitive) if args.len() == 1 => operation("limbs", primitive, &args),
        Op::OnLimbs(primitive) => {
            operation(general, primitive, &[unseen.to_owned() + &args[0], args[1].clone()])
        }
        Op::OnDigits(primitive) => {
            let wants_quotient = primitive.arithmetic() == Some(Arithmetic::Div);
            if let (Some(Arithmetic::Div | Arithmetic::Rem), Type::Digits(length)) =
                (primitive.arithmetic(), from)
                && let Some(by) = data.natural(inst.args[1])
                && let Some((name, operand)) =
                    in_place_of_division(&by, length.into(), wants_quotient)
            {
                return format!("quick::{name}({}, {operand})", args[0]);
            }
            operation("quick", primitive, &args)
        }
        Op::Convert if literal.is_none() && !from.is_limbs() => {
            format!("{general}::load({})", args[0])
        }
        Op::Convert if result.is_limbs() => format!("{general}::resize({})", args[0]),
        Op::Convert => format!("{general}::store({})", args[0]),
        _ if result == Type::USize => format!("quick::word({})", args[0]),
        _ if from == Type::USize => format!("quick::extend({} as u64)", args[0]),
        _ if literal.is_none() && !from.is_scalar() => format!("quick::load({})", args[0]),
        _ => format!("quick::resize({})", args[0]),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_inverse_is_for_as_many_digits_as_are_divided() {
        let prime = Natural::power_of_two(255).apply(Arithmetic::Sub, &19.into()).unwrap();
        // 2^256 is 38 more than twice the prime, and 2^320 is a little more than 2^65 times it.
        let folded = divisor(&prime, 8, false).unwrap();
        assert!(folded.ends_with("inverse: [0, 2], wrap: 38 }"), "{folded}");
        let whole = divisor(&prime, 8, true).unwrap();
        assert!(whole.ends_with("inverse: [76, 0, 0, 0, 2], wrap: 0 }"), "{whole}");
        let mask = in_place_of_division(&Natural::power_of_two(65), 8, false);
        assert_eq!(mask, Some(("and", format!("Digits::of([{}, 1])", u64::MAX))));
        assert_eq!(in_place_of_division(&0.into(), 8, false), None);
    }
}
