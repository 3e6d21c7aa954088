//! The test with which a loop on machine words starts, and the turns that can skip it.

use crate::ssa::{Atom, End, Function, Inst, Label, Op, Var};

/// An entry that only asks whether parameters are `Ready`, and an arm that only untags those and reads
/// constants. What those two bind stays true until a turn changes a parameter.
pub struct Head {
    /// The block that follows.
    pub body: Label,
    /// What the arm binds.
    pub bound: Vec<Var>,
    /// The place of each parameter that is tested, and its word.
    words: Vec<(usize, Var)>,
}

impl Head {
    pub fn of(function: &Function) -> Option<Head> {
        let entry = &function.blocks[Label::ENTRY];
        let ([Inst { op: Op::Ready(_), args, outs }], End::Switch(switch)) =
            (&entry.insts[..], &entry.end)
        else {
            return None;
        };
        let arm =
            switch.arms.iter().find(|arm| arm.0.tag == 1 && switch.on == Atom::Var(outs[0]))?;
        let arm = &function.blocks[arm.1];
        let (untags, constants) = arm.insts.split_at_checked(args.len())?;
        let word = |(&arg, untag): (&Atom, &Inst)| {
            let place = entry.params.iter().position(|&param| Atom::Var(param) == arg)?;
            (untag.op == Op::Untag && untag.args == [arg]).then(|| (place, untag.outs[0]))
        };
        let words = args.iter().zip(untags).map(word).collect::<Option<_>>()?;
        let bound = arm.insts.iter().flat_map(|inst| inst.outs.iter().copied()).collect();
        let only_reads = constants.iter().all(|inst| matches!(inst.op, Op::Constant(_)));
        match &arm.end {
            End::Jump(body, args) if only_reads && args.is_empty() => {
                Some(Head { body: *body, bound, words })
            }
            _ => None,
        }
    }

    /// The words to set if the turn that ends the block `from` can go straight to the body.
    pub fn shortcut(&self, function: &Function, from: Label) -> Option<Vec<(Var, Atom)>> {
        let block = &function.blocks[from];
        let mut words = Vec::new();
        for &(place, word) in &self.words {
            match block.end.args()[place] {
                Atom::Tagged(number) => {
                    words.push((word, Atom::Num(function.vars[word], number.into())))
                }
                Atom::Var(same) if same == function.params()[place] => {}
                arg => {
                    let tags = |inst: &&Inst| inst.op == Op::Tag && Atom::Var(inst.outs[0]) == arg;
                    words.push((word, block.insts.iter().find(tags)?.args[0]));
                }
            }
        }
        Some(words)
    }
}
