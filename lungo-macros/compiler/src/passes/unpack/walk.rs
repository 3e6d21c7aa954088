//! Rewrites one function, block by block.

use super::absorb::absorb;
use super::calls::{arguments, results};
use super::heap::{Binding, Node};
use super::merge::{Column, merge};
use super::plan::{Place, Plan, Version};
use super::shape::{Layout, Shape};
use super::writer::{Path, Writer};
use crate::ssa::{
    Atom, Block, End, FnId, Function, Inst, Label, Mode, Op, Static, Switch, Table, Type, Var,
};
use lungo_ir::code::Ctor;
use std::rc::Rc;

/// The ways found so far into each block of the source, each with the block's arguments.
type Incoming = Table<Label, Vec<(Path, Vec<Binding>)>>;

struct Walk<'a, 'b> {
    plan: &'a mut Plan<'b>,
    id: FnId,
    source: &'b Function,
    /// The place of this function's result, if that may come in parts.
    result: Option<Place>,
    writer: Writer<'b>,
    /// What each variable of the source stands for, once it is bound.
    bindings: Table<Var, Option<Binding>>,
    incoming: Incoming,
}

pub fn rewrite(plan: &mut Plan, id: FnId) {
    let Some((version, outline)) = plan.begin(id) else { return };
    let source = &plan.program.functions[version.source];
    if plan.spares(version.source) {
        source.callees().chain(source.tail_callees()).for_each(|callee| _ = plan.reach(callee));
        return plan.end(id, source.clone());
    }
    let mut walk = Walk {
        result: plan.result(version.source),
        writer: Writer::new(
            plan.program,
            plan.copies,
            Function::new(&source.name, source.role, source.results.clone()),
        ),
        plan,
        id,
        source,
        bindings: source.vars.beside(None),
        incoming: source.blocks.beside(Vec::new()),
    };
    walk.parameters(version);
    for &label in &outline.order {
        if walk.spend() && walk.enter(label, outline.liveness.at(label)) {
            walk.block(&source.blocks[label]);
        }
    }
    walk.account(false);
    let (shape, mut out) = (walk.plan.shape(walk.result, id), walk.writer.out);
    if let Some(shape) = shape.filter(|shape| !shape.is_whole()) {
        (out.results, out.result_guards) = (shape.types(), shape.guards(0));
    }
    plan.end(id, out);
}

impl Walk<'_, '_> {
    /// Charges the budget for one step, and for the work since the last step. False once a budget is used up.
    fn spend(&mut self) -> bool {
        self.plan.spend(1 + self.writer.take_work())
    }

    /// The shape of a parameter or a result. It is whole if nothing has been passed there yet.
    fn shape(&mut self, place: Option<Place>) -> Rc<Shape> {
        self.plan.shape(place, self.id).unwrap_or_else(|| Rc::new(Shape::WHOLE))
    }

    fn parameters(&mut self, version: Version) {
        let mut args = Vec::new();
        for (index, (&param, &mode)) in
            self.source.params().iter().zip(&self.source.modes).enumerate()
        {
            let unpacked = index < 64 && version.unpacked >> index & 1 == 1;
            let shape = self.shape(unpacked.then_some(Place::Param(version.source, index)));
            let out = &mut self.writer.out;
            let types = if shape.is_whole() {
                vec![self.source.vars[param]]
            } else {
                out.param_guards.extend(shape.guards(out.modes.len()));
                shape.types()
            };
            let atoms: Vec<_> = types.into_iter().map(|ty| out.new_param(ty, mode)).collect();
            args.push(self.writer.receive(&shape, &atoms, 1));
        }
        self.incoming[Label::ENTRY].push((self.writer.path.clone(), args));
    }

    fn all(&self, atoms: &[Atom]) -> Vec<Binding> {
        let binding = |atom: &Atom| match *atom {
            Atom::Var(var) => self.bindings[var].expect("a variable is bound before it is used"),
            _ => Binding::Plain(*atom),
        };
        atoms.iter().map(binding).collect()
    }

