//! Decision diagrams: values that depend on the outcomes of tests.
//!
//! A diagram is a leaf, or asks whether a variable has some value and goes on with one of two diagrams. Tests
//! come in one order, none is needless, and equal diagrams are one node. So two *conditions*, which are the
//! diagrams whose leaves are [`TRUE`] and [`FALSE`], are equivalent only if they are the same node.

use crate::limits::validate::DEPTH;
use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

const LEAF: u32 = 1 << 31;

/// A diagram.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Value(u32);

pub const FALSE: Value = Value::leaf(0);
pub const TRUE: Value = Value::leaf(1);

/// Whether `variable` is `case`. The cases of a variable exclude one another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Test {
    pub variable: u32,
    pub case: u32,
}

#[derive(Clone, Copy)]
struct Node {
    test: Test,
    yes: Value,
    no: Value,
    /// What this is if the variable has none of the cases that are asked about.
    otherwise: Value,
}

/// A quick hasher. A macro is built without optimisation, where the standard one would take most of the time.
#[derive(Default)]
pub struct Multiplier(u64);

pub type Map<K, V> = HashMap<K, V, BuildHasherDefault<Multiplier>>;

impl Hasher for Multiplier {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.write_u32(byte.into()));
    }

    fn write_u32(&mut self, word: u32) {
        self.0 = (self.0 ^ self.0 >> 29 ^ word as u64).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }

    fn finish(&self) -> u64 {
        self.0 ^ self.0 >> 32
    }
}

pub struct Diagrams {
    nodes: Vec<Node>,
    unique: Map<(Test, Value, Value), Value>,
    chosen: Map<(Value, Value, Value), Value>,
    simplified: Map<(Value, Value), Value>,
    /// How many steps are left. Once there are none, no result means anything.
    pub fuel: usize,
    depth: usize,
}

impl Value {
    pub const fn leaf(number: usize) -> Value {
        Value(number as u32 | LEAF)
    }

    /// Its number, if it is a leaf.
    #[inline(always)]
    pub fn as_leaf(self) -> Option<usize> {
        if self.0 >= LEAF { Some((self.0 - LEAF) as usize) } else { None }
    }
}

impl Diagrams {
    pub fn new(fuel: usize) -> Diagrams {
        let (nodes, unique, chosen, simplified) = Default::default();
        Diagrams { nodes, unique, chosen, simplified, fuel, depth: 0 }
    }

    pub fn is_exhausted(&self) -> bool {
        self.fuel == 0
    }

    pub fn spend(&mut self, steps: usize) {
        self.fuel = self.fuel.saturating_sub(steps);
    }

    /// Starts a step of a recursion, unless that would be too much. [`Diagrams::leave`] ends it.
    pub fn enter(&mut self) -> bool {
        if self.fuel <= 1 || self.depth == DEPTH {
            self.fuel = 0;
            return false;
        }
        (self.fuel, self.depth) = (self.fuel - 1, self.depth + 1);
        true
    }

    pub fn leave(&mut self) {
        self.depth -= 1;
    }

    /// The first test of a diagram. That of a leaf comes after all others.
    #[inline(always)]
    pub fn top(&self, value: Value) -> Test {
        match value.0 {
            LEAF.. => Test { variable: u32::MAX, case: 0 },
            index => self.nodes.as_slice()[index as usize].test,
        }
    }

    /// The earlier of `test` and the first test of `value`.
    #[inline(always)]
    pub fn first(&self, test: Test, value: Value) -> Test {
        let top = self.top(value);
        let is_earlier =
            top.variable < test.variable || (top.variable == test.variable && top.case < test.case);
        if is_earlier { top } else { test }
    }

    /// What `value` is if `test` holds, and if not. It must have no earlier test.
    #[inline(always)]
    pub fn split(&self, value: Value, test: Test) -> (Value, Value) {
        if self.top(value).variable != test.variable {
            return (value, value);
        }
        let node = &self.nodes.as_slice()[value.0 as usize];
        if node.test.case == test.case { (node.yes, node.no) } else { (node.otherwise, value) }
    }

    /// `test` must come before all the tests of `yes` and `no`.
    fn node(&mut self, test: Test, yes: Value, no: Value) -> Value {
        let otherwise = self.split(no, test).0;
        if yes.0 == otherwise.0 {
            return no;
        }
        *self.unique.entry((test, yes, no)).or_insert_with(|| {
            self.nodes.push(Node { test, yes, no, otherwise });
            Value(self.nodes.len() as u32 - 1)
        })
    }

    pub fn condition(&mut self, test: Test) -> Value {
        self.node(test, TRUE, FALSE)
    }

    /// `yes` where `condition` holds, and elsewhere `no`.
    pub fn choose(&mut self, condition: Value, yes: Value, no: Value) -> Value {
        if condition.0 == TRUE.0 || yes.0 == no.0 {
            return yes;
        } else if condition.0 == FALSE.0 {
            return no;
        } else if no.0 == FALSE.0 && (yes.0 == TRUE.0 || yes.0 == condition.0) {
            return condition;
        } else if yes.0 == FALSE.0 && no.0 == condition.0 {
            return FALSE;
        } else if let Some(&known) = self.chosen.get(&(condition, yes, no)) {
            return known;
        } else if !self.enter() {
            return FALSE;
        }
        let test = self.first(self.first(self.top(condition), yes), no);
        let (a, b, c) = (self.split(condition, test), self.split(yes, test), self.split(no, test));
        let (holds, fails) = (self.choose(a.0, b.0, c.0), self.choose(a.1, b.1, c.1));
        let result = self.node(test, holds, fails);
        self.chosen.insert((condition, yes, no), result);
        self.leave();
        result
    }

