//! Runs a function on all inputs at once, block by block.

use super::arrays::Tested;
use super::diagrams::{FALSE, Map, TRUE, Value};
use super::joined::Producing;
use super::ledger::{Action, Ending, Ledger, Place, Side};
use super::terms::{EITHER, Question, Terms};
use super::{Comparison, is_tail_call};
use crate::limits::validate::UNFOLDED;
use crate::ssa::{Atom, End, FnId, Function, Inst, Label, Op, Origin, Program, Switch, Table, Var};

/// All the paths that lead to one point.
#[derive(Clone)]
pub struct Path {
    /// The inputs that can take one of these paths.
    pub when: Value,
    /// The last effect.
    pub world: Value,
    /// The objects of earlier blocks whose scalars have been written since, with their new values.
    pub written: Vec<(Var, Value)>,
}

/// A path, and the values that it passes on.
pub type Edge = (Path, Vec<Value>);

/// One run of one function.
pub struct Activation<'a> {
    pub function: &'a Function,
    values: Table<Var, Value>,
    /// If the pass has made this function a loop that builds a chain, the field that is the chain's hole.
    pub hole: Option<u32>,
    /// Whether its result is that of the function that is compared.
    is_outermost: bool,
    /// The ways to its next turn so far, if it is a loop whose turns are run as one.
    turns: Option<Vec<Edge>>,
}

pub struct Run<'a> {
    pub comparison: &'a Comparison<'a>,
    pub ledger: Ledger<'a>,
    /// The calls that the new code claims to have unfolded. Each has the callee, the last effect followed by the
    /// arguments, and the inputs that reach it.
    pub unfolded: Vec<(FnId, Vec<Value>, Value)>,
    /// The callees in `unfolded`, and those of unfolded calls that no input reaches.
    pub previewed: Vec<FnId>,
    /// Whether the new function is a *starter*: it only calls another function, to which its body has moved.
    pub is_starter: bool,
    /// Whether to distinguish an index that is out of bounds from one that is not. That is slow, and needed only where
    /// the code tests the bounds.
    pub tells_bounds: bool,
    pub constants: Map<FnId, Value>,
    /// The array and the index of each element that the pass has read to make an array again.
    pub peeked: Map<Value, (Value, Value)>,
    /// The array that each result of `array.measure` is the length of, and the inputs on which it is.
    pub measured: Map<Value, (Value, Value)>,
    pub tested: Vec<Tested>,
    /// What stands for the variables that a callee has dropped at an early return.
    pub dropped: Vec<Value>,
    pub producing: Option<Producing>,
    depth: usize,
}

impl<'a> Activation<'a> {
    pub fn new(function: &'a Function) -> Self {
        Activation {
            function,
            values: function.vars.beside(FALSE),
            hole: None,
            is_outermost: false,
            turns: None,
        }
    }

    pub fn value(&self, terms: &mut Terms, path: &Path, atom: Atom) -> Value {
        let Atom::Var(var) = atom else { return terms.literal(atom) };
        let written = path.written.iter().rfind(|written| written.0 == var);
        written.map_or(self.values[var], |written| written.1)
    }

    pub fn bind(&mut self, vars: &[Var], values: Vec<Value>) {
        vars.iter().zip(values).for_each(|(&var, value)| self.values[var] = value);
    }
}

impl<'a> Run<'a> {
    pub fn new(comparison: &'a Comparison<'a>, ledger: Ledger<'a>) -> Self {
        let (unfolded, previewed, constants, is_starter, tells_bounds, peeked, producing, depth) =
            Default::default();
        Run {
            comparison,
            ledger,
            unfolded,
            previewed,
            is_starter,
            tells_bounds,
            constants,
            peeked,
            measured: Map::default(),
            tested: Vec::new(),
            dropped: Vec::new(),
            producing,
            depth,
        }
    }

