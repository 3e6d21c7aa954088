//! The control flow of one function.

use super::output::{Output, given, put, tuple};
use super::{inst, polls};
use crate::analysis::rare_blocks;
use crate::frame::{Bank, Frame, Head, Nesting, Poll, Polls, Register, Registers};
use crate::ssa::{Atom, End, FnId, Function, Id, Inst, Label, Switch, Table, Type};

pub struct Body<'a> {
    id: FnId,
    function: &'a Function,
    nesting: &'a Nesting,
    /// The test at the start of the function's loop, if some iterations may skip it.
    head: Option<&'a Head>,
    polls: &'a Polls,
    rare: Table<Label, bool>,
    pub registers: &'a Registers,
}

impl<'a> Body<'a> {
    pub fn new(out: &Output<'a>, id: FnId) -> Self {
        let function = &out.program.functions[id];
        let Frame { nesting, head, registers, polls } = &out.frames[&id];
        let rare = rare_blocks(function, &nesting.order);
        Body { id, function, nesting, head: head.as_ref(), polls, rare, registers }
    }

    /// Whether rustc cannot see that its registers are set before they are read.
    pub fn needs_initial_values(&self) -> bool {
        self.nesting.dispatched
    }

    /// Whether it uses the variable `stopped`.
    pub fn needs_flag(&self) -> bool {
        self.function.insts().any(polls::flags)
    }

    /// Statements that never complete: they return, or continue the function's loop.
    pub fn write(&self, out: &mut Output) {
        if !self.nesting.dispatched {
            return self.blocks(out, Label::ENTRY);
        }
        put!(out, "let mut next = 0;\n'dispatch: loop {{ match next {{\n");
        for &label in self.nesting.order.iter().rev().filter(|&&label| self.nesting.is_merge[label])
        {
            put!(out, "{} => {{\n", label.0);
            self.blocks(out, label);
            put!(out, "}}\n");
        }
        put!(out, "_ => {{\n");
        self.blocks(out, Label::ENTRY);
        put!(out, "}} }} }}\n");
    }

    fn atom(&self, out: &mut Output, atom: Atom) -> String {
        out.atom(atom, |var| self.registers.of(var).name())
    }

    fn atom_as(&self, out: &mut Output, atom: Atom, ty: Type) -> String {
        given(self.atom(out, atom), self.function.type_of(atom), ty)
    }

    fn poll(&self, out: &mut Output, at: (Label, usize, Poll), after: Option<&Inst>) {
        if let Some(exit) = self.polls.get(&at) {
            let place = self.function.blocks[at.0].insts.get(at.1).and_then(|inst| inst.place);
            polls::write(out, (self.id, place), self.registers, (at.2, exit), after);
        }
    }

    /// The block `start` and all that it dominates.
    fn blocks(&self, out: &mut Output, start: Label) {
        // The merges to write once the present block is done, the nearest last.
        let mut later: Vec<Label> = Vec::new();
        let mut next = Some(start);
        while let Some(label) = next {
            let block = &self.function.blocks[label];
            for (index, inst) in block.insts.iter().enumerate() {
                self.poll(out, (label, index, Poll::Stack), None);
                inst::write(out, self.id, inst, self.registers, self.rare[label]);
                self.poll(out, (label, index, Poll::Result), Some(inst));
                self.poll(out, (label, index, Poll::Return), Some(inst));
            }
            self.poll(out, (label, block.insts.len(), Poll::Turn), None);
            for &merge in
                self.nesting.merges[label].iter().rev().filter(|_| !self.nesting.dispatched)
            {
                put!(out, "'{merge}: {{\n");
                later.push(merge);
            }
            next = self.end(out, label).or_else(|| {
                let merge = later.pop()?;
                put!(out, "}}\n");
                Some(merge)
            });
        }
    }

    /// Sets each of `targets` to its argument, all at once.
    fn assign(&self, out: &mut Output, targets: impl Iterator<Item = Register>, args: &[Atom]) {
        let source = |arg: Atom| arg.var().map(|var| self.registers.of(var));
        let mut moves: Vec<_> = targets
            .zip(args.iter().copied())
            .filter(|&(to, arg)| source(arg) != Some(to))
            .collect();
        let is_free =
            |moves: &[(Register, Atom)], to| !moves.iter().any(|other| source(other.1) == Some(to));
        while let Some(at) = (0..moves.len()).rfind(|&at| is_free(&moves, moves[at].0)) {
            let (to, arg) = moves.remove(at);
            let arg = self.atom_as(out, arg, to.ty());
            put!(out, "{} = {arg}; ", to.name());
        }
        if !moves.is_empty() {
            let (targets, args): (Vec<_>, Vec<_>) = moves
                .into_iter()
                .map(|(to, arg)| (to.name(), self.atom_as(out, arg, to.ty())))
                .unzip();
            put!(out, "{} = {}; ", tuple(&targets), tuple(&args));
        }
    }

