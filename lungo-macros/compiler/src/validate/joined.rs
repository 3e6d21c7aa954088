//! A loop that stands for a call of a *consumer* on the result of a *producer*.
//!
//! The old side is one turn of the producer, and then the consumer. In that turn the producer's call of itself stays a
//! call, and the new loop's next turn counts as that call and then one of the consumer.
//!
//! A producer may *gather* its elements in a parameter. If it does nothing else with that parameter, then whatever has
//! been gathered ends up in front of the list that it would make from an empty start. That is the only rule here.

use super::diagrams::{FALSE, TRUE, Value};
use super::ledger::{Ending, Place};
use super::run::{Activation, Edge, Path, Run};
use super::terms::Form;
use crate::ssa::{Atom, CONS, End, FnId, Function, Inst, Op, Origin, Program, Recipe, Table};

/// The producer whose turn is being run.
pub struct Producing {
    id: FnId,
    /// The position of the parameter in which it gathers, and the empty start.
    gathers: Option<(usize, Value)>,
    /// The inputs on which it has called itself.
    recurs: Value,
}

/// Whether each function, with all that it calls, has no effect.
pub fn pure(program: &Program) -> Table<FnId, bool> {
    let functions = &program.functions;
    let (mut pure, mut callers, mut pending) =
        (functions.beside(true), functions.beside(Vec::new()), Vec::new());
    for (id, function) in functions.iter() {
        function.callees().chain(function.tail_callees()).for_each(|it| callers[it].push(id));
        let acts = |inst: &Inst| match inst.op {
            Op::Primitive(primitive) => !primitive.is_function(),
            _ => matches!(inst.op, Op::Foreign(_) | Op::Apply | Op::Initialize(_)),
        };
        pending.extend(function.insts().any(acts).then_some(id));
    }
    while let Some(id) = pending.pop() {
        if std::mem::replace(&mut pure[id], false) {
            pending.extend(&callers[id]);
        }
    }
    pure
}

/// Whether the loop `id` only adds to its parameter at `place`, passes that on, and returns it as a list.
fn only_gathers(source: &Function, id: FnId, place: usize) -> bool {
    let function = source.straightened();
    let (mut gathered, mut finished) = (vec![Atom::Var(function.params()[place])], Vec::new());
    let places = |of: &[Atom], args: &[Atom]| {
        Vec::from_iter((0..args.len()).filter(|&at| of.contains(&args[at])))
    };
    function.order().into_iter().all(|label| {
        let block = &function.blocks[label];
        let is_right = |inst: &Inst| {
            let symbol = if let Op::Primitive(it) = inst.op { it.symbol } else { "" };
            match (&inst.op, symbol, &places(&gathered, &inst.args)[..]) {
                _ if inst.op == Op::Call(id) || !places(&finished, &inst.args).is_empty() => {
                    return false;
                }
                (_, _, []) => {}
                (Op::Alloc(CONS), _, [1])
                | (Op::Reuse { ctor: CONS, .. }, _, [2])
                | (_, "lean_array_push", [0]) => gathered.push(Atom::Var(inst.outs[0])),
                (_, "list.reverse_onto" | "lean_array_to_list", [0]) => {
                    finished.push(Atom::Var(inst.outs[0]))
                }
                _ => return false,
            }
            true
        };
        block.insts.iter().all(is_right) && {
            let args = block.end.args();
            match (&block.end, &places(&gathered, args)[..], &places(&finished, args)[..]) {
                (End::Become(callee, _), &[at], []) => *callee == id && at == place,
                (End::Return(_), [], [0]) => true,
                (End::Jump(..) | End::Switch(_) | End::Unreachable, [], []) => true,
                _ => false,
            }
        }
    })
}

