//! Rewrites one function, with objects virtual for as long as they can be.

use super::known::{Known, is_worth_unboxing};
use super::merge::{Liveness, Path};
use super::objects::{Made, Node, Object, ObjectId, Objects, Val};
use super::plan::{Place, Plan, Version};
use super::shape::{Form, MAX_DEPTH, Shape};
use crate::data::Static;
use crate::flow::{Block, End, FnId, Function, Inst, Label, Op, Switch, Value};
use lungo_ir::code::{Ctor, Type};
use std::collections::HashMap;
use std::rc::Rc;

/// How deep virtual objects may nest before the inner ones are allocated.
const MAX_HEIGHT: usize = 2 * MAX_DEPTH;

pub struct Rewriter<'a, 'b> {
    pub plan: &'a mut Plan<'b>,
    pub id: FnId,
    pub source: &'b Function,
    /// The place of this function's result, if that may come in parts.
    pub result: Option<Place>,
    pub out: Function,
    /// The block of `out` that is being written.
    pub at: Label,
    /// What each variable of the source stands for.
    pub vals: Vec<Val>,
    /// On the present path.
    pub objects: Objects,
    pub next_object: ObjectId,
    /// How many virtual objects have been allocated after all.
    pub allocations: usize,
    /// Whether that is being done for a `Return`.
    pub returning: bool,
    pub persistent: HashMap<Value, Known>,
    /// The paths found so far into each block of the source.
    incoming: Vec<Vec<Path>>,
}

impl<'a, 'b> Rewriter<'a, 'b> {
    pub fn run(
        plan: &'a mut Plan<'b>,
        id: FnId,
        version: Version,
        liveness: &Liveness,
    ) -> Function {
        let source = &plan.sources[version.source];
        let mut this = Rewriter {
            result: plan.result(version.source),
            plan,
            id,
            source,
            out: Function {
                name: source.name.clone(),
                role: source.role,
                results: source.results.clone(),
                blocks: vec![Block::default()],
                ..Function::default()
            },
            at: 0,
            vals: vec![Val::Plain(Value::UNIT); source.vars.len()],
            objects: Objects::new(),
            next_object: 0,
            allocations: 0,
            returning: false,
            persistent: HashMap::new(),
            incoming: source.blocks.iter().map(|_| Vec::new()).collect(),
        };
        let args = source.params().iter().enumerate().map(|(index, &param)| {
            let unpacked = index < 64 && version.unpacked >> index & 1 == 1;
            let shape = this.shape(unpacked.then_some(Place::Param(version.source, index)));
            let types = if shape.is_whole() { vec![source.vars[param]] } else { shape.types() };
            let values: Vec<_> = types.into_iter().map(|ty| this.out.new_param(0, ty)).collect();
            this.receive(&shape, &values, 1)
        });
        let args = args.collect();
        this.go_to(0, args);
        for label in source.order() {
            let paths = std::mem::take(&mut this.incoming[label]);
            if !paths.is_empty() {
                this.merge(label, paths, liveness);
                this.block(&source.blocks[label]);
            }
        }
        let shape = this.shape(this.result);
        if !shape.is_whole() {
            this.out.results = shape.types();
        }
        this.out
    }

    pub fn shape(&mut self, place: Option<Place>) -> Rc<Shape> {
        place
            .and_then(|place| self.plan.shape(place, self.id))
            .unwrap_or_else(|| Rc::new(Shape::WHOLE))
    }

    fn val(&self, value: Value) -> Val {
        if let Value::Var(var) = value { self.vals[var] } else { Val::Plain(value) }
    }

    fn all(&self, values: &[Value]) -> Vec<Val> {
        values.iter().map(|&value| self.val(value)).collect()
    }

    fn go_to(&mut self, label: Label, args: Vec<Val>) {
        self.incoming[label].push(Path { at: self.at, objects: self.objects.clone(), args });
    }

