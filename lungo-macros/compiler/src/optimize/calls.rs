//! Calls and returns, where the rewriting of one function meets the plan for all.

use super::objects::{Node, Object, ObjectId, Val};
use super::passing::Pass;
use super::plan::Place;
use super::rewrite::Rewriter;
use super::shape::{Form, Rest, Shape};
use crate::flow::{End, FnId, Op, Value};
use std::rc::Rc;

/// The size of the largest function that gets more than one version.
const MAX_VERSIONED_VARS: usize = 1500;

/// Which objects can be passed to or from a function in parts.
fn movable(pass: Pass) -> impl Fn(ObjectId, &Object, usize) -> bool {
    move |_, object, _| match pass {
        Pass::Give => object.count == 1,
        Pass::Lend => matches!(object.node, Node::Made(_)),
    }
}

impl Rewriter<'_, '_> {
    pub fn leave(&mut self, val: Val) {
        self.returning = true;
        let shape = loop {
            if let Some(place) = self.result {
                let offered = self.observe(val, 0, &movable(Pass::Give));
                self.plan.offer(place, offered);
            }
            let (shape, allocations) = (self.shape(self.result), self.allocations);
            self.fit(val, &shape, 0, &movable(Pass::Give));
            if self.allocations == allocations {
                break shape;
            }
        };
        let values = self.flatten(val, &shape, Pass::Give);
        self.out.blocks[self.at].end = End::Return(values);
        self.returning = false;
    }

    pub fn call(&mut self, callee: FnId, args: &[Val]) -> Option<(Rc<Shape>, Vec<Value>)> {
        let (version, args) = self.arguments(callee, args);
        let result = self.emit_call(callee, version, args);
        match self.plan.result(callee) {
            Some(place) => self.plan.shape(place, self.id).map(|_| result),
            None => Some(result),
        }
    }

    pub fn emit_call(
        &mut self,
        callee: FnId,
        version: FnId,
        args: Vec<Value>,
    ) -> (Rc<Shape>, Vec<Value>) {
        self.plan.reach(version);
        let shape = self.shape(self.plan.result(callee));
        let types = if shape.is_whole() {
            self.plan.sources[callee].results.clone()
        } else {
            shape.types()
        };
        (shape, self.out.compute_all(self.at, Op::Call(version), args, &types))
    }

    /// Chooses the version of `callee` for these arguments, and gives the values to pass.
    pub fn arguments(&mut self, callee: FnId, args: &[Val]) -> (FnId, Vec<Value>) {
        let borrowed = &self.plan.sources[callee].borrowed;
        let pass =
            |index: usize| if borrowed.get(index) == Some(&true) { Pass::Lend } else { Pass::Give };
        loop {
            let allocations = self.allocations;
            let mut shapes: Vec<_> = args
                .iter()
                .enumerate()
                .map(|(index, &arg)| self.parameter(callee, index, arg, pass(index)))
                .collect();
            let unpacked = shapes
                .iter()
                .enumerate()
                .filter(|shape| shape.1.is_some())
                .map(|(index, _)| 1 << index);
            let version = self.plan.version(callee, unpacked.sum()).unwrap_or_else(|| {
                shapes.fill(None);
                callee
            });
            let shape = |index: usize| shapes[index].as_deref().unwrap_or(const { &Shape::WHOLE });
            for (index, &arg) in args.iter().enumerate() {
                self.fit(arg, shape(index), 0, &movable(pass(index)));
            }
            if self.allocations == allocations || shapes.iter().all(Option::is_none) {
                let values = args
                    .iter()
                    .enumerate()
                    .flat_map(|(index, &arg)| self.flatten(arg, shape(index), pass(index)));
                return (version, values.collect());
            }
        }
    }

    /// The shape in which to pass an argument, unless that is whole.
    fn parameter(&mut self, callee: FnId, index: usize, arg: Val, pass: Pass) -> Option<Rc<Shape>> {
        let function = &self.plan.sources[callee];
        let wanted = self.plan.demand.var(callee, function.params()[index]);
        if !wanted || index >= 64 || function.vars.len() > MAX_VERSIONED_VARS {
            return None;
        }
        let offered = self.observe(arg, 0, &movable(pass));
        let worthwhile = |form: &Form| match self.node(arg) {
            // A constant is worth a version as the first state of a loop.
            Node::Real(_) => {
                let loops =
                    function.blocks.iter().any(|block| matches!(block.end, End::Become(..)));
                loops && pass == Pass::Give && form.is_first()
            }
            _ => form.is_first() || form.objects() <= 1,
        };
        let forms = || offered.variants.iter().map(|variant| &variant.form);
        if offered.rest != Rest::Nothing || !forms().all(worthwhile) {
            return None;
        }
        let place = Place::Param(callee, index);
        self.plan.offer(place, offered.clone());
        self.plan
            .shape(place, self.id)
            .filter(|shape| forms().all(|form| shape.case_of(form).is_some()))
    }
}