    /// Writes a terminator. Gives the block that control falls into, if any.
    fn end(&self, out: &mut Output, from: Label) -> Option<Label> {
        let end = &self.function.blocks[from].end;
        match end {
            End::Jump(body, _) if self.head.is_some_and(|head| head.body == *body) => {
                put!(out, "'past_head: loop {{\n");
                self.blocks(out, *body);
                put!(out, "}}\n");
            }
            End::Become(_, args)
                if let Some(words) = self.head.and_then(|head| head.shortcuts.get(&from)) =>
            {
                let params = self.function.params().iter().copied().zip(args.iter().copied());
                let (targets, args): (Vec<_>, Vec<_>) = params.chain(words.iter().copied()).unzip();
                self.assign(out, targets.into_iter().map(|var| self.registers.of(var)), &args);
                put!(out, "continue 'past_head;\n");
            }
            End::Jump(target, args) => {
                self.assign(
                    out,
                    self.function.blocks[*target]
                        .params
                        .iter()
                        .map(|&param| self.registers.of(param)),
                    args,
                );
                match (self.nesting.is_merge[*target], self.nesting.dispatched) {
                    (false, _) => return Some(*target),
                    (true, false) => put!(out, "break '{target};\n"),
                    (true, true) => put!(out, "next = {}; continue 'dispatch;\n", target.0),
                }
            }
            End::Switch(switch) => {
                let largest = self.nesting.largest(end);
                if switch.arms.len() + usize::from(switch.default.is_some()) > 1 {
                    self.switch(out, switch, largest);
                }
                return largest;
            }
            End::Return(results) => {
                let results = results.iter().zip(&self.function.results);
                let results = Vec::from_iter(results.map(|(&it, &ty)| self.atom_as(out, it, ty)));
                put!(out, "return {};\n", tuple(&results));
            }
            End::Become(callee, args) => {
                self.assign(
                    out,
                    Bank::of_params(&out.program.functions[*callee]).0.into_iter(),
                    args,
                );
                if out.groups.members[out.groups.of[callee.index()]].len() > 1 {
                    put!(out, "turn = {}; ", callee.0);
                }
                put!(out, "continue 'again;\n");
            }
            End::Unreachable => put!(out, "unreachable();\n"),
        }
        None
    }

    /// Writes a branch that reads no more of its subject than is needed to tell the arms apart. The last arm takes all
    /// other values.
    fn switch(&self, out: &mut Output, switch: &Switch, after: Option<Label>) {
        let on = self.atom(out, switch.on);
        let mut arms = switch.arms.clone();
        arms.sort_by_key(|arm| !arm.0.is_fieldless());
        let with_fields = arms.iter().filter(|arm| !arm.0.is_fieldless()).count();
        let exhaustive = switch.default.is_none();
        let number = |tag: u32| tag.to_string();
        let (subject, pattern): (_, fn(u32) -> String) =
            if self.function.type_of(switch.on).is_scalar() {
                (on, number)
            } else if exhaustive && with_fields == 1 && arms.len() == 2 {
                (format!("{on}.is_odd()"), |_| "true".to_owned())
            } else if with_fields <= usize::from(exhaustive) {
                (format!("{on}.bits()"), |tag| (2 * tag + 1).to_string())
            } else if with_fields == arms.len() && exhaustive {
                (format!("{on}.object_tag()"), number)
            } else {
                (format!("{on}.tag()"), number)
            };
        let last = switch.default.or_else(|| Some(arms.pop()?.1)).map(|arm| ("_".to_owned(), arm));
        put!(out, "match {subject} {{\n");
        for (pattern, arm) in arms.iter().map(|&(ctor, arm)| (pattern(ctor.tag), arm)).chain(last) {
            put!(out, "{pattern} => {{\n");
            if Some(arm) != after {
                self.blocks(out, arm);
            }
            put!(out, "}}\n");
        }
        put!(out, "}}\n");
    }
}