    /// A path ends early, as unreachable, at a call that is not known ever to return.
    fn block(&mut self, block: &Block) -> Option<()> {
        for inst in &block.insts {
            let args = self.all(&inst.args);
            let result = match inst.op {
                Op::Call(callee) => {
                    let (shape, values) = self.call(callee, &args)?;
                    Some(self.receive(&shape, &values, 1))
                }
                _ => self.absorb(&inst.op, &args).unwrap_or_else(|| self.copy(inst, &args)),
            };
            if let Some((&out, result)) = inst.outs.first().zip(result) {
                self.vals[out] = result;
            }
        }
        let args = self.all(block.end.args());
        match block.end {
            End::Jump(target, _) => self.go_to(target, args),
            End::Switch(ref switch) => self.switch(args[0], switch),
            End::Return(_) => self.leave(args[0]),
            // The callee shares the place of our result.
            End::Become(callee, _) => {
                let (version, args) = self.arguments(callee, &args);
                let values = self.emit_call(callee, version, args).1;
                self.out.blocks[self.at].end = End::Return(values);
            }
            End::Unreachable => {}
        }
        Some(())
    }

    /// Emits an instruction as it is, with its arguments allocated.
    fn copy(&mut self, inst: &Inst, args: &[Val]) -> Option<Val> {
        let args = args.iter().map(|&arg| self.materialize(arg)).collect();
        if inst.outs.is_empty() {
            self.out.run(self.at, inst.op.clone(), args);
            return None;
        }
        let types: Vec<_> = inst.outs.iter().map(|&out| self.source.vars[out]).collect();
        let values = self.out.compute_all(self.at, inst.op.clone(), args, &types);
        if let Op::Constant(id) = inst.op {
            self.persistent.insert(values[0], Known::of_constant(self.plan.sources, id, 0));
        }
        inst.outs.iter().zip(values).for_each(|(&out, value)| self.vals[out] = Val::Plain(value));
        None
    }

    fn make(
        &mut self,
        form: Form,
        fields: &[Val],
        scalars: Vec<Value>,
        home: Option<(Value, Op)>,
    ) -> Val {
        let mut height = 1;
        for &field in fields {
            if self.height(field) >= MAX_HEIGHT {
                self.materialize(field);
            }
            height = height.max(self.height(field) + 1);
        }
        let made =
            Made { form, fields: fields.to_vec(), scalars, home, origins: Vec::new(), height };
        self.add(1, Node::Made(Rc::new(made)))
    }

    /// Carries out an instruction at compile time, if it can be. Gives its result, if it has one.
    fn absorb(&mut self, op: &Op, args: &[Val]) -> Option<Option<Val>> {
        let plain = |value| Some(Some(Val::Plain(value)));
        if let Op::Alloc(ctor) = *op {
            return Some(Some(self.make(Form::Ctor(ctor, Vec::new()), args, Vec::new(), None)));
        }
        let subject = *args.first()?;
        match (op, self.node(subject)) {
            (&Op::Box(ty), Node::Real(scalar)) if is_worth_unboxing(ty) => {
                Some(Some(self.make(Form::Boxed(ty), &[], vec![scalar], None)))
            }
            (&Op::Reuse { ctor, .. }, token) => {
                let (home, origins) = match token {
                    Node::Real(Value::Tagged(_)) | Node::Tagged(_) => (None, Vec::new()),
                    Node::Real(token) => (Some((token, op.clone())), Vec::new()),
                    Node::Made(old) => {
                        self.objects.retain(|&id, _| Val::Object(id) != subject);
                        let rewrite_all = |(token, _)| (token, Op::reuse(ctor, true));
                        (old.home.clone().map(rewrite_all), old.origins.clone())
                    }
                    Node::Packed(..) => return None,
                };
                let new = self.make(Form::Ctor(ctor, Vec::new()), &args[1..], Vec::new(), home);
                self.change(new, |made| made.origins = origins);
                Some(Some(new))
            }
            (Op::Dec, _) => {
                self.release(subject);
                Some(None)
            }
            (Op::Inc(_) | Op::Del, Node::Tagged(_)) => Some(None),
            (Op::Inc(count), _) => {
                let object = self.virtual_object(subject)?;
                object.count = object.count.checked_add(*count).filter(|&count| count < 1 << 20)?;
                Some(None)
            }
            (Op::IsShared, Node::Real(Value::Static(_))) => plain(Value::Num(Type::U8, 1)),
            (Op::IsShared, Node::Made(_)) => {
                plain(Value::Num(Type::U8, (self.virtual_object(subject)?.count > 1).into()))
            }
            (Op::Del, Node::Made(_)) => {
                self.discard(subject);
                Some(None)
            }
            (&Op::Field(index), Node::Made(made)) => Some(Some(*made.fields.get(index as usize)?)),
            (&Op::Field(index), Node::Real(Value::Static(id))) => match self.plan.data.get(id) {
                Static::Ctor { fields, .. } => plain(*fields.get(index as usize)?),
                _ => None,
            },
            (&Op::Unbox(ty), Node::Made(made)) if made.form == Form::Boxed(ty) => {
                plain(made.scalars[0])
            }
            (Op::Scalar(slot), Node::Made(made)) => {
                let Form::Ctor(_, slots) = &made.form else { return None };
                plain(made.scalars[slots.iter().position(|known| known == slot)?])
            }
            (&Op::SetScalar(slot), Node::Made(made)) if matches!(made.form, Form::Ctor(..)) => {
                let scalar = self.materialize(args[1]);
                self.change(subject, |made| {
                    if let Form::Ctor(_, slots) = &mut made.form {
                        if let Some(at) = slots.iter().position(|&known| known == slot) {
                            made.scalars[at] = scalar;
                        } else {
                            slots.push(slot);
                            made.scalars.push(scalar);
                        }
                    }
                });
                Some(None)
            }
            _ => None,
        }
    }