impl Run<'_> {
    /// The old side of a joined loop, whose consumer takes the producer's list at `place`.
    pub fn joined(
        &mut self,
        origin: &Origin,
        place: usize,
        (mut path, params): Edge,
    ) -> Vec<(Place, Edge)> {
        let Recipe::Result(producer, recipes) = &origin.params[place] else { return Vec::new() };
        let mut follow = |recipes: &[Recipe]| {
            Vec::from_iter(recipes.iter().map(|it| self.ledger.terms.follow(it, &params).0))
        };
        let (first, mut second) = (follow(recipes), follow(&origin.params));
        let gathers = recipes.iter().position(|it| matches!(it, Recipe::Fixed(_)));
        if let Some(at) = gathers {
            let source = &self.comparison.before.functions[*producer];
            if self.gathered(first[at]) != Some(Vec::new()) || !only_gathers(source, *producer, at)
            {
                self.ledger.claim(TRUE, TRUE, "the producer does more than gather a list");
            }
        }
        // The new code says on which inputs it has the consumer's body. To run that body is right on any input.
        let stated = std::mem::take(&mut self.unfolded).into_iter();
        let unfolds = stated.fold(FALSE, |all, it| self.ledger.terms.diagrams.or(all, it.2));
        let gathers = gathers.map(|at| (at, first[at]));
        self.producing = Some(Producing { id: *producer, gathers, recurs: FALSE });
        let edges = self.function(*producer, (path.clone(), first), false);
        let recurs = self.producing.take().map_or(FALSE, |it| it.recurs);
        let activation = Activation::new(&self.comparison.before.functions[*producer]);
        let edges = edges.into_iter().map(|edge| edge.1).collect();
        let Some((after, list)) = self.merge(&activation, edges) else { return Vec::new() };
        (path, second[place]) = (after, list[0]);
        let diagrams = &mut self.ledger.terms.diagrams;
        let inside = Path { when: diagrams.and(path.when, unfolds), ..path.clone() };
        path.when = diagrams.without(path.when, unfolds);
        let skips = diagrams.and(path.when, recurs);
        self.ledger.end(Ending::Turn, skips);
        let mut edges = self.function(origin.source, (inside, second.clone()), true);
        if path.when != FALSE {
            let results = self.opaque_call(origin.source, &second, &mut path);
            edges.push((self.ledger.place, (path, results)));
        }
        edges
    }

    /// The elements of a list or an array in which they have been gathered, the last first.
    fn gathered(&mut self, mut value: Value) -> Option<Vec<Value>> {
        let (terms, mut elements) = (&mut self.ledger.terms, Vec::new());
        if let Some(array) = terms.parts_as(value, Form::Array) {
            return Some(array.into_iter().rev().collect());
        }
        while let Some(cell) = terms.parts_as(value, Form::Ctor(CONS, Vec::new())) {
            elements.push(cell[0]);
            value = cell[1];
        }
        (value == terms.number(0)).then_some(elements)
    }

    /// What has been gathered in `value`, as a list, followed by `rest`.
    pub fn finished(&mut self, value: Value, rest: Value) -> Option<Value> {
        let (elements, terms) = (self.gathered(value)?, &mut self.ledger.terms);
        let cell = |tail, head| terms.make(Form::Ctor(CONS, Vec::new()), vec![head, tail]);
        Some(elements.into_iter().fold(rest, cell))
    }

    /// The result of a call that the producer makes of itself, if this is one.
    pub fn next_turn(&mut self, callee: FnId, args: &[Value], path: &mut Path) -> Option<Value> {
        let producing = self.producing.as_mut().filter(|it| it.id == callee)?;
        producing.recurs = self.ledger.terms.diagrams.or(producing.recurs, path.when);
        let ((at, empty), mut args) = (producing.gathers?, args.to_vec());
        let gathered = std::mem::replace(&mut args[at], empty);
        let gathered = self.ledger.terms.diagrams.simplify(gathered, path.when);
        let rest = self.opaque_call(callee, &args, path)[0];
        Some(self.finished(gathered, rest).unwrap_or_else(|| self.ledger.terms.unknown()))
    }
}
