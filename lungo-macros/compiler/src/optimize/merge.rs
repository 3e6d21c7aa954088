//! Where paths meet: what is virtual on all of them stays so.

use super::objects::{Node, Object, ObjectId, Objects, Val};
use super::passing::Pass;
use super::rewrite::Rewriter;
use super::shape::Shape;
use crate::flow::{End, Function, Label, Value, Var};
use std::collections::{BTreeMap, BTreeSet};

/// For each block, the variables from elsewhere that it or a later one uses, scalars aside.
pub struct Liveness(Vec<BTreeSet<Var>>);

impl Liveness {
    pub fn new(function: &Function) -> Liveness {
        let mut live = vec![BTreeSet::new(); function.blocks.len()];
        for label in function.order().into_iter().rev() {
            let block = &function.blocks[label];
            let mut here: BTreeSet<Var> =
                block.end.successors().iter().flat_map(|&next| &live[next]).copied().collect();
            for arg in block.insts.iter().flat_map(|inst| &inst.args).chain(block.end.args()) {
                if let Value::Var(var) = *arg
                    && !function.vars[var].is_scalar()
                {
                    here.insert(var);
                }
            }
            for var in block.insts.iter().flat_map(|inst| &inst.outs).chain(&block.params) {
                here.remove(var);
            }
            live[label] = here;
        }
        Liveness(live)
    }
}

/// One way into a block. Its last block in the output has no terminator yet.
pub struct Path {
    pub at: Label,
    pub objects: Objects,
    pub args: Vec<Val>,
}

/// What one variable stands for on each path.
type Column = Vec<Val>;

impl Rewriter<'_, '_> {
    /// Continues the output where `paths` meet, and binds the parameters of the source's block.
    pub fn merge(&mut self, label: Label, mut paths: Vec<Path>, liveness: &Liveness) {
        let params = &self.source.blocks[label].params;
        if let [path] = &mut paths[..] {
            (self.at, self.objects) = (path.at, std::mem::take(&mut path.objects));
            return params.iter().zip(&path.args).for_each(|(&param, &arg)| self.vals[param] = arg);
        }
        let live =
            liveness.0[label].iter().filter(|&&var| matches!(self.vals[var], Val::Object(_)));
        let live = live.map(|&var| (var, vec![self.vals[var]; paths.len()]));
        let given = params
            .iter()
            .enumerate()
            .map(|(at, &var)| (var, paths.iter().map(|path| path.args[at]).collect()));
        let mut columns: Vec<(Column, Vec<Var>)> = Vec::new();
        for (var, column) in live.chain(given) {
            let same_type = |other: Var| {
                let types = [var, other].map(|var| self.source.vars[var]);
                types[0] == types[1] || !types.iter().any(|ty| ty.is_scalar())
            };
            match columns.iter_mut().find(|(known, vars)| *known == column && same_type(vars[0])) {
                Some((_, vars)) => vars.push(var),
                None => columns.push((column, vec![var])),
            }
        }
        let shapes = self.settle(&columns, &mut paths);

        let (join, mut jumps) = (self.out.new_block(), vec![Vec::new(); paths.len()]);
        let (mut kept, mut received) = (Objects::new(), Vec::new());
        for ((column, vars), shape) in columns.iter().zip(shapes) {
            let Some((shape, count)) = shape else {
                keep(column[0], &paths[0].objects, &mut kept);
                vars.iter().for_each(|&var| self.vals[var] = column[0]);
                continue;
            };
            for ((path, jump), &val) in paths.iter_mut().zip(&mut jumps).zip(column) {
                jump.extend(self.on(path, |this| this.flatten(val, &shape, Pass::Give)));
            }
            let types =
                if shape.is_whole() { vec![self.source.vars[vars[0]]] } else { shape.types() };
            let values: Vec<_> = types.into_iter().map(|ty| self.out.new_param(join, ty)).collect();
            received.push((vars, shape, values, count));
        }
        for (path, args) in paths.iter().zip(jumps) {
            self.out.blocks[path.at].end = End::Jump(join, args);
        }
        (self.at, self.objects) = (join, kept);
        for (vars, shape, values, count) in received {
            let val = self.receive(&shape, &values, count);
            // A variable from before the branch is still known by its old name on other paths.
            if let Some(Val::Object(id)) =
                vars.iter().find(|var| !params.contains(var)).map(|&var| self.vals[var])
            {
                let object = Object { count, node: self.node(val) };
                self.discard(val);
                self.objects.insert(id, object);
                vars.iter().for_each(|&var| self.vals[var] = Val::Object(id));
            } else {
                vars.iter().for_each(|&var| self.vals[var] = val);
            }
        }
    }

