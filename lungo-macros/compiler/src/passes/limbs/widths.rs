//! How wide each number of a function is likely to be.
//!
//! Widths flow forwards from constants and remainders. An operand of which nothing is known is *expected* to be as
//! wide as the modulus by which the result is later reduced.

use super::Twin;
use crate::primitive::Arithmetic::{self, *};
use crate::ssa::{
    Atom, Data, End, FnId, Function, Inst, Label, MAX_LIMBS, Natural, Op, Table, Var,
};
use std::collections::{HashMap, HashSet};

const MAX_BITS: u32 = 64 * MAX_LIMBS as u32;

/// What is known of the program.
pub struct Known {
    /// The most bits of a number that gains nothing from limbs.
    pub narrow: u32,
    pub data: Data,
    /// The width of the numbers around the present function.
    pub nearby: Option<u32>,
    /// What its callers pass for each of its parameters.
    pub passed: Vec<Passed>,
    pub twins: HashMap<FnId, Twin>,
}

#[derive(Clone, Copy, Default)]
pub struct Passed {
    /// The bits of the widest number that a caller computes, if that is wide.
    pub widest: Option<u32>,
    /// Whether some caller passes what is not known to be wide.
    pub is_mixed: bool,
}

#[derive(Clone)]
enum Width {
    Unknown,
    Exact(Natural),
    Bits(u32),
}

pub struct Widths {
    narrow: u32,
    of: Table<Var, Width>,
    /// The literals that are not tagged.
    literals: HashMap<Atom, Natural>,
    /// By its result, each operation that is worth doing on limbs, with the bits of its operands.
    pub operands: HashMap<Var, Vec<u32>>,
    /// Whether one of `operands` reduces a number to a bound. If none does, the numbers may well keep growing.
    pub is_bounded: bool,
}

pub fn arithmetic(inst: &Inst) -> Option<Arithmetic> {
    if let Op::Primitive(primitive) = inst.op { primitive.arithmetic() } else { None }
}

impl Known {
    pub fn twin(&self, inst: &Inst) -> Option<&Twin> {
        if let Op::Call(callee) = inst.op { self.twins.get(&callee) } else { None }
    }
}

impl Widths {
    /// `params` has the bits of those parameters that are taken to be known.
    pub fn new(
        function: &Function,
        order: &[Label],
        known: &Known,
        params: &[Option<u32>],
    ) -> Self {
        let args = function
            .blocks
            .values()
            .flat_map(|it| it.insts.iter().flat_map(|inst| &inst.args).chain(it.end.args()));
        let literals: HashMap<_, _> = (args.filter(|arg| matches!(arg, Atom::Static(_))))
            .filter_map(|&arg| {
                Some((arg, known.data.natural(arg).filter(|it| it.bits() <= MAX_BITS)?))
            })
            .collect();
        let forwards = |expected: &Table<Var, u32>| {
            let of = function.vars.beside(Width::Unknown);
            let mut widths = Widths {
                narrow: known.narrow,
                of,
                literals: literals.clone(),
                operands: HashMap::new(),
                is_bounded: false,
            };
            for (&param, bits) in function.params().iter().zip(params) {
                widths.of[param] = bits.map_or(Width::Unknown, Width::Bits);
            }
            widths.forwards(function, order, known, expected);
            widths
        };
        let moduli = forwards(&function.vars.beside(0));
        forwards(&moduli.expected(function, order, known))
    }

    fn width(&self, atom: Atom) -> Width {
        match atom {
            Atom::Var(var) => self.of[var].clone(),
            Atom::Tagged(number) => Width::Exact(u64::from(number).into()),
            _ => self.literals.get(&atom).cloned().map_or(Width::Unknown, Width::Exact),
        }
    }

    fn exact(&self, atom: Atom) -> Option<Natural> {
        if let Width::Exact(value) = self.width(atom) { Some(value) } else { None }
    }

