//! Numbers at compile time. Only their size is used, so no generated code depends on their being right.

use crate::analysis::Components;
use crate::primitive::Arithmetic;
use crate::ssa::{Atom, End, FnId, Id, Label, MAX_LIMBS, Op, Program, Role, Var};
use std::collections::HashMap;

/// The most bits of a number that is kept track of.
pub const MAX_BITS: u32 = 64 * MAX_LIMBS as u32;

/// Its 32-bit digits, the lowest first. The last is not zero.
#[derive(Clone, PartialEq)]
pub struct Natural(Vec<u32>);

impl Natural {
    pub fn new(number: u32) -> Natural {
        Natural(Vec::from_iter((number != 0).then_some(number)))
    }

    /// The sum of `columns`, each at its place. Nothing if that is negative or too great.
    fn sum(columns: impl IntoIterator<Item = i128>) -> Option<Natural> {
        let (mut digits, mut carry) = (Vec::new(), 0);
        for column in columns.into_iter().chain([0, 0]) {
            digits.push((column + carry) as u32);
            carry = (column + carry) >> 32;
        }
        while digits.pop_if(|last| *last == 0).is_some() {}
        Some(Natural(digits)).filter(|sum| carry == 0 && sum.bits() <= MAX_BITS)
    }

    pub fn parse(decimal: &str) -> Option<Natural> {
        decimal.chars().try_fold(Natural::new(0), |high, digit| {
            high.times(&Natural::new(10))?.plus(1, &Natural::new(digit.to_digit(10)?))
        })
    }

    fn digit(&self, place: usize) -> i128 {
        self.0.get(place).map_or(0, |&digit| digit.into())
    }

    fn plus(&self, sign: i128, other: &Natural) -> Option<Natural> {
        let places = 0..self.0.len().max(other.0.len());
        Natural::sum(places.map(|place| self.digit(place) + sign * other.digit(place)))
    }

    fn times(&self, other: &Natural) -> Option<Natural> {
        let column = |place| (0..=place).map(|at| self.digit(at) * other.digit(place - at)).sum();
        Natural::sum((0..self.0.len() + other.0.len()).map(column))
    }

    fn power(&self, exponent: &Natural) -> Option<Natural> {
        let exponent = exponent.small().filter(|&it| it <= MAX_BITS)?;
        (0..u32::BITS - exponent.leading_zeros()).rev().try_fold(Natural::new(1), |power, bit| {
            let square = power.times(&power)?;
            if exponent >> bit & 1 == 1 { square.times(self) } else { Some(square) }
        })
    }

    pub fn small(&self) -> Option<u32> {
        (self.0.len() <= 1).then(|| self.digit(0) as u32)
    }

    pub fn bits(&self) -> u32 {
        self.0.last().map_or(0, |last| 32 * self.0.len() as u32 - last.leading_zeros())
    }

    /// The bits of the greatest remainder, unless this is zero.
    pub fn bits_below(&self) -> Option<u32> {
        Some(self.plus(-1, &Natural::new(1))?.bits())
    }

    pub fn apply(&self, operation: Arithmetic, other: &Natural) -> Option<Natural> {
        match operation {
            Arithmetic::Add => self.plus(1, other),
            Arithmetic::Sub => self.plus(-1, other),
            Arithmetic::Mul => self.times(other),
            Arithmetic::Pow => self.power(other),
            Arithmetic::Shl => self.times(&Natural::new(2).power(other)?),
            Arithmetic::Rem => self.small()?.checked_rem(other.small()?).map(Natural::new),
            _ => None,
        }
    }
}

/// The constants that are plain arithmetic on literals, with their values.
pub fn constants(program: &Program) -> HashMap<FnId, Natural> {
    let read = |function: &crate::ssa::Function| {
        let read = |op: &Op| if let Op::Constant(id) = op { Some(id.index()) } else { None };
        Vec::from_iter(function.insts().filter_map(|inst| read(&inst.op)))
    };
    let order = Components::new(&Vec::from_iter(program.functions.values().map(read)));
    let mut constants = HashMap::new();
    for id in order.members.iter().flatten().map(|&index| FnId::new(index)) {
        let function = &program.functions[id];
        let (block, mut values) = (&function.blocks[Label::ENTRY], HashMap::new());
        let (Role::Constant, End::Return(results)) = (function.role, &block.end) else { continue };
        let value = |values: &HashMap<Var, Natural>, atom: &Atom| match *atom {
            Atom::Tagged(number) => Some(Natural::new(number)),
            _ => values.get(&atom.var()?).cloned(),
        };
        for inst in &block.insts {
            let result = match (&inst.op, &inst.args[..]) {
                (Op::Nat(digits), _) => Natural::parse(digits),
                (Op::Constant(id), _) => constants.get(id).cloned(),
                (Op::Primitive(it), [a, b]) if let Some(operation) = it.arithmetic() => {
                    let operands = value(&values, a).zip(value(&values, b));
                    operands.and_then(|(a, b)| a.apply(operation, &b))
                }
                _ => None,
            };
            values.extend(result.map(|result| (inst.outs[0], result)));
        }
        constants.extend(results.first().and_then(|it| value(&values, it)).map(|it| (id, it)));
    }
    constants
}
