//! Writes a function again, with the values that are known in place of their variables.
//!
//! A call with a literal argument is *tried*: its callee is written in its place, and a loop is written out one
//! iteration at a time. The copy is kept if the loop comes to an end, and has gained enough for its size. Otherwise the
//! call is restored.

use super::candidates::{Aim, Candidates};
use crate::analysis::length_test;
use crate::limits::VECTOR;
use crate::limits::evaluate as limits;
use crate::primitive::Fold;
use crate::ssa::{
    Atom, Block, Data, End, FnId, Function, Inst, Label, Op, Role, Static, Switch, Table, Type,
    Unfolded, Var,
};

/// What is left for the whole program.
pub struct Budget {
    /// How many instructions may be tried.
    pub work: usize,
    /// How many of the tried instructions may be kept.
    pub room: usize,
    /// The size up to which one function may grow by unfolding.
    pub caller: usize,
    /// How many calls are tried inside one another.
    pub depth: usize,
}

/// A bit for each of the calls that are being tried, the outermost lowest.
type Tries = u8;

#[derive(Clone, Copy)]
struct Value {
    atom: Atom,
    /// The tries that made this value known.
    owed: Tries,
    /// Whether it is a constant that is computed at run time.
    is_constant: bool,
    /// The length, if the value is a small array that has been made or measured here.
    len: Option<usize>,
    /// The static array of which this value is a copy, and a bit for each element that has been overwritten since.
    copied: Option<(Atom, u32)>,
}

/// A block of the output that has no terminator yet, and the values that it passes on.
type Edge = (Label, Vec<Value>);

#[derive(Default)]
struct Exits {
    returns: Vec<Edge>,
    turns: Vec<Edge>,
}

/// All that a try changes, beside what it appends.
#[derive(Clone, Copy, Default)]
struct Tally {
    size: usize,
    /// For each try, how many accesses to small arrays it has made plain.
    gains: [usize; limits::DEPTH],
    /// How many turns of short loops have been written out.
    turns: usize,
    /// The tries that have decided a branch in their present turn.
    decided: Tries,
    /// The tries that have accessed a large array.
    refused: Tries,
    is_changed: bool,
}

pub struct Walk<'a> {
    sources: &'a Table<FnId, Function>,
    data: &'a mut Data,
    candidates: &'a Candidates,
    budget: &'a mut Budget,
    out: Function,
    /// How many calls are being tried.
    depth: usize,
    /// The tries whose callee is a loop.
    loops: Tries,
    tally: Tally,
}

impl Value {
    fn is_known(&self) -> bool {
        self.atom.var().is_none() || self.len.is_some()
    }
}

fn atoms(values: &[Value]) -> Vec<Atom> {
    values.iter().map(|value| value.atom).collect()
}

fn unknown(atom: Atom) -> Value {
    Value { atom, owed: 0, is_constant: false, len: None, copied: None }
}

/// What `op` makes of a static array, if it writes an element at a literal index.
fn overwritten(op: &Op, args: &[Value]) -> Option<(Atom, u32)> {
    (op.fold() == Some(Fold::ArraySet)).then_some(())?;
    let whole = Some((args[0].atom, 0)).filter(|it| it.0.var().is_none());
    let (array, written) = whole.or(args[0].copied)?;
    Some((array, written | 1_u32.checked_shl(args[1].atom.index()? as u32)?))
}

/// If `op` reads an unchanged element of a copy of a static array, the operands that read it from the static array.
fn as_copied(op: &Op, args: &[Value]) -> Option<Vec<Atom>> {
    let Op::Primitive(primitive) = op else { return None };
    let (at, mut operands) = (primitive.array_for(Fold::ArrayGet)?, atoms(args));
    let (array, written) = args[at].copied?;
    operands[at] = array;
    (written.checked_shr(operands[at + 1].index()? as u32)? & 1 == 0).then_some(operands)
}

/// The arrays whose lengths every path to a block has tested.
type Measured = Vec<(Var, usize)>;

/// Hands what is `known` in `block` to its successors, and what its test of a length shows to the arms.
fn pass_on(block: &Block, known: Measured, measured: &mut Table<Label, Option<Measured>>) {
    for next in block.end.successors() {
        measured[next].get_or_insert_with(|| known.clone()).retain(|it| known.contains(it));
    }
    if let Some((array, switch)) = length_test(block) {
        for &(length, arm) in
            switch.arms.iter().filter(|arm| (1..=VECTOR).contains(&(arm.0.tag as usize)))
        {
            measured[arm].get_or_insert_default().push((array, length.tag as usize));
        }
    }
}