    pub fn is_literal(&self, atom: Atom) -> bool {
        atom.var().is_none() && self.exact(atom).is_some()
    }

    pub fn bits(&self, atom: Atom) -> Option<u32> {
        match self.width(atom) {
            Width::Unknown => None,
            Width::Exact(value) => Some(value.bits()),
            Width::Bits(bits) => Some(bits),
        }
    }

    /// The bits to which `inst` cuts its result, if it has a constant modulus or mask.
    fn bound(&self, inst: &Inst) -> Option<u32> {
        let mask = |arg: &Atom| Some(self.exact(*arg)?.bits());
        match arithmetic(inst)? {
            Rem => self.exact(inst.args[1])?.bits_below(),
            And => inst.args.iter().find_map(mask),
            Xor => inst.args.iter().find_map(mask).filter(|&bits| bits > self.narrow),
            _ => None,
        }
    }

    /// For the result of each operation, how wide its operands are expected to be. Zero says nothing.
    fn expected(&self, function: &Function, order: &[Label], known: &Known) -> Table<Var, u32> {
        let twins = function.insts().filter_map(|inst| known.twin(inst));
        let of_twins = twins.flat_map(|twin| twin.params.iter().chain(&twin.results).flatten());
        let bounds = function.insts().filter_map(|inst| self.bound(inst));
        let widest = bounds
            .chain(of_twins.copied())
            .max()
            .filter(|&bits| bits > self.narrow)
            .or(known.nearby);
        let is_shift_by_zero =
            |inst: &&Inst| arithmetic(inst) == Some(Shl) && inst.args[1] == Atom::Tagged(0);
        let rotated_by_zero: HashSet<_> =
            function.insts().filter(is_shift_by_zero).map(|inst| inst.args[0]).collect();
        let mut expected = function.vars.beside(0);
        let expect = |expected: &mut Table<Var, u32>, atom: &Atom, bits: u32| {
            atom.var().into_iter().for_each(|var| expected[var] = bits.max(expected[var]));
        };
        for block in order.iter().rev().map(|&label| &function.blocks[label]) {
            if let End::Jump(target, args) = &block.end {
                for (&param, arg) in function.blocks[*target].params.iter().zip(args) {
                    let bits = expected[param];
                    expect(&mut expected, arg, bits);
                }
            }
            for inst in block.insts.iter().rev() {
                for (arg, bits) in
                    known.twin(inst).iter().flat_map(|it| inst.args.iter().zip(&it.params))
                {
                    expect(&mut expected, arg, bits.unwrap_or(0));
                }
                let Some(operation) = arithmetic(inst) else { continue };
                let out = inst.outs[0];
                let has_literal = inst.args.iter().any(|&arg| self.exact(arg).is_some());
                if let Some(bound) = self.bound(inst) {
                    expected[out] = bound;
                } else if operation == Shr || matches!(operation, And | Or | Xor) && !has_literal {
                    // Lean's code for these has no width in it.
                    expected[out] = expected[out].max(widest.unwrap_or(0));
                    // Only a rotation by zero shifts all the bits out.
                    let distance = self.exact(inst.args[1]).and_then(|it| it.distance());
                    if let Some(distance @ 64..MAX_BITS) =
                        distance.filter(|&it| it >= expected[out])
                        && !rotated_by_zero.contains(&inst.args[0])
                    {
                        expected[out] = (distance + 1).next_multiple_of(64);
                    }
                }
                if matches!(operation, Eq | Lt | Le) && !has_literal {
                    let operands = inst.args.iter().filter_map(|arg| arg.var());
                    expected[out] = operands.map(|var| expected[var]).max().unwrap_or(0);
                }
                let (bits, reached) = (
                    expected[out],
                    match operation {
                        Add | Sub | Mul | And | Or | Xor => 2,
                        Div | Rem | Shl | Shr => 1,
                        _ => 0,
                    },
                );
                inst.args.iter().take(reached).for_each(|arg| expect(&mut expected, arg, bits));
            }
        }
        expected
    }

