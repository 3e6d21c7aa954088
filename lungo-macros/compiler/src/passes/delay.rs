//! Moves the update of an array or a string behind the last reads of its old value, as in `(a.push x, a.size)`.
//!
//! Lean evaluates in the order of the source. So the old value is still shared at the update, which copies it, and a loop
//! around that takes quadratic time. Once the reads come first, the update happens in place.

use crate::limits::delay as limits;
use crate::passes::Context;
use crate::primitive::{Kind, Operand, Primitive};
use crate::ssa::{Atom, End, FnId, Function, Inst, Label, Mode, Op, Position, Program, Table, Var};

/// The search for the places where one update should be instead: one on each path from it.
struct Search<'a> {
    functions: &'a Table<FnId, Function>,
    function: &'a Function,
    primitive: &'static Primitive,
    numbers: &'a Table<Var, bool>,
    operands: &'a [Atom],
    old: Atom,
    new: Atom,
    fuel: usize,
    places: Vec<Position>,
}

/// The primitive of `inst`, if that updates its first operand, and borrows nothing but numbers.
fn update(inst: &Inst) -> Option<&'static Primitive> {
    let Op::Primitive(primitive) = inst.op else { return None };
    let can_wait = |it: &Operand| !matches!(it, Operand::Ref(Kind::Any | Kind::Pointer));
    (primitive.updates_first()
        && (primitive.is_function() || inst.op.indexing().is_some())
        && primitive.params().iter().all(can_wait)
        && !inst.args[1..].contains(&inst.args[0]))
    .then_some(primitive)
}

/// Whether each variable is the result of arithmetic, and so a number on every path.
fn numbers(function: &Function) -> Table<Var, bool> {
    let mut numbers = function.vars.beside(false);
    for inst in function.insts() {
        if let Op::Primitive(it) = inst.op {
            numbers[inst.outs[0]] = it.result.kind() == Some(Kind::Number);
        }
    }
    numbers
}

impl Search<'_> {
    /// Whether the update can come after `inst`, which then only borrows the old value.
    fn passes(&self, inst: &Inst) -> bool {
        let lends = |at: usize| match inst.op {
            // Another primitive might look at its reference count.
            Op::Primitive(it) if it.is_function() || inst.op.indexing().is_some() => {
                matches!(it.params()[at], Operand::Ref(_))
            }
            Op::Call(callee) => self.functions[callee].modes[at] == Mode::Lent,
            _ => false,
        };
        // An update that may report a panic keeps its place among the effects. A release may close a file.
        let is_quiet = match inst.op {
            // Arithmetic ends a call only on huge numbers, and an index is seldom found without it.
            Op::Primitive(it) if it.may_stop() => {
                it.only_reads() && !it.needs_site() && it.result.kind() == Some(Kind::Number)
            }
            Op::Primitive(it) => it.only_reads(),
            Op::Dec(_) => {
                self.operands.contains(&inst.args[0])
                    || inst.args[0].var().is_some_and(|it| self.numbers.get(it) == Some(&true))
            }
            ref op => op.only_reads() || op.only_builds() || *op == Op::Del,
        };
        (is_quiet || self.primitive.is_function())
            && !inst.args.contains(&self.new)
            && inst.args.iter().enumerate().all(|(at, &arg)| arg != self.old || lends(at))
    }

    /// Adds the places on the paths from a position. Gives whether one of them follows the release of the old value.
    fn follow(&mut self, (label, start): Position) -> bool {
        let block = &self.function.blocks[label];
        for (at, inst) in block.insts.iter().enumerate().skip(start) {
            if matches!(inst.op, Op::Dec(_)) && inst.args[0] == self.old {
                self.places.push((label, at + 1));
                return true;
            } else if self.fuel == 0 || !self.passes(inst) {
                return false;
            }
            self.fuel -= 1;
        }
        let End::Switch(switch) = &block.end else { return false };
        if switch.on == self.new || switch.arms.len() >= self.fuel {
            return false;
        }
        self.fuel -= switch.arms.len();
        let mut others = block.end.successors();
        let count = others.len();
        others.retain(|&arm| !self.follow((arm, 0)));
        // An arm that gains nothing has the update at its start.
        let gains = others.len() < count;
        self.places.extend(others.into_iter().filter(|_| gains).map(|arm| (arm, 0)));
        gains
    }
}

