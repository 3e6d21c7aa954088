//! The test with which a loop on machine words starts, and the iterations that can skip that test.

use super::nesting::Nesting;
use crate::ssa::{Atom, End, FnId, Function, Inst, Label, Op, Var};
use std::collections::HashMap;

/// The start of a loop's quick copy: an entry block that only tests whether parameters are `Ready`, and an arm that
/// only untags them and reads constants. The variables that these blocks bind stay valid until an iteration changes a
/// parameter.
pub struct Head {
    /// The block that follows.
    pub body: Label,
    /// What the arm binds.
    pub bound: Vec<Var>,
    /// The blocks whose next iteration skips the test and goes straight to `body`, each with the words to set.
    pub shortcuts: HashMap<Label, Vec<(Var, Atom)>>,
}

impl Head {
    pub fn of(function: &Function, id: FnId, nesting: &Nesting) -> Option<Head> {
        let entry = &function.blocks[Label::ENTRY];
        let ([Inst { op: Op::Ready(_), args, outs, .. }], End::Switch(switch)) =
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
        let words: Vec<_> = args.iter().zip(untags).map(word).collect::<Option<_>>()?;
        let bound = arm.insts.iter().flat_map(|inst| inst.outs.iter().copied()).collect();
        let only_reads = constants.iter().all(|inst| matches!(inst.op, Op::Constant(_)));
        let End::Jump(body, args) = &arm.end else { return None };
        let loops = function.tail_callees().any(|callee| callee == id) && !nesting.dispatched;
        (loops && only_reads && args.is_empty() && !nesting.is_merge[*body]).then_some(())?;
        let (mut is_inside, mut shortcuts) = (function.blocks.beside(false), HashMap::new());
        for &label in &nesting.order {
            is_inside[label] =
                label == *body || nesting.parent[label].is_some_and(|it| is_inside[it]);
            if is_inside[label] && function.blocks[label].end.callee() == Some(id) {
                shortcuts.extend(shortcut(function, &words, label).map(|words| (label, words)));
            }
        }
        Some(Head { body: *body, bound, shortcuts })
    }
}

/// The words to set if the turn that ends the block `from` can go straight to the body. `tested` has the
/// place of each parameter that the head tests, and its word.
fn shortcut(function: &Function, tested: &[(usize, Var)], from: Label) -> Option<Vec<(Var, Atom)>> {
    let block = &function.blocks[from];
    let mut words = Vec::new();
    for &(place, word) in tested {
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
