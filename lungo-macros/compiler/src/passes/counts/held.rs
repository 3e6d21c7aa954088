//! Follows how many references a function is sure to hold to a few of its variables.

use super::lent::only_looks;
use crate::limits::counts::HELD;
use crate::ssa::{Atom, Inst, Op};

/// Each variable has at least so many, and one at the least. A borrowed parameter counts as having one.
#[derive(Clone, Default)]
pub struct Held(Vec<(Atom, u32)>);

/// How many references to `value` `inst` may give up.
pub fn given_up(inst: &Inst, value: Atom) -> u32 {
    let gives = |&(at, &arg): &(usize, &Atom)| {
        arg == value
            && (matches!(inst.op, Op::Dec(_)) || !(inst.op.only_reads() || only_looks(inst, at)))
    };
    inst.args.iter().enumerate().filter(gives).count() as u32
}

impl Held {
    pub fn has(&self, value: Atom) -> bool {
        self.0.iter().any(|it| it.0 == value)
    }

    /// `value` has just been bound, with a reference of its own.
    pub fn bind(&mut self, value: Atom) {
        if self.0.len() < HELD {
            self.0.push((value, 1));
        }
    }

    pub fn run(&mut self, inst: &Inst) {
        self.0.retain_mut(|(value, count)| {
            *count = match inst.op {
                Op::Inc(added, _) if inst.args[0] == *value => count.saturating_add(added),
                _ => count.saturating_sub(given_up(inst, *value)),
            };
            *count > 0
        });
    }

    /// What is passed to a block may be released under another name.
    pub fn pass(&mut self, args: &[Atom]) {
        self.0.retain(|it| !args.contains(&it.0));
    }

    /// Keeps what is also true of `other`.
    pub fn meet(&mut self, other: &Held) {
        self.0.retain_mut(|(value, count)| {
            let theirs = other.0.iter().find(|it| it.0 == *value);
            theirs.inspect(|it| *count = it.1.min(*count)).is_some()
        });
    }
}