    fn bind(&mut self, var: Var, mut binding: Binding) {
        // Lean does not count what it knows to be tagged, whatever the types that it passed through.
        if self.source.vars[var] == Type::Tagged
            && !matches!(self.writer.node(binding), Node::Tagged(_))
        {
            let real = self.writer.materialize(binding);
            self.writer.run(Op::Uncounted, vec![real]);
            binding = Binding::Plain(real);
        }
        self.bindings[var] = Some(binding);
    }

    /// Withdraws the shapes whose objects have been allocated after all.
    fn account(&mut self, returning: bool) {
        for origin in self.writer.take_wasted() {
            // Allocating on the way out costs what the sender saved, and no more. But a borrowed
            // object's fields are not ours to put anywhere.
            let tolerable = match self.plan.place_of(origin) {
                Place::Param(function, index) => {
                    self.plan.program.functions[function].modes[index] == Mode::Own
                }
                Place::Result(_) => self.result.is_none(),
            };
            if !(returning && tolerable) {
                self.plan.withdraw(origin);
            }
        }
    }

    /// Continues the output at the start of a block of the source. False if no path leads there.
    fn enter(&mut self, label: Label, live: &[Var]) -> bool {
        let (paths, args): (Vec<_>, Vec<_>) =
            std::mem::take(&mut self.incoming[label]).into_iter().unzip();
        let params = &self.source.blocks[label].params;
        let bound = match <[Path; 1]>::try_from(paths) {
            Ok([path]) => {
                self.writer.path = path;
                args.concat()
            }
            Err(paths) if paths.is_empty() => return false,
            Err(paths) => {
                let mut columns = Vec::new();
                for &var in live {
                    if let Some(binding @ Binding::Object(id)) = self.bindings[var] {
                        column(
                            &mut columns,
                            Column {
                                bindings: vec![binding; paths.len()],
                                ty: Type::TObject,
                                name: Some(id),
                            },
                        );
                    }
                }
                let given = params.iter().enumerate().map(|(index, &param)| {
                    let bindings = args.iter().map(|args| args[index]).collect();
                    column(
                        &mut columns,
                        Column { bindings, ty: self.source.vars[param], name: None },
                    )
                });
                let given: Vec<_> = given.collect();
                self.writer.spend(live.len() + columns.len().pow(2));
                let merged = merge(&mut self.writer, paths, &columns);
                given.into_iter().map(|index| merged[index]).collect()
            }
        };
        params.iter().zip(bound).for_each(|(&param, binding)| self.bind(param, binding));
        true
    }

    /// A path ends early, as unreachable, at a call that is not known ever to return.
    fn block(&mut self, block: &Block) {
        for inst in &block.insts {
            if !self.spend() {
                return;
            }
            self.writer.out.place = inst.place;
            let args = self.all(&inst.args);
            let results = match inst.op {
                Op::Call(callee) => match self.call(callee, &args) {
                    (Some(shape), atoms) => vec![self.writer.receive(&shape, &atoms, 1)],
                    (None, _) => return,
                },
                _ => absorb(&mut self.writer, &inst.op, &args)
                    .unwrap_or_else(|| self.copy(inst, &args)),
            };
            inst.outs.iter().zip(results).for_each(|(&out, result)| self.bind(out, result));
        }
        let args = self.all(block.end.args());
        match block.end {
            End::Jump(target, _) => {
                let path = Path {
                    at: self.writer.path.at,
                    heap: std::mem::take(&mut self.writer.path.heap),
                };
                self.incoming[target].push((path, args));
            }
            End::Switch(ref switch) => {
                branch(&mut self.writer, &mut self.incoming, args[0], switch)
            }
            End::Return(_) => {
                self.account(false);
                let atoms = results(&mut self.writer, self.plan, self.id, self.result, args[0]);
                self.writer.end(End::Return(atoms));
                self.account(true);
            }
            // The callee shares the place of our result.
            End::Become(callee, _) => {
                let atoms = self.call(callee, &args).1;
                self.writer.end(End::Return(atoms));
            }
            End::Unreachable => {}
        }
    }

