//! Writes the loop that does a turn of a producer, and then a turn of its consumer.
//!
//! It has the producer's parameters and then the consumer's, without the list. The consumer is copied twice: for an empty
//! list, and for a cell that is not made. A reference to that cell becomes a reference to its head. Its tail is the
//! producer's next arguments, which the copy either passes to its next turn or releases.

use super::producer::{Exit, Producer};
use crate::passes::owning::owning;
use crate::primitive::Kind;
use crate::ssa::{
    Atom, CONS, End, FnId, Function, Inst, Label, Mode, Op, Origin, Recipe, Switch, Table, Type,
    Unfolded, Var, fieldless,
};

/// What a joined loop calls itself until it has a number.
const ITSELF: FnId = FnId(u32::MAX);

pub struct Joined {
    pub function: Function,
    /// How many of its parameters are the producer's.
    first: usize,
    /// Whether the consumer always goes on to the end of the list.
    pub walks_all: bool,
}

/// The head of a list, and the arguments from which the producer makes its tail.
struct Cell {
    head: Atom,
    rest: Vec<Atom>,
}

struct Copy<'a> {
    joined: &'a mut Joined,
    consumer: &'a Function,
    id: FnId,
    /// The position of the list among the consumer's parameters.
    place: usize,
    /// Nothing for the empty list.
    cell: Option<Cell>,
    values: Table<Var, Atom>,
    is_tail: Table<Var, bool>,
    /// The copy of each block that is reached, and whether the tail has been passed on before it.
    blocks: Table<Label, Option<(Label, bool)>>,
}

/// Nothing unless the function `id` only walks the list at `place`, one cell in each turn.
pub fn join(producer: &Producer, source: &Function, id: FnId, place: usize) -> Option<Joined> {
    let consumer = &owning(source, id, Some(place));
    let mut function = producer.function.clone();
    (function.name, function.results) = (source.name.clone(), source.results.clone());
    let (first, mut values) = (function.modes.len(), consumer.vars.beside(Atom::UNIT));
    let mut cell = None;
    for (at, &param) in consumer.params().iter().enumerate().filter(|it| it.0 != place) {
        values[param] = function.new_param(consumer.vars[param], consumer.modes[at]);
    }
    let params = Vec::from_iter(function.params().iter().copied().map(Atom::Var));
    let (mut empty, turn) = (None, |args: &[Atom]| [args, &params[first..]].concat());
    for (label, exit) in &producer.exits {
        function.blocks[*label].end = match exit {
            Exit::Skip(args) => End::Become(ITSELF, turn(args)),
            Exit::Yield(head, args) => {
                let cell = *cell.get_or_insert_with(|| function.new_block());
                End::Jump(cell, [&[*head], &args[..]].concat())
            }
            Exit::Rest(Atom::UNIT) => {
                End::Jump(*empty.get_or_insert_with(|| function.new_block()), Vec::new())
            }
            &Exit::Rest(list) => {
                let mut args = params[first..].to_vec();
                args.insert(place, list);
                let results =
                    function.compute_all(*label, Op::Call(id), args.clone(), &source.results);
                for at in (0..args.len()).filter(|&at| source.modes[at] != consumer.modes[at]) {
                    function.run(*label, Op::DEC, vec![args[at]]);
                }
                End::Return(results)
            }
        };
    }
    let label = cell?;
    let head = function.new_block_param(label, Type::TObject);
    let types = Vec::from_iter(params[..first].iter().map(|&param| function.type_of(param)));
    let rest = types.into_iter().map(|ty| function.new_block_param(label, ty)).collect();
    let mut joined = Joined { function, first, walks_all: true };
    for (label, cell) in
        empty.map(|it| (it, None)).into_iter().chain([(label, Some(Cell { head, rest }))])
    {
        joined.function.unfolded.push(Unfolded { label, callee: id, args: Vec::new() });
        let (is_tail, blocks) = (consumer.vars.beside(false), consumer.blocks.beside(None));
        let (joined, values) = (&mut joined, values.clone());
        Copy { joined, consumer, id, place, cell, values, is_tail, blocks }.write(label)?;
    }
    Some(joined)
}

impl Joined {
    /// The loop as the function `id`.
    pub fn numbered(&self, id: FnId) -> Function {
        let mut function = self.function.clone();
        for block in function.blocks.values_mut() {
            let calls = block.insts.iter_mut().filter(|inst| inst.op == Op::Call(ITSELF));
            calls.for_each(|inst| inst.op = Op::Call(id));
            if let End::Become(callee, _) = &mut block.end {
                *callee = id;
            }
        }
        function
    }

    /// `start` is the producer's argument that the loop does not take, with its position.
    pub fn origin(
        &self,
        [producer, source]: [FnId; 2],
        place: usize,
        start: Option<(usize, Atom)>,
    ) -> Origin {
        let mut args = Vec::from_iter((0..self.first).map(Recipe::Value));
        start.into_iter().for_each(|(at, empty)| args.insert(at, Recipe::Fixed(empty)));
        let mut params = Vec::from_iter((self.first..self.function.modes.len()).map(Recipe::Value));
        params.insert(place, Recipe::Result(producer, args));
        Origin::new(source, params)
    }
}

