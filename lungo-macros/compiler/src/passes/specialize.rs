//! Copies a function for the constant closures and instances that it is given, so that its calls
//! through them become direct. Lean does this only where the source says `@[specialize]`.

use super::Context;
use crate::limits::specialize as limits;
use crate::ssa::{
    Atom, Data, FnId, Function, Inst, Label, Op, Origin, Program, Role, Static, StaticId, Table,
    Var,
};
use lungo_ir::code::Type;
use std::collections::HashMap;

/// The variables of a function that are known.
type Known = Table<Var, Option<Atom>>;

struct Specializer<'a, 'b> {
    context: &'a mut Context<'b>,
    /// As they were. Copies are made from these.
    sources: &'a Table<FnId, Function>,
    data: &'a mut Data,
    /// The function for a source with some arguments fixed; with none, the source's own number.
    made: HashMap<(FnId, Vec<Option<Atom>>), FnId>,
    sizes: Table<FnId, usize>,
    /// For each static value that the program came with, how deep in it there is a closure.
    depths: Table<StaticId, Option<usize>>,
    /// How often each source has been copied.
    copies: Table<FnId, usize>,
    /// The number of the next copy.
    next: FnId,
    /// By how much the program may still grow.
    room: usize,
    pending: Vec<(FnId, Function, Known)>,
}

pub fn run(program: &mut Program, context: &mut Context) {
    let roots =
        program.reachable().into_iter().filter(|&id| program.functions[id].role != Role::Inner);
    let sources = &program.functions;
    let sizes: Table<FnId, usize> = sources.values().map(Function::size).collect();
    let mut this = Specializer {
        pending: roots.map(|id| (id, sources[id].clone(), sources[id].vars.beside(None))).collect(),
        sources,
        depths: closure_depths(&program.data),
        data: &mut program.data,
        made: HashMap::new(),
        copies: sources.beside(0),
        next: sources.next(),
        room: context.limit(limits::ROOM) + sizes.values().sum::<usize>() / limits::ROOM_SHARE,
        sizes,
        context,
    };
    let mut done = Vec::new();
    while let Some((id, mut function, known)) = this.pending.pop() {
        let source = this.context.witness.origins.get(&id).map_or(id, |origin| origin.source);
        match this.context.begin(source, &function) {
            true => this.propagate(&mut function, known),
            false => function.callees().for_each(|callee| this.reach(callee)),
        }
        done.push((id, function));
    }
    done.sort_unstable_by_key(|done| done.0);
    for (id, function) in done {
        match id == program.functions.next() {
            true => drop(program.functions.push(function)),
            false => program.functions[id] = function,
        }
    }
}

/// Under how many structures each static value has a closure, unless that is too deep.
fn closure_depths(data: &Data) -> Table<StaticId, Option<usize>> {
    let mut depths: Table<StaticId, Option<usize>> = Table::default();
    for value in data.values.values() {
        let of = |field: &Atom| if let Atom::Static(id) = *field { depths[id] } else { None };
        let depth = match value {
            Static::Closure { .. } => Some(0),
            Static::Ctor { ctor, fields, .. } if ctor.tag == 0 => {
                fields.iter().filter_map(of).min().map(|least| least + 1)
            }
            _ => None,
        };
        depths.push(depth.filter(|&depth| depth <= limits::DEPTH));
    }
    depths
}

fn substitute(args: &mut [Atom], known: &Known) {
    for arg in args {
        if let Atom::Var(var) = *arg
            && let Some(atom) = known[var]
        {
            *arg = atom;
        }
    }
}