    /// Allocates what cannot stay virtual. Gives each column's shape and count, unless it is the same
    /// on all paths.
    fn settle(
        &mut self,
        columns: &[(Column, Vec<Var>)],
        paths: &mut [Path],
    ) -> Vec<Option<(Shape, u32)>> {
        loop {
            let references: Vec<_> = (paths.iter().enumerate())
                .map(|(at, path)| {
                    let mut references = BTreeMap::new();
                    columns
                        .iter()
                        .for_each(|(column, _)| refer(column[at], &path.objects, &mut references));
                    references
                })
                .collect();
            // A join point may borrow its parameter, so nothing is freed or taken apart on the way.
            let movable = |at: usize| {
                let references: &BTreeMap<_, _> = &references[at];
                move |id: ObjectId, object: &Object, depth: usize| {
                    references.get(&id) == Some(&1)
                        && (depth == 0 || object.count == 1)
                        && !matches!(&object.node, Node::Made(made) if made.home.is_some())
                }
            };
            let (allocations, mut shapes) = (self.allocations, Vec::new());
            for (column, _) in columns {
                if column.iter().all(|&val| val == column[0]) && unchanged(column[0], paths) {
                    shapes.push(None);
                    continue;
                }
                let (mut shape, mut counts) = (Shape::default(), BTreeSet::new());
                for (at, path) in paths.iter_mut().enumerate() {
                    self.on(path, |this| {
                        shape.add(&this.observe(column[at], 0, &movable(at)));
                        counts.extend(this.virtual_object(column[at]).map(|object| object.count));
                    });
                }
                let shape =
                    if counts.len() == 1 { shape.pruned(false, &|_| true) } else { Shape::WHOLE };
                for (at, path) in paths.iter_mut().enumerate() {
                    self.on(path, |this| this.fit(column[at], &shape, 0, &movable(at)));
                }
                shapes.push(Some((shape, counts.pop_first().unwrap_or(1))));
            }
            if self.allocations == allocations {
                return shapes;
            }
        }
    }

    /// Runs `work` at the end of `path`.
    fn on<T>(&mut self, path: &mut Path, work: impl FnOnce(&mut Self) -> T) -> T {
        std::mem::swap(&mut self.objects, &mut path.objects);
        self.at = path.at;
        let result = work(self);
        path.at = self.at;
        std::mem::swap(&mut self.objects, &mut path.objects);
        result
    }
}

fn fields(val: Val, objects: &Objects) -> &[Val] {
    match val {
        Val::Object(id) if let Some(Object { node: Node::Made(made), .. }) = objects.get(&id) => {
            &made.fields
        }
        _ => &[],
    }
}

/// Counts the places that name each object.
fn refer(val: Val, objects: &Objects, references: &mut BTreeMap<ObjectId, usize>) {
    if let Val::Object(id) = val
        && *references.entry(id).and_modify(|count| *count += 1).or_insert(1) == 1
    {
        fields(val, objects).iter().for_each(|&field| refer(field, objects, references));
    }
}

fn unchanged(val: Val, paths: &[Path]) -> bool {
    let Val::Object(id) = val else { return true };
    let first = &paths[0].objects;
    paths.iter().all(|path| path.objects.get(&id) == first.get(&id))
        && fields(val, first).iter().all(|&field| unchanged(field, paths))
}

fn keep(val: Val, objects: &Objects, kept: &mut Objects) {
    if let Val::Object(id) = val
        && let Some(object) = objects.get(&id)
        && kept.insert(id, object.clone()).is_none()
    {
        fields(val, objects).iter().for_each(|&field| keep(field, objects, kept));
    }
}
