//! Virtual objects: counting them, branching on their case, and allocating them late.

use super::plan::Place;
use super::rewrite::Rewriter;
use super::shape::{Form, MAX_DEPTH, Origin, Rest, Shape};
use crate::flow::{End, Label, Op, Switch, Value, fieldless};
use lungo_ir::code::Type;
use std::collections::BTreeMap;
use std::rc::Rc;

pub type ObjectId = usize;

/// What a variable of the source stands for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Val {
    Plain(Value),
    Object(ObjectId),
}

/// The objects that are, or were, virtual on one path. One that has been released is absent.
pub type Objects = BTreeMap<ObjectId, Object>;

#[derive(Clone, PartialEq)]
pub struct Object {
    pub count: u32,
    pub node: Node,
}

#[derive(Clone, PartialEq)]
pub enum Node {
    /// It has an address now.
    Real(Value),
    /// A tagged scalar that only run time knows.
    Tagged(Value),
    Made(Rc<Made>),
    /// One of several cases.
    Packed(Rc<Shape>, Vec<Value>),
}

#[derive(Clone, PartialEq)]
pub struct Made {
    pub form: Form,
    pub fields: Vec<Val>,
    pub scalars: Vec<Value>,
    /// The token whose memory it would reuse, and that `Reuse`.
    pub home: Option<(Value, Op)>,
    pub origins: Vec<Origin>,
    /// A bound on how deep virtual objects nest in it, and so on our recursion.
    pub height: usize,
}

impl Rewriter<'_, '_> {
    pub fn add(&mut self, count: u32, node: Node) -> Val {
        self.next_object += 1;
        self.objects.insert(self.next_object, Object { count, node });
        Val::Object(self.next_object)
    }

    pub fn height(&self, val: Val) -> usize {
        match self.node(val) {
            Node::Made(made) => made.height,
            Node::Packed(..) => MAX_DEPTH,
            Node::Real(_) | Node::Tagged(_) => 0,
        }
    }

    pub fn node(&self, val: Val) -> Node {
        match val {
            Val::Plain(value) => Node::Real(value),
            // Only a token's stale field can name an object that is gone.
            Val::Object(id) => {
                self.objects.get(&id).map_or(Node::Real(Value::UNIT), |object| object.node.clone())
            }
        }
    }

    /// The object, if `val` is still virtual.
    pub fn virtual_object(&mut self, val: Val) -> Option<&mut Object> {
        let Val::Object(id) = val else { return None };
        self.objects
            .get_mut(&id)
            .filter(|object| matches!(object.node, Node::Made(_) | Node::Packed(..)))
    }

    pub fn set_node(&mut self, val: Val, node: Node) {
        if let Val::Object(id) = val {
            self.objects.entry(id).and_modify(|object| object.node = node);
        }
    }

    /// Forgets a virtual object, and frees the memory that it would have reused.
    pub fn discard(&mut self, val: Val) {
        if let Node::Made(made) = self.node(val)
            && let Some((token, _)) = made.home
        {
            self.out.run(self.at, Op::Del, vec![token]);
        }
        if let Val::Object(id) = val {
            self.objects.remove(&id);
        }
    }

    /// Releases a reference.
    pub fn release(&mut self, val: Val) {
        if let Some(object) = self.virtual_object(val).filter(|object| object.count > 1) {
            object.count -= 1;
            return;
        }
        match self.node(val) {
            Node::Real(value) => self.out.run(self.at, Op::Dec, vec![value]),
            Node::Tagged(_) => {}
            Node::Made(made) => {
                made.fields.iter().for_each(|&field| self.release(field));
                self.discard(val);
            }
            Node::Packed(..) => {
                self.each_case(val, &[], &|this| {
                    this.release(val);
                    Vec::new()
                });
                self.discard(val);
            }
        }
    }

    /// The value itself, allocated if it was virtual.
    pub fn materialize(&mut self, val: Val) -> Value {
        let value = match self.node(val) {
            Node::Real(value) | Node::Tagged(value) => return value,
            Node::Made(made) => self.allocate(val, &made),
            Node::Packed(..) => {
                self.each_case(val, &[Type::TObject], &|this| vec![this.materialize(val)])[0]
            }
        };
        self.set_node(val, Node::Real(value));
        self.allocations += 1;
        value
    }