    pub fn and(&mut self, one: Value, other: Value) -> Value {
        self.choose(one, other, FALSE)
    }

    pub fn or(&mut self, one: Value, other: Value) -> Value {
        self.choose(one, TRUE, other)
    }

    /// `one` and not `other`.
    pub fn without(&mut self, one: Value, other: Value) -> Value {
        self.choose(other, FALSE, one)
    }

    /// A diagram, most likely a smaller one, that is `value` wherever `given` holds.
    pub fn simplify(&mut self, value: Value, given: Value) -> Value {
        if value.0 >= LEAF || given.0 >= LEAF {
            return value;
        } else if let Some(&known) = self.simplified.get(&(value, given)) {
            return known;
        } else if !self.enter() {
            return value;
        }
        let test = self.first(self.top(value), given);
        let ((yes, no), (holds, fails)) = (self.split(value, test), self.split(given, test));
        let result = if holds.0 == FALSE.0 {
            self.simplify(no, fails)
        } else if fails.0 == FALSE.0 {
            self.simplify(yes, holds)
        } else if self.top(value).variable != test.variable {
            // The union of the two can be exponentially larger than `given`, and mostly says no more.
            let one = self.simplify(value, holds);
            if one.0 == self.simplify(value, fails).0 {
                one
            } else {
                let either = self.or(holds, fails);
                self.simplify(value, either)
            }
        } else {
            let (yes, no) = (self.simplify(yes, holds), self.simplify(no, fails));
            self.node(test, yes, no)
        };
        self.simplified.insert((value, given), result);
        self.leave();
        result
    }

    /// The variables that `value` asks about, in order.
    pub fn variables(&mut self, value: Value) -> Vec<u32> {
        let (mut pending, mut seen, mut all) = (vec![value], Map::default(), Vec::new());
        while let Some(value) = pending.pop() {
            if value.0 < LEAF && seen.insert(value, ()).is_none() {
                let node = self.nodes[value.0 as usize];
                all.push(node.test.variable);
                pending.extend([node.yes, node.no]);
            }
        }
        self.spend(all.len());
        all.sort_unstable();
        all.dedup();
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Three variables, each with three cases that are asked about and one that is not.
    fn table(diagrams: &Diagrams, value: Value) -> Vec<Value> {
        let at = |point: u32| {
            let mut value = value;
            while value.as_leaf().is_none() {
                let Node { test, yes, no, .. } = diagrams.nodes[value.0 as usize];
                value = if point >> (2 * test.variable) & 3 == test.case { yes } else { no };
            }
            value
        };
        (0..64).map(at).collect()
    }

    #[test]
    fn operations_agree_with_truth_tables_and_equal_tables_are_one_diagram() {
        let (mut diagrams, mut random) = (Diagrams::new(usize::MAX), fastrand::Rng::with_seed(1));
        let tests = (0..9).map(|it| Test { variable: it / 3, case: it % 3 });
        let mut all: Vec<_> =
            tests.map(|test| diagrams.condition(test)).chain([TRUE, FALSE]).collect();
        let mut by_table = HashMap::new();
        for _ in 0..3000 {
            let [a, b, c] = [(); 3].map(|()| all[random.usize(..all.len())]);
            let (chosen, simpler) = (diagrams.choose(a, b, c), diagrams.simplify(b, a));
            let tables = [a, b, c, chosen, simpler].map(|it| table(&diagrams, it));
            for point in 0..64 {
                let [a, b, c, chosen, simpler] = tables.each_ref().map(|table| table[point]);
                assert_eq!(chosen, if a == TRUE { b } else { c });
                assert!(a == FALSE || simpler == b);
            }
            for value in [chosen, simpler] {
                let first = *by_table.entry(table(&diagrams, value)).or_insert_with(|| {
                    all.push(value);
                    value
                });
                assert_eq!(first, value);
            }
        }
        assert!(by_table.len() > 1000);
    }

    #[test]
    fn simplifying_after_a_wide_join_takes_few_steps() {
        // Each arm makes a call. After the join its result is tested, and then a field of that.
        const ARMS: u32 = 30;
        let mut diagrams = Diagrams::new(usize::MAX);
        let mut given = FALSE;
        for arm in (0..ARMS).rev() {
            let [is_taken, result, field] =
                [0, 1, 2].map(|it| diagrams.condition(Test { variable: it * ARMS + arm, case: 0 }));
            let both = diagrams.and(result, field);
            given = diagrams.choose(is_taken, both, given);
        }
        let later = diagrams.condition(Test { variable: 3 * ARMS, case: 0 });
        given = diagrams.and(given, later);
        diagrams.fuel = 10 * ARMS as usize;
        assert_eq!(diagrams.simplify(later, given), TRUE);
        assert!(!diagrams.is_exhausted());
    }
}
