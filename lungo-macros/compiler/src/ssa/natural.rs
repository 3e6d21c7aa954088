//! Natural numbers at compile time.

use crate::primitive::Arithmetic;
use std::cmp::Ordering;
use std::fmt;

/// The most bits of an operand or a result that is worked out.
const MAX_BITS: u32 = 2048;

/// Its 64-bit digits, the lowest first. The last is not zero.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Natural(Vec<u64>);

impl From<u64> for Natural {
    fn from(number: u64) -> Natural {
        Natural::of([number])
    }
}

impl Ord for Natural {
    fn cmp(&self, other: &Natural) -> Ordering {
        self.0.len().cmp(&other.0.len()).then_with(|| self.0.iter().rev().cmp(other.0.iter().rev()))
    }
}

impl PartialOrd for Natural {
    fn partial_cmp(&self, other: &Natural) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl fmt::Display for Natural {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const CHUNK: u64 = 10_u64.pow(19);
        match self.divided(&CHUNK.into()) {
            (high, low) if high.0.is_empty() => low.digit(0).fmt(f),
            (high, low) => write!(f, "{high}{:019}", low.digit(0)),
        }
    }
}

impl Natural {
    fn of(digits: impl IntoIterator<Item = u64>) -> Natural {
        let mut digits = Vec::from_iter(digits);
        while digits.pop_if(|last| *last == 0).is_some() {}
        Natural(digits)
    }

    pub fn parse(decimal: &str) -> Option<Natural> {
        decimal.as_bytes().chunks(19).try_fold(Natural::from(0), |high, chunk| {
            let low: u64 = str::from_utf8(chunk).ok()?.parse().ok()?;
            Some(high.times(&10_u64.pow(chunk.len() as u32).into()).plus(&low.into()))
        })
    }

    pub fn power_of_two(exponent: u32) -> Natural {
        Natural::of(std::iter::repeat_n(0, exponent as usize / 64).chain([1 << (exponent % 64)]))
    }

    /// At least one.
    pub fn digits(&self) -> &[u64] {
        if self.0.is_empty() { &[0] } else { &self.0 }
    }

    fn digit(&self, place: usize) -> u64 {
        self.0.get(place).copied().unwrap_or(0)
    }

    pub fn to_u64(&self) -> Option<u64> {
        (self.0.len() <= 1).then(|| self.digit(0))
    }

    /// Its value, if a number that is worked out can have so many bits.
    pub fn distance(&self) -> Option<u32> {
        u32::try_from(self.to_u64()?).ok().filter(|&bits| bits <= MAX_BITS)
    }

    pub fn bits(&self) -> u32 {
        self.0.last().map_or(0, |last| 64 * self.0.len() as u32 - last.leading_zeros())
    }

    /// The bits of the greatest remainder, unless this is zero.
    pub fn bits_below(&self) -> Option<u32> {
        (!self.0.is_empty()).then(|| self.minus(&1.into()).bits())
    }

    fn zip(&self, other: &Natural, mut digit: impl FnMut(u64, u64) -> u64) -> Natural {
        Natural::of(
            (0..=self.0.len().max(other.0.len())).map(|at| digit(self.digit(at), other.digit(at))),
        )
    }

    fn chain(&self, other: &Natural, step: fn(u64, u64, bool) -> (u64, bool)) -> Natural {
        let mut carry = false;
        self.zip(other, |a, b| {
            let digit;
            (digit, carry) = step(a, b, carry);
            digit
        })
    }

    fn plus(&self, other: &Natural) -> Natural {
        self.chain(other, u64::carrying_add)
    }

    fn minus(&self, other: &Natural) -> Natural {
        self.chain(other.min(self), u64::borrowing_sub)
    }

    fn times(&self, other: &Natural) -> Natural {
        let mut product = vec![0; self.0.len() + other.0.len()];
        for (row, &a) in self.0.iter().enumerate() {
            let mut carry = 0;
            for (place, &b) in (row..).zip(&other.0) {
                (product[place], carry) = a.carrying_mul_add(b, product[place], carry);
            }
            product[row + other.0.len()] = carry;
        }
        Natural::of(product)
    }

    fn shifted_down(&self, by: u32) -> Natural {
        let pair = |at| u128::from(self.digit(at + 1)) << 64 | u128::from(self.digit(at));
        Natural::of((by as usize / 64..self.0.len()).map(|at| (pair(at) >> (by % 64)) as u64))
    }