fn types(function: &Function, vars: &[Var]) -> Vec<Type> {
    vars.iter().map(|&var| function.vars[var]).collect()
}

impl<'a> Walk<'a> {
    /// The new body of the function `id`, or `None` if it is unchanged.
    pub fn function(
        sources: &'a Table<FnId, Function>,
        data: &'a mut Data,
        candidates: &'a Candidates,
        budget: &'a mut Budget,
        id: FnId,
    ) -> Option<Function> {
        let source = &sources[id];
        let mut out = Function::new(&source.name, source.role, source.results.clone());
        (out.param_guards, out.result_guards) =
            (source.param_guards.clone(), source.result_guards.clone());
        let params = source.params().iter().zip(&source.modes);
        let args = params
            .map(|(&param, &mode)| unknown(out.new_param(source.vars[param], mode)))
            .collect();
        let mut walk = Walk {
            sources,
            data,
            candidates,
            budget,
            out,
            depth: 0,
            loops: 0,
            tally: Tally::default(),
        };
        walk.body(source, (Label::ENTRY, args))?;
        walk.budget.room =
            walk.budget.room.saturating_sub(walk.tally.size.saturating_sub(source.size()));
        // Without one of its turns, a loop of several functions might fall apart.
        let keeps = |callee: FnId| callee == id || walk.out.tail_callees().any(|it| it == callee);
        (walk.tally.is_changed && source.tail_callees().all(keeps)).then_some(walk.out)
    }

    /// The block in which `edges` go on, and their values there, which have these `types`.
    fn meet(&mut self, mut edges: Vec<Edge>, types: &[Type]) -> Option<Edge> {
        let (at, values) = if edges.len() > 1 { self.join(edges, types) } else { edges.pop()? };
        for (value, ty) in values.iter().zip(types) {
            // Lean does not count what it knows to be tagged.
            if !ty.is_counted() {
                self.out.run(at, Op::Uncounted, vec![value.atom]);
            }
        }
        Some((at, values))
    }

    fn join(&mut self, edges: Vec<Edge>, types: &[Type]) -> Edge {
        let (join, mut values, mut differing) =
            (self.out.new_block(), edges[0].1.clone(), Vec::new());
        for (place, value) in values.iter_mut().enumerate() {
            if edges.iter().any(|edge| edge.1[place].atom != value.atom) {
                *value = unknown(self.out.new_block_param(join, types[place]));
                differing.push(place);
            }
            let agreed = |len: &usize| edges.iter().all(|edge| edge.1[place].len == Some(*len));
            value.len = edges[0].1[place].len.filter(agreed);
        }
        for (from, args) in edges {
            self.out.blocks[from].end =
                End::Jump(join, differing.iter().map(|&at| args[at].atom).collect());
        }
        (join, values)
    }

