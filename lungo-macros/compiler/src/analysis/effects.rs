//! What a call may do beside giving its result.

use super::failing::Failing;
use super::loops::recursions;
use crate::primitive::{Kind, Operand};
use crate::ssa::{FnId, Function, Id, Inst, Op, Program, Table};
use std::ops::BitOr;

#[derive(Clone, Copy, Default)]
pub struct Effects {
    /// It may report a panic.
    pub reports: bool,
    /// It may do anything that can be seen from outside.
    pub acts: bool,
    /// It may update an array or a string, which makes a copy if something else refers to that object too.
    pub updates: bool,
}

impl BitOr for Effects {
    type Output = Effects;

    fn bitor(self, other: Effects) -> Effects {
        Effects {
            reports: self.reports || other.reports,
            acts: self.acts || other.acts,
            updates: self.updates || other.updates,
        }
    }
}

impl Effects {
    const ALL: Effects = Effects { reports: true, acts: true, updates: true };

    /// The effects of each function. Reading a constant does not count, since a constant is computed only once.
    pub fn of_all(program: &Program, failing: &Failing) -> Table<FnId, Effects> {
        let functions = &program.functions;
        let mut all = functions.beside(Effects::default());
        for members in &recursions(functions).members {
            let mut sum = Effects::default();
            for &index in members {
                let function = &functions[FnId::new(index)];
                sum = sum | Effects::of_body(function, failing, |inst| Effects::of(&inst.op, &all));
                sum = function.tail_callees().fold(sum, |sum, callee| sum | all[callee]);
            }
            members.iter().for_each(|&index| all[FnId::new(index)] = sum);
        }
        all
    }

    /// The effects of a function's instructions together. Building the message of a panic does not count as an update.
    pub fn of_body(
        function: &Function,
        failing: &Failing,
        of: impl Fn(&Inst) -> Effects,
    ) -> Effects {
        let (order, mut sum) = (function.order(), Effects::default());
        let failing = failing.blocks(function, &order);
        for label in order {
            for effects in function.blocks[label].insts.iter().map(&of) {
                sum = sum | Effects { updates: effects.updates && !failing[label], ..effects };
            }
        }
        sum
    }

    pub fn of(op: &Op, functions: &Table<FnId, Effects>) -> Effects {
        match op {
            Op::Call(callee) => functions[*callee],
            Op::Primitive(it) if it.is_function() || (it.needs_site() && !it.runs_closures()) => {
                let updates = it.params().contains(&Operand::Own(Kind::Pointer));
                Effects { reports: !it.is_function(), acts: false, updates }
            }
            Op::Primitive(_) | Op::Foreign(_) | Op::Apply | Op::Initialize(_) => Effects::ALL,
            _ => Effects::default(),
        }
    }

    /// Whether it may run at any time, or not at all, without anyone seeing that.
    pub fn is_pure(self) -> bool {
        !self.reports && !self.acts
    }
}
