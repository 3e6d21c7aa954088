//! Calls, constants and chains, which is where the witness of a pass is used.

use super::diagrams::{FALSE, TRUE, Value};
use super::ledger::{Action, Place, Side};
use super::run::{Activation, Edge, Path, Run};
use super::terms::{Form, Made, Part};
use crate::ssa::{End, FnId, Function, Id, Label, Op, Origin, Recipe, Returns, Role};

/// Whether a constant only puts other constants together, repeats one, or is a range.
fn is_data(constant: &Function) -> bool {
    let block = &constant.blocks[Label::ENTRY];
    let builds = |op: &Op| {
        matches!(op, Op::Constant(_) | Op::Alloc(_) | Op::Array | Op::Box(_) | Op::SetScalar(_))
            || matches!(op, Op::Primitive(it) if matches!(it.symbol, "list.range" | "lean_mk_array"))
    };
    matches!(block.end, End::Return(_)) && block.insts.iter().all(|inst| builds(&inst.op))
}

impl<'a> Run<'a> {
    /// What the witness says of the function `id` of the present side.
    pub fn origin(&self, id: FnId) -> Option<&'a Origin> {
        self.comparison.witness.origins.get(&id).filter(|_| self.ledger.side == Side::After)
    }

    /// The arguments that `recipes` make of `args`, and the condition under which `args` are fit to be passed.
    pub fn arguments(
        &mut self,
        recipes: &[Recipe],
        args: &[Value],
        path: &mut Path,
    ) -> (Vec<Value>, Value) {
        let mut valid = TRUE;
        let values = recipes.iter().map(|recipe| {
            let (value, holds) = match recipe {
                Recipe::Result(producer, recipes) => {
                    let (args, holds) = self.arguments(recipes, args, path);
                    (self.opaque_call(*producer, &args, path)[0], holds)
                }
                _ => self.ledger.terms.follow(recipe, args),
            };
            valid = self.ledger.terms.diagrams.and(valid, holds);
            value
        });
        (values.collect(), valid)
    }

    /// Gives the results. Afterwards `path` has only the inputs on which the call may return.
    pub fn call(
        &mut self,
        activation: &Activation,
        callee: FnId,
        args: Vec<Value>,
        path: &mut Path,
        is_last: bool,
    ) -> Vec<Value> {
        if let Some(list) = self.next_turn(callee, &args, path) {
            return vec![list];
        }
        let unfolds = match self.ledger.side {
            Side::Before => self.is_unfolded(callee, &args, path),
            Side::After if std::mem::take(&mut self.is_starter) => path.when,
            Side::After => FALSE,
        };
        if self.ledger.side == Side::Before
            && self.previewed.contains(&callee)
            && unfolds != path.when
        {
            self.start_of(callee, &args, path);
        }
        if unfolds == FALSE {
            return self.opaque_call(callee, &args, path);
        }
        let inside = (Path { when: unfolds, ..path.clone() }, args.clone());
        let mut edges = self.function(callee, inside, is_last && self.ledger.side == Side::After);
        path.when = self.ledger.terms.diagrams.without(path.when, unfolds);
        if path.when != FALSE {
            let results = self.opaque_call(callee, &args, path);
            edges.push((self.ledger.place, (path.clone(), results)));
        }
        self.resume(activation, edges, path)
    }

    /// Goes on after a function that has returned by `edges`.
    fn resume(
        &mut self,
        activation: &Activation,
        edges: Vec<(Place, Edge)>,
        path: &mut Path,
    ) -> Vec<Value> {
        let (results, edges) = (Vec::new(), edges.into_iter().map(|edge| edge.1).collect());
        let nowhere = || (Path { when: FALSE, ..path.clone() }, results);
        let (after, results) = self.merge(activation, edges).unwrap_or_else(nowhere);
        *path = after;
        results
    }

    /// The inputs on which the new code claims to have unfolded this call. The claim needs no trust, since unfolding a
    /// call is right on any input.
    fn is_unfolded(&mut self, callee: FnId, args: &[Value], path: &Path) -> Value {
        let (terms, args, mut all) =
            (&mut self.ledger.terms, [&[path.world], args].concat(), FALSE);
        for (_, theirs, when) in self.unfolded.iter_mut().filter(|unfolded| unfolded.0 == callee) {
            let equal = terms.all_equal(&args, theirs, false);
            let here = terms.diagrams.and(equal, *when);
            let here = terms.diagrams.and(here, path.when);
            let new = terms.diagrams.without(here, all);
            (*when, all) = (terms.diagrams.without(*when, new), terms.diagrams.or(all, new));
        }
        all
    }

    /// Records a call as an effect, without running it. The effect names the old function that `callee` stands for.
    pub fn opaque_call(&mut self, callee: FnId, given: &[Value], path: &mut Path) -> Vec<Value> {
        let (origin, count) = (self.origin(callee), self.program().functions[callee].results.len());
        let (source, mut args) = (origin.map_or(callee, |origin| origin.source), given.to_vec());
        if let Some(origin) = origin {
            let valid;
            (args, valid) = self.arguments(&origin.params, given, path);
            self.ledger.rely(path.when, valid, "an argument may not have the shape that is agreed");
        }
        if self.comparison.before.functions[source].role == Role::Closure {
            let form =
                args.first().and_then(|&it| self.ledger.terms.made(it)).map(|it| it.form.clone());
            if form != Some(Form::Closure(source, args.len().saturating_sub(1))) {
                self.ledger.claim(
                    path.when,
                    TRUE,
                    "the code of a closure is called without that closure",
                );
            }
            return vec![self.apply(path, &args)];
        }
        let instance = match self.comparison.is_movable(source) {
            true => self.ledger.perform(Action::Evaluate(source), args, path.when),
            false => self.act(path, Action::Call(source), &args),
        };
        let count = self.comparison.widths.get(&source).copied().unwrap_or(count);
        let mut results: Vec<_> =
            (0..count).map(|it| self.ledger.terms.part(instance, Part::Result(it))).collect();
        match (self.comparison.witness.results.get(&source), self.ledger.side) {
            (Some(Returns::Never), _) => {
                self.act(path, Action::Stop, &[]);
                path.when = FALSE;
            }
            (Some(Returns::Early), Side::After) => {
                let terms = &mut self.ledger.terms;
                let anything = terms.unknown();
                results.iter_mut().for_each(|it| *it = terms.early(*it, anything));
                self.dropped.push(anything);
            }
            // The callee is held to the shape, so neither side goes on with a result that has another.
            (Some(Returns::Parts(recipe)), side) => {
                let (whole, valid) = self.ledger.terms.follow(recipe, &results);
                path.when = self.ledger.terms.diagrams.and(path.when, valid);
                if side == Side::Before {
                    results = vec![whole];
                }
            }
            _ => {}
        }
        if let (Some(hole), [.., first, last]) = (origin.and_then(|origin| origin.hole), given) {
            self.belong_together(*first, *last, hole, path);
            results = results.into_iter().map(|result| self.fill(*first, result)).collect();
        }
        results.into_iter().map(|result| self.added(origin, given, result, path)).collect()
    }

    /// A constant that the pass has made is run where it is read. Any other has one value.
    pub fn constant(&mut self, activation: &Activation, id: FnId, path: &mut Path) -> Vec<Value> {
        let old = &self.comparison.before.functions;
        if id.index() >= old.len() {
            let edges = self.function(id, (path.clone(), Vec::new()), false);
            return self.resume(activation, edges, path);
        }
        // Constants form chains of thousands, so this does not recurse. One that reads itself stays unknown.
        let mut pending = vec![(id, false)];
        while let Some((id, is_ready)) = pending.pop() {
            if is_ready {
                let (side, place) =
                    (std::mem::replace(&mut self.ledger.side, Side::Before), self.ledger.place);
                let always = Path { when: TRUE, world: FALSE, written: Vec::new() };
                let value =
                    self.function(id, (always, Vec::new()), false).pop().map(|(_, edge)| edge.1[0]);
                self.constants.extend(value.map(|value| (id, value)));
                (self.ledger.side, self.ledger.place) = (side, place);
            } else if !self.constants.contains_key(&id) {
                self.constants.insert(id, self.ledger.terms.unknown());
                if is_data(&old[id]) {
                    pending.push((id, true));
                    let read = old[id].insts().filter_map(|inst| {
                        if let Op::Constant(id) = inst.op { Some(id) } else { None }
                    });
                    pending.extend(read.map(|id| (id, false)));
                }
            }
        }
        vec![self.constants[&id]]
    }

    /// `Extend` or `Finish`. They are followed only in a loop that this pass has given a chain.
    pub fn chain(
        &mut self,
        activation: &Activation,
        op: &Op,
        hole: u32,
        args: Vec<Value>,
        path: &Path,
    ) -> Vec<Value> {
        let extends = matches!(op, Op::Extend(_));
        if activation.hole.is_none() {
            let action = if extends { Action::Extend(hole) } else { Action::Finish(hole) };
            let instance = self.ledger.perform(action, args, path.when);
            return (0..2).map(|it| self.ledger.terms.part(instance, Part::Result(it))).collect();
        }
        self.belong_together(args[0], args[1], hole, path);
        if !extends {
            return vec![self.fill(args[0], args[2])];
        }
        let first = self.ledger.terms.make(Form::Extended(hole), vec![args[0], args[2]]);
        vec![first, self.ledger.terms.end(first, hole)]
    }

    fn belong_together(&mut self, first: Value, last: Value, hole: u32, path: &Path) {
        if last != self.ledger.terms.end(first, hole) {
            self.ledger.claim(path.when, TRUE, "the two ends are not those of one chain");
        }
    }

    /// The structure that results from putting `value` into the hole of `chain`.
    pub fn fill(&mut self, mut chain: Value, mut value: Value) -> Value {
        let terms = &mut self.ledger.terms;
        while let Some(made) = terms.made(chain)
            && let (&Form::Extended(hole), &[earlier, object]) = (&made.form, &made.parts[..])
            && let Some(Made { form: form @ Form::Ctor(ctor, _), parts }) =
                terms.made(object).as_deref()
            && hole < ctor.objects
        {
            let mut parts = parts.clone();
            parts[hole as usize] = value;
            (chain, value) = (earlier, terms.make(form.clone(), parts));
        }
        if chain == terms.number(0) { value } else { terms.make(Form::Filled, vec![chain, value]) }
    }
}