    /// Writes one run through `source`. Nothing if a try has used up the budget.
    fn body(&mut self, source: &Function, entry: Edge) -> Option<Exits> {
        let (mut values, mut exits) = (source.vars.beside(unknown(Atom::UNIT)), Exits::default());
        let mut incoming: Table<Label, Vec<Edge>> = source.blocks.beside(Vec::new());
        incoming[Label::ENTRY].push(entry);
        let (around, mut measured, mut lent) =
            (self.out.place, source.blocks.beside(None), Vec::new());
        let all = |values: &Table<Var, Value>, args: &[Atom]| -> Vec<Value> {
            args.iter().map(|&arg| arg.var().map_or(unknown(arg), |var| values[var])).collect()
        };
        'blocks: for label in source.order() {
            let block = &source.blocks[label];
            let edges = std::mem::take(&mut incoming[label]);
            let Some((mut at, args)) = self.meet(edges, &types(source, &block.params)) else {
                continue;
            };
            block.params.iter().zip(args).for_each(|(&param, arg)| values[param] = arg);
            // A test shows a length only in the blocks behind it.
            lent.drain(..).rev().for_each(|(array, len): (Var, _)| values[array].len = len);
            let known: Measured = measured[label].take().unwrap_or_default();
            lent.extend(known.iter().map(|&(array, len)| (array, values[array].len.replace(len))));
            pass_on(block, known, &mut measured);
            if self.depth > 0 {
                self.budget.work = self.budget.work.checked_sub(1 + block.insts.len())?;
            }
            for inst in &block.insts {
                self.out.place = inst.place.or(around);
                let edge = (at, all(&values, &inst.args));
                let Some((next, results)) = self.inst(inst, edge, &types(source, &inst.outs))
                else {
                    continue 'blocks;
                };
                inst.outs.iter().zip(results).for_each(|(&out, result)| values[out] = result);
                at = next;
            }
            let edge = (at, all(&values, block.end.args()));
            match block.end {
                End::Jump(target, _) => incoming[target].push(edge),
                End::Switch(ref switch) => self.switch(switch, edge, &mut incoming),
                End::Return(_) if self.depth > 0 => exits.returns.push(edge),
                End::Become(..) if self.depth > 0 => exits.turns.push(edge),
                End::Return(_) => self.out.blocks[at].end = End::Return(atoms(&edge.1)),
                End::Become(callee, _) => {
                    self.out.blocks[at].end = End::Become(callee, atoms(&edge.1))
                }
                End::Unreachable => {}
            }
        }
        self.out.place = around;
        Some(exits)
    }

    /// Gives the block to go on in, and the results, unless no path gets past `inst`.
    fn inst(&mut self, inst: &Inst, (at, args): Edge, types: &[Type]) -> Option<Edge> {
        let operands = atoms(&args);
        let owed = args.iter().fold(0, |all, arg| all | arg.owed);
        let measured = || match inst.op {
            Op::Primitive(it) => Some(it.length(args[it.array_for(Fold::ArraySize)?].len?)),
            _ => None,
        };
        let operands_as_copied = as_copied(&inst.op, &args).unwrap_or_else(|| operands.clone());
        if let Some(atom) = self.data.compute(&inst.op, &operands_as_copied).or_else(measured) {
            self.tally.is_changed = true;
            return Some((at, vec![Value { owed, ..unknown(atom) }]));
        }
        match inst.op {
            Op::Call(callee) if let Some(returns) = self.attempt(callee, at, &args) => {
                return self.meet(returns, types);
            }
            Op::Primitive(_) => self.note_gain(&inst.op, &args),
            _ => {}
        }
        let before = self.out.blocks[at].insts.len();
        let results = self.out.compute_all(at, inst.op.clone(), operands, types);
        self.tally.size += self.out.blocks[at].insts.len() - before;
        let (is_constant, len) = (matches!(inst.op, Op::Constant(_)), self.length(&inst.op, &args));
        let owed = len.and(args.first()).map_or(0, |it| it.owed);
        let copied = len.and_then(|_| overwritten(&inst.op, &args));
        let value = |atom| Value { atom, owed, is_constant, len, copied };
        Some((at, results.into_iter().map(value).collect()))
    }

    /// The length of the array that `op` gives, if each of its elements is known by name.
    fn length(&self, op: &Op, args: &[Value]) -> Option<usize> {
        if *op == Op::Array {
            return Some(args.len());
        }
        let earlier =
            || args[0].len.or_else(|| Some(self.data.short_array(args[0].atom, VECTOR)?.len()));
        let len = match op.fold()? {
            Fold::EmptyArray => 0,
            Fold::Replicate => args[0].atom.index()?,
            Fold::ArrayPush => earlier()? + 1,
            Fold::ArraySet | Fold::ArraySwap => {
                let indices = &args[op.indexing()?.1];
                earlier().filter(|&len| {
                    indices.iter().all(|it| it.atom.index().is_some_and(|index| index < len))
                })?
            }
            _ => return None,
        };
        (len <= VECTOR).then_some(len)
    }

    fn note_gain(&mut self, op: &Op, args: &[Value]) {
        let gainers = match op.indexing().map(|(at, places)| (args[at], args[places.end - 1])) {
            Some((
                Value { atom: Atom::Var(_), is_constant: false, .. },
                Value { atom, owed, .. },
            )) if let Some(index) = atom.index() => {
                self.tally.refused |= if index >= VECTOR { owed } else { 0 };
                owed
            }
            // The innermost loop fills the array.
            _ if op.fold() == Some(Fold::ArrayPush) => {
                self.loops.checked_ilog2().map_or(0, |it| 1 << it)
            }
            _ => 0,
        };
        (0..self.depth)
            .for_each(|depth| self.tally.gains[depth] += usize::from(gainers >> depth & 1));
    }

    fn switch(&mut self, switch: &Switch, (at, on): Edge, incoming: &mut Table<Label, Vec<Edge>>) {
        let Value { atom: on, owed, .. } = on[0];
        let known = match (on, self.data.of(on)) {
            (Atom::Num(_, number), _) => Some((number, true)),
            (Atom::Tagged(tag), _) => Some((tag.into(), true)),
            (_, Some(Static::Ctor { ctor, .. })) => Some((ctor.tag.into(), false)),
            _ => None,
        };
        // An arm for another type is on a path that is never taken, and stays as it is.
        let taken = known.and_then(|(tag, is_fieldless)| {
            match switch.arms.iter().find(|arm| u64::from(arm.0.tag) == tag) {
                Some(arm) => (arm.0.is_fieldless() == is_fieldless).then_some(arm.1),
                None => switch.default,
            }
        });
        if let Some(arm) = taken {
            (self.tally.decided, self.tally.is_changed) = (self.tally.decided | owed, true);
            return incoming[arm].push((at, Vec::new()));
        }
        let mut switch = Switch { on, ..switch.clone() };
        for arm in switch.arms.iter_mut().map(|arm| &mut arm.1).chain(&mut switch.default) {
            let from = self.out.new_block();
            incoming[std::mem::replace(arm, from)].push((from, Vec::new()));
            self.tally.size += 1;
        }
        self.out.blocks[at].end = End::Switch(switch);
    }

    /// Tries a call at the end of the block `at`. Gives the ways in which it returns, if it stays.
    fn attempt(&mut self, callee: FnId, at: Label, args: &[Value]) -> Option<Vec<Edge>> {
        let (depth, loops, before) = (self.depth, self.loops, self.tally);
        let operands = atoms(args);
        (args.iter().any(Value::is_known)
            && depth < self.budget.depth
            && self.out.role != Role::Constant)
            .then_some(())?;
        let most = self.candidates.turns(callee, &operands, self.data)?;
        let (this, lengths) =
            (1 << depth, (self.out.blocks.len(), self.out.vars.len(), self.out.unfolded.len()));
        let given =
            |arg: &Value| Value { owed: arg.owed | if arg.is_known() { this } else { 0 }, ..*arg };
        (self.tally.gains[depth], self.tally.refused) = (0, self.tally.refused & !this);
        self.loops |= self.sources[callee].tail_callees().next().map_or(0, |_| this);
        self.depth += 1;
        let place = self.out.place;
        let returns = self.turns(callee, (at, args.iter().map(given).collect()), this, most);
        (self.depth, self.loops, self.out.place) = (depth, loops, place);
        let gains = self.tally.gains[depth];
        let (grown, turns) = (self.tally.size - before.size, self.tally.turns - before.turns);
        let is_lookup = grown == 0 && self.candidates.is_lookup(callee, &operands);
        let room = match self.candidates.aim {
            Aim::Indices => gains * limits::GROWTH,
            Aim::ShortLoops => turns * limits::TURN_GROWTH,
        };
        match returns {
            Some(mut returns) if is_lookup || (room > 0 && grown <= room) => {
                let owed = args.iter().fold(0, |all, arg| all | arg.owed);
                for value in returns.iter_mut().flat_map(|edge| &mut edge.1) {
                    value.owed = if is_lookup { owed } else { value.owed & !this };
                }
                // The tries that made its arguments known have made these gains possible.
                for outer in (0..depth).filter(|outer| owed >> outer & 1 == 1) {
                    self.tally.gains[outer] =
                        self.tally.gains[outer].max(before.gains[outer] + gains);
                }
                self.tally.is_changed = true;
                Some(returns)
            }
            _ => {
                self.out.blocks.truncate(lengths.0);
                self.out.vars.truncate(lengths.1);
                self.out.unfolded.truncate(lengths.2);
                (self.out.blocks[at].end, self.tally) = (End::Unreachable, before);
                None
            }
        }
    }

    /// Writes out every iteration of `callee`, if it has at `most` so many. `this` is the bit of that try.
    fn turns(
        &mut self,
        callee: FnId,
        (mut at, mut args): Edge,
        this: Tries,
        most: usize,
    ) -> Option<Vec<Edge>> {
        let (source, mut returns) = (&self.sources[callee], Vec::new());
        let pushes = source.insts().any(|inst| inst.op.fold() == Some(Fold::ArrayPush));
        for turns in 0..=most {
            let label = self.out.new_block();
            self.out.blocks[at].end = End::Jump(label, Vec::new());
            self.out.unfolded.push(Unfolded { label, callee, args: atoms(&args) });
            self.tally.decided &= !this;
            let mut exits = self.body(source, (label, args))?;
            (self.tally.refused & this == 0
                && self.out.unfolded.len() <= 2 * self.budget.caller
                && self.tally.size <= self.budget.caller.min(self.budget.room))
            .then_some(())?;
            returns.append(&mut exits.returns);
            let Some(next) = self.meet(exits.turns, &types(source, source.params())) else {
                self.tally.turns += turns;
                return Some(returns);
            };
            // An array that may end at any iteration cannot be held in variables.
            (self.tally.decided & this != 0 && (returns.is_empty() || !pushes)).then_some(())?;
            (at, args) = next;
        }
        None
    }
}