/// The blocks that only the block `label` leads to, through branches. It comes first itself.
fn branches(function: &Function, label: Label) -> Vec<Label> {
    let (mut found, mut next) = (vec![label], 0);
    while let Some(&label) = found.get(next) {
        if let end @ End::Switch(_) = &function.blocks[label].end {
            found.extend(end.successors());
        }
        next += 1;
    }
    found
}

/// Every operand in these blocks.
fn operands<'a>(function: &'a Function, labels: &'a [Label]) -> impl Iterator<Item = &'a Atom> {
    let blocks = labels.iter().map(|&label| &function.blocks[label]);
    blocks.flat_map(|it| it.insts.iter().flat_map(|inst| &inst.args).chain(it.end.args()))
}

/// Where the update at `position` should be instead, if it gains from that.
fn places(
    program: &Program,
    function: &Function,
    numbers: &Table<Var, bool>,
    position: Position,
) -> Option<Vec<Position>> {
    let inst = &function.blocks[position.0].insts[position.1];
    let mut search = Search {
        functions: &program.functions,
        function,
        primitive: update(inst)?,
        numbers,
        operands: &inst.args,
        old: Atom::Var(inst.args[0].var()?),
        new: Atom::Var(inst.outs[0]),
        fuel: limits::AHEAD,
        places: Vec::new(),
    };
    (search.follow((position.0, position.1 + 1)) && search.places.len() <= limits::PLACES)
        .then_some(search.places)
}

/// Whether each use of `new` comes after just one of `places`. Where paths meet again, it would need a parameter.
fn covers(function: &Function, new: Var, places: &[Position]) -> bool {
    let uses =
        |labels: &[Label]| operands(function, labels).filter(|it| it.var() == Some(new)).count();
    let behind = Vec::from_iter(places.iter().flat_map(|place| branches(function, place.0)));
    places.len() == 1 || uses(&behind) == uses(&function.order())
}

fn move_update(function: &mut Function, (from, at): Position, places: &[Position]) {
    let inst = function.blocks[from].insts[at].clone();
    let Op::Primitive(primitive) = inst.op else { return };
    let lent = inst.args.iter().zip(primitive.params());
    let lent =
        lent.filter(|(arg, param)| function.is_counted(**arg) && matches!(param, Operand::Ref(_)));
    let lent = Vec::from_iter(lent.map(|it| *it.0));
    let counts = |op: Op| lent.iter().map(move |&it| Inst::new(op.clone(), vec![it], Vec::new()));
    for &(label, at) in places {
        let old = inst.outs[0];
        let new = if places.len() == 1 { old } else { function.vars.push(function.vars[old]) };
        for label in branches(function, label) {
            let block = &mut function.blocks[label];
            let args =
                block.insts.iter_mut().flat_map(|it| &mut it.args).chain(block.end.args_mut());
            args.filter(|arg| **arg == Atom::Var(old)).for_each(|arg| *arg = Atom::Var(new));
        }
        let moved = [Inst { outs: vec![new], ..inst.clone() }].into_iter().chain(counts(Op::DEC));
        function.blocks[label].insts.splice(at..at, moved);
    }
    function.blocks[from].insts.splice(at..=at, counts(Op::INC));
}

/// Whether `function` updates a variable that it also gives another reference.
fn may_copy(function: &Function) -> bool {
    let mut is_shared = function.vars.beside(false);
    let shared = function.insts().filter(|inst| matches!(inst.op, Op::Inc(..)));
    shared.filter_map(|inst| inst.args[0].var()).for_each(|var| is_shared[var] = true);
    function
        .insts()
        .any(|it| update(it).is_some() && it.args[0].var().is_some_and(|it| is_shared[it]))
}

pub fn run(program: &mut Program, context: &mut Context) {
    // The new value may come to have the address of the old.
    if program.sees_addresses {
        return;
    }
    for id in program.reachable() {
        let source = &program.functions[id];
        if !may_copy(source) || !context.begin(id, source) {
            continue;
        }
        let (mut function, mut tries, mut has_moved) = (source.straightened(), 0, false);
        let numbers = numbers(&function);
        // From the end, so that what has moved is not met again.
        for label in function.order().into_iter().rev() {
            for at in (0..function.blocks[label].insts.len()).rev() {
                if tries < limits::UPDATES
                    && let Some(places) = places(program, &function, &numbers, (label, at))
                {
                    tries += 1;
                    if covers(&function, function.blocks[label].insts[at].outs[0], &places) {
                        move_update(&mut function, (label, at), &places);
                        has_moved = true;
                    }
                }
            }
        }
        if has_moved {
            program.functions[id] = function;
        }
    }
}