    fn forwards(
        &mut self,
        function: &Function,
        order: &[Label],
        known: &Known,
        expected: &Table<Var, u32>,
    ) {
        let mut incoming: Table<Var, Vec<Atom>> = function.vars.beside(Vec::new());
        for &label in order {
            let block = &function.blocks[label];
            for &param in block.params.iter().filter(|_| label != Label::ENTRY) {
                let all = Vec::from_iter(incoming[param].iter().map(|&arg| self.bits(arg)));
                self.of[param] = match all.iter().max() {
                    Some(&Some(bits)) if bits > self.narrow || !all.contains(&None) => {
                        Width::Bits(bits)
                    }
                    _ => Width::Unknown,
                };
            }
            for inst in &block.insts {
                match &inst.op {
                    _ if let Some(twin) = known.twin(inst) => {
                        self.is_bounded = true;
                        for (&out, bits) in inst.outs.iter().zip(&twin.results) {
                            self.of[out] = bits.map_or(Width::Unknown, Width::Bits);
                        }
                    }
                    _ if let Some(operation) = arithmetic(inst) => {
                        let out = inst.outs[0];
                        self.of[out] = self.step(function, inst, operation, expected[out]);
                    }
                    _ => {}
                }
            }
            if let End::Jump(target, args) = &block.end {
                let passed = function.blocks[*target].params.iter().zip(args);
                passed.for_each(|(&param, &arg)| incoming[param].push(arg));
            }
        }
    }

    /// The width of the result of `inst`.
    fn step(
        &mut self,
        function: &Function,
        inst: &Inst,
        operation: Arithmetic,
        expected: u32,
    ) -> Width {
        if operation == Extend {
            let bytes = function.type_of(inst.args[0]).fixed_size();
            return bytes.map_or(Width::Unknown, |bytes| Width::Bits(8 * bytes));
        }
        let [left, right] = [inst.args[0], inst.args[inst.args.len() - 1]];
        let expected = (expected > 0).then_some(expected);
        let wide = |atom| self.bits(atom).filter(|&bits| bits > self.narrow);
        // What stands in for an unknown operand: the other one, where the result cannot outgrow them.
        let (like_left, like_right) = match operation {
            And | Or | Xor | Eq | Lt | Le => (wide(left), wide(right)),
            Rem | Div | Shl | Shr => (Some(self.narrow), None),
            _ => (None, None),
        };
        let a = self.bits(left).or(expected).or(like_right);
        let b = self.bits(right).or(like_left).or(expected);
        let exact =
            self.exact(left).zip(self.exact(right)).and_then(|(a, b)| a.apply(operation, &b));
        let distance = self.exact(right).and_then(|it| it.distance());
        let bits = a.zip(b).and_then(|(a, b)| match operation {
            _ if let Some(value) = &exact => Some(value.bits()),
            Add => Some(a.max(b) + 1),
            Mul => Some(a + b),
            Sub | Div => Some(a),
            Rem => Some(a.min(self.bound(inst).unwrap_or(b))),
            And => Some(a.min(b)),
            Or | Xor => Some(a.max(b)),
            Shl => a.checked_add(distance.or(expected)?),
            Shr => Some(a.saturating_sub(distance.unwrap_or(0))),
            Eq | Lt | Le | Truncate => Some(0),
            Pow | Extend => None,
        });
        let (Some(a), Some(b), Some(bits @ ..=MAX_BITS)) = (a, b, bits) else {
            return self
                .bound(inst)
                .filter(|_| operation != Xor)
                .map_or(Width::Unknown, Width::Bits);
        };
        if a.max(b).max(bits) > self.narrow {
            self.is_bounded |= matches!(operation, Rem | Div | Shr | And | Xor) && exact.is_none();
            self.operands.insert(inst.outs[0], [a, b][..inst.args.len()].to_vec());
        }
        exact.map_or(Width::Bits(bits), Width::Exact)
    }
}
