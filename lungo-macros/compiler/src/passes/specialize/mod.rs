//! Makes specialised copies of a function for the arguments that are known at compile time.
//!
//! A constant closure or instance makes the calls through it direct. Lean does this only where the source says
//! `@[specialize]`. A literal modulus or width lets later passes use machine words. And a closure, the `data` of a
//! `ByteArray` or a range of numbers need not be made at all, if the function only applies, reads or walks it.
//!
//! | File | Job |
//! |---|---|
//! | `uses` | Which variables are only applied, read or walked, and which are moduli |
//! | `loose` | What takes the place of an object that is not made |

mod loose;
mod uses;

use super::{Context, OutOfBudget};
use crate::limits::specialize as limits;
use crate::primitive::Fold;
use crate::ssa::{
    Atom, Block, Data, End, FnId, Function, Inst, Label, Op, Origin, Program, Recipe, Role, Static,
    StaticId, Table, Type, Var,
};
use loose::{Form, Known};
use std::collections::HashMap;
use uses::{ALL, Facts, NO_MODULUS, Uses, WALKED, can_copy};

/// For each variable of a function, its value if that is known.
type Bindings = Table<Var, Option<Known>>;

/// What a copy knows of one parameter. It still takes each value that is not fixed here.
#[derive(Clone, PartialEq, Eq, Hash)]
struct Given {
    form: Option<Form>,
    /// The argument, or the parts of a loose one.
    fixed: Vec<Option<Atom>>,
}

struct Specializer<'a, 'b> {
    context: &'a mut Context<'b>,
    /// The functions as they were before this pass. Copies are made from these.
    sources: &'a Table<FnId, Function>,
    uses: Uses,
    wanted: Facts,
    data: &'a mut Data,
    /// The copy of each function for what is known of its arguments. If nothing is known, it is the function itself.
    made: HashMap<(FnId, Vec<Given>), FnId>,
    sizes: Table<FnId, usize>,
    /// For each static value of the original program, how deep inside it a closure lies.
    depths: Table<StaticId, Option<usize>>,
    /// How often each source has been copied without need.
    copies: Table<FnId, usize>,
    /// The number of the next copy.
    next: FnId,
    /// How much the program has grown. Past `room`, the pass starts no optional copy.
    growth: usize,
    room: usize,
    pending: Vec<(FnId, Function, Bindings)>,
}

fn is_range(inst: &Inst) -> bool {
    matches!(inst.op, Op::Primitive(it) if it.fold() == Some(Fold::Range))
}

/// The one instruction of `constant`, if that is a range.
fn constant_range(constant: &Function) -> Option<&Inst> {
    let Block { insts, end, .. } = &constant.blocks[Label::ENTRY];
    let [inst] = &insts[..] else { return None };
    (is_range(inst) && *end == End::Return(vec![Atom::Var(inst.outs[0])])).then_some(inst)
}

/// Repeats [`run`], now for ranges too, if some function passes a range on. That shows only once wrappers are inlined.
pub fn ranges(program: &mut Program, context: &mut Context) -> Result<(), OutOfBudget> {
    let (reachable, functions) = (program.reachable(), &program.functions);
    let makes_one = |inst: &Inst| match inst.op {
        Op::Constant(id) => constant_range(&functions[id]).is_some(),
        _ => is_range(inst),
    };
    let passes_one = |function: Function| {
        let mut ranges =
            function.insts().filter(|inst| makes_one(inst)).map(|inst| Atom::Var(inst.outs[0]));
        ranges.any(|range| function.insts().any(|inst| inst.args.contains(&range)))
    };
    let makers = reachable.iter().map(|&id| &functions[id]).filter(|it| it.insts().any(makes_one));
    if makers.map(Function::straightened).any(passes_one) {
        let mut new = program.clone();
        for id in reachable.into_iter().filter(|&id| !context.spares(&functions[id])) {
            new.functions[id] = functions[id].straightened();
        }
        specialize(&mut new, context, ALL)?;
        *program = new;
    }
    Ok(())
}

pub fn run(program: &mut Program, context: &mut Context) -> Result<(), OutOfBudget> {
    specialize(program, context, ALL & !WALKED)
}

