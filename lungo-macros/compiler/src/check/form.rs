//! Checks that a function is well formed: its graph, its bindings and its types.

use super::fault::{Fault, Place};
use crate::analysis::Liveness;
use crate::primitive::{Kind, Operand};
use crate::ssa::{
    Atom, End, FnId, Function, Guard, Inst, Label, Layout, MAX_LIMBS, Mode, Op, Program, Role,
    Table, Type, Var,
};
use lungo_ir::code::Ctor;

type Check<T = ()> = Result<T, &'static str>;

const WORD: Type = Type::TObject;
/// The longest array that is a small object.
const MAX_ELEMENTS: usize = 61;

fn require(holds: bool, reason: &'static str) -> Check {
    if holds { Ok(()) } else { Err(reason) }
}

/// Whether one may stand for the other. An unboxed array is a word too, but not a value that Lean's code can read.
fn agree(one: Type, other: Type) -> bool {
    one == other || [one, other].iter().all(|ty| !ty.is_scalar() && !ty.is_private())
}

/// Whether a value of the type `given` may go where `expected` is.
fn suits(given: Type, expected: Type) -> bool {
    agree(given, expected) || (expected.is_record() && agree(given, WORD))
}

/// Gives the function's order of blocks, and what is live in each.
pub fn function(
    program: &Program,
    function: &Function,
) -> Result<(Vec<Label>, Liveness), (Place, Fault)> {
    let at = |place: Place| move |reason| (place, Fault::Form(reason));
    let start = at(Place::Start(Label::ENTRY));
    let mut ends = function.blocks.values().flat_map(|block| block.end.successors());
    require(ends.all(|next| function.blocks.get(next).is_some()), "a block is missing")
        .map_err(start)?;
    let order = function.order();
    let mut form =
        Checker { program, function, bound: function.vars.beside(None), label: Label::ENTRY };
    let (mut visited, mut ways_in) =
        (function.blocks.beside(false), function.blocks.beside((0, false)));
    for &label in &order {
        let block = &function.blocks[label];
        (visited[label], form.label) = (true, label);
        form.bind(&block.params).map_err(at(Place::Start(label)))?;
        for (index, inst) in block.insts.iter().enumerate() {
            form.inst(inst).map_err(at(Place::Inst(label, index)))?;
        }
        let mut end = form.end(&block.end);
        for next in block.end.successors() {
            let (count, is_arm) = &mut ways_in[next];
            (*count, *is_arm) = (*count + 1, *is_arm || matches!(block.end, End::Switch(_)));
            end = end.and(require(!visited[next], "the blocks form a cycle"));
            end = end.and(require(*count == 1 || !*is_arm, "an arm has another way in"));
        }
        end.map_err(at(Place::End(label)))?;
    }
    signature(program, function).map_err(start)?;
    let live = Liveness::new(function, &order);
    require(live.at(Label::ENTRY).is_empty(), "a variable is used where it may be unbound")
        .map_err(start)?;
    Ok((order, live))
}

fn signature(program: &Program, function: &Function) -> Check {
    let params = Vec::from_iter(function.param_types());
    require(function.modes.len() == params.len(), "each parameter needs one mode")?;
    let fit = |guards: &[Guard], types: &[Type]| {
        let is_word = |at: usize| types.get(at).is_some_and(|&ty| agree(ty, WORD));
        guards.iter().all(|guard| types.get(guard.tag) == Some(&Type::U8) && is_word(guard.word))
    };
    require(
        fit(&function.param_guards, &params) && fit(&function.result_guards, &function.results),
        "a guard is misplaced",
    )?;
    // Rust passes an unboxed array exactly where a packing says so.
    let packing =
        program.roots.packed.iter().find(|it| std::ptr::eq(&program.functions[it.1], function));
    let items =
        packing.into_iter().flat_map(|(it, _)| it.params.iter().copied().chain([it.result]));
    let is_packed = |(&ty, item): (&Type, Option<lungo_ir::code::Type>)| match item {
        Some(item) => ty == Type::from(item).array_of(),
        None => !ty.is_private(),
    };
    let plain = function.results.len() == 1
        && params
            .iter()
            .chain(&function.results)
            .zip(items.chain(std::iter::repeat(None)))
            .all(is_packed)
        && function.param_guards.is_empty()
        && !function.modes.contains(&Mode::Chain);
    let fits_role = match function.role {
        Role::Inner => true,
        Role::Entry => plain,
        Role::Constant => plain && params.is_empty(),
        Role::Closure => {
            let words = params.iter().chain(&function.results).all(|ty| !ty.is_scalar());
            plain && words && params.len() > 1 && !function.modes[1..].contains(&Mode::Lent)
        }
    };
    require(fits_role, "the signature does not suit the function's role")
}

