//! Passing a value in parts: finding the shape that it has, and putting it into the one agreed.

use super::known::Known;
use super::objects::{Node, Object, ObjectId, Val};
use super::rewrite::Rewriter;
use super::shape::{Form, MAX_DEPTH, Rest, Shape};
use crate::flow::{End, Op, Value};
use lungo_ir::code::Type;

/// Whether the receiver of an object takes over the reference.
#[derive(Clone, Copy, PartialEq)]
pub enum Pass {
    Give,
    Lend,
}

impl Rewriter<'_, '_> {
    /// The layout and fields of a persistent object, if they are known.
    fn known(&self, value: Value) -> Option<(Form, Vec<Known>)> {
        match self.persistent.get(&value) {
            Some(Known::Object(form, fields)) => Some((form.clone(), fields.clone())),
            _ => Known::of_static(self.plan.data, value),
        }
    }

    /// The shape in which `val` could be passed as it is now. `movable` says which objects may go.
    pub fn observe(
        &self,
        val: Val,
        depth: usize,
        movable: &impl Fn(ObjectId, &Object, usize) -> bool,
    ) -> Shape {
        let stays = matches!(val, Val::Object(id) if self.objects.get(&id).is_some_and(|object| !movable(id, object, depth)));
        match self.node(val) {
            Node::Real(value) => self
                .observe_known(self.persistent.get(&value).unwrap_or(&Known::Value(value)), depth),
            Node::Tagged(_) => Shape::TAGGED,
            _ if stays || depth == MAX_DEPTH => Shape::WHOLE,
            Node::Packed(shape, _) => shape.limited(MAX_DEPTH - depth),
            Node::Made(made) => {
                let fields =
                    made.fields.iter().map(|&field| self.observe(field, depth + 1, movable));
                Shape::of(made.form.clone(), fields.collect(), made.origins.clone())
            }
        }
    }

    fn observe_known(&self, known: &Known, depth: usize) -> Shape {
        let object = match known {
            Known::Value(Value::Tagged(_)) => return Shape::TAGGED,
            Known::Value(value) => Known::of_static(self.plan.data, *value),
            Known::Object(form, fields) => Some((form.clone(), fields.clone())),
            Known::Nothing => None,
        };
        object.filter(|object| depth < MAX_DEPTH && object.1.len() <= 8).map_or(
            Shape::WHOLE,
            |(form, fields)| {
                let fields = fields.iter().map(|field| self.observe_known(field, depth + 1));
                Shape::of(form, fields.collect(), Vec::new())
            },
        )
    }

    /// Allocates the parts of `val` that `shape` wants whole. That can change other objects, so do it
    /// for all that is passed, and look again, before [`Rewriter::flatten`].
    pub fn fit(
        &mut self,
        val: Val,
        shape: &Shape,
        depth: usize,
        movable: &impl Fn(ObjectId, &Object, usize) -> bool,
    ) {
        let Val::Object(id) = val else { return };
        let moves = self.objects.get(&id).is_some_and(|object| movable(id, object, depth));
        match self.node(val) {
            Node::Packed(..) if moves && !shape.is_whole() => {}
            Node::Made(made) if moves && let Some(case) = shape.case_of(&made.form) => {
                for (&field, shape) in made.fields.iter().zip(&shape.variants[case].fields) {
                    self.fit(field, shape, depth + 1, movable);
                }
            }
            _ => drop(self.materialize(val)),
        }
    }

    /// The values that pass `val` in `shape`.
    pub fn flatten(&mut self, val: Val, shape: &Shape, pass: Pass) -> Vec<Value> {
        let packed = match self.node(val) {
            _ if shape.is_whole() => return vec![self.materialize(val)],
            Node::Tagged(value) | Node::Real(value @ Value::Tagged(_)) => {
                return shape.pack(shape.variants.len(), &[value]);
            }
            Node::Packed(own, values) if own.is_laid_out_as(shape) => values,
            Node::Packed(..) => {
                self.each_case(val, &shape.types(), &|this| this.flatten(val, shape, pass))
            }
            Node::Made(made) if let Some(case) = shape.case_of(&made.form) => {
                self.flatten_case(shape, case, &made.fields, &made.scalars, pass)
            }
            Node::Made(_) | Node::Real(_) => {
                let value = self.materialize(val);
                return self.take_apart(value, shape, pass);
            }
        };
        if pass == Pass::Give {
            self.discard(val);
        }
        packed
    }

    fn flatten_case(
        &mut self,
        shape: &Shape,
        case: usize,
        fields: &[Val],
        scalars: &[Value],
        pass: Pass,
    ) -> Vec<Value> {
        let mut values = Vec::new();
        for (&field, shape) in fields.iter().zip(&shape.variants[case].fields) {
            values.extend(self.flatten(field, shape, pass));
        }
        values.extend(scalars);
        shape.pack(case, &values)
    }

    /// Passes a real value in a shape that has variants.
    fn take_apart(&mut self, value: Value, shape: &Shape, pass: Pass) -> Vec<Value> {
        if let Some((form, known)) = self.known(value)
            && let Some(case) = shape.case_of(&form)
        {
            let (mut fields, scalars) = self.read(value, &form);
            for (field, known) in fields.iter_mut().zip(known) {
                match (known, *field) {
                    (Known::Value(value), _) => *field = Val::Plain(value),
                    (known, Val::Plain(value)) => drop(self.persistent.insert(value, known)),
                    (_, Val::Object(_)) => {}
                }
            }
            return self.flatten_case(shape, case, &fields, &scalars, Pass::Lend);
        }
        let (join, results) = self.join(&shape.types());
        for (case, variant) in shape.variants.iter().enumerate() {
            let Form::Ctor(ctor, _) = variant.form else { continue };
            let on = self.out.compute(self.at, Op::Is(ctor), vec![value], Type::U8);
            let (no, yes) = self.out.branch(self.at, on);
            self.at = yes;
            let (fields, scalars) = self.read(value, &variant.form);
            if pass == Pass::Give {
                for &field in &fields {
                    let field = self.materialize(field);
                    self.out.run(yes, Op::Inc(1), vec![field]);
                }
                self.out.run(yes, Op::Dec, vec![value]);
            }
            let values = self.flatten_case(shape, case, &fields, &scalars, pass);
            self.out.blocks[self.at].end = End::Jump(join, values);
            self.at = no;
        }
        if shape.rest != Rest::Nothing {
            self.out.blocks[self.at].end =
                End::Jump(join, shape.pack(shape.variants.len(), &[value]));
        }
        self.at = join;
        results
    }

    /// Borrows the fields of a real object.
    fn read(&mut self, value: Value, form: &Form) -> (Vec<Val>, Vec<Value>) {
        let mut load = |op, ty| self.out.compute(self.at, op, vec![value], ty);
        let fields = (0..form.objects() as u32)
            .map(|index| Val::Plain(load(Op::Field(index), Type::TObject)));
        let fields = fields.collect();
        let scalars = match form {
            Form::Ctor(_, slots) => {
                slots.iter().map(|&slot| load(Op::Scalar(slot), slot.ty)).collect()
            }
            Form::Boxed(ty) => vec![load(Op::Unbox(*ty), *ty)],
        };
        (fields, scalars)
    }
}
