//! Checks that a function still does the same after `frame` has made its variables share registers, and has let some
//! iterations of its loop skip the first test.
//!
//! Each path is run on a map from registers to the variables that they hold. Where paths meet, only what
//! they agree on stays. Every operand must be in its register when it is used.

use super::fault::{Fault, Place};
use crate::frame::{Bank, Frame, Head, Poll, Register};
use crate::ssa::{Atom, End, FnId, Function, Label, Op, Table, Var};
use std::collections::BTreeMap;

type Contents = BTreeMap<Register, Var>;

struct Run<'a> {
    function: &'a Function,
    frame: &'a Frame,
}

pub fn function(function: &Function, id: FnId, frame: &Frame) -> Result<(), (Place, Fault)> {
    let run = Run { function, frame };
    let params = function.params().iter().map(|&param| frame.registers.of(param));
    if !params.eq(Bank::of_params(function).0) {
        return Err((
            Place::Start(Label::ENTRY),
            Fault::Form("a parameter is in another register"),
        ));
    }
    let mut incoming: Table<Label, Option<Contents>> = function.blocks.beside(None);
    for label in function.order() {
        let (block, mut contents) =
            (&function.blocks[label], incoming[label].take().unwrap_or_default());
        run.write(&mut contents, &block.params).map_err(|fault| (Place::Start(label), fault))?;
        for (index, inst) in block.insts.iter().enumerate() {
            let at = |fault| (Place::Inst(label, index), fault);
            run.exit(&contents, (label, index, Poll::Stack)).map_err(at)?;
            run.read(&contents, &inst.args).map_err(at)?;
            run.write(&mut contents, &inst.outs).map_err(at)?;
            // Some instructions are written as several statements, which read operands after a result is set.
            run.read(&contents, &inst.args).map_err(at)?;
            run.exit(&contents, (label, index, Poll::Result)).map_err(at)?;
            run.exit(&contents, (label, index, Poll::Return)).map_err(at)?;
        }
        let at = |fault| (Place::End(label), fault);
        run.exit(&contents, (label, block.insts.len(), Poll::Turn)).map_err(at)?;
        run.read(&contents, block.end.args()).map_err(at)?;
        if let Some(head) = &frame.head
            && let Some(words) = head.shortcuts.get(&label)
        {
            run.shortcut(id, head, label, words, &contents).map_err(at)?;
        }
        for next in block.end.successors() {
            match &mut incoming[next] {
                Some(known) => known.retain(|register, var| contents.get(register) == Some(var)),
                unknown => *unknown = Some(contents.clone()),
            }
        }
    }
    Ok(())
}

impl Run<'_> {
    fn read(&self, contents: &Contents, atoms: &[Atom]) -> Result<(), Fault> {
        let mut vars = atoms.iter().filter_map(|atom| atom.var());
        let lost = vars.find(|&var| contents.get(&self.frame.registers.of(var)) != Some(&var));
        lost.map_or(Ok(()), |var| Err(Fault::Overwritten(var)))
    }

    fn exit(&self, contents: &Contents, at: (Label, usize, Poll)) -> Result<(), Fault> {
        let mut held = self
            .frame
            .polls
            .get(&at)
            .into_iter()
            .flat_map(|it| it.references.iter().chain(&it.tokens));
        held.try_for_each(|&var| self.read(contents, &[Atom::Var(var)]))
    }

    fn write(&self, contents: &mut Contents, vars: &[Var]) -> Result<(), Fault> {
        for &var in vars {
            contents.insert(self.frame.registers.of(var), var);
        }
        self.read(contents, &Vec::from_iter(vars.iter().copied().map(Atom::Var)))
    }

    /// The turn that ends `from` sets the parameters and `words`, and goes to the body. That must leave in
    /// the registers just what the head would.
    fn shortcut(
        &self,
        id: FnId,
        head: &Head,
        from: Label,
        words: &[(Var, Atom)],
        contents: &Contents,
    ) -> Result<(), Fault> {
        const WRONG: Fault = Fault::Form("a turn skips a head that it needs");
        let (blocks, params) = (&self.function.blocks, self.function.params());
        let (entry, turn) = (&blocks[Label::ENTRY], &blocks[from]);
        let ([test], End::Switch(switch)) = (&entry.insts[..], &entry.end) else {
            return Err(WRONG);
        };
        let passed =
            switch.arms.iter().find(|arm| arm.0.tag == 1).map(|arm| &blocks[arm.1]).ok_or(WRONG)?;
        let is_head = matches!(test.op, Op::Ready(_))
            && switch.on == Atom::Var(test.outs[0])
            && passed.end == End::Jump(head.body, Vec::new());
        if !is_head || turn.end.callee() != Some(id) {
            return Err(WRONG);
        }
        let (mut untested, mut unexplained) = (test.args.clone(), words.len());
        for inst in &passed.insts {
            let (&[out], kept) = (&inst.outs[..], Atom::Var(inst.outs[0])) else {
                return Err(WRONG);
            };
            let place = params.iter().position(|&param| inst.args == [Atom::Var(param)]);
            let given = place.map(|place| turn.end.args()[place]);
            match (&inst.op, given, words.iter().find(|word| word.0 == out)) {
                (Op::Constant(_), _, None) => self.read(contents, &[kept])?,
                (Op::Untag, Some(same), None) if same == inst.args[0] => {
                    self.read(contents, &[kept])?
                }
                (Op::Untag, Some(given), Some(&(_, word))) if self.is_tagged(from, given, word) => {
                    self.read(contents, &[word])?;
                    unexplained -= 1;
                }
                _ => return Err(WRONG),
            }
            untested.retain(|arg| !inst.args.contains(arg));
        }
        // All that the head binds is set at once, so no two may share a register.
        let bound = passed.insts.iter().flat_map(|inst| &inst.outs);
        self.write(&mut Contents::new(), &Vec::from_iter(params.iter().chain(bound).copied()))?;
        if untested.is_empty() && unexplained == 0 { Ok(()) } else { Err(WRONG) }
    }

    /// Whether, at the end of `block`, `value` is `word` with its tag.
    fn is_tagged(&self, block: Label, value: Atom, word: Atom) -> bool {
        match (value, word) {
            (Atom::Tagged(number), Atom::Num(_, same)) => u64::from(number) == same,
            (Atom::Var(var), _) => (self.function.blocks[block].insts.iter())
                .any(|inst| inst.op == Op::Tag && inst.outs == [var] && inst.args == [word]),
            _ => false,
        }
    }
}