struct Checker<'a> {
    program: &'a Program,
    function: &'a Function,
    /// The block that binds each variable, of those seen so far.
    bound: Table<Var, Option<Label>>,
    label: Label,
}

impl<'a> Checker<'a> {
    fn bind(&mut self, vars: &[Var]) -> Check {
        for &var in vars {
            require(
                self.bound.get(var) == Some(&None),
                "a variable is bound twice, or has no type",
            )?;
            self.bound[var] = Some(self.label);
        }
        Ok(())
    }

    /// The type of an operand. That its binding dominates it is left to liveness.
    fn operand(&self, atom: Atom) -> Check<Type> {
        match atom {
            Atom::Var(var) => {
                require(matches!(self.bound.get(var), Some(Some(_))), "a variable is unbound")?
            }
            Atom::Static(id) => {
                require(self.program.data.values.get(id).is_some(), "a static value is missing")?
            }
            Atom::Num(ty, _) => require(ty.is_scalar(), "a number has the type of an object")?,
            Atom::Tagged(_) => {}
        }
        Ok(self.function.type_of(atom))
    }

    /// `args` have the types `first`, and then are so many `words`.
    fn args(&self, args: &[Atom], first: &[Type], words: usize) -> Check {
        require(args.len() == first.len() + words, "the number of arguments is wrong")?;
        for (index, &arg) in args.iter().enumerate() {
            let expected = if index < first.len() { first[index] } else { WORD };
            require(suits(self.operand(arg)?, expected), "an argument has the wrong type")?;
        }
        Ok(())
    }

    /// The type of the one argument.
    fn only(&self, args: &[Atom]) -> Check<Type> {
        if let &[only] = args {
            self.operand(only)
        } else {
            Err("the number of arguments is wrong")
        }
    }

    /// `args` are words or limbs.
    fn numbers(&self, args: &[Atom]) -> Check {
        args.iter().try_for_each(|&arg| {
            let ty = self.operand(arg)?;
            require(agree(ty, WORD) || ty.is_limbs(), "an argument has the wrong type")
        })
    }

    /// Whether `atom` is a literal `Nat` that limbs can hold.
    fn is_literal(&self, atom: Atom) -> bool {
        let number = self.operand(atom).ok().and_then(|_| self.program.data.natural(atom));
        number.is_some_and(|it| it.digits().len() <= MAX_LIMBS.into())
    }

    /// The type of the first result, for an operation that has several to choose from.
    fn result(&self, inst: &Inst) -> Check<Type> {
        let ty = inst.outs.first().and_then(|&out| self.function.vars.get(out));
        ty.copied().ok_or("the results are not those of the operation")
    }