impl Specializer<'_, '_> {
    fn propagate(&mut self, function: &mut Function, mut known: Known) {
        for label in function.order() {
            for mut inst in std::mem::take(&mut function.blocks[label].insts) {
                substitute(&mut inst.args, &known);
                if let Some(results) = self.evaluate(&inst) {
                    inst.outs
                        .into_iter()
                        .zip(results)
                        .for_each(|(out, result)| known[out] = Some(result));
                    continue;
                }
                if let Op::Apply = inst.op
                    && let Some(&Static::Closure { code, arity, .. }) = self.data.of(inst.args[0])
                    && let Some((now, later)) = inst.args.split_at_checked(1 + arity)
                    && let Some((callee, args)) = self.copy(code, now)
                {
                    if later.is_empty() {
                        (inst.op, inst.args) = (Op::Call(callee), args);
                    } else {
                        let result = function.compute(label, Op::Call(callee), args, Type::TObject);
                        inst.args = [&[result], later].concat();
                    }
                } else if let Op::Call(callee) = inst.op {
                    match self.copy(callee, &inst.args) {
                        Some((copy, args)) => (inst.op, inst.args) = (Op::Call(copy), args),
                        None => self.reach(callee),
                    }
                }
                function.blocks[label].insts.push(inst);
            }
            substitute(function.blocks[label].end.args_mut(), &known);
        }
    }

    /// The results of an instruction on static objects.
    fn evaluate(&mut self, inst: &Inst) -> Option<Vec<Atom>> {
        if let Op::Closure { code, arity } = inst.op {
            let constant = inst.args.iter().all(|arg| arg.var().is_none());
            let closure = || Static::Closure { code, arity, captures: inst.args.clone() };
            return constant.then(|| vec![self.data.intern(closure())]);
        }
        match (&inst.op, self.data.of(*inst.args.first()?)) {
            (Op::Inc(..) | Op::Dec(_) | Op::Uncounted, _) if inst.args[0].var().is_none() => {
                Some(Vec::new())
            }
            (&Op::Field(index), Some(Static::Ctor { fields, .. })) => {
                Some(vec![*fields.get(index as usize)?])
            }
            (Op::Captures, Some(Static::Closure { captures, .. })) => Some(captures.clone()),
            _ => None,
        }
    }

    fn reach(&mut self, id: FnId) {
        let source = &self.sources[id];
        if source.role == Role::Inner && self.made.insert((id, Vec::new()), id).is_none() {
            self.pending.push((id, source.clone(), source.vars.beside(None)));
        }
    }

    /// The static values that this pass adds are all closures.
    fn holds_code(&self, atom: Atom) -> bool {
        matches!(atom, Atom::Static(id) if self.depths.get(id).is_none_or(Option::is_some))
    }

    /// The copy of `id` for those of `args` that hold code, and the arguments that are left.
    fn copy(&mut self, id: FnId, args: &[Atom]) -> Option<(FnId, Vec<Atom>)> {
        let source = &self.sources[id];
        if !args.iter().any(|&arg| self.holds_code(arg))
            || source.role == Role::Entry
            || self.context.spares(source)
        {
            return None;
        }
        let fixed: Vec<_> = args.iter().map(|&arg| self.holds_code(arg).then_some(arg)).collect();
        let left =
            args.iter().zip(&fixed).filter(|arg| arg.1.is_none()).map(|arg| *arg.0).collect();
        if let Some(&copy) = self.made.get(&(id, fixed.clone())) {
            return Some((copy, left));
        }
        if self.sizes[id] > self.context.limit(limits::SOURCE) || self.copies[id] == limits::COPIES
        {
            return None;
        }
        self.room = self.room.checked_sub(self.sizes[id])?;
        self.copies[id] += 1;
        let mut function = Function { role: Role::Inner, modes: Vec::new(), ..source.clone() };
        let (mut known, mut params) = (function.vars.beside(None), Vec::new());
        for ((&param, &mode), &atom) in source.params().iter().zip(&source.modes).zip(&fixed) {
            known[param] = atom;
            if atom.is_none() {
                params.push(param);
                function.modes.push(mode);
            }
        }
        function.blocks[Label::ENTRY].params = params;
        let copy = self.next;
        self.next.0 += 1;
        self.pending.push((copy, function, known));
        self.context.witness.origins.insert(copy, Origin::with_fixed(id, fixed.iter().copied()));
        self.made.insert((id, fixed), copy);
        Some((copy, left))
    }
}