    /// The quotient and the remainder, as Lean has them.
    pub fn divided(&self, by: &Natural) -> (Natural, Natural) {
        let (mut quotient, mut rest) = (vec![0; self.0.len()], self.clone());
        match (by.bits_below(), &by.0[..]) {
            (None, _) => {}
            (Some(bits), _) if bits < by.bits() => {
                return (self.shifted_down(bits), self.zip(&by.minus(&1.into()), |a, b| a & b));
            }
            (_, &[by]) => {
                let mut high = 0;
                for place in (0..self.0.len()).rev() {
                    let both = high << 64 | u128::from(self.0[place]);
                    (quotient[place], high) =
                        ((both / u128::from(by)) as u64, both % u128::from(by));
                }
                rest = (high as u64).into();
            }
            _ => {
                let most = self.bits().saturating_sub(by.bits());
                let mut multiple = by.times(&Natural::power_of_two(most));
                for bit in (0..=most as usize).rev() {
                    if multiple <= rest {
                        rest = rest.minus(&multiple);
                        quotient[bit / 64] |= 1 << (bit % 64);
                    }
                    multiple = multiple.shifted_down(1);
                }
            }
        }
        (Natural::of(quotient), rest)
    }

    /// What Lean's operation on two `Nat`s gives, unless that is too great. A truth value is 0 or 1.
    pub fn apply(&self, operation: Arithmetic, other: &Natural) -> Option<Natural> {
        use Arithmetic::*;
        let within = |number: Natural| (number.bits() <= MAX_BITS).then_some(number);
        (self.bits().max(other.bits()) <= MAX_BITS).then_some(())?;
        within(match operation {
            Add => self.plus(other),
            Sub => self.minus(other),
            Mul => self.times(other),
            Div => self.divided(other).0,
            Rem => self.divided(other).1,
            And => self.zip(other, |a, b| a & b),
            Or => self.zip(other, |a, b| a | b),
            Xor => self.zip(other, |a, b| a ^ b),
            Shl => self.times(&Natural::power_of_two(other.distance()?)),
            Shr => self.shifted_down(other.distance().unwrap_or(MAX_BITS)),
            Pow if self.0 == [2] => Natural::power_of_two(other.distance()?),
            Pow => (0..other.distance()?)
                .try_fold(Natural::from(1), |power, _| within(power.times(self)))?,
            Eq => u64::from(self == other).into(),
            Lt => u64::from(self < other).into(),
            Le => u64::from(self <= other).into(),
            Extend | Truncate => return None,
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use dashu_int::UBig;

    #[test]
    fn its_arithmetic_is_that_of_a_library() {
        use Arithmetic::*;
        let mut random = fastrand::Rng::with_seed(1);
        let mut number = || {
            let count = random.usize(..6);
            let mut digit = || {
                let edges = [0, 1, 2, 1 << 63, u64::MAX, random.u64(..300), random.u64(..)];
                edges[random.usize(..edges.len())]
            };
            (0..count).fold(UBig::ZERO, |high, _| (high << 64) + digit())
        };
        for _ in 0..1500 {
            let (x, y) = (number(), number());
            let [a, b] = [&x, &y].map(|it| Natural::parse(&it.to_string()).unwrap());
            let by = usize::try_from(&y).unwrap_or(usize::MAX);
            let mut expected = vec![
                (Add, &x + &y),
                (Sub, if x > y { &x - &y } else { UBig::ZERO }),
                (Mul, &x * &y),
                (Div, if y.is_zero() { UBig::ZERO } else { &x / &y }),
                (Rem, if y.is_zero() { x.clone() } else { &x % &y }),
                (And, &x & &y),
                (Or, &x | &y),
                (Xor, &x ^ &y),
                (Shr, &x >> by),
                (Eq, (x == y).into()),
                (Lt, (x < y).into()),
                (Le, (x <= y).into()),
            ];
            expected.extend((by < 300).then(|| (Shl, &x << by)));
            expected.extend((by < 300 && by * a.bits() as usize <= 2048).then(|| (Pow, x.pow(by))));
            for (operation, result) in expected {
                let found = a.apply(operation, &b).unwrap();
                assert_eq!(found.to_string(), result.to_string(), "{x} {operation:?} {y}");
            }
        }
    }
}