impl Copy<'_> {
    fn list(&self) -> Atom {
        Atom::Var(self.consumer.params()[self.place])
    }

    fn is_tail(&self, atom: Atom) -> bool {
        atom.var().is_some_and(|var| self.is_tail[var])
    }

    /// Nothing if one of `args` is a list that is not made.
    fn values(&self, args: &[Atom]) -> Option<Vec<Atom>> {
        let value = |&arg: &Atom| {
            let is_made = !self.is_tail(arg) && (arg != self.list() || self.cell.is_none());
            is_made.then(|| arg.var().map_or(arg, |var| self.values[var]))
        };
        args.iter().map(value).collect()
    }

    /// The arguments of the next turn, which must be the first use of the tail.
    fn turn(&self, args: &[Atom], has_passed: &mut bool) -> Option<Vec<Atom>> {
        (self.is_tail(args[self.place]) && !std::mem::replace(has_passed, true)).then_some(())?;
        let others = self.values(&[&args[..self.place], &args[self.place + 1..]].concat())?;
        Some([&self.cell.as_ref()?.rest[..], &others].concat())
    }

    /// The copy of the block `label`. All paths to it must agree on whether they have passed the tail on.
    fn block(&mut self, label: Label, has_passed: bool) -> Option<Label> {
        let (copy, had_passed) = *self.blocks[label].get_or_insert_with(|| {
            let out = &mut self.joined.function;
            let copy = out.new_block();
            for &param in &self.consumer.blocks[label].params {
                self.values[param] = out.new_block_param(copy, self.consumer.vars[param]);
            }
            (copy, has_passed)
        });
        (had_passed == has_passed).then_some(copy)
    }

    fn write(mut self, entry: Label) -> Option<()> {
        self.blocks[Label::ENTRY] = Some((entry, false));
        for label in self.consumer.order() {
            let Some((at, mut has_passed)) = self.blocks[label] else { continue };
            let block = &self.consumer.blocks[label];
            block.insts.iter().try_for_each(|inst| self.inst(inst, at, &mut has_passed))?;
            self.joined.function.blocks[at].end = self.end(&block.end, at, has_passed)?;
        }
        Some(())
    }

    fn inst(&mut self, inst: &Inst, at: Label, has_passed: &mut bool) -> Option<()> {
        self.joined.function.place = inst.place;
        let subject = inst.args.first().copied();
        let (op, args) = match (&inst.op, &self.cell) {
            (Op::Call(callee), _) if *callee == self.id => {
                (Op::Call(ITSELF), self.turn(&inst.args, has_passed)?)
            }
            (_, Some(cell)) if subject == Some(self.list()) => {
                return self.on_cell(inst, at, cell.head);
            }
            (Op::Inc(..) | Op::Dec(_), _) if self.is_tail(inst.args[0]) => return Some(()),
            // Lean reads a field without a test where it has a proof that there is one. That cannot be copied.
            (Op::Field(_) | Op::Open { .. }, None) if subject == Some(self.list()) => return None,
            (op, _) => (op.clone(), self.values(&inst.args)?),
        };
        let types = Vec::from_iter(inst.outs.iter().map(|&out| self.consumer.vars[out]));
        let results = self.joined.function.compute_all(at, op, args, &types);
        inst.outs.iter().zip(results).for_each(|(&out, result)| self.values[out] = result);
        Some(())
    }

    /// An instruction whose subject is the cell that has this `head`.
    fn on_cell(&mut self, inst: &Inst, at: Label, head: Atom) -> Option<()> {
        let out = &mut self.joined.function;
        match inst.op {
            Op::Field(0) => {
                self.values[inst.outs[0]] = head;
                if !self.consumer.vars[inst.outs[0]].is_counted() {
                    out.run(at, Op::Uncounted, vec![head]);
                }
            }
            Op::Field(1) => self.is_tail[inst.outs[0]] = true,
            Op::Inc(count, _) => out.run(at, Op::Inc(count, Kind::Any), vec![head]),
            // There is no memory to reuse, and `values` has `box(0)` for the token.
            Op::Open { ref taken, .. } if taken.contains(&0) => {}
            Op::Open { .. } | Op::Dec(_) => out.run(at, Op::DEC, vec![head]),
            _ => return None,
        }
        Some(())
    }

    fn end(&mut self, end: &End, at: Label, mut has_passed: bool) -> Option<End> {
        Some(match end {
            End::Switch(switch) if switch.on == self.list() => {
                let ctor = if self.cell.is_some() { CONS } else { fieldless(0) };
                let arm = match switch.arms.iter().find(|arm| arm.0.tag == ctor.tag) {
                    Some(arm) => (arm.0 == ctor).then_some(arm.1),
                    None => switch.default,
                };
                End::Jump(self.block(arm?, has_passed)?, Vec::new())
            }
            End::Switch(switch) => {
                let mut switch = Switch { on: self.values(&[switch.on])?[0], ..switch.clone() };
                for arm in switch.arms.iter_mut().map(|arm| &mut arm.1).chain(&mut switch.default) {
                    *arm = self.block(*arm, has_passed)?;
                }
                End::Switch(switch)
            }
            End::Jump(target, args) => {
                End::Jump(self.block(*target, has_passed)?, self.values(args)?)
            }
            End::Become(_, args) => End::Become(ITSELF, self.turn(args, &mut has_passed)?),
            End::Return(_) | End::Unreachable => {
                if let Some(Cell { rest, .. }) = self.cell.as_ref().filter(|_| !has_passed) {
                    let out = &mut self.joined.function;
                    let owned = rest.iter().zip(out.modes.clone()).filter(|it| it.1 == Mode::Own);
                    owned.for_each(|(&arg, _)| out.run(at, Op::DEC, vec![arg]));
                    self.joined.walks_all = false;
                }
                let mut end = end.clone();
                let results = self.values(end.args())?;
                end.args_mut().copy_from_slice(&results);
                end
            }
        })
    }
}