    fn allocate(&mut self, val: Val, made: &Made) -> Value {
        for &origin in &made.origins {
            // Allocating on the way out costs what the sender saved, and no more. But a borrowed
            // object's fields are not ours to put anywhere.
            let tolerable = match self.plan.place_of(origin) {
                Place::Param(function, index) => !self.plan.sources[function].borrowed[index],
                Place::Result(_) => self.result.is_none(),
            };
            if !(self.returning && tolerable) {
                self.plan.withdraw(origin);
            }
        }
        let mut args: Vec<_> = made.fields.iter().map(|&field| self.materialize(field)).collect();
        let value = match &made.form {
            Form::Boxed(ty) => {
                self.out.compute(self.at, Op::Box(*ty), made.scalars.clone(), Type::TObject)
            }
            Form::Ctor(ctor, slots) => {
                args.splice(..0, made.home.as_ref().map(|home| home.0));
                let op = made.home.as_ref().map_or(Op::Alloc(*ctor), |home| home.1.clone());
                let value = self.out.compute(self.at, op, args, Type::Object);
                for (&slot, &scalar) in slots.iter().zip(&made.scalars) {
                    self.out.run(self.at, Op::SetScalar(slot), vec![value, scalar]);
                }
                value
            }
        };
        if let Some(extra @ 1..) = self.virtual_object(val).map(|object| object.count - 1) {
            self.out.run(self.at, Op::Inc(extra), vec![value]);
        }
        value
    }

    /// An object that arrived in parts.
    pub fn receive(&mut self, shape: &Shape, values: &[Value], count: u32) -> Val {
        let node = match shape.cases() {
            _ if shape.is_whole() => return Val::Plain(values[0]),
            1 => self.case(shape, 0, values),
            _ => Node::Packed(Rc::new(shape.clone()), values.to_vec()),
        };
        self.add(count, node)
    }

    /// What a packed object is, given its case.
    fn case(&mut self, shape: &Shape, case: usize, packed: &[Value]) -> Node {
        let mut values = shape.unpack(case, packed);
        let Some(variant) = shape.variants.get(case) else {
            return if shape.rest == Rest::Tagged {
                Node::Tagged(values[0])
            } else {
                Node::Real(values[0])
            };
        };
        let fields = variant.fields.iter().map(|field| {
            let own: Vec<_> = values.drain(..field.types().len()).collect();
            self.receive(field, &own, 1)
        });
        let (fields, origins) = (fields.collect(), variant.origins.clone());
        let form = variant.form.clone();
        Node::Made(Rc::new(Made {
            form,
            fields,
            scalars: values,
            home: None,
            origins,
            height: MAX_DEPTH,
        }))
    }

    /// Branches on the case of a packed object, and calls `visit` on each path.
    pub fn split(&mut self, val: Val, visit: &mut dyn FnMut(&mut Self)) {
        let Node::Packed(shape, values) = self.node(val) else { return visit(self) };
        let arms: Vec<_> =
            (0..shape.cases() as u32).map(|case| (fieldless(case), self.out.new_block())).collect();
        self.out.blocks[self.at].end =
            End::Switch(Switch { on: values[0], arms: arms.clone(), default: None });
        let before = self.objects.clone();
        for (case, (_, arm)) in arms.into_iter().enumerate() {
            self.at = arm;
            let node = self.case(&shape, case, &values);
            if let (Node::Real(value), Some(object)) = (&node, self.virtual_object(val))
                && let extra @ 1.. = object.count - 1
            {
                self.out.run(arm, Op::Inc(extra), vec![*value]);
            }
            self.set_node(val, node);
            visit(self);
            self.objects.clone_from(&before);
        }
    }

    /// [`Rewriter::split`], after which the paths meet. `visit` may change only that object.
    pub fn each_case(
        &mut self,
        val: Val,
        types: &[Type],
        visit: &dyn Fn(&mut Self) -> Vec<Value>,
    ) -> Vec<Value> {
        let (join, results) = self.join(types);
        self.split(val, &mut |this| {
            let values = visit(this);
            this.out.blocks[this.at].end = End::Jump(join, values);
        });
        self.at = join;
        results
    }

    pub fn join(&mut self, types: &[Type]) -> (Label, Vec<Value>) {
        let join = self.out.new_block();
        (join, types.iter().map(|&ty| self.out.new_param(join, ty)).collect())
    }
}
