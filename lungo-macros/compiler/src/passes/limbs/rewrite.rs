//! Writes a function as its [`Plan`] says.
//!
//! A variable of limbs has one reference, which is released after its last use. Each use that needs an object, or limbs
//! of another width, gets a new reference. Variables that stay objects are counted as the source counts them.

use super::Twin;
use super::plan::{Plan, mode};
use super::widths::{Known, arithmetic};
use crate::analysis::Liveness;
use crate::primitive::Arithmetic;
use crate::ssa::{Atom, End, FnId, Function, Inst, Label, Mode, Op, Program, Type, Var};

fn limbs(bits: u32) -> Type {
    Type::Limbs(bits.div_ceil(64).max(1) as u8)
}

/// Appends to one block.
struct Writer<'a> {
    out: &'a mut Function,
    at: Label,
    /// The variables of limbs that have their reference.
    holding: Vec<Var>,
}

impl Writer<'_> {
    fn convert(&mut self, value: Atom, ty: Type) -> Atom {
        self.out.compute(self.at, Op::Convert, vec![value], ty)
    }

    fn release(&mut self, value: Atom) {
        self.out.run(self.at, Op::DEC, vec![value]);
    }

    /// Releases the variables that are not `needed`.
    fn release_all_but(&mut self, needed: impl Fn(Var) -> bool) {
        let dead = Vec::from_iter(self.holding.extract_if(.., |var| !needed(*var)));
        dead.into_iter().for_each(|var| self.release(Atom::Var(var)));
    }

    /// The arguments for places of these `types`, which take a reference. The source gave each place so many
    /// `references`. A variable that is not `needed` any more hands over its own.
    fn give(
        &mut self,
        args: &[Atom],
        types: &[Type],
        references: impl Fn(usize) -> u32,
        needed: impl Fn(Var) -> bool,
    ) -> Vec<Atom> {
        let (mut given, mut replaced) = (args.to_vec(), Vec::new());
        for (at, (&arg, &ty)) in args.iter().zip(types).enumerate() {
            let from = self.out.type_of(arg);
            let held = self.holding.iter().position(|&var| Atom::Var(var) == arg && !needed(var));
            match held {
                Some(place) if from == ty && !args[at + 1..].contains(&arg) => {
                    self.holding.remove(place);
                }
                _ if from.is_limbs() => {
                    given[at] = self.convert(arg, if ty.is_limbs() { ty } else { Type::TObject })
                }
                _ if ty.is_limbs() => {
                    given[at] = self.convert(arg, ty);
                    replaced.extend((0..references(at)).map(|_| arg));
                }
                _ => {}
            }
        }
        replaced.into_iter().for_each(|arg| self.release(arg));
        given
    }

    /// Appends `inst`, with the types of its results as `types` says. Those that are not held become objects.
    fn bind(&mut self, mut inst: Inst, types: impl Fn(usize) -> Option<Type>) {
        let mut conversions = Vec::new();
        for (at, out) in inst.outs.iter_mut().enumerate() {
            if let Some(ty) = types(at).filter(|&ty| ty != self.out.vars[*out]) {
                let made = self.out.vars.push(ty);
                conversions.push((Atom::Var(made), std::mem::replace(out, made)));
            }
        }
        self.out.blocks[self.at].insts.push(inst);
        for (made, out) in conversions {
            self.out.blocks[self.at].insts.push(Inst::new(Op::Convert, vec![made], vec![out]));
            self.release(made);
        }
    }

    fn inst(
        &mut self,
        program: &Program,
        plan: &Plan,
        known: &Known,
        inst: &Inst,
        needed: impl Fn(Var) -> bool,
    ) {
        let is_held = |atom: &Atom| atom.var().is_some_and(|var| plan.held[var].is_some());
        if matches!(inst.op, Op::Inc(..) | Op::Dec(_)) && is_held(&inst.args[0]) {
            return;
        }
        let (mut new, mut lent) = (inst.clone(), Vec::new());
        let twin = known.twin(inst);
        let on_limbs = inst.outs.first().and_then(|out| plan.widths.operands.get(out));
        for (at, arg) in new.args.iter_mut().enumerate() {
            let ty = match on_limbs {
                Some(_) if is_held(arg) || plan.widths.is_literal(*arg) => continue,
                Some(operands) => limbs(operands[at]),
                None if is_held(arg) && plan.operand(known, inst, at).is_none() => Type::TObject,
                None => continue,
            };
            *arg = self.convert(*arg, ty);
            lent.extend((mode(program, inst, at) == Some(Mode::Lent)).then_some(*arg));
        }
        let mut results = Vec::new();
        if let Some(twin) = twin {
            let types =
                Vec::from_iter(twin.params.iter().map(|bits| bits.map_or(Type::TObject, limbs)));
            let references = |at| u32::from(mode(program, inst, at) == Some(Mode::Own));
            new.args = self.give(&new.args, &types, references, &needed);
            (new.op, results) = (Op::Call(twin.id), twin.results.clone());
        } else if let Op::Primitive(primitive) = inst.op
            && let out = Atom::Var(inst.outs[0])
            && (on_limbs.is_some()
                || (arithmetic(inst) == Some(Arithmetic::Extend) && is_held(&out)))
        {
            new.op = Op::OnLimbs(primitive);
            results.push(plan.widths.bits(out).filter(|_| primitive.result.scalar().is_none()));
        }
        // Limbs may hold an array, which `inst` must find unshared.
        self.release_all_but(|var| needed(var) || new.args.contains(&Atom::Var(var)));
        self.bind(new, |at| results.get(at).copied().flatten().map(limbs));
        lent.into_iter().for_each(|arg| self.release(arg));
        self.holding.extend(inst.outs.iter().filter(|&&out| plan.held[out].is_some()));
    }
}