/// Runs the pass. An object is left loose only if its uses have one of the `wanted` facts.
fn specialize(
    program: &mut Program,
    context: &mut Context,
    wanted: Facts,
) -> Result<(), OutOfBudget> {
    context.witness.evaluates = true;
    let reachable = program.reachable();
    let roots = reachable.iter().copied().filter(|&id| program.functions[id].role != Role::Inner);
    let sources = &program.functions;
    let sizes: Table<FnId, usize> = sources.values().map(Function::size).collect();
    let mut this = Specializer {
        pending: roots.map(|id| (id, sources[id].clone(), sources[id].vars.beside(None))).collect(),
        sources,
        wanted,
        uses: uses::find(program, &reachable, context),
        depths: closure_depths(&program.data),
        data: &mut program.data,
        made: HashMap::new(),
        copies: sources.beside(0),
        next: sources.next(),
        growth: 0,
        room: context.limit(limits::ROOM) + sizes.values().sum::<usize>() / limits::ROOM_SHARE,
        sizes,
        context,
    };
    let mut done = Vec::new();
    while let Some((id, mut function, known)) = this.pending.pop() {
        let source = this.context.witness.origins.get(&id).map_or(id, |origin| origin.source);
        match this.context.begin(source, &function) {
            true => this.propagate(source, &mut function, known),
            false => function.callees().for_each(|callee| this.reach(callee)),
        }
        // A function that takes a loose object is always copied, so `growth` can exceed `room`.
        if this.growth > limits::OVERDRAFT * this.room {
            return Err(OutOfBudget);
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
    Ok(())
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

/// Replaces each of `args` whose value is known. Returns what each argument stands for.
fn substitute(args: &mut [Atom], bindings: &Bindings) -> Vec<Known> {
    let known = |arg: &mut Atom| {
        let known = arg.var().and_then(|var| bindings[var].clone()).unwrap_or(Known::Atom(*arg));
        if let Known::Atom(atom) = known {
            *arg = atom;
        }
        known
    };
    args.iter_mut().map(known).collect()
}

impl Specializer<'_, '_> {
    fn propagate(&mut self, source: FnId, function: &mut Function, mut bindings: Bindings) {
        for label in function.order() {
            for mut inst in std::mem::take(&mut function.blocks[label].insts) {
                function.place = inst.place;
                let args = substitute(&mut inst.args, &bindings);
                match self.inst(source, function, label, &mut inst, &args) {
                    Some(results) => inst
                        .outs
                        .into_iter()
                        .zip(results)
                        .for_each(|(out, it)| bindings[out] = Some(it)),
                    None => function.blocks[label].insts.push(inst),
                }
            }
            let mut end = std::mem::take(&mut function.blocks[label].end);
            if let ([Known::Loose(_, parts)], End::Switch(switch)) =
                (&substitute(end.args_mut(), &bindings)[..], &mut end)
            {
                loose::branch(function, label, switch, parts);
            }
            function.blocks[label].end = end;
        }
    }

    /// The results of `inst`, unless it stays, perhaps changed.
    fn inst(
        &mut self,
        source: FnId,
        function: &mut Function,
        at: Label,
        inst: &mut Inst,
        args: &[Known],
    ) -> Option<Vec<Known>> {
        let loose = args.iter().find_map(|arg| {
            if let Known::Loose(form, parts) = arg { Some((*form, parts)) } else { None }
        });
        match (&inst.op, loose) {
            (&Op::Call(callee), _) => match self.copy(callee, args) {
                Some((copy, args)) => (inst.op, inst.args) = (Op::Call(copy), args),
                None => self.reach(callee),
            },
            (Op::Apply, _) => self.apply(function, at, inst, args),
            (_, Some((form, parts))) => return Some(form.inst(function, at, inst, args, parts)),
            _ if let Some(results) = self.evaluate(function, inst) => {
                return Some(results.into_iter().map(Known::Atom).collect());
            }
            _ => {
                let maker = match inst.op {
                    Op::Constant(id) => constant_range(&self.sources[id])?,
                    _ => inst,
                };
                let (form, needs) = Form::made_by(maker)?;
                let has_code = !matches!(form, Form::Closure { code, .. } if !can_copy(&self.sources[code], self.context));
                let is_loose = self.uses[source][inst.outs[0]] & needs & self.wanted != 0
                    && has_code
                    && self.growth < self.room;
                return is_loose.then(|| vec![form.make(function, at, &maker.args)]);
            }
        }
        None
    }

    /// Calls the code of a closure that is known, if `inst` gives it enough arguments.
    fn apply(&mut self, function: &mut Function, at: Label, inst: &mut Inst, args: &[Known]) {
        let (code, arity) = match (&args[0], self.data.of(inst.args[0])) {
            (&Known::Loose(Form::Closure { code, arity }, _), _)
            | (_, Some(&Static::Closure { code, arity, .. })) => (code, arity),
            _ => return,
        };
        match args.get(..=arity).and_then(|now| self.copy(code, now)) {
            Some((callee, now)) if args.len() == 1 + arity => {
                (inst.op, inst.args) = (Op::Call(callee), now)
            }
            Some((callee, now)) => {
                let result = function.compute(at, Op::Call(callee), now, Type::TObject);
                inst.args.splice(..=arity, [result]);
            }
            None if let Known::Loose(_, captures) = &args[0] => {
                inst.args[0] = function.compute(
                    at,
                    Op::Closure { code, arity },
                    captures.clone(),
                    Type::Object,
                );
            }
            None => {}
        }
    }

    /// The results of an instruction on static objects.
    fn evaluate(&mut self, function: &Function, inst: &Inst) -> Option<Vec<Atom>> {
        if let Op::Closure { code, arity } = inst.op {
            let constant = inst.args.iter().all(|arg| arg.var().is_none());
            let closure = || Static::Closure { code, arity, captures: inst.args.clone() };
            return constant.then(|| vec![self.data.intern(closure())]);
        }
        match (&inst.op, self.data.of(*inst.args.first()?)) {
            (Op::Inc(..) | Op::Dec(_) | Op::Del | Op::Uncounted, _)
                if !function.is_counted(inst.args[0]) =>
            {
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

    /// Whether `id` is worth a copy in which `param` is `atom`.
    fn is_worth_fixing(&self, id: FnId, param: Var, atom: Atom) -> bool {
        let source = &self.sources[id];
        match atom {
            // The static values that this pass adds are all closures.
            Atom::Static(value) if self.depths.get(value).is_none_or(Option::is_some) => true,
            // `inline` takes arithmetic that has no branch and no call.
            _ => {
                self.uses[id][param] & NO_MODULUS == 0
                    && self.data.natural(atom).is_some()
                    && (source.blocks.len() > 1 || source.callees().next().is_some())
            }
        }
    }

    /// Whether `atom` is a closure that this pass has made. Specialising for those might never end.
    fn is_new(&self, atom: Atom) -> bool {
        matches!(atom, Atom::Static(id) if self.depths.get(id).is_none())
    }

    /// What a copy of `id` would know of `args` if it fixed only what it `may`, and the values that it would take.
    fn given(
        &self,
        id: FnId,
        args: &[Known],
        may: impl Fn(Atom) -> bool,
    ) -> (Vec<Given>, Vec<Atom>) {
        let mut left = Vec::new();
        let given = |(arg, &param): (&Known, &Var)| {
            let (form, values) = match arg {
                Known::Atom(atom) => (None, std::slice::from_ref(atom)),
                Known::Loose(form, parts) => (Some(*form), &parts[..]),
            };
            let is_fixed = |atom: Atom| match form {
                None => may(atom) && self.is_worth_fixing(id, param, atom),
                Some(form) => may(atom) && form != Form::Range && atom.var().is_none(),
            };
            left.extend(values.iter().filter(|&&atom| !is_fixed(atom)));
            Given {
                form,
                fixed: values.iter().map(|&atom| is_fixed(atom).then_some(atom)).collect(),
            }
        };
        (args.iter().zip(self.sources[id].params()).map(given).collect(), left)
    }

    /// The copy of `id` for what is known of `args`, and the values that it takes. A loose argument always gets one.
    fn copy(&mut self, id: FnId, args: &[Known]) -> Option<(FnId, Vec<Atom>)> {
        let (mut given, mut left) = self.given(id, args, |_| true);
        let is_needed = given.iter().any(|given| given.form.is_some());
        let mut fixed = given.iter().flat_map(|given| given.fixed.iter().flatten().copied());
        let has_new = fixed.clone().any(|atom| self.is_new(atom));
        let is_optional = if is_needed { has_new } else { fixed.next().map(|_| true)? };
        if is_optional && !self.made.contains_key(&(id, given.clone())) {
            let small = if has_new { 0 } else { limits::SMALL_COPIES / self.sizes[id].max(1) };
            let most = limits::COPIES.max(small);
            let has_room = self.copies[id] < most && self.growth + self.sizes[id] <= self.room;
            if has_room && can_copy(&self.sources[id], self.context) {
                self.copies[id] += 1;
            } else {
                (given, left) =
                    is_needed.then(|| self.given(id, args, |atom| !self.is_new(atom)))?;
            }
        }
        let key = (id, given);
        if !self.made.contains_key(&key) {
            let copy = self.next;
            (self.next.0, self.growth) = (copy.0 + 1, self.growth + self.sizes[id]);
            self.begin_copy(id, copy, &key.1);
            self.made.insert(key.clone(), copy);
        }
        Some((self.made[&key], left))
    }

    fn begin_copy(&mut self, id: FnId, copy: FnId, given: &[Given]) {
        let source = &self.sources[id];
        let mut function = Function { role: Role::Inner, modes: Vec::new(), ..source.clone() };
        let (mut bindings, mut params) = (source.vars.beside(None), Vec::new());
        function.blocks[Label::ENTRY].params.clear();
        for ((&param, &mode), Given { form, fixed }) in
            source.params().iter().zip(&source.modes).zip(given)
        {
            let ty = form.map_or(source.vars[param], Form::part_type);
            let value = |fixed: &Option<Atom>| match *fixed {
                Some(atom) => (atom, Recipe::Fixed(atom)),
                None => (function.new_param(ty, mode), Recipe::Value(function.modes.len() - 1)),
            };
            let (atoms, mut recipes): (Vec<_>, Vec<_>) = fixed.iter().map(value).unzip();
            let (known, recipe) = match form {
                Some(form) => (Known::Loose(*form, atoms), form.recipe(recipes)),
                None => (Known::Atom(atoms[0]), recipes.remove(0)),
            };
            bindings[param] = Some(known);
            params.push(recipe);
        }
        self.pending.push((copy, function, bindings));
        self.context.witness.origins.insert(copy, Origin::new(id, params));
    }
}