    /// Emits an instruction as it is, with its arguments allocated.
    fn copy(&mut self, inst: &Inst, args: &[Binding]) -> Vec<Binding> {
        let args = args.iter().map(|&arg| self.writer.materialize(arg)).collect();
        let types: Vec<_> = inst.outs.iter().map(|&out| self.source.vars[out]).collect();
        self.writer.compute(inst.op.clone(), args, &types).into_iter().map(Binding::Plain).collect()
    }

    /// Gives the shape of the result, if the callee is known to return, and its values.
    fn call(&mut self, callee: FnId, args: &[Binding]) -> (Option<Rc<Shape>>, Vec<Atom>) {
        let (version, args) = arguments(&mut self.writer, self.plan, self.id, callee, args);
        self.account(false);
        if self.plan.reach(version) {
            let current = *self.plan.current;
            rewrite(self.plan, version);
            *self.plan.current = current;
        }
        let shape = self.plan.shape(self.plan.result(callee), self.id);
        let types = match &shape {
            Some(shape) if !shape.is_whole() => shape.types(),
            _ => self.plan.program.functions[callee].results.clone(),
        };
        (shape, self.writer.compute(Op::Call(version), args, &types))
    }
}

/// The place of `new` in `columns`, where it is added unless the same value is there.
fn column(columns: &mut Vec<Column>, new: Column) -> usize {
    let is_same = |known: &Column| {
        known.bindings == new.bindings
            && (known.ty == new.ty || !(known.ty.is_scalar() || new.ty.is_scalar()))
    };
    columns.iter().position(is_same).unwrap_or_else(|| {
        columns.push(new);
        columns.len() - 1
    })
}

/// Sends the present path to each arm of `switch` that `on` can take.
fn branch(writer: &mut Writer, incoming: &mut Incoming, on: Binding, switch: &Switch) {
    // A real object with the layout of a variant would have been taken apart.
    let mut excluded: Vec<Ctor> = Vec::new();
    if let Node::Packed(shape, _) = writer.node(on) {
        let layouts = shape.variants.iter().map(|variant| &variant.layout);
        excluded.extend(layouts.filter_map(|layout| {
            if let Layout::Ctor(ctor, _) = layout { Some(*ctor) } else { None }
        }));
    }
    writer.split(on, &mut |writer| {
        let node = writer.node(on);
        let tag = match node {
            Node::Made(ref made) if let Layout::Ctor(ctor, _) = made.layout => {
                Some(ctor.tag.into())
            }
            Node::Real(Atom::Num(_, number)) => Some(number),
            Node::Real(Atom::Tagged(tag)) => Some(tag.into()),
            Node::Real(atom)
                if let Some(Static::Ctor { ctor, .. }) = writer.program.data.of(atom) =>
            {
                Some(ctor.tag.into())
            }
            _ => None,
        };
        if let Some(tag) = tag {
            let arm = switch.arms.iter().find(|arm| u64::from(arm.0.tag) == tag).map(|arm| arm.1);
            // Where the arm is for another type, Lean's types say that this path is never taken.
            let is_made = matches!(node, Node::Made(_));
            let clashes = |arm: Label| {
                switch.arms.iter().any(|known| known.1 == arm && known.0.is_fieldless() && is_made)
            };
            if let Some(arm) = arm.or(switch.default).filter(|&arm| !clashes(arm)) {
                incoming[arm].push((writer.fork(writer.path.at), Vec::new()));
            }
            return;
        }
        let possible = |ctor: Ctor| {
            !excluded.contains(&ctor) && (ctor.is_fieldless() || !matches!(node, Node::Tagged(_)))
        };
        let mut arms: Vec<_> = switch.arms.iter().copied().filter(|arm| possible(arm.0)).collect();
        let mut default = switch.default;
        // A switch stays even with one arm, since that says what its subject is.
        if arms.is_empty() {
            return default
                .into_iter()
                .for_each(|arm| incoming[arm].push((writer.fork(writer.path.at), Vec::new())));
        }
        let on = writer.materialize(on);
        for target in arms.iter_mut().map(|arm| &mut arm.1).chain(&mut default) {
            let at = writer.out.new_block();
            incoming[std::mem::replace(target, at)].push((writer.fork(at), Vec::new()));
        }
        writer.end(End::Switch(Switch { on, arms, default }));
    });
}