    fn change(&mut self, val: Val, change: impl FnOnce(&mut Made)) {
        if let Some(Object { node: Node::Made(made), .. }) = self.virtual_object(val) {
            change(Rc::make_mut(made));
        }
    }

    fn switch(&mut self, on: Val, switch: &Switch) {
        // A real object with the layout of a variant would have been taken apart.
        let mut excluded: Vec<Ctor> = Vec::new();
        if let Node::Packed(shape, _) = self.node(on) {
            let forms = shape.variants.iter().map(|variant| &variant.form);
            excluded.extend(forms.filter_map(|form| {
                if let Form::Ctor(ctor, _) = form { Some(*ctor) } else { None }
            }));
        }
        self.split(on, &mut |this| {
            let node = this.node(on);
            let tag = match &node {
                Node::Made(made) if let Form::Ctor(ctor, _) = made.form => Some(ctor.tag.into()),
                Node::Real(Value::Num(_, number)) => Some(*number),
                Node::Real(Value::Tagged(tag)) => Some((*tag).into()),
                Node::Real(Value::Static(id))
                    if let Static::Ctor { ctor, .. } = this.plan.data.get(*id) =>
                {
                    Some(ctor.tag.into())
                }
                _ => None,
            };
            let possible = |ctor: Ctor| match tag {
                Some(tag) => u64::from(ctor.tag) == tag,
                None => {
                    !excluded.contains(&ctor)
                        && (ctor.is_fieldless() || !matches!(node, Node::Tagged(_)))
                }
            };
            let mut arms: Vec<_> =
                switch.arms.iter().copied().filter(|arm| possible(arm.0)).collect();
            let mut default = switch.default.filter(|_| tag.is_none() || arms.is_empty());
            let targets: Vec<_> = arms.iter().map(|arm| arm.1).chain(default).collect();
            match targets[..] {
                // Without a default, the last arm serves as one.
                [] => switch
                    .arms
                    .last()
                    .filter(|_| tag.is_some())
                    .into_iter()
                    .for_each(|arm| this.go_to(arm.1, Vec::new())),
                [only] => this.go_to(only, Vec::new()),
                _ => {
                    let on = this.materialize(on);
                    let from = this.at;
                    for target in arms.iter_mut().map(|arm| &mut arm.1).chain(&mut default) {
                        this.at = this.out.new_block();
                        this.go_to(*target, Vec::new());
                        *target = this.at;
                    }
                    this.out.blocks[from].end = End::Switch(Switch { on, arms, default });
                }
            }
        });
    }
}