/// The body of the function `id`, or of its `twin`.
pub fn body(
    program: &Program,
    id: FnId,
    plan: &Plan,
    known: &Known,
    twin: Option<&Twin>,
) -> Function {
    let (source, mut out) = (&plan.source, plan.source.clone());
    out.blocks.values_mut().for_each(|block| block.insts.clear());
    for (var, bits) in plan.held.iter() {
        out.vars[var] = bits.map_or(out.vars[var], limbs);
    }
    for (ty, bits) in out.results.iter_mut().zip(&plan.results) {
        *ty = bits.map_or(*ty, limbs);
    }
    for (mode, &param) in out.modes.iter_mut().zip(source.params()) {
        *mode = plan.held[param].map_or(*mode, |_| Mode::Own);
    }
    let liveness = Liveness::new(source, &plan.order);
    // What each block holds when it starts, beside its parameters.
    let mut inherited = source.blocks.beside(Vec::new());
    let mut last_use = source.vars.beside((Label::ENTRY, 0));
    for &label in &plan.order {
        let block = &source.blocks[label];
        liveness.note_last_uses(source, label, &mut last_use);
        let last_use = &last_use;
        let after =
            |done: usize| move |var: Var| last_use[var].0 == label && last_use[var].1 > done;
        let mut writer =
            Writer { out: &mut out, at: label, holding: std::mem::take(&mut inherited[label]) };
        writer.holding.extend(block.params.iter().filter(|&&param| plan.held[param].is_some()));
        writer.release_all_but(after(0));
        for (done, inst) in (1..).zip(&block.insts) {
            writer.inst(program, plan, known, inst, after(done));
            writer.release_all_but(after(done));
        }
        let (mut end, needed) = (block.end.clone(), after(block.insts.len() + 1));
        let types = |function: &Function, label: Label| {
            Vec::from_iter(function.blocks[label].params.iter().map(|&param| function.vars[param]))
        };
        match &mut end {
            End::Jump(target, args) => {
                let references = |at: usize| plan.passed[source.blocks[*target].params[at]];
                *args = writer.give(args, &types(writer.out, *target), references, needed);
            }
            End::Return(args) => {
                *args = writer.give(args, &writer.out.results.clone(), |_| 1, needed)
            }
            End::Become(callee, args) => {
                let function =
                    if *callee == id { &*writer.out } else { &program.functions[*callee] };
                let references = |at: usize| u32::from(source.modes[at] == Mode::Own);
                *args = writer.give(args, &types(function, Label::ENTRY), references, needed);
                *callee = twin.map_or(*callee, |twin| twin.id);
            }
            End::Switch(_) | End::Unreachable => {}
        }
        writer.release_all_but(needed);
        for next in end.successors() {
            inherited[next].clone_from(&writer.holding);
        }
        out.blocks[label].end = end;
    }
    out
}

/// What takes the place of `source`: a call to its twin, which is the function `id` and has this `body`.
pub fn starter(source: &Function, body: &Function, id: FnId) -> Function {
    let mut out = Function::new(&source.name, source.role, source.results.clone());
    out.param_guards.clone_from(&source.param_guards);
    out.result_guards.clone_from(&source.result_guards);
    let params = source.params().iter().zip(&source.modes);
    let args =
        Vec::from_iter(params.map(|(&param, &mode)| out.new_param(source.vars[param], mode)));
    let types = Vec::from_iter(body.params().iter().map(|&param| body.vars[param]));
    let outs = Vec::from_iter(source.results.iter().map(|&ty| out.vars.push(ty)));
    let mut writer = Writer { out: &mut out, at: Label::ENTRY, holding: Vec::new() };
    let args = writer.give(&args, &types, |at| u32::from(source.modes[at] == Mode::Own), |_| false);
    let end = End::Return(outs.iter().copied().map(Atom::Var).collect());
    writer.bind(Inst::new(Op::Call(id), args, outs), |at| Some(body.results[at]));
    out.blocks[Label::ENTRY].end = end;
    out
}