    fn callee(&self, id: FnId) -> Check<&'a Function> {
        self.program.functions.get(id).ok_or("a function is missing")
    }

    fn passed(&self, args: &[Atom], function: &Function, params: &[Var]) -> Check {
        let types: Option<Vec<_>> =
            params.iter().map(|&param| function.vars.get(param).copied()).collect();
        self.args(args, &types.ok_or("a parameter has no type")?, 0)
    }

    fn inst(&mut self, inst: &Inst) -> Check {
        let (args, one) = (&inst.args[..], |ty: Type| vec![ty]);
        let words = |count: usize| self.args(args, &[], count);
        // The subject of an instruction that reads a constructor may be a record.
        let subject =
            args.first().and_then(|&it| self.operand(it).ok()).filter(|it| it.is_record());
        let reads = |others: usize| self.args(args, &[subject.unwrap_or(WORD)], others);
        let made = |ctor: Ctor| {
            let record = Layout::of(ctor).map(Type::Record);
            one(record.filter(|&it| self.result(inst) == Ok(it)).unwrap_or(WORD))
        };
        let results = match &inst.op {
            Op::Alloc(ctor) if !ctor.is_fieldless() => {
                words(ctor.objects as usize).map(|()| made(*ctor))?
            }
            Op::Reuse { ctor, kept, .. }
                if !ctor.is_fieldless() && distinct_below(kept, ctor.objects) =>
            {
                words(1 + ctor.objects as usize).map(|()| made(*ctor))?
            }
            Op::Open { objects, taken } if distinct_below(taken, *objects) => {
                reads(taken.len()).map(|()| one(WORD))?
            }
            Op::Release { taken, layout }
                if !taken.is_empty()
                    && distinct_below(taken, layout.map_or(64, |ctor| ctor.objects.min(64))) =>
            {
                reads(taken.len()).map(|()| Vec::new())?
            }
            Op::Dec(Kind::Any | Kind::Number)
                if args.len() == 1 && self.operand(args[0])?.is_limbs() =>
            {
                Vec::new()
            }
            Op::Inc(1.., _) | Op::Dec(_)
                if matches!(
                    self.only(args)?,
                    Type::Unboxed(_) | Type::Record(_) | Type::Records(_)
                ) =>
            {
                Vec::new()
            }
            Op::Inc(1.., _) | Op::Dec(_) | Op::Del | Op::Uncounted | Op::SetTag(_) => {
                words(1).map(|()| Vec::new())?
            }
            Op::Alloc(_)
            | Op::Reuse { .. }
            | Op::Open { .. }
            | Op::Release { .. }
            | Op::Inc(..) => {
                return Err("the operation is not a possible one");
            }
            Op::Is { .. } => reads(0).map(|()| one(Type::U8))?,
            Op::IsShared => words(1).map(|()| one(Type::U8))?,
            Op::Parts(ctor, slots) => {
                reads(0)?;
                std::iter::repeat_n(WORD, ctor.objects as usize)
                    .chain(slots.iter().map(|slot| slot.ty))
                    .collect()
            }
            Op::Extend(_) => words(3).map(|()| vec![WORD; 2])?,
            Op::Finish(_) => words(3).map(|()| one(WORD))?,
            Op::Field(_) => reads(0).map(|()| one(WORD))?,
            Op::Scalar(slot) => reads(0).map(|()| one(slot.ty))?,
            Op::SetScalar(slot) => {
                // A record has no other copy in the block that makes it.
                let params = &self.function.blocks[self.label].params;
                let is_made_here =
                    |var| self.bound[var] == Some(self.label) && !params.contains(&var);
                require(
                    subject.is_none() || args[0].var().is_some_and(is_made_here),
                    "a record is written after it may have been copied",
                )?;
                self.args(args, &[subject.unwrap_or(WORD), slot.ty], 0).map(|()| Vec::new())?
            }
            Op::SetField(_) => words(2).map(|()| Vec::new())?,
            Op::AllOdd => {
                require(!args.is_empty(), "the number of arguments is wrong")?;
                self.numbers(args).map(|()| one(Type::U8))?
            }
            Op::Ready(constants) => {
                let is_constant = |&id| self.callee(id).is_ok_and(|it| it.role == Role::Constant);
                require(constants.iter().all(is_constant), "a function is read as a constant")?;
                self.numbers(args).map(|()| one(Type::U8))?
            }
            Op::Untag => self.numbers(args).and(self.only(args)).map(|ty| one(ty.untagged()))?,
            Op::Tag | Op::Fits => {
                let ty = self.only(args)?;
                require(
                    matches!(ty, Type::USize | Type::Digits(_)),
                    "an argument has the wrong type",
                )?;
                one(if inst.op == Op::Tag { ty.tagged() } else { Type::U8 })
            }
            Op::Resize => {
                let (from, to) = (self.only(args)?, self.result(inst)?);
                let fits = match to {
                    Type::Digits(_) => {
                        matches!(from, Type::USize | Type::Digits(_)) || agree(from, WORD)
                    }
                    _ => {
                        to == Type::USize
                            && (matches!(from, Type::Digits(_)) || self.is_literal(args[0]))
                    }
                };
                require(fits, "the operation is not a possible one").map(|()| one(to))?
            }
            Op::Chance(_) => words(0).map(|()| one(Type::U8))?,
            Op::Rare => words(0).map(|()| Vec::new())?,
            Op::Box(ty) | Op::Unbox(ty) if matches!(ty, Type::Limbs(_) | Type::Unboxed(_)) => {
                return Err("the operation is not a possible one");
            }
            Op::Unbox(Type::Record(_)) => return Err("the operation is not a possible one"),
            Op::Box(ty) => {
                let is_tagged = |out: &Var| self.function.vars.get(*out) == Some(&Type::Tagged);
                let always_fits = matches!(ty, Type::U8 | Type::U16);
                require(
                    always_fits || !inst.outs.iter().any(is_tagged),
                    "a box is not tagged on every target",
                )?;
                self.args(args, &[*ty], 0).map(|()| one(WORD))?
            }
            Op::Unbox(ty) => words(1).map(|()| one(*ty))?,
            Op::Array => {
                require(args.len() <= MAX_ELEMENTS, "the operation is not a possible one")?;
                words(args.len()).map(|()| one(WORD))?
            }
            Op::Constant(id) => {
                require(
                    self.callee(*id)?.role == Role::Constant,
                    "a function is read as a constant",
                )?;
                words(0).and(self.callee(*id))?.results.clone()
            }
            Op::Initialized(id) | Op::Initialize(id) => {
                let ty = *self.program.initialized.get(id).ok_or("an initialiser is missing")?;
                match inst.op {
                    Op::Initialize(_) => self.args(args, &[ty], 0).map(|()| Vec::new())?,
                    _ => words(0).map(|()| one(ty))?,
                }
            }
            Op::Call(id) => {
                let callee = self.callee(*id)?;
                require(
                    matches!(callee.role, Role::Inner | Role::Entry),
                    "a constant or a closure is called",
                )?;
                self.passed(args, callee, callee.params()).map(|()| callee.results.clone())?
            }
            Op::Primitive(primitive) => {
                let layout =
                    self.function.records_of(inst).filter(|_| primitive.on_records().is_some());
                let (params, result) =
                    layout.map_or_else(|| primitive.types(), |it| primitive.record_types(it));
                self.args(args, &params, 0).map(|()| one(result))?
            }
            Op::OnLimbs(primitive) | Op::OnDigits(primitive) => {
                let is_wide = |ty: Type| {
                    matches!(
                        (&inst.op, ty),
                        (Op::OnLimbs(_), Type::Limbs(_)) | (Op::OnDigits(_), Type::Digits(_))
                    )
                };
                let fits = |ty: Type, operand: &Operand| {
                    operand.scalar().map_or(is_wide(ty), |it| it == ty)
                };
                let (params, result) = (primitive.params(), self.result(inst)?);
                require(
                    primitive.arithmetic().is_some() && args.len() == params.len(),
                    "the operation is not a possible one",
                )?;
                for (&arg, param) in args.iter().zip(params) {
                    let is_literal = param.scalar().is_none() && self.is_literal(arg);
                    require(
                        fits(self.operand(arg)?, param) || is_literal,
                        "an argument has the wrong type",
                    )?;
                }
                require(
                    fits(result, &primitive.result),
                    "the results are not those of the operation",
                )
                .map(|()| one(result))?
            }
            Op::Convert => {
                let types = [self.only(args)?, self.result(inst)?];
                let fits = types.iter().any(|ty| ty.is_limbs())
                    && types.iter().all(|&ty| agree(ty, WORD) || ty.is_limbs())
                    && types[1].is_counted();
                require(fits, "the operation is not a possible one").map(|()| one(types[1]))?
            }
            Op::Foreign(id) => {
                let (params, result) =
                    self.program.foreign.get(id).ok_or("an extern is missing")?;
                self.args(args, &params.iter().map(|param| param.ty.into()).collect::<Vec<_>>(), 0)
                    .map(|()| one(*result))?
            }
            Op::Closure { code, arity } => {
                let code = self.callee(*code)?;
                let captures = code.insts().next().filter(|first| first.op == Op::Captures);
                require(
                    code.role == Role::Closure && code.params().len() == 1 + arity,
                    "a closure has the wrong code",
                )?;
                words(captures.ok_or("a closure's code takes no captures")?.outs.len())
                    .map(|()| one(WORD))?
            }
            Op::Captures => words(1).map(|()| vec![WORD; inst.outs.len()])?,
            Op::Apply => words(args.len().max(2)).map(|()| one(WORD))?,
        };
        self.bind(&inst.outs)?;
        let mut outs = inst.outs.iter().zip(&results);
        let typed = outs.all(|(&out, &ty)| agree(self.function.vars[out], ty));
        require(
            typed && inst.outs.len() == results.len(),
            "the results are not those of the operation",
        )
    }

    fn end(&self, end: &End) -> Check {
        let function = self.function;
        match end {
            End::Jump(target, args) => {
                self.passed(args, function, &function.blocks[*target].params)
            }
            End::Switch(switch) => {
                let ty = self.operand(switch.on)?;
                require(
                    !matches!(
                        ty,
                        Type::Limbs(_) | Type::Digits(_) | Type::Unboxed(_) | Type::Records(_)
                    ),
                    "an argument has the wrong type",
                )?;
                let mut tags: Vec<_> = switch.arms.iter().map(|arm| arm.0.tag).collect();
                tags.sort_unstable();
                require(tags.is_sorted_by(|one, next| one < next), "two arms have one tag")?;
                require(
                    !ty.is_scalar() || switch.arms.iter().all(|arm| arm.0.is_fieldless()),
                    "a number has fields",
                )?;
                let arms = end.successors();
                let plain = arms.iter().all(|&arm| function.blocks[arm].params.is_empty());
                require(plain && !arms.is_empty(), "an arm is missing, or has parameters")
            }
            End::Return(args) => self.args(args, &function.results, 0),
            End::Become(callee, args) => {
                let callee = self.callee(*callee)?;
                let same = callee.results.len() == function.results.len()
                    && callee
                        .results
                        .iter()
                        .zip(&function.results)
                        .all(|(&one, &other)| agree(one, other))
                    && callee.result_guards == function.result_guards;
                require(same && callee.role == Role::Inner, "a tail call has other results")?;
                self.passed(args, callee, callee.params())
            }
            End::Unreachable => Ok(()),
        }
    }
}

fn distinct_below(indices: &[u32], limit: u32) -> bool {
    let mut sorted = indices.to_vec();
    sorted.sort_unstable();
    sorted.is_sorted_by(|one, next| one < next) && sorted.last().is_none_or(|&last| last < limit)
}