    /// The program of the side that is being run.
    pub fn program(&self) -> &'a Program {
        if self.ledger.side == Side::Before {
            self.comparison.before
        } else {
            self.comparison.after
        }
    }

    /// Whether the next call is the one that a starter makes.
    fn starts_loop(&self) -> bool {
        self.is_starter && self.ledger.side == Side::After
    }

    pub fn values(&mut self, activation: &Activation, path: &Path, atoms: &[Atom]) -> Vec<Value> {
        atoms.iter().map(|&atom| activation.value(&mut self.ledger.terms, path, atom)).collect()
    }

    /// Records an effect, and gives its instance.
    pub fn act(&mut self, path: &mut Path, action: Action, args: &[Value]) -> Value {
        path.world = self.ledger.perform(action, [&[path.world], args].concat(), path.when);
        path.world
    }

    /// Runs the function `id` of the present side. Gives the ways in which it returns, and where.
    pub fn function(
        &mut self,
        id: FnId,
        (path, args): Edge,
        is_outermost: bool,
    ) -> Vec<(Place, Edge)> {
        let (function, mut returns) = (&self.program().functions[id], Vec::new());
        let cost = if self.depth < UNFOLDED { function.size() } else { usize::MAX };
        self.ledger.terms.diagrams.spend(cost);
        let hole = self.origin(id).and_then(Origin::chain);
        // As the pass has done. Then both sides know the same of each value, and no turn is run once for each way to it.
        let joins = self.comparison.witness.joins_turns
            && !is_outermost
            && function.tail_callees().all(|callee| callee == id);
        let turns = joins.then(Vec::new);
        let mut activation = Activation { hole, is_outermost, turns, ..Activation::new(function) };
        let mut incoming: Table<Label, Vec<Edge>> = function.blocks.beside(Vec::new());
        incoming[Label::ENTRY].push((Path { written: Vec::new(), ..path }, args));
        self.depth += 1;
        for label in function.order() {
            if self.depth == 1 {
                self.ledger.place = (label, 0);
            }
            let edges = std::mem::take(&mut incoming[label]);
            if !self.ledger.terms.diagrams.is_exhausted()
                && let Some((path, args)) = self.merge(&activation, edges)
            {
                activation.bind(&function.blocks[label].params, args);
                self.block(&mut activation, label, path, &mut incoming, &mut returns);
            }
        }
        let turns = activation.turns.take().unwrap_or_default();
        if let Some((mut path, args)) = self.merge(&activation, turns) {
            let results = self.call(&activation, id, args, &mut path, false);
            returns.extend((path.when != FALSE).then_some((self.ledger.place, (path, results))));
        }
        self.depth -= 1;
        returns.iter_mut().for_each(|(_, edge)| edge.0.written.clone_from(&path.written));
        returns
    }

    /// Runs `id` up to its first effect or branch, since every call to `id` does that much.
    pub fn start_of(&mut self, id: FnId, args: &[Value], path: &Path) {
        let function = &self.program().functions[id];
        let (mut activation, entry) = (Activation::new(function), &function.blocks[Label::ENTRY]);
        let mut path = Path { written: Vec::new(), ..*path };
        activation.bind(&entry.params, args.to_vec());
        for inst in &entry.insts {
            if !inst.op.only_reads() {
                return;
            }
            self.inst(&mut activation, entry, inst, &mut path, false);
        }
        if let End::Switch(switch) = &entry.end {
            self.arms(&activation, switch, &path);
        }
    }

    /// One edge for all of `edges`, if any can be taken.
    ///
    /// After a test that may come out either way, one input can take several edges. Those edges must pass the same
    /// values.
    pub fn merge(&mut self, activation: &Activation, mut edges: Vec<Edge>) -> Option<Edge> {
        edges.retain(|edge| edge.0.when != FALSE);
        if edges.len() <= 1 {
            return edges.pop();
        }
        let mut written: Vec<_> =
            edges.iter().flat_map(|edge| &edge.0.written).map(|it| it.0).collect();
        written.sort_unstable();
        written.dedup();
        let mut merged: Option<(Value, Vec<Value>)> = None;
        for (path, mut values) in edges {
            let terms = &mut self.ledger.terms;
            values
                .extend(written.iter().map(|&var| activation.value(terms, &path, Atom::Var(var))));
            values.push(path.world);
            let Some((when, known)) = &mut merged else {
                merged = Some((path.when, values));
                continue;
            };
            let (both, either) =
                (terms.diagrams.and(*when, path.when), terms.diagrams.or(*when, path.when));
            for (known, value) in
                known.iter_mut().zip(values).filter(|(known, value)| **known != *value)
            {
                let terms = &mut self.ledger.terms;
                let (old, new) =
                    (terms.diagrams.simplify(*known, both), terms.diagrams.simplify(value, both));
                let equal = if both == FALSE { TRUE } else { terms.equal(old, new, false) };
                let (differs, is_known) =
                    (terms.diagrams.without(TRUE, equal), terms.diagrams.simplify(*when, either));
                *known = terms.either(is_known, [*known, value], either);
                self.ledger.claim(both, differs, "paths that one input can take disagree");
            }
            *when = either;
        }
        let (when, mut values) = merged?;
        let world = values.pop()?;
        let written =
            written.iter().copied().zip(values.split_off(values.len() - written.len())).collect();
        Some((Path { when, world, written }, values))
    }

    fn block(
        &mut self,
        activation: &mut Activation<'a>,
        label: Label,
        mut path: Path,
        incoming: &mut Table<Label, Vec<Edge>>,
        returns: &mut Vec<(Place, Edge)>,
    ) {
        let (function, side) = (activation.function, self.ledger.side);
        let block = &function.blocks[label];
        for unfolded in function.unfolded.iter().filter(|it| it.label == label) {
            let args = [vec![path.world], self.values(activation, &path, &unfolded.args)].concat();
            self.unfolded.push((unfolded.callee, args, path.when));
        }
        let ending = match is_tail_call(block) {
            _ if !activation.is_outermost => None,
            None if block.end.callee().is_some() => Some(Ending::Turn),
            None => matches!(block.end, End::Return(_) | End::Unreachable).then_some(Ending::Other),
            Some(_) if side == Side::After && self.comparison.leaves_loop(function, block) => {
                Some(Ending::Turn)
            }
            Some(_) => Some(Ending::Call),
        };
        // A starter is passed through once, so it may still convert what its call gives.
        let is_call = |inst: &Inst| matches!(inst.op, Op::Call(_));
        let last_call = match ending {
            Some(_) if self.starts_loop() => block.insts.iter().position(is_call),
            Some(_) => is_tail_call(block).map(|_| block.insts.len() - 1),
            None => None,
        };
        for (index, inst) in block.insts.iter().enumerate() {
            let (is_last, when) = (last_call == Some(index), path.when);
            // A starter's loop is run in its place, and says itself how it ends.
            if let Some(ending) = ending.filter(|_| is_last && !self.starts_loop()) {
                self.ledger.end(ending, when);
            }
            self.inst(activation, block, inst, &mut path, is_last);
            if path.when == FALSE {
                if activation.is_outermost && !is_last {
                    self.ledger.end(Ending::Other, when);
                }
                return;
            } else if self.depth == 1 {
                self.ledger.place.1 += 1;
            }
        }
        if let Some(ending) = ending.filter(|_| last_call.is_none()) {
            self.ledger.end(ending, path.when);
        }
        let args = self.values(activation, &path, block.end.args());
        match &block.end {
            End::Jump(target, _) => incoming[*target].push((path, args)),
            End::Switch(switch) => {
                for (arm, when) in self.arms(activation, switch, &path) {
                    incoming[arm].push((Path { when, ..path.clone() }, Vec::new()));
                }
            }
            End::Return(_) => returns.push((self.ledger.place, (path, args))),
            End::Become(..) if let Some(turns) = &mut activation.turns => turns.push((path, args)),
            End::Become(callee, _) => {
                let results = self.call(activation, *callee, args, &mut path, false);
                returns
                    .extend((path.when != FALSE).then_some((self.ledger.place, (path, results))));
            }
            End::Unreachable => _ = self.act(&mut path, Action::Stop, &[]),
        }
    }

    /// The inputs that take each arm. Without a default, the last takes all that Lean's types rule out.
    fn arms(
        &mut self,
        activation: &Activation,
        switch: &Switch,
        path: &Path,
    ) -> Vec<(Label, Value)> {
        let (on, when) = (activation.value(&mut self.ledger.terms, path, switch.on), path.when);
        let tag = self.tag_of_range(on, path);
        switch.arms.iter().for_each(|arm| self.note_length(on, arm.0.tag, when));
        let (on, is_number) = (
            tag.unwrap_or(on),
            tag.is_some() || activation.function.type_of(switch.on).is_scalar(),
        );
        if on == EITHER {
            let all = switch.arms.iter().map(|arm| arm.1).chain(switch.default);
            return all.map(|arm| (arm, when)).collect();
        }
        let (terms, mut arms) = (&mut self.ledger.terms, Vec::new());
        let (on, mut others, mut clashes) = (terms.diagrams.simplify(on, when), TRUE, FALSE);
        for &(ctor, arm) in &switch.arms {
            let takes = terms.ask(
                on,
                if is_number { Question::Is(ctor.tag.into()) } else { Question::Takes(ctor) },
            );
            others = terms.diagrams.without(others, takes);
            arms.push((arm, takes));
            if ctor.is_fieldless() && !is_number {
                let clash = terms.ask(on, Question::Clashes(ctor.tag));
                clashes = terms.diagrams.or(clashes, clash);
            }
        }
        let mut valid = terms.diagrams.without(TRUE, clashes);
        match (switch.default, arms.last_mut()) {
            (None, Some(last)) => {
                last.1 = terms.diagrams.or(last.1, others);
                valid = terms.diagrams.without(valid, others);
            }
            (default, _) => arms.extend(default.map(|arm| (arm, others))),
        }
        arms.iter_mut().for_each(|arm| arm.1 = terms.diagrams.and(when, arm.1));
        self.ledger.rely(when, valid, "the value may have no arm");
        arms
    }
}
